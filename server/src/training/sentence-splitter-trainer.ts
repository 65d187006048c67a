import {
  SENTENCE_FEATURES,
  type SentenceBoundaryCandidate,
  splitSentences,
} from '../engines/linear/syntax/sentence-splitter';
import { createTokens } from '../engines/linear/syntax/token';
import type { Vocabulary } from '../engines/linear/syntax/vocabulary';
import { BINARY_LABELS } from '../ml/classifier';
import type { LinearWeights } from '../ml/linear-model';
import { createBinaryExample, type LabelledExample, trainMaxEnt } from '../ml/trainers/examples';
import type { MaxEntSettings } from '../ml/trainers/maxent';
import { parsePlainText } from '../text/plain-text';
import { tokenize } from '../text/tokenizer';

const SETTINGS: MaxEntSettings = { epochs: 8, learningRate: 0.15, damping: 0.5, dropout: 0.1, bits: 18 };

/** Extracts examples from `text` twice: split into blocks, and as one block without line breaks, as in corpus files. */
export function extractSentenceExamples(
  text: string,
  vocabulary: Vocabulary,
  isSentenceStart: (candidate: SentenceBoundaryCandidate, offset: number) => boolean,
): LabelledExample[] {
  const examples: LabelledExample[] = [];
  const addBlock = (blockText: string, blockStart: number, lacksLineBreaks: boolean) => {
    const tokens = createTokens(blockText, tokenize(blockText, vocabulary.language), vocabulary);
    splitSentences(tokens, lacksLineBreaks, (candidate) => {
      const isBoundary = isSentenceStart(candidate, blockStart + tokens[candidate.index].start);
      examples.push(createBinaryExample(SENTENCE_FEATURES.extract(candidate), isBoundary));
      return isBoundary;
    });
  };
  for (const block of parsePlainText(text)) addBlock(block.text, block.start, false);
  addBlock(text, 0, true);
  return examples;
}

export function trainSentenceSplitter(examples: readonly LabelledExample[]): LinearWeights {
  return trainMaxEnt(examples, BINARY_LABELS, SETTINGS);
}
