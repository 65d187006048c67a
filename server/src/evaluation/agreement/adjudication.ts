// Merges two annotations of a text into one `.lens` passage: agreements are confirmed, and each dispute has both options.
import { group, max, rollup } from 'd3-array';
import type { AnnotatedDocument } from '../../discourse/types';
import type { DisputeKind, DisputeOption } from '../../formats/lens/disputes';
import { LINE_MARKS } from '../../formats/lens/line';
import type { LineStart, PassageContent } from '../../formats/lens/writer';
import { alignBoundaries } from './boundary-alignment';
import { type BoundaryPlan, getSenseKey, hasUnitDispute, planDisputes } from './disputes';
import { type AlignedDocumentPair, pairDocumentsByText } from './document-pairing';
import { mergeLinks } from './link-merging';

export interface Adjudication {
  /** By side. */
  readonly documents: readonly AnnotatedDocument[];
  /** It has the text of the first document. */
  readonly passage: PassageContent;
  readonly textsDiffer: boolean;
}

export interface SkippedDocument {
  readonly document: AnnotatedDocument;
  readonly side: number;
  readonly reason: string;
}

/** A skipped pair is reported once, by its first document. `annotators` has the two sides' distinct names. */
export function adjudicateDocuments(
  documentsBySide: readonly (readonly AnnotatedDocument[])[],
  annotators: readonly string[],
): { adjudications: Adjudication[]; skipped: SkippedDocument[] } {
  const adjudications: Adjudication[] = [];
  const reasons = new Map<AnnotatedDocument, string>();
  const pairedSeconds = new Set<AnnotatedDocument>();
  for (const pair of pairDocumentsByText(documentsBySide[0], documentsBySide[1])) {
    const result = adjudicatePair(pair, annotators);
    if (typeof result === 'string') reasons.set(pair.sides[0].document, result);
    else adjudications.push(result);
    pairedSeconds.add(pair.sides[1].document);
  }
  const adjudicated = new Set(adjudications.map(({ documents }) => documents[0]));
  const skipped = documentsBySide.flatMap((documents, side) =>
    documents
      .filter((document) => !(side === 0 ? adjudicated : pairedSeconds).has(document))
      .map((document) => ({
        document,
        side,
        reason: reasons.get(document) ?? `${annotators[1 - side]} has not annotated this text`,
      })),
  );
  return { adjudications, skipped };
}

/** Returns the reason if the pair cannot be adjudicated. */
function adjudicatePair(pair: AlignedDocumentPair, annotators: readonly string[]): Adjudication | string {
  const documents = pair.sides.map(({ document }) => document);
  const partialSide = documents.findIndex(({ confirmations, units }) => confirmations && !units);
  if (partialSide >= 0) {
    return `the annotation of ${annotators[partialSide]} is partial; run Mark Document Complete on it`;
  }
  const segmentedSide = documents.findIndex(({ units }) => units);
  if (segmentedSide >= 0 && !documents.every(({ units }) => units)) {
    return `only the annotation of ${annotators[segmentedSide]} has units`;
  }
  if (segmentedSide < 0 && !documents.every(({ senses }) => senses)) {
    return 'adjudication needs units or senses in both annotations';
  }
  const alignment = alignBoundaries(pair);
  const { text, textRange, hasTrees, isExhaustive, textsDiffer } = alignment;
  if (!isExhaustive) return 'one copy of the text lacks a passage or a whole unit of the other';
  const plans = planDisputes(alignment);
  const treeKinds = rollup(plans, getTreeDisputeKind, ({ treeDispute }) => treeDispute);
  const starts = plans.map((plan) =>
    createLineStart(plan, treeKinds.get(plan.treeDispute) ?? 'relation', annotators, hasTrees),
  );
  const { linksBySegment, disputes } = mergeLinks(documents, alignment);
  const lastId =
    max(plans.flatMap(({ treeDispute, senseDispute }) => [treeDispute ?? 0, senseDispute ?? 0])) ?? 0;
  const disputesBySegment = group(
    disputes.map((dispute, index) => ({ ...dispute, id: lastId + index + 1 })),
    ({ segmentIndex }) => segmentIndex,
  );
  const addLinks = (line: LineStart, index: number): LineStart => ({
    ...line,
    links: linksBySegment.get(index),
    options: [
      ...(line.options ?? []),
      ...(disputesBySegment.get(index) ?? []).flatMap(({ id, kind, side, linkId }) =>
        annotators.map((annotator, ownSide) => ({
          id,
          kind,
          annotator,
          ...(ownSide === side && { linkId }),
        })),
      ),
    ],
  });
  const firstLine: LineStart = {
    start: textRange.start,
    mark: hasTrees ? LINE_MARKS.whole : LINE_MARKS.draft,
  };
  return {
    documents,
    passage: {
      text,
      language: documents[0].language ?? documents[1].language,
      starts: [firstLine, ...starts].map(addLinks),
      isSegmented: hasTrees,
      isComplete: hasTrees,
    },
    textsDiffer,
  };
}

function getTreeDisputeKind(plans: readonly BoundaryPlan[]): DisputeKind {
  if (plans.some(hasUnitDispute)) return 'unit';
  return plans.some(({ heights }) => heights[0] !== heights[1]) ? 'attachment' : 'relation';
}

function createLineStart(
  plan: BoundaryPlan,
  kind: DisputeKind,
  annotators: readonly string[],
  hasUnits: boolean,
): LineStart {
  const { offset: start, sides, heights, treeDispute, senseDispute } = plan;
  const createOptions = (
    id: number | undefined,
    getFields: (side: number) => Omit<DisputeOption, 'id' | 'annotator'>,
  ) => (id === undefined ? [] : annotators.map((annotator, side) => ({ id, annotator, ...getFields(side) })));
  if (hasUnitDispute(plan)) {
    const options = createOptions(treeDispute, (side) => {
      const { startsUnit, label, senses } = sides[side];
      const mark = startsUnit ? LINE_MARKS.whole : LINE_MARKS.joined;
      return { kind, mark, height: heights[side], label, senses };
    });
    return { start, mark: LINE_MARKS.draft, options };
  }
  const isHeightAgreed = heights[0] === heights[1];
  const [firstSenses, secondSenses] = sides.map(({ senses = [] }) => senses);
  // Only a common prefix stays on the line, so that each side's senses keep their order.
  const differingIndex = firstSenses.findIndex(
    (sense, index) => getSenseKey([sense]) !== getSenseKey(secondSenses.slice(index, index + 1)),
  );
  const agreedCount = senseDispute === undefined || differingIndex < 0 ? firstSenses.length : differingIndex;
  return {
    start,
    mark: hasUnits ? LINE_MARKS.whole : LINE_MARKS.start,
    height: isHeightAgreed ? heights[0] : undefined,
    label: treeDispute === undefined ? sides[0].label : undefined,
    senses: firstSenses.slice(0, agreedCount),
    options: [
      ...createOptions(treeDispute, (side) => ({
        kind,
        height: isHeightAgreed ? undefined : heights[side],
        label: sides[side].label,
      })),
      ...createOptions(senseDispute, (side) => ({
        kind: 'sense',
        senses: sides[side].senses?.slice(agreedCount),
      })),
    ],
  };
}
