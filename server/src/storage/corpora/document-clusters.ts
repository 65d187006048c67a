import { groups } from 'd3-array';
import { getCopyKey } from '../../formats/merge';
import { isOtherLayerFile, type LoadedFile } from './corpus-files';
import { type DocumentReference, collectDocumentNames, normalizeDocumentName } from './document-list';
import { groupBySharedKeys } from './shared-keys';

/** Everything in a corpus that annotates one document, which a split must keep together. */
export interface DocumentCluster {
  readonly name: string;
  /** The first file with a discourse layer. */
  readonly path: string;
  readonly references: readonly DocumentReference[];
}

interface Member extends DocumentReference {
  readonly documentName: string;
  readonly isAnnotated: boolean;
  /** Members that share a key are in one cluster. */
  readonly keys: readonly string[];
}

/** Joins the copies of a text, the passages of one name in a file, and labelled pairs with the documents of their name. */
export function listDocumentClusters(files: readonly LoadedFile[]): DocumentCluster[] {
  const pairNames = new Set(
    files.flatMap(({ pairSets }) => [...collectDocumentNames({ documents: [], pairSets })]),
  );
  const members = files.flatMap((file) => listMembers(file, pairNames));
  return groupBySharedKeys(members).flatMap((references) => {
    const first = references.find(({ isAnnotated }) => isAnnotated);
    return first ? { name: first.documentName, path: first.path, references } : [];
  });
}

function listMembers(file: LoadedFile, pairNames: ReadonlySet<string>): Member[] {
  const { path, documents, isPartial } = file;
  const names = collectDocumentNames(file);
  const documentsByName = new Map(groups(documents, ({ name }) => normalizeDocumentName(name)));
  return [...names].map((name) => ({
    path,
    name: names.size > 1 || isPartial ? name : undefined,
    documentName: name,
    isAnnotated: !isOtherLayerFile(file),
    keys: [
      ...(pairNames.has(name) ? [`name ${name}`] : []),
      ...(documentsByName.get(name) ?? []).map(({ text }) => `text ${getCopyKey(text)}`),
    ],
  }));
}
