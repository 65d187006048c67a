// Translates corrections into edits of the annotations.
import * as z from 'zod/mini';
import type { LineMarking } from '../../../annotations/annotation';
import type { AnnotationEdit, AnnotationTarget } from '../../../annotations/editing';
import { isHiddenLabel } from '../../../discourse/blind-engine';
import { NO_CONSTRAINTS } from '../../../discourse/constraints';
import { toPredictedRelation } from '../../../discourse/rst-tree';
import { NUCLEARITIES, SENSE_TYPES, type SenseConstraint } from '../../../discourse/types';
import { hasLabels, LINE_MARKS } from '../../../formats/lens/line';
import type { Link } from '../../../formats/lens/links';
import { getLanguage } from '../../../languages';
import { maskMarkersAndEmoji } from '../../../text/masking';
import { foldToLetters } from '../../../text/normalization';
import { findOverlapping, type Range } from '../../../text/range';
import { mapToSourceRange } from '../../../text/source-map';
import { tokenize } from '../../../text/tokenizer';
import { InputError } from '../../../errors/input-error';
import { getEduBoundary, requireEduAt, type Snapshot } from '../../documents/snapshot';
import { EDGE_CORRECTION_SCHEMA, SIGNALS_CORRECTION_SCHEMA } from './enhanced-schemas';
import { isPrimarySignal, type LinkUpdate, planEdge, planSignals } from './link-updates';
import { type ConstraintUpdates, planHeightMigration, planReattachment } from './reattachment';

export const MAX_LABEL_LENGTH = 200;
const ALPHANUMERIC = /[\p{L}\p{N}]/u;
const LABEL_SCHEMA = z.string().check(z.regex(ALPHANUMERIC), z.maxLength(MAX_LABEL_LENGTH));
const BOUNDARY_SCHEMA = z.int().check(z.minimum(0));
const SPAN_SCHEMA = z.readonly(z.tuple([BOUNDARY_SCHEMA, BOUNDARY_SCHEMA]));

/** `boundary` is the index of the EDU that starts there, and a span is the indices of its first and last EDU. */
export const CORRECTION_SCHEMA = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('relation'),
    boundary: BOUNDARY_SCHEMA,
    nuclearity: z.enum(NUCLEARITIES),
    relation: LABEL_SCHEMA,
  }),
  z.object({
    kind: z.literal('sense'),
    boundary: BOUNDARY_SCHEMA,
    type: z.enum(SENSE_TYPES),
    sense: z.nullable(LABEL_SCHEMA),
    wording: z.optional(LABEL_SCHEMA),
  }),
  z.object({ kind: z.literal('attach'), span: SPAN_SCHEMA, to: SPAN_SCHEMA }),
  z.object({ kind: z.literal('merge'), boundary: BOUNDARY_SCHEMA }),
  z.object({ kind: z.literal('split'), offset: z.int() }),
  z.object({ kind: z.literal('withdraw'), offset: z.int() }),
  SIGNALS_CORRECTION_SCHEMA,
  EDGE_CORRECTION_SCHEMA,
]);
export type Correction = z.infer<typeof CORRECTION_SCHEMA>;

/** A picker's result is invalid only if the user typed an invalid name. */
export function requireValidCorrection<Kind extends Correction>(correction: Kind): Kind {
  if (CORRECTION_SCHEMA.safeParse(correction).success) return correction;
  throw new InputError(`a name needs a letter or a digit, and at most ${MAX_LABEL_LENGTH} characters`);
}

/** The paragraphs of up to this many EDUs on each side are stored with a correction. */
const MAX_CONTEXT_EDUS = 30;

export async function createCorrectionEdits(
  snapshot: Snapshot,
  correction: Correction,
): Promise<AnnotationEdit[]> {
  switch (correction.kind) {
    case 'relation': {
      const { boundary, nuclearity, relation } = correction;
      if (isHiddenLabel(correction)) throw new InputError('in blind mode, choose a relation first');
      return [
        createLabelEdit(snapshot, getEduBoundary(boundary), () => ({ label: { nuclearity, relation } })),
      ];
    }
    case 'sense': {
      const { boundary, type, sense, wording } = correction;
      const added = { type, sense, wording };
      return [
        createLabelEdit(snapshot, boundary, ({ senses = [] }) => ({
          senses: [...senses.filter((existing) => !conflictsWith(added, existing)), added],
        })),
      ];
    }
    case 'attach':
      return createUpdateEdits(snapshot, await planReattachment(snapshot, correction.span, correction.to));
    case 'merge':
      return [createMergeEdit(snapshot, correction.boundary)];
    case 'split':
      return [createSplitEdit(snapshot, correction.offset)];
    case 'withdraw':
      return createWithdrawalEdits(snapshot, correction.offset);
    case 'signals':
      return createLinkEdits(snapshot, planSignals(snapshot, correction));
    case 'edge':
      return createLinkEdits(snapshot, planEdge(snapshot, correction));
  }
}

/** Applies a stale marking to the EDU at `offset` or, if the marking is a split, to the word there. */
export function createReattachmentEdit(
  snapshot: Snapshot,
  offset: number,
  marking: LineMarking,
): AnnotationEdit {
  const eduIndex = requireEduAt(snapshot, offset);
  if (marking.mark === LINE_MARKS.joined) return createMergeEdit(snapshot, eduIndex);
  const { height, label, senses, links = [] } = marking;
  if (hasLabels(marking) || links.length > 0) {
    const boundary = hasLabels(marking) ? getEduBoundary(eduIndex) : eduIndex;
    return createLabelEdit(snapshot, boundary, (existing) => ({
      links: [...(existing.links ?? []), ...links],
      height: height ?? existing.height,
      isHeightNested: (height === undefined ? existing : marking).isHeightNested,
      label: label ?? existing.label,
      senses: senses ?? existing.senses,
    }));
  }
  const isAtEduStart = offset <= snapshot.analysis.getLeadingWordsRange(eduIndex, 1).end;
  return isAtEduStart ? createLabelEdit(snapshot, eduIndex, () => ({})) : createSplitEdit(snapshot, offset);
}

export function isFirstEduOfParagraph({ analysis }: Snapshot, eduIndex: number): boolean {
  return analysis.getParagraphSpan(eduIndex)[0] === eduIndex;
}

const getStartMark = ({ mark }: LineMarking) => (mark === LINE_MARKS.whole ? mark : LINE_MARKS.start);

/** Confirming a label also confirms its boundary. */
function createLabelEdit(
  snapshot: Snapshot,
  boundary: number,
  getLabels: (existing: LineMarking) => object,
): AnnotationEdit {
  return {
    target: getBoundaryTarget(snapshot, boundary),
    change: (existing) => ({ ...existing, ...getLabels(existing), mark: getStartMark(existing) }),
  };
}

function createUpdateEdits(snapshot: Snapshot, updates: ConstraintUpdates): AnnotationEdit[] {
  return [...updates].map(([boundary, update]) => createLabelEdit(snapshot, boundary, () => update));
}

/** A link confirms the boundary of its line. That ends with the last link, unless the user made the boundary. */
async function createLinkEdits(
  snapshot: Snapshot,
  updates: readonly LinkUpdate[],
): Promise<AnnotationEdit[]> {
  const edits = createUpdateEdits(snapshot, planHeightMigration(snapshot));
  for (const { eduIndex, offset, updateLinks } of updates) {
    const isPredicted = updateLinks([]).length === 0 && (await isPredictedBoundary(snapshot, eduIndex));
    edits.push({
      target: { ...getBoundaryTarget(snapshot, eduIndex), offset },
      change: (existing) => {
        const links = updateLinks(existing.links ?? []);
        const mark = existing.mark === LINE_MARKS.draft ? LINE_MARKS.start : existing.mark;
        const isRedundant =
          isPredicted && mark === LINE_MARKS.start && !hasLabels(existing) && links.length === 0;
        return isRedundant ? { mark: LINE_MARKS.draft } : { ...existing, mark, links };
      },
    });
  }
  return edits;
}

/** Whether the engine starts the EDU where it starts now, if its paragraph has no constraint. */
async function isPredictedBoundary(
  { analysis, engine, cache, signal }: Snapshot,
  eduIndex: number,
): Promise<boolean> {
  const { block, range } = analysis.locateEdu(eduIndex);
  const { paragraphs } = await engine.analyze([block], NO_CONSTRAINTS, signal, { cache, isPreview: true });
  return paragraphs[0].edus.some(({ start }) => start === range.start);
}

/** Returns the links that outlive the line's relation: those of secondary edges, and of other relations' signals. */
function removeOwnSignals({ links = [] }: LineMarking): Link[] {
  const ids = new Set(links.filter(isPrimarySignal).map(({ id }) => id));
  return links.filter(({ id }) => !ids.has(id));
}

/** Senses with different connectives can share a boundary. A sense without one excludes all but rejected connectives. */
function conflictsWith(added: SenseConstraint, existing: SenseConstraint): boolean {
  const [addedWords, existingWords] = [added, existing].map(({ type, wording }) =>
    type === 'Implicit' || wording === undefined ? undefined : foldToLetters(wording),
  );
  const isRejection = ({ type, wording }: SenseConstraint) => type === 'NoRel' && wording !== undefined;
  return (
    addedWords === existingWords || (!(addedWords && existingWords) && ![added, existing].some(isRejection))
  );
}

export function getBoundaryTarget(
  { analysis, blocks, engine }: Snapshot,
  boundary: number,
): AnnotationTarget {
  if (boundary >= analysis.eduCount) {
    throw new InputError(`there is no boundary ${boundary}: the text has ${analysis.eduCount} units`);
  }
  const relation = analysis.getRelationNodes(boundary, boundary).map(toPredictedRelation).at(0);
  const context = [
    Math.max(relation?.left[0] ?? boundary, boundary - MAX_CONTEXT_EDUS),
    Math.min(relation?.right[1] ?? boundary, boundary + MAX_CONTEXT_EDUS),
  ] as const;
  const offset = analysis.locateEdu(boundary).range.start;
  return { analysis, blocks, language: engine.modelInfo.language.code, eduIndex: boundary, offset, context };
}

function createMergeEdit(snapshot: Snapshot, boundary: number): AnnotationEdit {
  const target = getBoundaryTarget(snapshot, boundary);
  if (isFirstEduOfParagraph(snapshot, boundary)) {
    throw new InputError('a paragraph always starts a unit, so this one cannot be merged with any before it');
  }
  return { target, change: (existing) => ({ mark: LINE_MARKS.joined, links: removeOwnSignals(existing) }) };
}

/** Splits before the word at or after `offset`, and before any opening punctuation attached to that word. */
function createSplitEdit(snapshot: Snapshot, offset: number): AnnotationEdit {
  const eduIndex = requireEduAt(snapshot, offset);
  const { block, range } = snapshot.analysis.locateEdu(eduIndex);
  const text = maskMarkersAndEmoji(block);
  const tokens = findOverlapping(tokenize(text, getLanguage(snapshot.engine.modelInfo.language.code)), range);
  const isWord = ({ start, end }: Range) => ALPHANUMERIC.test(text.slice(start, end));
  const isDash = ({ start }: Range) => /\p{Dash}/u.test(text[start]);
  let index = tokens.findIndex((token) => isWord(token) && mapToSourceRange(block, token).end > offset);
  while (index > 0 && tokens[index - 1].end === tokens[index].start && !isDash(tokens[index - 1])) index--;
  if (index < 0 || !tokens.slice(0, index).some(isWord)) {
    throw new InputError('put the cursor on the first word of the new unit, inside the one to split');
  }
  return {
    target: {
      ...getBoundaryTarget(snapshot, eduIndex),
      offset: tokens[index].start,
      context: [eduIndex, eduIndex],
    },
    change: (existing) => ({ mark: getStartMark(existing), links: existing.links }),
  };
}

/** A line that a secondary edge or another relation's signal refers to keeps its mark. */
function withdrawMarking(existing: LineMarking): LineMarking {
  const links = removeOwnSignals(existing);
  return links.length > 0 ? { mark: existing.mark, links } : { mark: LINE_MARKS.draft };
}

/** Withdraws the constraints at the boundary of the EDU at `offset` and inside that EDU. */
function createWithdrawalEdits(snapshot: Snapshot, offset: number): AnnotationEdit[] {
  const { analysis, constraints } = snapshot;
  const eduIndex = requireEduAt(snapshot, offset);
  const edits = [...new Set([eduIndex, Math.min(getEduBoundary(eduIndex), analysis.eduCount - 1)])].flatMap(
    (index) => {
      const { block, range } = analysis.locateEdu(index);
      return (constraints.get(block) ?? [])
        .filter(
          ({ start }) =>
            start === range.start || (index === eduIndex && start > range.start && start < range.end),
        )
        .map(({ start }) => ({
          target: { ...getBoundaryTarget(snapshot, index), offset: start },
          change: withdrawMarking,
        }));
    },
  );
  if (edits.length === 0) throw new InputError('nothing is confirmed in this unit');
  return edits;
}
