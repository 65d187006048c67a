import type { Analysis, AnalyzedEdu } from '../../discourse/analysis';
import type { Steps } from '../../discourse/time-slices';
import { BODY_TEXT_ROLE, type ProseBlock } from '../../text/prose-block';
import { type Range, shiftRange } from '../../text/range';
import { mapToSourceRange } from '../../text/source-map';
import type { ContentWords, Opener, WritingLexicon } from './lexicon';

/** Its range is in its block's text, so versions of a document share the sentences of an unchanged block. */
export interface Sentence extends Range, ContentWords {
  readonly text: string;
  readonly opener: Opener | undefined;
}

export interface Paragraph {
  readonly block: ProseBlock;
  /** The same array for as long as the block's analysis is unchanged. The checks use it as a cache key. */
  readonly sentences: readonly Sentence[];
  /** False for a heading or a list item. */
  readonly isBodyText: boolean;
}

/** A sentence that opens with a connective, and the sentence before it. */
export interface Transition {
  readonly block: ProseBlock;
  readonly previous: Sentence;
  readonly sentence: Sentence;
  readonly opener: Opener;
}

/** The part of an analysis that the checks read. */
export type SegmentedProse = Pick<Analysis, 'blocks' | 'paragraphs'>;

const PARAGRAPHS_PER_STEP = 20;
const SENTENCE_CACHE = new WeakMap<readonly AnalyzedEdu[], readonly Sentence[]>();

export function* collectParagraphs(prose: SegmentedProse, lexicon: WritingLexicon): Steps<Paragraph[]> {
  const paragraphs: Paragraph[] = [];
  for (const [index, block] of prose.blocks.entries()) {
    const { edus } = prose.paragraphs[index];
    const sentences = SENTENCE_CACHE.get(edus) ?? splitSentences(block, edus, lexicon);
    SENTENCE_CACHE.set(edus, sentences);
    paragraphs.push({ block, sentences, isBodyText: (block.role ?? BODY_TEXT_ROLE).kind === 'paragraph' });
    if (index % PARAGRAPHS_PER_STEP === 0) yield;
  }
  return paragraphs;
}

function splitSentences(
  block: ProseBlock,
  edus: readonly AnalyzedEdu[],
  lexicon: WritingLexicon,
): Sentence[] {
  // A copy, since a slice of the block's text would retain that version of the whole document.
  const blockText = structuredClone(block.text);
  const firstIndices = [...edus.keys()].filter((index) => index === 0 || edus[index].startsSentence);
  return firstIndices.map((firstIndex, sentenceIndex) => {
    const { start } = edus[firstIndex];
    const { end } = edus[(firstIndices.at(sentenceIndex + 1) ?? edus.length) - 1];
    const text = blockText.slice(start, end);
    return { start, end, text, opener: lexicon.findOpener(text), ...lexicon.extractContentWords(text) };
  });
}

/** A paragraph's first sentence follows the last one of the paragraph before it, but not a heading or a list item. */
export function listTransitions(paragraphs: readonly Paragraph[]): Transition[] {
  const transitions: Transition[] = [];
  let previous: Sentence | undefined;
  for (const { block, sentences, isBodyText } of paragraphs) {
    if (!isBodyText) previous = undefined;
    for (const sentence of sentences) {
      if (previous && sentence.opener) {
        transitions.push({ block, previous, sentence, opener: sentence.opener });
      }
      previous = sentence;
    }
    if (!isBodyText) previous = undefined;
  }
  return transitions;
}

/** Returns the source range of the first `length` characters of the sentence. */
export function getPrefixRange({ block, sentence }: Transition, length: number): Range {
  return mapToSourceRange(block, shiftRange({ start: 0, end: length }, sentence.start));
}
