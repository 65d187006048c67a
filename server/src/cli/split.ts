import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ascending } from 'd3-array';
import { InputError } from '../errors/input-error';
import { partitionItems } from '../queries/partition';
import { readCorpusFiles } from '../storage/corpora/corpus-files';
import { saveFiles } from '../storage/corpora/corpus-output';
import { listDocumentClusters } from '../storage/corpora/document-clusters';
import { DOCUMENT_LIST_EXTENSION, writeDocumentList } from '../storage/corpora/document-list';
import { createGroupResolver } from '../storage/corpora/grouping';
import { printWarning, writeStdout } from './support/context';
import type { InputOptions, OutputOptions } from './support/options';

export interface SplitOptions extends InputOptions, OutputOptions {
  readonly out: string;
  readonly ratio: readonly number[];
  readonly seed: number;
  readonly by?: string;
}

const PART_NAMES = ['train', 'dev', 'test'];

export async function runSplit(
  paths: readonly string[],
  { out, force, encoding, ratio, seed, by }: SplitOptions,
): Promise<void> {
  const { files, problems, warnings, inputPaths } = readCorpusFiles(paths, encoding);
  // Repairing a file later would change every list.
  if (problems.length > 0) throw new InputError([...problems, 'no list was written'].join('\n'));
  [...warnings, ...files.flatMap(({ maskedMessages }) => [...maskedMessages.values()])].forEach(printWarning);
  // The split is independent of the order of `paths`.
  const clusters = listDocumentClusters(files.toSorted((a, b) => ascending(a.path, b.path)));
  const requiredCount = ratio.filter((weight) => weight > 0).length;
  if (clusters.length < requiredCount) {
    throw new InputError(
      `expected at least ${requiredCount} annotated documents in ${paths.join(', ')}, got ${clusters.length}`,
    );
  }
  const resolveGroup =
    by === undefined
      ? undefined
      : createGroupResolver(
          by,
          clusters.map(({ path }) => path),
        );
  const ungrouped = resolveGroup ? clusters.filter((cluster) => resolveGroup(cluster) === undefined) : [];
  if (by !== undefined && ungrouped.length === clusters.length) {
    throw new InputError(`--by: "${by}" matches no document, such as ${clusters[0].path}`);
  }
  if (ungrouped.length > 0) {
    printWarning(
      `--by does not match ${ungrouped.length} document(s), such as ${ungrouped[0].name}; they form one group`,
    );
  }
  const lists = partitionItems(clusters, ratio, seed, resolveGroup).map((members, index) => ({
    name: PART_NAMES[index] + DOCUMENT_LIST_EXTENSION,
    documentCount: members.length,
    content: writeDocumentList(
      members.flatMap(({ references }) => references),
      out,
      `${members.length} of ${clusters.length} documents; split --ratio ${ratio.join(':')} --seed ${seed}${by === undefined ? '' : ` --by ${by}`}`,
    ),
  }));
  // An empty list replaces that of an earlier split, whose documents are now in other lists.
  const outputs = lists.filter(({ name, documentCount }) => documentCount > 0 || existsSync(join(out, name)));
  const writtenPaths = saveFiles(outputs, join(out, '/'), { force, inputs: inputPaths });
  await writeStdout(
    outputs
      .map(({ documentCount }, index) => `${writtenPaths[index]}: ${documentCount} document(s)\n`)
      .join(''),
  );
}
