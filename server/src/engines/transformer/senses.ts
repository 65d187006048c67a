// Finds the PDTB relations of a section.
import { range } from 'd3-array';
import type { AnalyzedSense, ParagraphAnalysis } from '../../discourse/analysis';
import { findWording, mergeConfirmedSenses } from '../../discourse/constraints';
import { isSenseLabel, sumSecondLevel, UNRELATED_LABEL } from '../../discourse/labels';
import { getTopLabel, type LabelDistribution, rankLabels } from '../../discourse/ranking';
import type { SenseConstraint, SenseType } from '../../discourse/types';
import { applyCalibration } from '../../ml/calibration';
import { findIndexAtOffset, type Range } from '../../text/range';
import { decodeArguments, ROLE_SCORES_PER_ANCHOR, type SenseArguments } from './arguments';
import { getSenseEvidence } from './confidence';
import type { EduContext } from './edu-context';
import type { InferenceContext } from './inference';
import { VECTOR_WIDTH } from './model';
import type { SegmentedEdu, SegmentedParagraph, TaggedConnective, TokenInterval } from './paragraph';
import { isHeading } from './section-breaks';
import { concatenateTensors, getRows } from './tensors';

/** A confirmed connective is searched for within this many tokens of its boundary. */
const WORDING_SEARCH_RADIUS = 60;
const NO_CONNECTIVE = new Int8Array(VECTOR_WIDTH);

/** Requests the arguments of a sense, and is called back once all requests of the section are scored in one batch. */
type RequestArguments = (
  row: number,
  connective: readonly TokenInterval[],
) => () => SenseArguments | undefined;

/** Returns the analysis of each paragraph from `firstRow` on. Earlier rows are context. */
export async function parseSenses(
  context: InferenceContext,
  eduContext: EduContext,
  firstRow: number,
): Promise<ParagraphAnalysis[]> {
  const { sequence, edus } = eduContext;
  const anchors: { row: number; vector: Int8Array }[] = [];
  let roles: Float32Array;
  const requestArguments: RequestArguments = (row, connective) => {
    const { vectors, tokens } = sequence[row].paragraph.encoded;
    const first = connective.at(0);
    const vector = first ? getRows(vectors, VECTOR_WIDTH, tokens[first.start].subwordIndex) : NO_CONNECTIVE;
    const index = anchors.push({ row, vector }) - 1;
    return () =>
      decodeArguments(sequence, {
        row,
        connective,
        roleScores: getRows(roles, ROLE_SCORES_PER_ANCHOR, index),
      });
  };
  const parsers = range(firstRow, sequence.length)
    .filter((row) => sequence[row].index === 0)
    .map((row) => new ParagraphSenseParser(context, eduContext, row, requestArguments));
  if (anchors.length > 0) {
    ({ roles } = await context.backend.runGraph('arguments', {
      edus,
      anchors: Int32Array.from(anchors, ({ row }) => row),
      connectives: concatenateTensors(
        Int8Array,
        anchors.map(({ vector }) => vector),
      ),
    }));
  }
  return parsers.map((parser) => parser.complete());
}

interface FoundSense extends AnalyzedSense {
  /** For a confirmed sense, the words that the user named, even if they are no connective. */
  readonly words?: readonly Range[];
}

/** A sense whose arguments are requested but not yet scored. */
type PendingSense = () => FoundSense | undefined;

class ParagraphSenseParser {
  private readonly paragraph: SegmentedParagraph;
  /** For each EDU, over the non-explicit senses at its start. */
  private readonly distributions: readonly LabelDistribution[];
  private readonly explicit: readonly PendingSense[];
  private readonly nonExplicit: readonly PendingSense[];
  private readonly confirmed: readonly PendingSense[];

  constructor(
    private readonly context: InferenceContext,
    private readonly eduContext: EduContext,
    private readonly firstRow: number,
    private readonly requestArguments: RequestArguments,
  ) {
    this.paragraph = eduContext.sequence[firstRow].paragraph;
    const { edus, encoded } = this.paragraph;
    this.distributions = edus.map(({ index }) =>
      context.scheme.nonExplicitSenses.project(eduContext.nonExplicitSenses, firstRow + index),
    );
    this.explicit = encoded.connectives.map((connective) => this.predictExplicit(connective));
    this.nonExplicit = edus.flatMap(
      (edu) => (this.isBetweenArguments(edu) && this.predictNonExplicit(edu)) || [],
    );
    this.confirmed = edus.flatMap((edu) =>
      (edu.constraint?.senses ?? []).map((sense) => this.confirm(edu, sense)),
    );
  }

  complete(): ParagraphAnalysis {
    const resolve = (pending: readonly PendingSense[]) => pending.flatMap((getSense) => getSense() ?? []);
    const explicit = mergePairedConnectives(resolve(this.explicit));
    const nonExplicit = resolve(this.nonExplicit).filter(
      ({ eduIndex }) => !explicit.some((sense) => sense.eduIndex === eduIndex && !sense.isInsideEdu),
    );
    const senses = mergeConfirmedSenses<FoundSense>(
      resolve(this.confirmed),
      [...explicit, ...nonExplicit],
      (sense) => ({
        argumentPair: `${sense.eduIndex} ${String(sense.isInsideEdu)}`,
        words: sense.connective.length > 0 ? sense.connective : sense.words,
      }),
    );
    return {
      edus: this.paragraph.analyzedEdus,
      senses: senses.sort((a, b) => a.eduIndex - b.eduIndex),
      senseCandidates: this.paragraph.edus
        .filter((edu) => this.isBetweenArguments(edu))
        .map(({ index }) => ({ eduIndex: index, distribution: this.distributions[index] })),
    };
  }

  /** PDTB relates clauses and sentences, and a heading is neither. */
  private isBetweenArguments({ index }: SegmentedEdu): boolean {
    if (index > 0) return true;
    return (
      this.firstRow > 0 &&
      !isHeading(this.eduContext.sequence[this.firstRow - 1].paragraph) &&
      !isHeading(this.paragraph)
    );
  }

  private predictExplicit(connective: TaggedConnective): PendingSense {
    const { type, senses: distribution, probability } = connective;
    const sense = getTopLabel(distribution);
    const confidence = this.calibrate(probability * sumSecondLevel(distribution, sense), true);
    const getArguments = this.requestAtConnective([connective]);
    return () => {
      const found = getArguments();
      return (
        found && {
          ...found,
          type,
          sense,
          connective: this.toRanges([connective]),
          distribution,
          confidence,
          isConfirmed: false,
        }
      );
    };
  }

  private predictNonExplicit({
    index,
    startsSentence,
    startProbability,
  }: SegmentedEdu): PendingSense | undefined {
    const distribution = this.distributions[index];
    if (distribution.probabilities[distribution.labels.indexOf(UNRELATED_LABEL)] > 0.5) return undefined;
    const ranked = rankLabels(distribution);
    const { label } = ranked[+(ranked[0].label === UNRELATED_LABEL)];
    const sense = isSenseLabel(label) ? label : null;
    const type = sense ? 'Implicit' : (label as SenseType);
    const { clauses, sentences } = this.context.parameters.implicitConnectives[label] ?? {};
    const implicitConnective = startsSentence ? (sentences ?? clauses) : (clauses ?? sentences);
    const confidence = this.calibrate(startProbability * sumSecondLevel(distribution, label), false);
    const getArguments = this.requestArguments(this.firstRow + index, []);
    return () => {
      const found = getArguments();
      return (
        found && {
          ...found,
          type,
          sense,
          connective: [],
          implicitConnective,
          distribution,
          confidence,
          isConfirmed: false,
        }
      );
    };
  }

  private confirm(edu: SegmentedEdu, { type, sense, wording }: SenseConstraint): PendingSense {
    const words = type === 'Implicit' || !wording ? [] : this.findWords(wording, edu);
    const tagged = this.paragraph.encoded.connectives.find(({ start }) => start === words.at(0)?.start);
    const getAtConnective = words.length > 0 ? this.requestAtConnective(words) : undefined;
    const getAtBoundary = this.requestArguments(this.firstRow + edu.index, []);
    return () => {
      const atConnective = getAtConnective?.();
      const found = atConnective?.eduIndex === edu.index ? atConnective : (getAtBoundary() ?? atConnective);
      return (
        found && {
          ...found,
          type,
          sense,
          connective: sense === null ? [] : this.toRanges(words),
          words: words.length > 0 ? this.toRanges(words) : undefined,
          implicitConnective: type === 'Implicit' ? wording : undefined,
          distribution: tagged?.senses ?? this.distributions[edu.index],
          confidence: 1,
          isConfirmed: true,
        }
      );
    };
  }

  private findWords(wording: string, { start }: SegmentedEdu): TokenInterval[] {
    const { text, tokens } = this.paragraph.encoded;
    const offset = Math.max(0, start - WORDING_SEARCH_RADIUS);
    const texts = tokens
      .slice(offset, start + WORDING_SEARCH_RADIUS)
      .map((token) => text.slice(token.start, token.end));
    return findWording(wording, texts, start - offset)
      .map((part) => ({ start: offset + part[0], end: offset + part[part.length - 1] + 1 }))
      .sort((a, b) => a.start - b.start);
  }

  private requestAtConnective(words: readonly TokenInterval[]) {
    return this.requestArguments(
      this.firstRow + findIndexAtOffset(this.paragraph.edus, words[0].start),
      words,
    );
  }

  private toRanges(words: readonly TokenInterval[]): Range[] {
    const { tokens } = this.paragraph.encoded;
    return words.map(({ start, end }) => ({ start: tokens[start].start, end: tokens[end - 1].end }));
  }

  private calibrate(probability: number, hasConnective: boolean): number {
    return applyCalibration(
      this.context.parameters.senseCalibration,
      getSenseEvidence(probability, hasConnective),
    );
  }
}

/** The tagger marks "if" and "then" separately. Two connectives on either side of one boundary, with one sense, are a pair. */
function mergePairedConnectives(senses: readonly AnalyzedSense[]): AnalyzedSense[] {
  const merged: AnalyzedSense[] = [];
  for (const sense of senses) {
    const index = merged.findIndex(
      (other) =>
        other.eduIndex === sense.eduIndex &&
        other.sense === sense.sense &&
        other.type === sense.type &&
        !other.isInsideEdu &&
        !sense.isInsideEdu &&
        other.arg2[0].end < sense.connective[0].start,
    );
    if (index < 0) merged.push(sense);
    else merged[index] = { ...merged[index], connective: [...merged[index].connective, ...sense.connective] };
  }
  return merged;
}
