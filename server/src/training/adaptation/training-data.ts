import type { LabelScheme } from '../../discourse/scheme/scheme';
import type { AnnotatedDocument, PairSet } from '../../discourse/types';

/** Stored in a model directory. Documents and pairs with the same document name are held out together. */
export interface TrainingData {
  readonly documents: readonly AnnotatedDocument[];
  readonly pairSets: readonly PairSet[];
  /** The label scheme that the annotations follow. */
  readonly scheme?: LabelScheme;
}

const QUALIFIER_SEPARATOR = ' @ ';

/** Names a document that shares `name` with another one. */
export function qualifyDocumentName(name: string, path: string): string {
  return name + QUALIFIER_SEPARATOR + path;
}

/** Returns the name that a document had in an earlier run if no other one shared it then. */
export function getUnqualifiedName(name: string): string {
  return name.split(QUALIFIER_SEPARATOR, 1)[0];
}

/** Selects documents by name. */
export type DocumentFilter = (documentName: string) => boolean;

export function filterTrainingData(
  { documents, pairSets }: TrainingData,
  isIncluded: DocumentFilter,
): TrainingData {
  return {
    documents: documents.filter(({ name }) => isIncluded(name)),
    pairSets: pairSets.map((pairSet) => ({
      ...pairSet,
      rows: pairSet.rows.filter(({ document }) => isIncluded(document)),
    })),
  };
}

export function listDocumentNames({ documents, pairSets }: TrainingData): string[] {
  const pairDocumentNames = pairSets.flatMap(({ rows }) => rows.map(({ document }) => document));
  return [...new Set([...documents.map(({ name }) => name), ...pairDocumentNames])];
}

/** Whether a document can be scored end to end, rather than only at its constraints. */
export function isFullyAnnotated({ confirmations, relations }: AnnotatedDocument): boolean {
  return !confirmations || !!relations;
}
