import { groups } from 'd3-array';
import {
  type AnnotatedDocument,
  type PdtbRelation,
  SENSE_TYPES,
  type SenseType,
  SENSELESS_TYPES,
} from '../../discourse/types';
import type { Range } from '../../text/range';
import { FormatError } from '../format-error';
import { collapseWhitespace } from '../lines';

/** The types whose connective is a span of the text. */
export const TYPES_WITH_CONNECTIVE: ReadonlySet<SenseType> = new Set(['Explicit', 'AltLex', 'AltLexC']);

export function parseSenseType(typeName: string): SenseType | undefined {
  return SENSE_TYPES.find((type) => type.toLowerCase() === typeName.trim().toLowerCase());
}

/** Throws a `FormatError` at `line` if `typeName` is not a relation type. */
export function requireSenseType(typeName: string, line: number): SenseType {
  const type = parseSenseType(typeName);
  if (type) return type;
  throw new FormatError(`type "${typeName.slice(0, 40)}" is not one of ${SENSE_TYPES.join(', ')}`, line);
}

/** A relation as files store it, with any number of senses. */
export interface MultiSenseRelation {
  readonly relation: Omit<PdtbRelation, 'sense'>;
  readonly labels: readonly string[];
}

/** The senses of one connective. An implicit relation may have two connectives. */
export interface SenseGroup {
  readonly implicitConnective?: string;
  readonly labels: readonly string[];
}

/** Returns one entry for each of the relation's `senseGroups` that is in use. */
export function expandSenseGroups(
  relation: Omit<PdtbRelation, 'sense' | 'implicitConnective'>,
  senseGroups: readonly SenseGroup[],
): MultiSenseRelation[] {
  if (relation.type !== 'Implicit') {
    return [{ relation, labels: senseGroups.flatMap(({ labels }) => labels) }];
  }
  return senseGroups.map(({ implicitConnective = '', labels }) => ({
    relation: /\p{L}/u.test(implicitConnective)
      ? { ...relation, implicitConnective: collapseWhitespace(implicitConnective) }
      : relation,
    labels,
  }));
}

/** An explicit relation without a sense is returned in `connectives`. */
export function buildSenseLayers(
  relations: readonly MultiSenseRelation[],
): Pick<AnnotatedDocument, 'senses' | 'connectives'> {
  const senses = relations.flatMap(expandSenses);
  const hasMissingSenses = relations.some(
    ({ relation, labels }) => relation.type === 'Explicit' && !labels.some(Boolean),
  );
  if (!hasMissingSenses) return { senses };
  const connectives = getExplicitConnectives(relations.map(({ relation }) => relation));
  return senses.length > 0 ? { senses, connectives } : { connectives };
}

/** Returns one entry per sense of a relation. */
function expandSenses({ relation, labels }: MultiSenseRelation): PdtbRelation[] {
  if (SENSELESS_TYPES.has(relation.type)) return [{ ...relation, sense: null }];
  // Before Hypophora was a type, it was entered as a sense.
  return labels.flatMap((sense): PdtbRelation | [] => {
    if (sense === 'Hypophora') {
      return { type: sense, sense: null, connective: [], arg1: relation.arg1, arg2: relation.arg2 };
    }
    return sense && !SENSELESS_TYPES.has(sense) ? { ...relation, sense } : [];
  });
}

/** Groups the entries that differ only in their sense, which files store as one relation. */
export function groupByRelation(senses: readonly PdtbRelation[]): PdtbRelation[][] {
  return groups(senses, ({ type, connective, implicitConnective, arg1, arg2 }) =>
    JSON.stringify([type, implicitConnective, connective, arg1, arg2]),
  ).map(([, entries]) => entries);
}

export function getExplicitConnectives(
  senses: readonly Pick<PdtbRelation, 'type' | 'connective'>[],
): Range[] {
  const ranges = senses.flatMap(({ type, connective }) => (type === 'Explicit' ? connective : []));
  // Relations may share a connective.
  return [...new Map(ranges.map((range) => [range.start, range])).values()].sort((a, b) => a.start - b.start);
}

/** Whether `label` says that two arguments have no discourse relation. DISRPT omits such pairs. */
export function isNonRelation(label: string | undefined): boolean {
  return label === 'EntRel' || label === 'NoRel';
}

/** RST has relations called comparison and temporal too, so most labels must be the PDTB's. */
export function areMostlyPdtbSenses(labels: readonly string[]): boolean {
  const isSense = (label: string) =>
    /^(?:temporal|contingency|comparison|expansion)\s*(?:$|[.:/>])|^(?:entrel|norel|hypophora)$/i.test(label);
  return labels.filter(isSense).length > (2 / 3) * labels.length;
}
