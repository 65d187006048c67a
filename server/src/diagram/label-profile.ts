import { groups } from 'd3-array';
import { getRelationDefinition, getSenseDefinition } from '../discourse/glossary';
import { getPlainDefinition, getWriterLabel } from '../discourse/plain-labels';
import type { LabelScheme } from '../discourse/scheme/scheme';
import type { AnnotatedDocument, PdtbRelation, PredictedRelation } from '../discourse/types';
import { getCoveringRange, type Range } from '../text/range';

export interface LabelFrequency {
  readonly label: string;
  /** The formatted count and percentage. */
  readonly summary: string;
  readonly definition: string | undefined;
  /** In text order. */
  readonly occurrences: readonly Range[];
}

export interface ProfileSection {
  readonly title: string;
  /** In descending order of count. */
  readonly frequencies: readonly LabelFrequency[];
}

function countLabels<T>(
  items: readonly T[],
  getLabel: (item: T) => string,
  getRange: (item: T) => Range,
  describeGroup: (labelItems: readonly T[]) => { definition?: string; detail?: string } = () => ({}),
): LabelFrequency[] {
  return groups(items, getLabel)
    .sort(([a, first], [b, second]) => second.length - first.length || a.localeCompare(b, 'en'))
    .map(([label, labelItems]) => {
      const { definition, detail } = describeGroup(labelItems);
      const percentage = `${Math.round((100 * labelItems.length) / items.length) || '<1'}%`;
      const summary = [labelItems.length, percentage, detail].filter(Boolean).join(' · ');
      return {
        label,
        summary,
        definition,
        occurrences: labelItems.map(getRange).sort((a, b) => a.start - b.start),
      };
    });
}

/** Returns the range of the connective or, if there is none, of the second argument. */
export function getSenseLocation({ connective, arg1, arg2 }: PdtbRelation): Range {
  return getCoveringRange(
    [connective, arg2, arg1].find(({ length }) => length > 0) ?? [{ start: 0, end: 0 }],
  );
}

/** Counts the occurrences of each relation, sense and PDTB relation type. */
export function buildLabelProfile(
  document: Pick<AnnotatedDocument, 'units' | 'relations' | 'senses'>,
  scheme?: LabelScheme,
): ProfileSection[] {
  const { units = [], relations = [], senses = [] } = document;
  const byRelation = countLabels(
    relations,
    ({ relation }) => relation,
    ({ boundary }) => units[boundary],
    ([{ relation }]) => ({ definition: getRelationDefinition(relation, scheme) }),
  );
  const bySense = countLabels(
    senses.filter(({ sense }) => sense !== null),
    ({ sense }) => String(sense),
    getSenseLocation,
    (labelItems) => ({
      definition: getSenseDefinition(labelItems[0], scheme),
      detail: groups(labelItems, ({ type }) => type)
        .sort(([a], [b]) => a.localeCompare(b, 'en'))
        .map(([type, { length }]) => `${length} ${type}`)
        .join(', '),
    }),
  );
  return [
    {
      title: 'Explicit and implicit',
      frequencies: countLabels(senses, ({ type }) => type, getSenseLocation),
    },
    { title: 'Relations', frequencies: byRelation },
    { title: 'Senses', frequencies: bySense },
  ].filter(({ frequencies }) => frequencies.length > 0);
}

/** Counts the plain labels that writer mode shows in the text. */
export function buildWriterProfile(
  units: readonly Range[],
  relations: readonly PredictedRelation[],
): ProfileSection[] {
  const occurrences = relations.flatMap((relation) => {
    const label = getWriterLabel({ ...relation, disrptClass: relation.class }, relation.confidence);
    return label ? { label, range: units[relation.boundary] } : [];
  });
  const frequencies = countLabels(
    occurrences,
    ({ label }) => label,
    ({ range }) => range,
    ([{ label }]) => ({ definition: `The text at the label ${getPlainDefinition(label)}.` }),
  );
  return frequencies.length > 0 ? [{ title: 'Labels', frequencies }] : [];
}
