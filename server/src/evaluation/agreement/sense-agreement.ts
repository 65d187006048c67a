import { groups } from 'd3-array';
import { truncateSense } from '../../discourse/labels';
import type { AnnotatedDocument, SenseType } from '../../discourse/types';
import { getExplicitConnectives, groupByRelation } from '../../formats/pdtb/senses';
import { getOverlapLength, type Range } from '../../text/range';
import { RangeIndex } from '../../text/range-index';
import { listArgumentBoundaries, SENSE_LEVELS } from '../gold-matching';
import type { AlignedDocument, AlignedDocumentPair } from './document-pairing';
import { type AgreementScores, joinLabels } from './scores';
import type { OffsetMapper } from './text-alignment';

export interface TypedSenses {
  readonly type?: SenseType;
  /** Empty for a type without senses. */
  readonly senses: readonly string[];
}

/** A PDTB-style relation in aligned offsets. */
interface AlignedRelation extends TypedSenses {
  /** The start of the argument that comes second in the text. */
  readonly boundary: number | undefined;
  readonly connective: readonly Range[];
  /** Undefined if the format does not store arguments. */
  readonly args?: readonly (readonly Range[])[];
}

type MatchCriterion = (a: AlignedRelation, b: AlignedRelation) => boolean;

const hasSameConnective: MatchCriterion = (a, b) => getOverlapLength(a.connective, b.connective) > 0;
const hasSameArguments: MatchCriterion = (a, b) => JSON.stringify(a.args) === JSON.stringify(b.args);
/** Two connectives at one boundary, as in "and then", are separate relations. */
const hasSameBoundary: MatchCriterion = (a, b) =>
  a.boundary !== undefined && a.boundary === b.boundary && !(a.connective.length && b.connective.length);
/** In order of priority. No criterion uses the senses, which would inflate their agreement. */
const MATCH_CRITERIA: readonly MatchCriterion[] = [
  (a, b) => hasSameConnective(a, b) && hasSameArguments(a, b),
  hasSameConnective,
  (a, b) => hasSameBoundary(a, b) && hasSameArguments(a, b),
  (a, b) => hasSameBoundary(a, b) && a.type === b.type,
  hasSameBoundary,
];

export function hasSenseLayer({ senses, confirmations }: AnnotatedDocument): boolean {
  return confirmations?.some((constraint) => constraint.senses?.length) ?? !!senses?.length;
}

export function hasConnectiveLayer({ senses, connectives, confirmations }: AnnotatedDocument): boolean {
  return !confirmations && !!(connectives ?? senses);
}

export function compareConnectives({ sides }: AlignedDocumentPair, scores: AgreementScores): void {
  const keysBySide = sides.map(({ excerpt: { connectives, senses = [] }, mapOffset }) =>
    mapRanges(connectives ?? getExplicitConnectives(senses), mapOffset).map(
      ({ start, end }) => `${start}-${end}`,
    ),
  );
  scores.addItems('explicit connectives', keysBySide);
}

export function compareSenses({ sides, length }: AlignedDocumentPair, scores: AgreementScores): void {
  const [firstRelations, secondRelations] = sides.map((side) =>
    getAlignedRelations(side).filter(
      ({ boundary = 0, connective }) => connective.length > 0 || (boundary > 0 && boundary < length),
    ),
  );
  const counterparts = matchRelations(firstRelations, secondRelations);
  scores.addUnmatchedLabels([firstRelations.length, secondRelations.length], counterparts.size);
  // With per-boundary constraints, a boundary without a sense may be unannotated, so F1 does not apply.
  if (!sides.some(({ document }) => document.confirmations)) {
    const firstItems = firstRelations.map((relation) => counterparts.get(relation) ?? relation);
    scores.addItems('PDTB-style relations', [firstItems, secondRelations]);
  }
  for (const [first, second] of counterparts) {
    compareSenseLabels([first, second], '', scores);
    if (!first.args || !second.args) continue;
    for (const [index, name] of ['Arg1', 'Arg2'].entries()) {
      scores.addItems(
        `${name} of shared relations`,
        [first.args, second.args].map((args) => [JSON.stringify(args[index])]),
      );
    }
  }
}

/** Compares one relation's type and senses. Multiple senses count as one label. */
export function compareSenseLabels(
  labelsBySide: readonly TypedSenses[],
  measureSuffix: string,
  scores: AgreementScores,
): void {
  const types = labelsBySide.flatMap(({ type }) => type ?? []);
  if (types.length === 2) scores.addLabels(`type${measureSuffix}`, types);
  if (labelsBySide.some(({ senses }) => senses.length === 0)) return;
  for (const level of SENSE_LEVELS) {
    const measure = `sense level ${level}${measureSuffix}`;
    const labels = labelsBySide.map(({ senses }) =>
      joinLabels(senses.map((sense) => truncateSense(sense, level).toLowerCase())),
    );
    scores.addLabels(measure, labels);
    if (types.length === 2 && types[0] === types[1]) scores.addLabels(`${measure}, ${types[0]}`, labels);
  }
}

/** Returns a greedy one-to-one matching from `firstRelations` to `secondRelations`. */
function matchRelations(
  firstRelations: readonly AlignedRelation[],
  secondRelations: readonly AlignedRelation[],
): Map<AlignedRelation, AlignedRelation> {
  const counterparts = new Map<AlignedRelation, AlignedRelation>();
  const unmatched = new Set(secondRelations);
  // Every criterion needs a shared connective or boundary.
  const getAnchors = ({ connective, boundary }: AlignedRelation) =>
    boundary === undefined ? connective : [...connective, { start: boundary, end: boundary }];
  const secondIndex = new RangeIndex(secondRelations, getAnchors);
  for (const isMatch of MATCH_CRITERIA) {
    for (const first of firstRelations.filter((relation) => !counterparts.has(relation))) {
      const second = secondIndex
        .findItems(getAnchors(first))
        .find((relation) => unmatched.has(relation) && isMatch(first, relation));
      if (second && unmatched.delete(second)) counterparts.set(first, second);
    }
  }
  return counterparts;
}

function getAlignedRelations({ excerpt, mapOffset }: AlignedDocument): AlignedRelation[] {
  const { confirmations, senses = [] } = excerpt;
  if (confirmations) {
    return confirmations.flatMap(({ start, senses: constraints = [] }) =>
      groups(constraints, ({ type, wording }) => `${type} ${wording}`).map(([, entries]) => ({
        type: entries[0].type,
        senses: entries.flatMap(({ sense }) => sense ?? []),
        boundary: mapOffset(start),
        connective: [],
      })),
    );
  }
  const boundaries = new Map(
    listArgumentBoundaries(excerpt).map(({ sense, offset }) => [sense, mapOffset(offset)]),
  );
  const alignRanges = (ranges: readonly Range[]) => mergeTouchingRanges(mapRanges(ranges, mapOffset));
  return groupByRelation(senses).map((entries) => ({
    type: entries[0].type,
    senses: entries.flatMap(({ sense }) => sense ?? []),
    boundary: boundaries.get(entries[0]),
    connective: alignRanges(entries[0].connective),
    args: [entries[0].arg1, entries[0].arg2].map(alignRanges),
  }));
}

/** Converts to aligned offsets, and drops ranges that are empty or outside the alignment. */
function mapRanges(ranges: readonly Range[], mapOffset: OffsetMapper): Range[] {
  return ranges.flatMap((range) => {
    const [start, end] = [mapOffset(range.start), mapOffset(range.end)];
    return start === undefined || end === undefined || start === end ? [] : { start, end };
  });
}

function mergeTouchingRanges(ranges: readonly Range[]): Range[] {
  const merged: Range[] = [];
  for (const { start, end } of ranges) {
    const previous = merged.at(-1)?.end === start ? merged.pop() : undefined;
    merged.push({ start: previous?.start ?? start, end });
  }
  return merged;
}
