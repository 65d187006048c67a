// The relation and nuclearity pickers, apart from where their labels come from.
import { getRelationDefinition, NUCLEARITY_ARROWS } from '../../../discourse/glossary';
import type { LabelScheme } from '../../../discourse/scheme/scheme';
import type { Nuclearity, RstLabel } from '../../../discourse/types';
import { formatBoundaryExcerpt } from '../../../text/boundary-excerpt';
import type { Picker } from '../../client-ui';

const NUCLEARITY_DESCRIPTIONS: Readonly<Record<Nuclearity, string>> = {
  NS: 'The first span is the nucleus.',
  SN: 'The second span is the nucleus.',
  NN: 'Both spans are nuclei.',
};
const MAX_QUOTED_WORDS = 10;

interface LabelOption<Value> {
  readonly relation: string;
  readonly nuclearity?: Nuclearity;
  /** Such as the label's probability. */
  readonly note?: string;
  readonly value: Value;
}

export function formatLabelWithArrow({ nuclearity, relation }: RstLabel): string {
  return `${NUCLEARITY_ARROWS[nuclearity]} ${relation}`;
}

/** Quotes the words on both sides of the boundary between two EDUs. */
export function quoteBoundary(leftText: string, rightText: string): string {
  return `“${formatBoundaryExcerpt(leftText, rightText, MAX_QUOTED_WORDS)}”`;
}

/** `readCustomRelation` converts a typed name, which is allowed unless `scheme` lists the relations. */
export function buildRelationPicker<Value>(
  title: string,
  options: readonly LabelOption<Value>[],
  scheme: LabelScheme | undefined,
  readCustomRelation: (relation: string) => Value,
): Picker<Value> {
  return {
    title,
    items: options.map(({ relation, nuclearity, note, value }) => ({
      // Without the arrow, because the picker's filter ranks prefix matches first.
      label: relation,
      description: [nuclearity && NUCLEARITY_ARROWS[nuclearity], note].filter(Boolean).join(' '),
      detail: getRelationDefinition(relation, scheme),
      value,
    })),
    customInput: scheme?.relations ? undefined : { name: 'relation', read: readCustomRelation },
  };
}

export function buildNuclearityPicker<Value>(
  title: string,
  options: readonly (LabelOption<Value> & RstLabel)[],
): Picker<Value> {
  return {
    title,
    items: options.map((option) => ({
      label: `${formatLabelWithArrow(option)} (${option.nuclearity})`,
      description: option.note,
      detail: NUCLEARITY_DESCRIPTIONS[option.nuclearity],
      value: option.value,
    })),
  };
}
