import {
  type AnnotatedDocument,
  type LabelledPair,
  type Nuclearity,
  type PairSet,
  SENSELESS_TYPES,
  type SenseType,
} from '../../discourse/types';
import type { CorpusContent } from '../../formats/format';
import { parseSenseType } from '../../formats/pdtb/senses';
import { getLanguage, LANGUAGES } from '../../languages';
import { identifyLanguage } from '../../languages/identify';
import { quoteRanges } from '../../text/range';

export interface RelationOccurrence {
  readonly relation: string;
  readonly nuclearity?: Nuclearity;
}

export interface SenseOccurrence {
  readonly type?: SenseType;
  readonly sense: string | null;
  /** The lower-cased connective of an explicit relation. */
  readonly connective?: string;
}

export function listRelationOccurrences({ documents, pairSets }: CorpusContent): RelationOccurrence[] {
  return [
    ...documents.flatMap(
      ({ confirmations, relations = [] }): readonly RelationOccurrence[] =>
        confirmations?.flatMap(({ label }) => label ?? []) ?? relations,
    ),
    ...getTaskRows(pairSets, 'relations').map(({ ownLabel, label, nuclearity }) => ({
      relation: ownLabel ?? label,
      nuclearity,
    })),
  ];
}

/** A relation with two senses yields two occurrences. */
export function listSenseOccurrences({ documents, pairSets }: CorpusContent): SenseOccurrence[] {
  return [
    ...documents.flatMap(listDocumentSenses),
    ...getTaskRows(pairSets, 'senses').map(({ ownLabel, label, type }) => {
      const sense = ownLabel ?? label;
      const labelAsType = parseSenseType(sense);
      return labelAsType && SENSELESS_TYPES.has(labelAsType)
        ? { type: labelAsType, sense: null }
        : { type, sense };
    }),
  ];
}

/** Lists the connectives of the documents that have a connective layer but no sense layer. */
export function listConnectivesWithoutSense({ documents }: CorpusContent): string[] {
  return documents.flatMap((document) => {
    const { text, connectives, senses } = document;
    if (senses || !connectives) return [];
    const toLowerCase = createLowerCaser(document);
    return connectives.map((range) => toLowerCase(quoteRanges(text, [range])));
  });
}

function getTaskRows(pairSets: readonly PairSet[], task: PairSet['task']): LabelledPair[] {
  return pairSets.flatMap((pairSet) => (pairSet.task === task ? pairSet.rows : []));
}

function listDocumentSenses(document: AnnotatedDocument): SenseOccurrence[] {
  const { text, confirmations, senses = [] } = document;
  const entries =
    confirmations?.flatMap((constraint) => constraint.senses ?? []) ??
    senses.map((sense) => ({ ...sense, wording: quoteRanges(text, sense.connective) }));
  if (entries.length === 0) return [];
  const toLowerCase = createLowerCaser(document);
  return entries.map(({ type, sense, wording }) => ({
    type,
    sense,
    connective: type === 'Explicit' && wording ? toLowerCase(wording) : undefined,
  }));
}

/** Case mapping depends on the language: in Turkish, I becomes ı. */
function createLowerCaser({ text, language: code }: AnnotatedDocument): (connective: string) => string {
  const language = getLanguage(code ?? identifyLanguage([{ start: 0, text }], [...LANGUAGES.keys()]));
  return (connective) => language.toLowerCase(connective.trim().normalize());
}
