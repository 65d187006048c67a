import { InputError } from '../errors/input-error';
import { measureAgreement } from '../evaluation/agreement/agreement';
import { buildDisagreementTables } from '../evaluation/agreement/disagreement-tables';
import {
  listComparedDocuments,
  listPairDisagreements,
  type LocatorFactory,
} from '../evaluation/agreement/disagreements';
import type { TableFormat } from '../evaluation/result-table';
import { createTableFiles } from '../evaluation/table-formatting';
import { joinLines } from '../formats/lines';
import { saveFiles } from '../storage/corpora/corpus-output';
import { createFileLocator } from '../storage/corpora/file-positions';
import { readAnnotation } from './support/annotation-input';
import { writeStdout } from './support/context';
import type { TableOptions } from './support/options';
import { outputTables } from './support/table-output';

export interface AgreementOptions extends Omit<TableOptions, 'format'> {
  readonly format: TableFormat | 'json';
  readonly list?: boolean;
}

export async function runAgreement(paths: readonly string[], options: AgreementOptions): Promise<void> {
  const { format, encoding, out, force, list = format === 'json' } = options;
  const corpora = paths.map((path) => readAnnotation(path, { merge: false, encoding }));
  const agreement = measureAgreement(corpora[0], corpora[1]);
  const notes = [...agreement.notes, ...corpora.flatMap(({ maskedMessages }) => maskedMessages)];
  if (agreement.tables.length === 0) {
    throw new InputError([`${paths.join(' and ')} annotate nothing in common`, ...notes].join('\n'));
  }
  const createLocator: LocatorFactory = (document, side) => {
    const { getSource, getPath } = corpora[side];
    const locateOffset = createFileLocator(getSource(document), document, encoding);
    return (offset) => {
      const { path, line } =
        offset === undefined ? { path: getPath(document), line: undefined } : locateOffset(offset);
      return { file: path, line };
    };
  };
  const documents = list ? listComparedDocuments(agreement, createLocator) : [];
  const disagreements = [
    ...documents.flatMap((document) => document.disagreements),
    ...(list ? listPairDisagreements(agreement) : []),
  ];
  const listTables = list ? buildDisagreementTables(agreement.scores, documents, disagreements) : [];
  const report = { tables: [...agreement.tables, ...listTables], notes };
  const inputs = corpora.flatMap(({ inputPaths }) => inputPaths);
  if (format !== 'json') return outputTables(report, 'agreement', { ...options, format }, inputs);
  await writeStdout(joinLines(disagreements.map((disagreement) => JSON.stringify(disagreement))));
  for (const note of notes) console.error(note);
  if (out !== undefined) saveFiles(createTableFiles(report, 'agreement'), out, { force, inputs });
}
