// The engine classifies two sentences without the connective between them. From the probabilities of the relations, a
// logistic regression for each meaning tells how likely an edited text is to have a connective of that meaning there.
import type { Engine, PairTask } from '../../discourse/engine';
import type { LabelDistribution } from '../../discourse/ranking';
import type { ExcerptPair, SentenceExcerpt } from '../../discourse/types';
import type { ConnectiveMeaning } from '../../languages/cohesion-words';
import { applyCalibration, type Calibration, logit } from '../../ml/calibration';
import { tokenize } from '../../text/tokenizer';
import { createConnectiveFixes } from './connective-fixes';
import type { WritingFinding } from './finding';
import type { WritingLexicon } from './lexicon';
import { getPrefixRange, type Sentence, type Transition } from './paragraphs';

export interface MeaningModel {
  readonly meaning: ConnectiveMeaning;
  /** The meaning's share of the connectives in the tuning texts. */
  readonly prior: number;
  readonly weights: Calibration;
}

export interface MismatchParameters {
  /** The relations whose probabilities are the evidence, in the order of the weights. */
  readonly relations: readonly string[];
  readonly meanings: readonly MeaningModel[];
  /** A connective whose meaning has a lower `fit` is reported. */
  readonly threshold: number;
}

export interface MeaningScore {
  readonly meaning: ConnectiveMeaning;
  readonly probability: number;
  /** The log-odds gained over the prior, so that a rare meaning is not reported for being rare. */
  readonly fit: number;
}

const PAIR_TASK: PairTask = { task: 'relations', byClass: false };
/** An edit that aborts the check loses at most one batch. */
const BATCH_SIZE = 16;
const PROBABILITY_FLOOR = 1e-3;
const MAX_REPLACEMENT_COUNT = 3;
const MEANING_DESCRIPTIONS: Readonly<Record<ConnectiveMeaning, string>> = {
  contrast: 'a contrast',
  substitution: 'a replacement for something denied',
  result: 'a consequence',
  addition: 'a further point',
  example: 'an example',
  similarity: 'a parallel case',
  detail: 'a more exact statement',
  sequence: 'a later event',
  alternative: 'an alternative',
};

const DISTRIBUTION_CACHE = new WeakMap<
  Sentence,
  { engine: Engine; previous: Sentence; distribution: LabelDistribution }
>();

/** Returns the distribution over relations for each transition without its connective. */
export async function classifyTransitions(
  transitions: readonly Transition[],
  engine: Engine,
  lexicon: WritingLexicon,
  signal: AbortSignal,
): Promise<LabelDistribution[]> {
  const distributions = transitions.map(({ previous, sentence }) => {
    const entry = DISTRIBUTION_CACHE.get(sentence);
    return entry?.engine === engine && entry.previous === previous ? entry.distribution : undefined;
  });
  const missingIndices = [...distributions.keys()].filter((index) => !distributions[index]);
  for (let offset = 0; offset < missingIndices.length; offset += BATCH_SIZE) {
    const indices = missingIndices.slice(offset, offset + BATCH_SIZE);
    const pairs = indices.map((index) => createPair(transitions[index], lexicon));
    (await engine.classifyPairs(pairs, PAIR_TASK, signal)).forEach((distribution, pairIndex) => {
      const { previous, sentence } = transitions[indices[pairIndex]];
      DISTRIBUTION_CACHE.set(sentence, { engine, previous, distribution });
      distributions[indices[pairIndex]] = distribution;
    });
  }
  return distributions as LabelDistribution[];
}

function createPair({ previous, sentence, opener }: Transition, lexicon: WritingLexicon): ExcerptPair {
  const createExcerpt = (text: string): SentenceExcerpt => {
    const tokens = tokenize(text, lexicon.language).map(({ start, end }) => text.slice(start, end));
    const tokenised = tokens.join(' ');
    return { sentence: tokenised, ranges: [{ start: 0, end: tokenised.length }] };
  };
  return {
    left: createExcerpt(previous.text),
    right: createExcerpt(lexicon.capitalize(sentence.text.slice(opener.clauseStart))),
    sameSentence: false,
    tokensBetweenSentences: 0,
    leftIsSatellite: undefined,
  };
}

/** Returns the log-probability of each of `relations`. */
export function extractRelationEvidence(
  { labels, probabilities }: LabelDistribution,
  relations: readonly string[],
): number[] {
  return relations.map((relation) => {
    const index = labels.indexOf(relation);
    return Math.log(PROBABILITY_FLOOR + (index < 0 ? 0 : probabilities[index]));
  });
}

export function scoreMeanings(
  evidence: readonly number[],
  meanings: readonly MeaningModel[],
): MeaningScore[] {
  return meanings.map(({ meaning, prior, weights }) => {
    const probability = applyCalibration(weights, evidence);
    return { meaning, probability, fit: logit(probability) - logit(prior) };
  });
}

export async function findConnectiveMismatches(
  sourceText: string,
  transitions: readonly Transition[],
  { relations, meanings, threshold }: MismatchParameters,
  context: { engine: Engine; lexicon: WritingLexicon; signal: AbortSignal },
): Promise<WritingFinding[]> {
  const { engine, lexicon, signal } = context;
  const candidates = transitions.filter(({ opener }) => opener.meaning);
  const distributions = await classifyTransitions(candidates, engine, lexicon, signal);
  return candidates.flatMap((transition, index): WritingFinding | never[] => {
    const { phrase, meaning, end } = transition.opener;
    const scores = scoreMeanings(extractRelationEvidence(distributions[index], relations), meanings);
    const ownScore = scores.find((score) => score.meaning === meaning);
    if (!ownScore || ownScore.fit >= threshold) return [];
    // Only a meaning that this check would accept is offered, so that a fix never causes another mismatch.
    const replacements = scores
      .filter(({ fit }) => fit >= Math.max(0, threshold))
      .sort((a, b) => b.probability - a.probability)
      .slice(0, MAX_REPLACEMENT_COUNT)
      .map((score) => lexicon.listReplacements(score.meaning)[0]);
    const suggestion = replacements.length > 0 ? ` “${replacements[0]}” may fit better.` : '';
    return {
      check: 'connective-mismatch',
      ...getPrefixRange(transition, end),
      message: `“${phrase}” announces ${MEANING_DESCRIPTIONS[ownScore.meaning]}, but the sentence does not read like one.${suggestion}`,
      fixes: createConnectiveFixes(sourceText, transition, replacements, lexicon),
    };
  });
}
