import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { groups } from 'd3-array';
import { InputError } from '../errors/input-error';
import { type Adjudication, adjudicateDocuments } from '../evaluation/agreement/adjudication';
import { sanitizeFileNames } from '../formats/export';
import { DISPUTE_KINDS, listDisputes } from '../formats/lens/disputes';
import { LENS_EXTENSION, parseLens } from '../formats/lens/parser';
import { getLensWarnings, writeLensPassages } from '../formats/lens/writer';
import { joinLines } from '../formats/lines';
import { getContainedPath } from '../storage/annotations/annotation-paths';
import { saveAdjudication, type SavedAdjudication } from '../storage/corpora/adjudication-files';
import type { Corpus } from '../storage/corpora/corpus';
import { isDirectoryOnDisk } from '../storage/files/read-files';
import { readAnnotation } from './support/annotation-input';
import { printWarning, reportError, writeStdout } from './support/context';
import type { InputOptions } from './support/options';

export interface AdjudicateOptions extends InputOptions {
  readonly out: string;
  readonly names?: readonly string[];
}

interface AdjudicationFile {
  readonly path: string;
  readonly adjudication: Adjudication;
}

export async function runAdjudicate(paths: readonly string[], options: AdjudicateOptions): Promise<void> {
  const { out, encoding, names = getDefaultNames(paths) } = options;
  const corpora = paths.map((path) => readAnnotation(path, { encoding }));
  checkOutputDirectory(out, paths);
  const { adjudications, skipped } = adjudicateDocuments(
    corpora.map(({ documents }) => documents),
    names,
  );
  const messages = new Set([
    ...skipped.map(({ document, side, reason }) => `${corpora[side].getPath(document)}: ${reason}; skipped`),
    ...corpora.flatMap(({ pairSets, getPath }) =>
      pairSets.map(
        (pairSet) => `${getPath(pairSet)}: pairs without their document cannot be adjudicated; skipped`,
      ),
    ),
    ...corpora.flatMap(({ maskedMessages }) => maskedMessages),
  ]);
  if (adjudications.length === 0) {
    throw new InputError([`${paths.join(' and ')} have no document to adjudicate`, ...messages].join('\n'));
  }
  [...messages, ...describeLosses(adjudications, corpora)].forEach(printWarning);
  const files = assignPaths(adjudications, paths[0], corpora[0], out).map(({ path, adjudication }) => {
    const saved = saveAdjudication(path, writeLensPassages([adjudication.passage]));
    if (saved.outcome === 'foreign') {
      reportError(`${path}: exists and is no adjudication of this text; not replaced`);
    }
    if (saved.outcome === 'outdated') {
      printWarning(`${path}: the annotations have changed since it was edited; delete it to start again`);
    }
    return saved;
  });
  const writtenCount = files.filter(({ outcome }) => outcome === 'written').length;
  const keptCount = files.length - writtenCount;
  await writeStdout(
    joinLines([
      `Wrote ${writtenCount} file(s) to ${out}${keptCount > 0 ? `, and kept ${keptCount}` : ''}.`,
      describeDisputes(files),
    ]),
  );
}

/** The last components in which the two paths differ, as in `ann1/texts` and `ann2/texts`. */
function getDefaultNames(paths: readonly string[]): string[] {
  let directories = paths.map((path) => resolve(path));
  while (basename(directories[0]) && basename(directories[0]) === basename(directories[1])) {
    directories = directories.map((path) => dirname(path));
  }
  const names = directories.map((path) => basename(path));
  return names.every(Boolean) ? names : ['first', 'second'];
}

function checkOutputDirectory(out: string, inputPaths: readonly string[]): void {
  if (existsSync(out) && !isDirectoryOnDisk(out)) {
    throw new InputError(`${out}: expected a directory, got a file`);
  }
  const container = inputPaths.find((path) => getContainedPath(resolve(path), resolve(out)) !== undefined);
  if (container !== undefined) {
    throw new InputError(`--out ${out} is in ${container}, so its files would be read as that annotation`);
  }
}

/** The files are named after the first annotation's documents, in the same subdirectories. */
function assignPaths(
  adjudications: readonly Adjudication[],
  root: string,
  { getPath }: Corpus,
  out: string,
): AdjudicationFile[] {
  const getSubdirectory = ({ documents: [document] }: Adjudication) =>
    getContainedPath(resolve(root), resolve(dirname(getPath(document)))) ?? '';
  return groups(adjudications, getSubdirectory).flatMap(([subdirectory, members]) =>
    sanitizeFileNames(
      members.map(({ documents }) => ({ name: documents[0].name + LENS_EXTENSION, content: '' })),
    ).map(({ name }, index) => ({ path: join(out, subdirectory, name), adjudication: members[index] })),
  );
}

function describeLosses(adjudications: readonly Adjudication[], corpora: readonly Corpus[]): string[] {
  const documents = adjudications.flatMap((adjudication) => adjudication.documents);
  return [
    ...adjudications
      .filter(({ textsDiffer }) => textsDiffer)
      .map(({ documents: pair }) => {
        const [firstPath, secondPath] = pair.map((document, side) => corpora[side].getPath(document));
        return `${secondPath}: its text differs from that of ${firstPath}, which is used`;
      }),
    ...getLensWarnings({ documents, pairSets: [] }).map((warning) => `lens ${warning}`),
  ];
}

function describeDisputes(files: readonly SavedAdjudication[]): string {
  const disputesByFile = files.map(({ content }) => listDisputes(parseLens(content).passages));
  const disputes = disputesByFile.flat();
  if (disputes.length === 0) return 'No dispute is left.';
  const counts = DISPUTE_KINDS.flatMap((kind) => {
    const { length } = disputes.filter((dispute) => dispute.kind === kind);
    return length > 0 ? `${length} ${kind}` : [];
  });
  const fileCount = disputesByFile.filter(({ length }) => length > 0).length;
  return `${disputes.length} dispute(s) left in ${fileCount} file(s): ${counts.join(', ')}.`;
}
