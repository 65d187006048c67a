import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { sum } from 'd3-array';
import type { Range } from '../../../server/src/text/range';
import { EMBEDDING_SIZE, XlmrEncoder } from './xlmr-encoder';

/** In subwords. A window ends at the first sentence end after `target`, or else at `max`. */
const WINDOW_LENGTH = { target: 200, max: 500 };
const MAX_SUBWORDS_PER_WORD = 8;
const UNKNOWN_SUBWORD_ID = 3;
const SPACE_SUBWORD = '▁';

/** Embeds each token as the mean of its subword embeddings. */
export class WordEncoder {
  private readonly subwordCache = new Map<string, number[]>();

  private constructor(
    private readonly encoder: XlmrEncoder,
    private readonly tokenizer: Tokenizer,
  ) {}

  static async load(directory: string): Promise<WordEncoder> {
    const tokenizer = JSON.parse(readFileSync(join(directory, 'tokenizer.json'), 'utf8')) as object;
    return new WordEncoder(await XlmrEncoder.load(directory), new Tokenizer(tokenizer, {}));
  }

  async encode(text: string, tokens: readonly Range[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const words of this.splitIntoWindows(text, tokens)) {
      const encoded = await this.encoder.encode(words.flat());
      let offset = 0;
      for (const { length } of words) {
        const vector = new Float32Array(EMBEDDING_SIZE);
        for (let i = 0; i < length * EMBEDDING_SIZE; i++) {
          vector[i % EMBEDDING_SIZE] += encoded[offset++] / length;
        }
        vectors.push(vector);
      }
    }
    return vectors;
  }

  private *splitIntoWindows(text: string, tokens: readonly Range[]): Generator<number[][]> {
    let words: number[][] = [];
    for (const [index, { start, end }] of tokens.entries()) {
      const isAdjacent = index > 0 && tokens[index - 1].end === start;
      words.push(this.getSubwordIds((isAdjacent ? '' : ' ') + text.slice(start, end)));
      const length = sum(words, (subwordIds) => subwordIds.length);
      const endsSentence = /^(?:[.?!]\s|.\n)/.test(text.slice(end - 1, end + 1));
      if (index < tokens.length - 1 && length < (endsSentence ? WINDOW_LENGTH.target : WINDOW_LENGTH.max)) {
        continue;
      }
      yield words;
      words = [];
    }
  }

  private getSubwordIds(word: string): number[] {
    let subwordIds = this.subwordCache.get(word);
    if (!subwordIds) {
      const { ids, tokens } = this.tokenizer.encode(word, { add_special_tokens: false });
      // The tokenizer always adds a prefix space. Remove it if the token has no preceding space.
      const truncatedIds = ids.slice(
        +(tokens[0] === SPACE_SUBWORD && !word.startsWith(' ')),
        MAX_SUBWORDS_PER_WORD,
      );
      this.subwordCache.set(
        word,
        (subwordIds = truncatedIds.length > 0 ? truncatedIds : [UNKNOWN_SUBWORD_ID]),
      );
    }
    return subwordIds;
  }
}
