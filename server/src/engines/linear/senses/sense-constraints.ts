import { findWording } from '../../../discourse/constraints';
import type { SenseConstraint } from '../../../discourse/types';
import { createTerm } from '../../../ml/features/term';
import { foldToLetters } from '../../../text/normalization';
import { getConnectiveForm } from '../connective-lexicon';
import type { SentenceTree } from '../rst/paragraph-parser';
import type { Token } from '../syntax/token';
import { TokenSpan } from '../token-span';
import { type ArgumentPair, listCandidateLinks } from './arguments';
import type { Connective } from './connectives';

interface SenseLocation {
  readonly argumentPair: ArgumentPair;
  readonly connective: Connective | undefined;
}

/**
 * Finds the argument pair and the words of a sense that is confirmed at `eduIndex`, reusing a `predicted`
 * connective with the same words. Returns undefined if the boundary has no argument pair.
 */
export function resolveSenseConstraint(
  { type, wording }: SenseConstraint,
  eduIndex: number,
  predicted: readonly SenseLocation[],
  tree: SentenceTree,
  argumentPairs: readonly ArgumentPair[],
): SenseLocation | undefined {
  const explicitWording = type === 'Implicit' ? undefined : wording;
  const match = predicted.find(
    ({ argumentPair, connective }) =>
      explicitWording &&
      argumentPair.eduIndex === eduIndex &&
      foldToLetters(getTokenTexts(connective?.tokens).join('')) === foldToLetters(explicitWording),
  );
  const connective =
    match?.connective ??
    (explicitWording === undefined ? undefined : createConnective(explicitWording, tree, eduIndex));
  const linkedPairs = connective
    ? listCandidateLinks(connective, argumentPairs).map((link) => link.argumentPair)
    : [];
  const argumentPair =
    match?.argumentPair ?? [...linkedPairs, ...argumentPairs].find((pair) => pair.eduIndex === eduIndex);
  return argumentPair && { argumentPair, connective };
}

function getTokenTexts(tokens: readonly Token[] = []): string[] {
  return tokens.map(({ lexeme }) => lexeme.word.text);
}

/** Creates a connective that the model did not predict, from the occurrence of `wording` nearest to the EDU's start. */
function createConnective(wording: string, tree: SentenceTree, eduIndex: number): Connective | undefined {
  const { sentence } = tree;
  const parts = findWording(
    wording,
    getTokenTexts(sentence.tokens),
    tree.edus[eduIndex].firstToken.index,
  ).map((indices) => indices.map((index) => sentence.tokens[index]));
  const tokens = parts.at(-1);
  if (!tokens) return undefined;
  const words = tokens.map(getConnectiveForm);
  const usualSense = sentence.findCueAt(tokens[0]) ?? createTerm('');
  const { headPhrase } = new TokenSpan(sentence, tokens);
  return {
    type: 'Explicit',
    probability: 1,
    phrase: createTerm(parts.map((part) => part.map(getConnectiveForm).join(' ')).join(' … ')),
    usualSense,
    tokens: [...new Set(parts.flat())].sort((a, b) => a.index - b.index),
    anchor: { phrase: createTerm(words.join(' ')), words, usualSense, tree, tokens, headPhrase },
  };
}
