// Aligns two versions of a text by sentence. A diff of the whole would miss moved text and confuse repeated text.
import { group, range, sum } from 'd3-array';
import { findIndexAtOffset, type Range } from '../text/range';

/** A block of a document, or a paragraph of an annotation file. */
export interface AlignmentParagraph {
  readonly text: string;
  /** The paragraph before it in the list was not adjacent to it in the document. */
  readonly opensPassage?: boolean;
  /** The list may lack copies of its sentences that the document already had, as in a file of release 0.1.0. */
  readonly mayOmitCopies?: boolean;
}

export interface IndexedSentence extends Range {
  readonly paragraphIndex: number;
  readonly passageIndex: number;
  /** Its words in lower case, separated by spaces. */
  readonly key: string;
}

/** Of identical sentences, those whose ranks in the two versions differ by more are not compared. */
const MAX_RANK_DISTANCE = 8;
const MAX_FUZZY_CANDIDATES = 8;
/** A word that is in more sentences than this does not help to find one. */
const MAX_POSTINGS = 64;
const MIN_SIMILARITY = 0.4;
/** For a sentence that is stored without context. */
const MIN_ISOLATED_SIMILARITY = 0.6;
/** The weight of a neighbour's similarity by its distance. The sentence's own has weight 1. */
const CONTEXT_WEIGHTS = [
  [-1, 0.6],
  [1, 0.6],
  [-2, 0.3],
  [2, 0.3],
] as const;
/** The similarity of two missing neighbours, as at the start of both versions. */
const EDGE_SIMILARITY = 0.3;

/** A match is ambiguous if an unmatched sentence scores at most this much less. Below the least context weight. */
const AMBIGUITY_MARGIN = 0.25;

interface ScoredPair {
  readonly sourceIndex: number;
  readonly targetIndex: number;
  readonly score: number;
}

export interface SentenceAlignment {
  /** The best target index for each source index. */
  readonly best: ReadonlyMap<number, number>;
  /** The same, without the sentences whose copies cannot be told apart. */
  readonly unambiguous: ReadonlyMap<number, number>;
}

const indexCache = new WeakMap<readonly AlignmentParagraph[], SentenceIndex>();

export class SentenceIndex {
  readonly sentences: readonly IndexedSentence[];
  /** The indexes of the sentences with each key, in text order. */
  readonly byKey: ReadonlyMap<string, number[]>;
  private readonly firstIndexes: number[] = [];
  private readonly wordSets: (Set<string> | undefined)[] = [];
  private postings: Map<string, number[]> | undefined;

  /** Returns the same index for the same array. */
  static of(paragraphs: readonly AlignmentParagraph[]): SentenceIndex {
    const index = indexCache.get(paragraphs) ?? new SentenceIndex(paragraphs);
    indexCache.set(paragraphs, index);
    return index;
  }

  private constructor(paragraphs: readonly AlignmentParagraph[]) {
    const sentences: IndexedSentence[] = [];
    let passageIndex = 0;
    for (const [paragraphIndex, { text, opensPassage }] of paragraphs.entries()) {
      if (opensPassage) passageIndex++;
      this.firstIndexes.push(sentences.length);
      const gaps = Array.from(
        text.matchAll(/[.!?…]["”’»')\]]*\s+(?=\S)/g),
        (gap) => gap.index + gap[0].length,
      );
      for (const [rank, start] of [text.search(/\S/), ...gaps].entries()) {
        const end = gaps.at(rank) ?? text.length;
        const words = text.slice(start, end).toLowerCase().normalize();
        const key = words.replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ').trim();
        sentences.push({ start, end, paragraphIndex, passageIndex, key });
      }
    }
    this.sentences = sentences;
    this.byKey = group(range(sentences.length), (index) => sentences[index].key);
  }

  getParagraphSentences(paragraphIndex: number): IndexedSentence[] {
    return this.sentences.slice(this.firstIndexes[paragraphIndex], this.firstIndexes.at(paragraphIndex + 1));
  }

  /** Returns the index of the sentence that contains `offset` of a paragraph. */
  findSentence(paragraphIndex: number, offset: number): number {
    const rank = findIndexAtOffset(this.getParagraphSentences(paragraphIndex), offset);
    return this.firstIndexes[paragraphIndex] + Math.max(0, rank);
  }

  hasNeighbor(index: number, distance: number): boolean {
    const { sentences } = this;
    return (
      index + distance in sentences &&
      sentences[index + distance].passageIndex === sentences[index].passageIndex
    );
  }

  getWordSet(index: number): Set<string> {
    return (this.wordSets[index] ??= new Set(this.sentences[index].key.split(' ')));
  }

  /** Returns the indexes of the sentences that share the most of `words`. */
  findSimilar(words: ReadonlySet<string>): number[] {
    const postings = (this.postings ??= this.buildPostings());
    const counts = new Map<number, number>();
    for (const word of words) {
      const indexes = postings.get(word) ?? [];
      if (indexes.length > MAX_POSTINGS) continue;
      for (const index of indexes) counts.set(index, (counts.get(index) ?? 0) + 1);
    }
    return [...counts]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_FUZZY_CANDIDATES)
      .map(([index]) => index);
  }

  private buildPostings(): Map<string, number[]> {
    const postings = new Map<string, number[]>();
    for (const index of this.sentences.keys()) {
      for (const word of this.getWordSet(index)) {
        const indexes = postings.get(word);
        if (indexes) indexes.push(index);
        else postings.set(word, [index]);
      }
    }
    return postings;
  }
}

/**
 * Maps sentence indexes of `source` to those of `target`, one to one and the best pairs first. A sentence that was
 * deleted therefore cannot match a copy of it that `source` also contains.
 */
export function alignSentences(source: SentenceIndex, target: SentenceIndex): SentenceAlignment {
  const ranks: number[] = [];
  for (const indexes of source.byKey.values()) indexes.forEach((index, rank) => (ranks[index] = rank));
  const findIdentical = (index: number) =>
    target.byKey
      .get(source.sentences[index].key)
      ?.slice(Math.max(0, ranks[index] - MAX_RANK_DISTANCE), ranks[index] + MAX_RANK_DISTANCE + 1) ?? [];

  const pairs = source.sentences.flatMap(({ key }, sourceIndex) => {
    const identical = target.byKey.get(key) ?? [];
    const candidates = new Set(findIdentical(sourceIndex));
    for (const distance of [-1, 1].filter((step) => source.hasNeighbor(sourceIndex, step))) {
      for (const neighbor of findIdentical(sourceIndex + distance)) candidates.add(neighbor - distance);
    }
    if (identical.length < (source.byKey.get(key)?.length ?? 0)) {
      for (const index of target.findSimilar(source.getWordSet(sourceIndex))) candidates.add(index);
    }
    // Of pairs with equal scores, the k-th copy of a sentence matches the k-th.
    const expectedIndex = identical.at(ranks[sourceIndex]) ?? sourceIndex;
    return [...candidates].flatMap((targetIndex) => {
      const score = targetIndex in target.sentences ? scorePair(source, sourceIndex, target, targetIndex) : 0;
      const distance = Math.abs(targetIndex - expectedIndex);
      return score > 0 ? { sourceIndex, targetIndex, score, distance } : [];
    });
  });

  pairs.sort((a, b) => b.score - a.score || a.distance - b.distance);
  const bySource = new Map<number, ScoredPair>();
  const byTarget = new Map<number, ScoredPair>();
  for (const pair of pairs) {
    if (bySource.has(pair.sourceIndex) || byTarget.has(pair.targetIndex)) continue;
    bySource.set(pair.sourceIndex, pair);
    byTarget.set(pair.targetIndex, pair);
  }
  const contested = pairs.flatMap((rival) => {
    const matches = [bySource.get(rival.sourceIndex), byTarget.get(rival.targetIndex)].flatMap(
      (match) => match ?? [],
    );
    return matches.length === 1 && rival.score >= matches[0].score - AMBIGUITY_MARGIN
      ? [matches[0], rival]
      : [];
  });
  const best = new Map(bySource.values().map(({ sourceIndex, targetIndex }) => [sourceIndex, targetIndex]));
  return { best, unambiguous: resolveContestedMatches(source, best, contested) };
}

/** Returns `best` without the contested sentences, except those that continue exactly one run of uncontested ones. */
function resolveContestedMatches(
  source: SentenceIndex,
  best: ReadonlyMap<number, number>,
  contested: readonly ScoredPair[],
): Map<number, number> {
  const alignment = new Map(best);
  for (const { sourceIndex } of contested) alignment.delete(sourceIndex);
  const continued = [1, -1].flatMap((step) => {
    const extended = new Map(alignment);
    const inRunOrder = contested.toSorted((a, b) => step * (a.sourceIndex - b.sourceIndex));
    return inRunOrder.filter(({ sourceIndex, targetIndex }) => {
      const continuesRun =
        source.hasNeighbor(sourceIndex, -step) && extended.get(sourceIndex - step) === targetIndex - step;
      if (continuesRun) extended.set(sourceIndex, targetIndex);
      return continuesRun;
    });
  });
  const bySource = group(continued, ({ sourceIndex }) => sourceIndex);
  const matchedTargets = new Set(alignment.values());
  for (const [targetIndex, [{ sourceIndex }, ...others]] of group(continued, (pair) => pair.targetIndex)) {
    const isUnique =
      others.every((pair) => pair.sourceIndex === sourceIndex) &&
      bySource.get(sourceIndex)?.every((pair) => pair.targetIndex === targetIndex);
    if (isUnique && !matchedTargets.has(targetIndex)) alignment.set(sourceIndex, targetIndex);
  }
  return alignment;
}

/** Returns 0 if the two are not versions of one sentence. An edited sentence needs a similar neighbour. */
function scorePair(
  source: SentenceIndex,
  sourceIndex: number,
  target: SentenceIndex,
  targetIndex: number,
): number {
  /** The Dice coefficient of the word sets, or 0 below the threshold. */
  const getSimilarity = (distance: number) => {
    const [first, second] = [sourceIndex + distance, targetIndex + distance];
    if (source.sentences[first].key === target.sentences[second].key) return 1;
    const [firstWords, secondWords] = [source.getWordSet(first), target.getWordSet(second)];
    const dice =
      (2 * sum(firstWords, (word) => +secondWords.has(word))) / (firstWords.size + secondWords.size);
    return dice < MIN_SIMILARITY ? 0 : dice;
  };
  const similarity = getSimilarity(0);
  if (similarity === 0) return 0;
  let [contextScore, edgeScore] = [0, 0];
  for (const [distance, weight] of CONTEXT_WEIGHTS) {
    const inSource = source.hasNeighbor(sourceIndex, distance);
    const inTarget = target.hasNeighbor(targetIndex, distance);
    if (inSource && inTarget) contextScore += weight * getSimilarity(distance);
    else if (inSource === inTarget && Math.abs(distance) === 1) edgeScore += weight * EDGE_SIMILARITY;
  }
  const isIsolated = [source.hasNeighbor(sourceIndex, -1), source.hasNeighbor(sourceIndex, 1)].every(
    (has) => !has,
  );
  const isAlone = isIsolated || target.sentences.length === 1;
  const isPlausible =
    similarity === 1 || contextScore > 0 || (isAlone && similarity >= MIN_ISOLATED_SIMILARITY);
  return isPlausible ? similarity + contextScore + edgeScore : 0;
}
