// Lexical cohesion: a logistic regression on how much of a sentence's vocabulary occurs around it.
import { sum } from 'd3-array';
import type { Steps } from '../../discourse/time-slices';
import { applyCalibration, type Calibration } from '../../ml/calibration';
import { hasTerminalPunctuation } from '../../text/plain-text';
import { mapToSourceRange } from '../../text/source-map';
import type { WritingFinding } from './finding';
import type { Paragraph, Sentence } from './paragraphs';

export interface UnlinkedParameters {
  readonly weights: Calibration;
  /** A candidate with a higher probability is reported. */
  readonly threshold: number;
}

/** A sentence that shares no content word with its neighbours. */
export interface UnlinkedCandidate {
  readonly sentence: Sentence;
  readonly evidence: readonly number[];
}

/** The number of sentences on each side that count as neighbours. */
const NEIGHBOUR_COUNT = 2;
/** A paragraph's context has whole paragraphs, with at least this many sentences on each side if the text has them. */
const CONTEXT_SENTENCE_COUNT = 30;
/** In a shorter text, few sentences share a word even if all are on its topic. */
const MIN_CONTEXT_SIZE = 8;
const PARAGRAPHS_PER_STEP = 5;

type SentenceList = readonly Sentence[];

const CANDIDATE_CACHE = new WeakMap<
  SentenceList,
  { context: readonly SentenceList[]; candidates: readonly UnlinkedCandidate[] }
>();

/** Returns the candidates of each paragraph. After an edit, only paragraphs whose context changed are recomputed. */
export function* collectUnlinkedCandidates(
  paragraphs: readonly Paragraph[],
): Steps<(readonly UnlinkedCandidate[])[]> {
  const results: (readonly UnlinkedCandidate[])[] = [];
  for (const [index, { sentences, isBodyText }] of paragraphs.entries()) {
    if (index % PARAGRAPHS_PER_STEP === 0) yield;
    // A paragraph of one sentence is often a caption, a title or a deliberate change of topic.
    if (!isBodyText || sentences.length < 2) {
      results.push([]);
      continue;
    }
    const context = paragraphs
      .slice(findContextLimit(paragraphs, index, -1), findContextLimit(paragraphs, index, 1) + 1)
      .map((paragraph) => paragraph.sentences);
    let entry = CANDIDATE_CACHE.get(sentences);
    if (entry?.context.length !== context.length || entry.context.some((list, i) => list !== context[i])) {
      entry = { context, candidates: findCandidates(sentences, context.flat()) };
      CANDIDATE_CACHE.set(sentences, entry);
    }
    results.push(entry.candidates);
  }
  return results;
}

/** Returns the index of the context's last paragraph in `direction`. */
function findContextLimit(paragraphs: readonly Paragraph[], index: number, direction: 1 | -1): number {
  let limit = index;
  let sentenceCount = 0;
  while (sentenceCount < CONTEXT_SENTENCE_COUNT && limit + direction in paragraphs) {
    limit += direction;
    sentenceCount += paragraphs[limit].sentences.length;
  }
  return limit;
}

/** `context` includes `sentences`. */
function findCandidates(sentences: SentenceList, context: SentenceList): UnlinkedCandidate[] {
  if (context.length < MIN_CONTEXT_SIZE) return [];
  const firstIndex = context.indexOf(sentences[0]);
  let statistics: ReturnType<typeof countStems> | undefined;
  return sentences.flatMap((sentence, offset) => {
    const { stems, nameStems, opener } = sentence;
    const index = firstIndex + offset;
    const before = context.slice(Math.max(0, index - NEIGHBOUR_COUNT), index);
    const after = context.slice(index + 1, index + 1 + NEIGHBOUR_COUNT);
    const isLinked = [...before, ...after].some((neighbour) => !stems.isDisjointFrom(neighbour.stems));
    if (isLinked || stems.size === 0 || !hasTerminalPunctuation(sentence)) return [];
    const { counts, stemCount, repeatedShare } = (statistics ??= countStems(context));
    const countElsewhere = (stem: string) => (counts.get(stem) ?? 1) - 1;
    const knownNameCount = sum(nameStems, (stem) => +(countElsewhere(stem) > 0));
    const bridgingStems = after.at(0)?.stems.intersection(before.at(-1)?.stems ?? new Set());
    const counted = [
      stems.size,
      sum(stems, (stem) => Math.log1p(countElsewhere(stem))),
      knownNameCount,
      nameStems.size - knownNameCount,
      bridgingStems?.size ?? 0,
      stemCount,
    ];
    return { sentence, evidence: [...counted.map(Math.log1p), repeatedShare, +!!opener] };
  });
}

/** `repeatedShare` is low in a text that seldom repeats a word, such as a story, where a new word means little. */
function countStems(context: SentenceList) {
  const counts = new Map<string, number>();
  for (const { stems } of context) for (const stem of stems) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const stemCount = sum(counts.values());
  const repeatedShare = sum(counts.values(), (count) => (count > 1 ? count : 0)) / stemCount;
  return { counts, stemCount, repeatedShare };
}

export function* findUnlinkedSentences(
  paragraphs: readonly Paragraph[],
  { weights, threshold }: UnlinkedParameters,
): Steps<WritingFinding[]> {
  return (yield* collectUnlinkedCandidates(paragraphs)).flatMap((candidates, index) =>
    candidates
      .filter(({ evidence }) => applyCalibration(weights, evidence) > threshold)
      .map(({ sentence }) => ({
        check: 'unlinked-sentence' as const,
        ...mapToSourceRange(paragraphs[index].block, sentence),
        message:
          'This sentence shares no topic word with its neighbours. It may need a link, or belong elsewhere.',
        fixes: [],
      })),
  );
}
