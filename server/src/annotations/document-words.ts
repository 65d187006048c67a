import type { ProseBlock } from '../text/prose-block';
import { findIndexAtOffset, type Range } from '../text/range';
import { mapToSourceRange } from '../text/source-map';
import { type KeyedWord, splitKeyedWords } from './words';

/** `wordIndex` may equal the block's word count. */
export interface WordCursor {
  readonly blockIndex: number;
  readonly wordIndex: number;
}

export interface BlockWord extends KeyedWord, WordCursor {}

/** The words of one version of a document. A block is tokenised on first use. */
export class DocumentWords {
  private readonly cache = new Map<number, BlockWord[]>();

  constructor(readonly blocks: readonly ProseBlock[]) {}

  getWords(blockIndex: number): BlockWord[] {
    const words =
      this.cache.get(blockIndex) ??
      splitKeyedWords(this.blocks[blockIndex].text).map(({ start, end, key }, wordIndex) => ({
        start,
        end,
        key,
        blockIndex,
        wordIndex,
      }));
    this.cache.set(blockIndex, words);
    return words;
  }

  getSourceRange(word: BlockWord): Range {
    return mapToSourceRange(this.blocks[word.blockIndex], word);
  }

  /** Returns the cursor before the first word that ends after `sourceOffset`. */
  findCursor(sourceOffset: number): WordCursor {
    const blockIndex = Math.max(0, findIndexAtOffset(this.blocks, sourceOffset));
    const words = this.getWords(blockIndex);
    const wordIndex = words.findIndex((word) => this.getSourceRange(word).end > sourceOffset);
    return { blockIndex, wordIndex: wordIndex < 0 ? words.length : wordIndex };
  }

  /** Returns up to `count` words from `cursor` on that start before `sourceEnd`. */
  readForward({ blockIndex, wordIndex }: WordCursor, count: number, sourceEnd = Infinity): BlockWord[] {
    const words: BlockWord[] = [];
    for (let index = blockIndex; index < this.blocks.length && words.length < count; index++) {
      if (this.blocks[index].start >= sourceEnd) break;
      const first = index === blockIndex ? wordIndex : 0;
      words.push(...this.getWords(index).slice(first, first + count - words.length));
    }
    return words.filter((word) => this.getSourceRange(word).start < sourceEnd);
  }

  /** Returns up to `count` words before `cursor`, in text order. */
  readBackward({ blockIndex, wordIndex }: WordCursor, count: number): BlockWord[] {
    const words: BlockWord[] = [];
    for (let index = blockIndex; index >= 0 && words.length < count; index--) {
      const preceding = this.getWords(index).slice(0, index === blockIndex ? wordIndex : undefined);
      words.unshift(...preceding.slice(words.length - count));
    }
    return words;
  }
}
