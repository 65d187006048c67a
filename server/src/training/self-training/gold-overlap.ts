import type { TokenSpanPair } from '../../engines/linear/pair-features';
import type { SyntaxAnalyzer } from '../../engines/linear/syntax/syntax-analyzer';
import type { Sentence } from '../../engines/linear/syntax/token';
import { hashText } from '../../ml/features/term';
import { foldToLetters } from '../../text/normalization';
import type { TrainingData } from '../adaptation/training-data';
import { parseDocument } from '../parsed-document';

function hashSentence(sentence: Sentence): number {
  return hashText(foldToLetters(sentence.map(({ lexeme }) => lexeme.word.text).join('')));
}

/**
 * Returns a predicate that accepts a pair only if neither of its sentences occurs in the gold data.
 * Unlabelled text may contain the corpus's sentences, which would leak the test set into training.
 */
export function createGoldOverlapFilter(
  { documents, pairSets }: TrainingData,
  syntax: SyntaxAnalyzer,
): (pair: TokenSpanPair) => boolean {
  const excerpts = pairSets.flatMap(({ rows }) =>
    rows.flatMap(({ pair }) => [pair.left.sentence, pair.right.sentence]),
  );
  const goldHashes = new Set([
    ...documents.flatMap((document) =>
      parseDocument(document, syntax).blocks.flatMap(({ sentences }) => sentences.map(hashSentence)),
    ),
    ...[...new Set(excerpts)].flatMap((text) => syntax.analyzeExcerpt(text, true).map(hashSentence)),
  ]);
  return ({ left, right }) =>
    !goldHashes.has(hashSentence(left.sentence.tokens)) &&
    !goldHashes.has(hashSentence(right.sentence.tokens));
}
