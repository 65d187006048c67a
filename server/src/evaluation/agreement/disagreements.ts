// Property names here are also the keys of `agreement --format json`.
import { flatGroup, groups } from 'd3-array';
import { getDisrptClass } from '../../discourse/labels';
import type { RstSignal, SecondaryEdge } from '../../discourse/enhanced-rst';
import type { AnnotatedDocument, EduSpan, Nuclearity, SenseConstraint } from '../../discourse/types';
import { collapseWhitespace } from '../../formats/lines';
import { findIndexAtOffset, quoteRanges } from '../../text/range';
import type { AgreementReport, ComparedLayer } from './agreement';
import { alignBoundaries, type BoundaryAlignment, type BoundaryAnnotation } from './boundary-alignment';
import { type BoundaryPlan, getSenseKey, hasUnitDispute, planDisputes } from './disputes';
import type { AlignedDocumentPair } from './document-pairing';
import { type LinkDispute, mergeLinks } from './link-merging';
import type { KeyedPair, PairMatch } from './pair-agreement';
import { joinLabels } from './scores';

/** A difference in the tree has the first kind that applies. */
export const DISAGREEMENT_KINDS = [
  'unit',
  'attachment',
  'nuclearity',
  'relation',
  'sense',
  'signal',
  'edge',
] as const;
export type DisagreementKind = (typeof DISAGREEMENT_KINDS)[number];

const FIRST_EDU_START: BoundaryAnnotation = { startsUnit: true, eduIndex: 0 };

/** What one annotation has where the two disagree. */
export interface DisagreementSide {
  readonly file?: string;
  /** 1-based. Without a boundary there, that of the EDU's start. */
  readonly line?: number;
  readonly startsUnit?: boolean;
  /** The 0-based index of the EDU that has the offset. */
  readonly unit?: number;
  /** In segments, as `Disagreement.boundary` is. */
  readonly left?: EduSpan;
  readonly right?: EduSpan;
  readonly continuesNode?: boolean;
  readonly nuclearity?: Nuclearity;
  readonly relation?: string;
  readonly senses?: readonly Partial<SenseConstraint>[];
  /** Those that the other annotation lacks. */
  readonly signals?: readonly (Pick<RstSignal, 'type' | 'subtype'> & { readonly wording?: string })[];
  /** Those that the other annotation lacks. Their spans are in segments. */
  readonly secondaryEdges?: readonly Omit<SecondaryEdge, 'signals'>[];
}

export interface Disagreement {
  readonly document: string;
  readonly kind: DisagreementKind;
  /**
   * The 0-based index of the segment after the boundary. Segments lie between the boundaries of either annotation, so
   * they are the EDUs if both have the same. Undefined unless both documents have all their EDUs.
   */
  readonly boundary?: number;
  /** Of the boundary, in the first annotation's text. A row of a spreadsheet or `.rels` file has none. */
  readonly offset?: number;
  /** The text on either side, up to the next boundary of either annotation. */
  readonly before: string;
  readonly after: string;
  readonly first: DisagreementSide;
  readonly second: DisagreementSide;
}

export interface ComparedDocument {
  readonly name: string;
  readonly layers: readonly ComparedLayer[];
  readonly disagreements: readonly Disagreement[];
}

/** For a document of the first (0) or second (1) annotation, returns what finds an offset of its text in its file. */
export type LocatorFactory = (
  document: AnnotatedDocument,
  side: number,
) => (offset: number | undefined) => Pick<DisagreementSide, 'file' | 'line'>;

/** Returns each compared document once, with the disagreements of all its layers in text order. */
export function listComparedDocuments(
  { comparedLayers }: AgreementReport,
  createLocator: LocatorFactory,
): ComparedDocument[] {
  return groups(comparedLayers, ({ pair }) => pair.sides[0].document).map(([{ name }, layers]) => ({
    name,
    layers,
    disagreements: groups(layers, ({ pair }) => pair.sides[1].document)
      .flatMap(([, pairLayers]) => listDocumentDisagreements(pairLayers, createLocator))
      .sort((a, b) => (a.offset ?? 0) - (b.offset ?? 0)),
  }));
}

function listDocumentDisagreements(
  layers: readonly ComparedLayer[],
  createLocator: LocatorFactory,
): Disagreement[] {
  const [{ pair }] = layers;
  const layerNames = new Set(layers.map(({ name }) => name));
  const alignment = alignBoundaries(pair);
  const { text, textRange, boundaries } = alignment;
  const segments = [textRange.start, ...boundaries.map(({ offset }) => offset)].map((start) => ({ start }));
  const locators = pair.sides.map(({ document }, side) => createLocator(document, side));
  const findSegment = (offset: number) => findIndexAtOffset(segments, offset);
  const createDisagreement = (
    kind: DisagreementKind,
    segmentIndex: number,
    describe: (annotation: BoundaryAnnotation, side: number) => DisagreementSide,
  ): Disagreement => {
    const offset = segments[segmentIndex].start;
    // A secondary edge may start in the first segment, which follows no boundary.
    const annotations =
      segmentIndex > 0 ? boundaries[segmentIndex - 1].sides : pair.sides.map(() => FIRST_EDU_START);
    const [first, second] = annotations.map((annotation, side) => ({
      ...locators[side](getSourceOffset(annotation, pair.sides[side].document)),
      ...describe(annotation, side),
    }));
    return {
      document: pair.sides[0].document.name,
      kind,
      boundary: alignment.hasTrees ? segmentIndex : undefined,
      offset,
      before: collapseWhitespace(text.slice(segments[Math.max(0, segmentIndex - 1)].start, offset)),
      after: collapseWhitespace(text.slice(offset, segments.at(segmentIndex + 1)?.start ?? textRange.end)),
      first,
      second,
    };
  };
  const boundaryDisagreements = planDisputes(alignment).flatMap((boundary, index) => {
    const treeKind = findTreeKind(boundary, alignment, layerNames);
    const hasSenseKind = layerNames.has('senses') && differInSenses(boundary, pair);
    return [...(treeKind ? [treeKind] : []), ...(hasSenseKind ? ['sense' as const] : [])].map((kind) =>
      createDisagreement(kind, index + 1, (_, side) =>
        describeSide(boundary.sides[side], kind, index + 1, findSegment),
      ),
    );
  });
  const documents = pair.sides.map(({ document }) => document);
  const comparesLinks = alignment.hasTrees && layerNames.has('relations') && documents.every(hasLinks);
  const linkDisagreements = flatGroup(
    comparesLinks ? mergeLinks(documents, alignment).disputes : [],
    ({ segmentIndex }) => segmentIndex,
    ({ kind }) => kind,
  ).map(([segmentIndex, kind, disputes]) =>
    createDisagreement(kind, segmentIndex, ({ eduIndex }, side) => ({
      unit: eduIndex,
      ...describeLinks(
        kind,
        disputes.filter((dispute) => dispute.side === side),
        text,
      ),
    })),
  );
  return [...boundaryDisagreements, ...linkDisagreements];
}

function hasLinks({ signals = [], secondaryEdges = [] }: AnnotatedDocument): boolean {
  return signals.length + secondaryEdges.length > 0;
}

function describeLinks(
  kind: LinkDispute['kind'],
  disputes: readonly LinkDispute[],
  text: string,
): DisagreementSide {
  const items = disputes.map(({ item }) => item);
  if (kind === 'edge') {
    const edges = items.filter((item) => 'source' in item);
    return { secondaryEdges: edges.map(({ source, target, relation }) => ({ source, target, relation })) };
  }
  return {
    signals: items
      .filter((item) => 'subtype' in item)
      .map(({ type, subtype, ranges }) => ({
        type,
        subtype,
        wording: quoteRanges(text, ranges) || undefined,
      })),
  };
}

function getSourceOffset(
  { sourceOffset, eduIndex }: BoundaryAnnotation,
  { units }: AnnotatedDocument,
): number | undefined {
  return sourceOffset ?? (eduIndex === undefined ? undefined : units?.[eduIndex].start);
}

function findTreeKind(
  boundary: BoundaryPlan,
  { hasTrees }: BoundaryAlignment,
  layerNames: ReadonlySet<ComparedLayer['name']>,
): DisagreementKind | undefined {
  if (hasUnitDispute(boundary)) return layerNames.has('units') ? 'unit' : undefined;
  if (!layerNames.has('relations')) return undefined;
  const [first, second] = boundary.sides;
  if (JSON.stringify(first.nodeRange) !== JSON.stringify(second.nodeRange)) return 'attachment';
  // In a partial annotation, a missing label is no disagreement.
  if (!hasTrees && !(first.label && second.label)) return undefined;
  const isNestedDifferently = !first.continuesNode !== !second.continuesNode;
  return (
    compareLabels(first.label ?? {}, second.label ?? {}) ?? (isNestedDifferently ? 'attachment' : undefined)
  );
}

function compareLabels(first: DisagreementSide, second: DisagreementSide): DisagreementKind | undefined {
  if (first.nuclearity && second.nuclearity && first.nuclearity !== second.nuclearity) return 'nuclearity';
  return first.relation?.toLowerCase() === second.relation?.toLowerCase() ? undefined : 'relation';
}

function differInSenses({ sides }: BoundaryPlan, pair: AlignedDocumentPair): boolean {
  const isAnnotated = ({ senses }: BoundaryAnnotation, side: number) => {
    const { confirmations, units } = pair.sides[side].document;
    return !!senses?.length || !confirmations || !!units;
  };
  return sides.every(isAnnotated) && getSenseKey(sides[0].senses) !== getSenseKey(sides[1].senses);
}

function describeSide(
  annotation: BoundaryAnnotation,
  kind: DisagreementKind,
  boundary: number,
  findSegment: (offset: number) => number,
): DisagreementSide {
  const { startsUnit, eduIndex: unit, nodeRange, continuesNode, label, senses = [] } = annotation;
  if (kind === 'sense') return { unit, senses };
  const left = nodeRange && ([findSegment(nodeRange.start), boundary - 1] as const);
  const right = nodeRange && ([boundary, findSegment(nodeRange.end - 1)] as const);
  return { startsUnit, unit, left, right, continuesNode, ...label };
}

/** Returns the disagreements between rows of spreadsheets or `.rels` files. */
export function listPairDisagreements({ pairMatches }: AgreementReport): Disagreement[] {
  return pairMatches.flatMap((match) => {
    const [[{ task, documentName, argumentTexts }]] = match;
    const [first, second] = match.map((pairs) => describePairs(pairs, match));
    const [firstSenses, secondSenses] = [first, second].map(({ senses = [] }) =>
      joinLabels(senses.map(({ sense }) => sense?.toLowerCase() ?? '')),
    );
    const types = new Set(match.flatMap(([{ type }]) => type ?? []));
    const senseKind = firstSenses !== secondSenses || types.size > 1 ? 'sense' : undefined;
    const kind = task === 'senses' ? senseKind : compareLabels(first, second);
    const [before, after] = argumentTexts;
    return kind ? { document: documentName, kind, before, after, first, second } : [];
  });
}

/** If either side of `match` has only a DISRPT class, both are described by their class. */
function describePairs(pairs: readonly KeyedPair[], match: PairMatch): DisagreementSide {
  const usesClasses = match.some(([{ isDisrptClass }]) => isDisrptClass);
  const getName = ({ label }: KeyedPair) => (usesClasses ? (getDisrptClass(label) ?? label) : label);
  return pairs[0].task === 'senses'
    ? { senses: pairs.map((pair) => ({ type: pair.type, sense: getName(pair) })) }
    : { nuclearity: pairs[0].nuclearity, relation: getName(pairs[0]) };
}
