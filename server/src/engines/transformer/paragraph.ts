// The stages that depend on one paragraph alone: encoding, the token heads, segmentation and pooling.
import type { AnalyzedEdu } from '../../discourse/analysis';
import { indexConstraintsByToken } from '../../discourse/constraints';
import type { LabelDistribution } from '../../discourse/ranking';
import type { BoundaryConstraint, LocatedConstraint } from '../../discourse/types';
import { argmax } from '../../ml/classifier';
import { maskMarkersAndEmoji } from '../../text/masking';
import type { BlockRole, ProseBlock } from '../../text/prose-block';
import { expandRangesToCover } from '../../text/range';
import type { InferenceContext } from './inference';
import type { Graphs } from './model';
import { getSubwordIndex, type TokenizedText, tokenizeText } from './subwords';
import { getRows } from './tensors';

/** A range of token indices; `end` is exclusive. */
export interface TokenInterval {
  readonly start: number;
  readonly end: number;
}

export interface TaggedConnective extends TokenInterval {
  readonly type: 'Explicit' | 'AltLex';
  readonly probability: number;
  readonly senses: LabelDistribution;
}

/** Independent of the user's constraints, so that a correction encodes nothing again. */
export interface EncodedParagraph extends TokenizedText {
  readonly text: string;
  readonly kind: BlockRole['kind'];
  readonly vectors: Int8Array;
  /** For each token, the probability that an EDU starts there. */
  readonly eduStarts: Float32Array;
  readonly sentenceStarts: Float32Array;
  readonly connectives: readonly TaggedConnective[];
}

export interface SegmentedEdu extends TokenInterval {
  readonly paragraph: SegmentedParagraph;
  readonly index: number;
  readonly startProbability: number;
  readonly startsSentence: boolean;
  readonly constraint: BoundaryConstraint | undefined;
  /** The input of the `context` graph. */
  readonly vector: Float32Array;
}

export interface SegmentedParagraph {
  /** Unique in the process, for cache keys. */
  readonly id: number;
  readonly encoded: EncodedParagraph;
  readonly edus: readonly SegmentedEdu[];
  readonly analyzedEdus: readonly AnalyzedEdu[];
}

/** The columns of `connectiveTags`. Each inside tag follows its begin tag. */
const TAGS = { outside: 0, beginExplicit: 1, beginAltLex: 3, count: 5 };

export async function encodeParagraph(
  context: InferenceContext,
  block: ProseBlock,
  tokenised: boolean,
  loadVectors: (subwordIds: readonly number[]) => Promise<Int8Array>,
): Promise<EncodedParagraph> {
  const { backend, scheme } = context;
  await context.yieldTurn();
  const tokenized = await tokenizeText(
    backend,
    tokenised ? block.text : maskMarkersAndEmoji(block),
    tokenised,
  );
  const vectors = await loadVectors(tokenized.subwordIds);
  const outputs = await backend.runGraph('tokens', { vectors, scheme: Int32Array.of(scheme.id) });
  const selectTokens = (values: Float32Array) =>
    Float32Array.from(tokenized.tokens, ({ subwordIndex }, index) =>
      index === 0 ? 1 : values[subwordIndex],
    );
  return {
    ...tokenized,
    // A slice of a document would keep that whole version in memory.
    text: structuredClone(block.text),
    kind: block.role?.kind ?? 'paragraph',
    vectors,
    eduStarts: selectTokens(outputs.eduStarts),
    sentenceStarts: selectTokens(outputs.sentenceStarts),
    connectives: decodeConnectives(context, tokenized, outputs),
  };
}

function decodeConnectives(
  { scheme }: InferenceContext,
  { tokens }: TokenizedText,
  { connectiveTags, explicitSenses }: Graphs['tokens']['outputs'],
): TaggedConnective[] {
  const rows = tokens.map(({ subwordIndex }) => getRows(connectiveTags, TAGS.count, subwordIndex));
  const tags = rows.map((row) => argmax(row));
  return tags.flatMap((tag, start): TaggedConnective[] => {
    if (tag !== TAGS.beginExplicit && tag !== TAGS.beginAltLex) return [];
    let end = start + 1;
    while (tags[end] === tag + 1) end++;
    const senses = scheme.explicitSenses.project(explicitSenses, tokens[start].subwordIndex);
    const type = tag === TAGS.beginExplicit ? 'Explicit' : 'AltLex';
    return [{ start, end, type, probability: 1 - rows[start][TAGS.outside], senses }];
  });
}

let nextParagraphId = 0;

export async function segmentParagraph(
  { backend }: InferenceContext,
  encoded: EncodedParagraph,
  constraints: readonly LocatedConstraint[],
): Promise<SegmentedParagraph> {
  const { tokens, text, vectors } = encoded;
  const constraintsByToken = indexConstraintsByToken(tokens, constraints);
  const getStartProbability = (index: number) => {
    const constraint = constraintsByToken.get(tokens[index]);
    return index > 0 && constraint ? +constraint.startsUnit : encoded.eduStarts[index];
  };
  const starts = [...tokens.keys()].filter((index) => getStartProbability(index) > 0.5);
  const ends = [...starts.slice(1), tokens.length];
  const toSubwords = (indices: number[]) =>
    Int32Array.from(indices, (index) => getSubwordIndex(encoded, index));
  const { pooled } = await backend.runGraph('pooling', {
    vectors,
    starts: toSubwords(starts),
    ends: toSubwords(ends),
  });
  // In corpus text, one subword can join the marks on both sides of a confirmed boundary, as in `. "`.
  const getStartOffset = (index: number) => {
    const isInsidePrevious = ({ start, startsUnit }: LocatedConstraint) =>
      startsUnit &&
      tokens[index - 1].start < start &&
      start < tokens[index - 1].end &&
      /\s/.test(text[start - 1]);
    return ((index > 0 ? constraints.find(isInsidePrevious) : undefined) ?? tokens[index]).start;
  };
  const ranges = expandRangesToCover(
    text,
    starts.map((start) => ({ ...tokens[start], start: getStartOffset(start) })),
  );
  const decisions = starts.map((start) => ({
    startProbability: getStartProbability(start),
    startsSentence: encoded.sentenceStarts[start] > 0.5,
  }));
  const edus: SegmentedEdu[] = [];
  const analyzedEdus = ranges.map((range, index) => ({ ...range, ...decisions[index] }));
  const paragraph = { id: nextParagraphId++, encoded, edus, analyzedEdus };
  starts.forEach((start, index) => {
    const constraint = constraintsByToken.get(tokens[start]);
    const vector = getRows(pooled, pooled.length / starts.length, index);
    edus.push({ paragraph, index, start, end: ends[index], ...decisions[index], constraint, vector });
  });
  return paragraph;
}
