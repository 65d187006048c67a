// Turns corrections and drafts into the marking changes that `AnnotationSet.commit` applies.
import { group, range } from 'd3-array';
import { isHiddenLabel } from '../discourse/blind-engine';
import type { DocumentAnalysis } from '../discourse/document-analysis';
import { toPredictedRelation } from '../discourse/rst-tree';
import type { EduSpan } from '../discourse/types';
import { InputError } from '../errors/input-error';
import { isDisputed } from '../formats/lens/disputes';
import { hasDetails } from '../formats/lens/entry';
import { assignHeights, encodeHeights } from '../formats/lens/heights';
import {
  getSuggestions,
  hasLabels,
  LINE_MARKS,
  type LineLabels,
  omitConfirmedLabels,
} from '../formats/lens/line';
import { createSenseConstraint } from '../formats/lens/writer';
import type { ProseBlock } from '../text/prose-block';
import { findIndexAtOffset } from '../text/range';
import { type Annotation, isConfirmedAnnotation, type LineMarking } from './annotation';
import type { AnnotationSet } from './annotation-set';
import type { BlockRange } from './edu-matching';
import { splitKeyedWords } from './words';

/** The prose of a document with its analysis, which has one paragraph for each block. */
export interface AnalyzedProse {
  readonly blocks: readonly ProseBlock[];
  readonly analysis: DocumentAnalysis;
  readonly language?: string;
}

/** A boundary at or inside an EDU. */
export interface AnnotationTarget extends AnalyzedProse {
  readonly eduIndex: number;
  /** In the prose of the EDU's block. */
  readonly offset: number;
  /** The EDUs whose paragraphs are stored with the correction. */
  readonly context: EduSpan;
}

export interface AnnotationEdit {
  readonly target: AnnotationTarget;
  /** Maps what is confirmed at the target to what is confirmed afterwards. */
  readonly change: (confirmed: LineMarking) => LineMarking;
}

export type MarkingUpdates = Map<Annotation, LineMarking | undefined>;

export function planEdits(
  set: AnnotationSet,
  blocks: readonly ProseBlock[],
  edits: readonly AnnotationEdit[],
): MarkingUpdates {
  const attachedByBlock = group(
    set.findAttached(blocks, { includeDrafts: true }),
    ({ right }) => right.blockIndex,
  );
  const markings: MarkingUpdates = new Map();
  for (const { target, change } of edits) {
    const { blockIndex, range: edu } = target.analysis.locateEdu(target.eduIndex);
    const words = splitKeyedWords(blocks[blockIndex].text);
    const offset = words[Math.max(0, findIndexAtOffset(words, target.offset))].start;
    const preceding = attachedByBlock.get(blockIndex)?.findLast(({ right }) => right.start <= offset);
    const existing = preceding?.right.start === offset ? preceding : undefined;
    const annotation = anchorAnnotation(set, { ...target, offset }, existing?.annotation);
    const splitsWholeEdu =
      preceding?.marking.mark === LINE_MARKS.whole && offset < preceding.right.end && offset > edu.start;
    const previous = markings.get(annotation) ?? existing?.marking;
    const { suggested, ...confirmed } =
      previous && previous.mark !== LINE_MARKS.draft
        ? previous
        : ({ mark: splitsWholeEdu ? LINE_MARKS.whole : LINE_MARKS.draft } as LineMarking);
    const suggestions = previous?.mark === LINE_MARKS.draft ? getSuggestions(previous) : suggested;
    const changed = { options: previous?.options, ...change({ ...confirmed, links: previous?.links }) };
    markings.set(annotation, addSuggestions(annotation, changed, suggestions ?? {}));
  }
  return markings;
}

/** Replaces all draft labels by those of the analysis. What is confirmed stays. */
export function planDraft(set: AnnotationSet, prose: AnalyzedProse): MarkingUpdates {
  const { blocks, analysis } = prose;
  const markings: MarkingUpdates = new Map();
  const getConfirmed = (annotation: Annotation): LineMarking =>
    annotation.marking && isConfirmedAnnotation(annotation)
      ? { ...annotation.marking, suggested: undefined }
      : { mark: LINE_MARKS.draft, options: annotation.marking?.options, links: annotation.marking?.links };
  for (const annotation of set.annotations.filter(({ marking }) => marking)) {
    markings.set(annotation, addSuggestions(annotation, getConfirmed(annotation), {}));
  }
  const byBoundary = new Map(
    set
      .findAttached(blocks, { includeDrafts: true })
      .map(({ right, annotation }) => [`${right.blockIndex} ${right.start}`, annotation]),
  );
  const relations = analysis.getRelationNodes().map(toPredictedRelation);
  const heights = encodeHeights(relations);
  const senses = group(analysis.getSenses(0, analysis.eduCount - 1), ({ eduIndex }) => eduIndex);
  for (const eduIndex of range(analysis.eduCount)) {
    const { blockIndex, range: edu } = analysis.locateEdu(eduIndex);
    const target = {
      ...prose,
      eduIndex,
      offset: edu.start,
      context: [eduIndex, eduIndex] as const,
    };
    const annotation = byBoundary.get(`${blockIndex} ${edu.start}`) ?? anchorAnnotation(set, target);
    const relation = eduIndex > 0 ? relations.at(eduIndex - 1) : undefined;
    const suggestions = {
      height: heights.get(eduIndex),
      label:
        relation && !isHiddenLabel(relation)
          ? { nuclearity: relation.nuclearity, relation: relation.relation }
          : undefined,
      senses: senses
        .get(eduIndex)
        ?.map(({ sense }) => createSenseConstraint(sense, (ranges) => analysis.quoteRanges(ranges))),
    };
    markings.set(
      annotation,
      addSuggestions(annotation, getConfirmed(annotation), suggestions) ?? { mark: LINE_MARKS.draft },
    );
  }
  return markings;
}

/** Confirms every EDU, height, relation and sense of the analysis. Throws an `InputError` if a line is disputed. */
export function planCompletion(set: AnnotationSet, prose: AnalyzedProse): MarkingUpdates {
  const { blocks, analysis } = prose;
  const attached = set.findAttached(blocks, { includeDrafts: true });
  if (attached.some(({ marking }) => isDisputed(marking))) {
    throw new InputError('the annotation file has a dispute; choose one of its options first');
  }
  const attachedByBlock = group(attached, ({ right }) => right.blockIndex);
  const nodes = analysis.getRelationNodes();
  const heights = assignHeights(
    nodes.map(toPredictedRelation),
    (boundary) => nodes[boundary - 1].node.constraint?.height,
  );
  const predictedSenses = group(
    analysis.getSenses(0, analysis.eduCount - 1).filter(({ sense }) => !sense.confirmed),
    ({ eduIndex }) => eduIndex,
  );
  const markings: MarkingUpdates = new Map();
  for (const eduIndex of range(analysis.eduCount)) {
    const { blockIndex, range: edu } = analysis.locateEdu(eduIndex);
    const anchorAt = (offset: number, existing?: Annotation) =>
      anchorAnnotation(set, { ...prose, eduIndex, offset, context: [eduIndex, eduIndex] }, existing);
    const contained = (attachedByBlock.get(blockIndex) ?? []).filter(
      ({ right }) => edu.start <= right.start && right.start < edu.end,
    );
    const existing = contained.find(({ right }) => right.start === edu.start);
    for (const { annotation, marking, right } of contained.filter((item) => item !== existing)) {
      const isKept = isConfirmedAnnotation(annotation) || hasDetails(marking) || !!annotation.comments;
      markings.set(
        anchorAt(right.start, annotation),
        isKept ? { mark: LINE_MARKS.joined, links: marking.links } : undefined,
      );
    }
    const confirmed = existing && isConfirmedAnnotation(existing.annotation) ? existing.marking : undefined;
    const senses = [
      ...(confirmed?.senses ?? []),
      ...(predictedSenses.get(eduIndex) ?? []).map(({ sense }) =>
        createSenseConstraint(sense, (ranges) => analysis.quoteRanges(ranges)),
      ),
    ];
    const label = eduIndex > 0 ? nodes[eduIndex - 1].node.label : undefined;
    markings.set(anchorAt(edu.start, existing?.annotation), {
      mark: LINE_MARKS.whole,
      height: heights.get(eduIndex),
      label: label && { nuclearity: label.nuclearity, relation: label.relation },
      senses: senses.length > 0 ? senses : undefined,
      links: existing?.marking.links,
    });
  }
  return markings;
}

/** Returns undefined if nothing is left to store. */
function addSuggestions(
  { comments }: Annotation,
  marking: LineMarking,
  suggestions: LineLabels,
): LineMarking | undefined {
  const { mark } = marking;
  if (mark === LINE_MARKS.draft) {
    return hasLabels(suggestions) || hasDetails(marking) || comments
      ? { ...marking, ...suggestions }
      : undefined;
  }
  return mark === LINE_MARKS.joined
    ? marking
    : { ...marking, suggested: omitConfirmedLabels(suggestions, marking) };
}

/** Anchors `existing`, or a new annotation, to the current text of the EDUs at `target`. */
function anchorAnnotation(set: AnnotationSet, target: AnnotationTarget, existing?: Annotation): Annotation {
  const { blocks, analysis, eduIndex, offset, language } = target;
  const getEdu = (index: number): BlockRange => {
    const {
      blockIndex,
      range: { start, end },
    } = analysis.locateEdu(index);
    return { blockIndex, start, end };
  };
  const getText = (edu?: BlockRange) =>
    edu ? blocks[edu.blockIndex].text.slice(edu.start, edu.end).trim() : '';
  const edu = getEdu(eduIndex);
  const { blockIndex } = edu;
  const right = { ...edu, start: offset };
  const left = offset > edu.start ? { ...edu, end: offset } : eduIndex > 0 ? getEdu(eduIndex - 1) : undefined;
  const [first, last] = target.context.map((index) => getEdu(index).blockIndex);
  const [before, after] = existing?.context ?? [0, 0];
  const fields = {
    anchor: {
      left: getText(left),
      right: getText(right),
      opensParagraph: left?.blockIndex !== blockIndex,
      isOpenEnded: existing?.anchor.isOpenEnded ?? false,
    },
    position: { paragraphs: blocks, paragraphIndex: blockIndex, offset },
    context: [Math.max(before, blockIndex - first), Math.max(after, last - blockIndex)] as const,
    language,
  };
  const annotation = existing ? Object.assign(existing, fields) : { marking: undefined, ...fields };
  set.tracker.track(annotation, blocks, { left, right });
  return annotation;
}
