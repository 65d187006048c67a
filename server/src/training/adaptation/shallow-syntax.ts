import { groupSort } from 'd3-array';
import type { SentenceBoundaryCandidate } from '../../engines/linear/syntax/sentence-splitter';
import type { ShallowSyntaxModel } from '../../engines/linear/syntax/syntax-analyzer';
import { createTokens } from '../../engines/linear/syntax/token';
import { Vocabulary } from '../../engines/linear/syntax/vocabulary';
import type { Language } from '../../languages/language';
import { tokenize } from '../../text/tokenizer';
import { extractSentenceExamples, trainSentenceSplitter } from '../sentence-splitter-trainer';
import { induceWordClasses } from '../word-classes';
import type { DocumentFilter, TrainingData } from './training-data';

const FUNCTION_WORD_COUNT = 120;
const SENTENCE_TERMINATOR = /^(?:[.…:。؟।]|[?!]+)$/;
const CLOSING_DELIMITER = /^[”')\]]$/;

/**
 * For a language without a treebank model. Induces word classes and function words from all of the text, and
 * returns a function that trains the sentence splitter on a subset of the documents.
 */
export function createShallowSyntaxTrainer(
  { documents, pairSets }: TrainingData,
  language: Language,
): (isIncluded: DocumentFilter) => ShallowSyntaxModel {
  const excerpts = pairSets.flatMap(({ rows }) =>
    rows.map(({ document, pair: { left, right } }) => ({
      name: document,
      text: [...new Set([left.sentence, right.sentence])].join(' '),
      units: undefined,
    })),
  );
  const sources = [...documents, ...excerpts];
  const distinctTexts = [...new Set(sources.map(({ text }) => text))];
  const wordClasses = induceWordClasses(distinctTexts, language);
  const vocabulary = new Vocabulary(language, wordClasses);
  const words = distinctTexts.flatMap((text) =>
    createTokens(text, tokenize(text, language), vocabulary).map(({ lexeme }) => lexeme.word.text),
  );
  const functionWords = groupSort(words, (group) => -group.length, String).slice(0, FUNCTION_WORD_COUNT);
  const examplesBySource = sources.map(({ name, text, units }) => {
    const eduStarts = units && new Set(units.map(({ start }) => start));
    const followsLineBreak = (offset: number) => /\n\s*$/.test(text.slice(Math.max(0, offset - 4), offset));
    const isSentenceStart = (candidate: SentenceBoundaryCandidate, offset: number) =>
      (followsTerminator(candidate) || followsLineBreak(offset)) &&
      (eduStarts?.has(offset) ?? isPlausibleSentenceStart(candidate));
    return { name, examples: extractSentenceExamples(text, vocabulary, isSentenceStart) };
  });
  return (isIncluded) => ({
    wordClasses,
    functionWords,
    sentences: trainSentenceSplitter(
      examplesBySource.flatMap(({ name, examples }) => (isIncluded(name) ? examples : [])),
    ),
  });
}

function followsTerminator({ tokens, index }: SentenceBoundaryCandidate): boolean {
  const [previous, secondPrevious] = [1, 2].map(
    (distance) => tokens[Math.max(0, index - distance)].lexeme.word.text,
  );
  return SENTENCE_TERMINATOR.test(CLOSING_DELIMITER.test(previous) ? secondPrevious : previous);
}

function isPlausibleSentenceStart({ tokens, index }: SentenceBoundaryCandidate): boolean {
  const { isLowerCase, isPunctuation, word } = tokens[index].lexeme;
  return !isLowerCase && (!isPunctuation || word.text === '“');
}
