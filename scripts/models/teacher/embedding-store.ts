import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deviation, mean, range } from 'd3-array';
import type { Token } from '../../../server/src/engines/linear/syntax/token';
import type { Language } from '../../../server/src/languages/language';
import { writeFileAtomic } from '../../../server/src/storage/files/atomic-write';
import { computeChecksum } from '../../../server/src/storage/models/model-files';
import { findIndexAtOffset } from '../../../server/src/text/range';
import { tokenize } from '../../../server/src/text/tokenizer';
import type { ParsedDocument } from '../../../server/src/training/parsed-document';
import { WordEncoder } from './word-encoder';
import { EMBEDDING_SIZE } from './xlmr-encoder';

/** Embeddings are cached on disk, because encoding takes longer than all of training. */
const CACHE_DIRECTORY = 'node_modules/.cache/discourse-lens/vectors';
/** Embeddings are stored as int8, with this many quantisation steps per standard deviation. */
export const QUANTIZATION_SCALE = 24;

export type TokenEmbeddings = ReadonlyMap<Token, Int8Array>;

interface DimensionStatistics {
  readonly mean: number;
  readonly deviation: number;
}

export const clampToInt8 = (value: number) => Math.max(-127, Math.min(127, Math.round(value)));

/**
 * Computes and caches the token embeddings of one language. They are standardised on a sample of that
 * language, which reduces the differences between languages.
 */
export class EmbeddingStore {
  private encoder?: WordEncoder;
  private statistics?: DimensionStatistics[];

  constructor(
    private readonly encoderDirectory: string,
    private readonly language: Language,
    private readonly standardizationSample: string,
  ) {}

  async getEmbeddings({
    gold: { text },
    blocks,
  }: { gold: { text: string } } & Pick<ParsedDocument, 'blocks'>): Promise<TokenEmbeddings> {
    const tokenRanges = tokenize(text, this.language);
    const cachePath = join(
      CACHE_DIRECTORY,
      computeChecksum(Buffer.from(JSON.stringify([this.standardizationSample, text, tokenRanges]))),
    );
    if (!existsSync(cachePath)) {
      writeFileAtomic(cachePath, Buffer.from(await this.encodeAndQuantize(text)));
    }
    const bytes = readFileSync(cachePath);
    const getEmbeddingAt = (offset: number) =>
      new Int8Array(
        bytes.buffer,
        bytes.byteOffset + findIndexAtOffset(tokenRanges, offset) * EMBEDDING_SIZE,
        EMBEDDING_SIZE,
      );
    return new Map(
      blocks.flatMap(({ start, sentences }) =>
        sentences.flat().map((token) => [token, getEmbeddingAt(start + token.start)] as const),
      ),
    );
  }

  private async encodeAndQuantize(text: string): Promise<ArrayBuffer> {
    const statistics = (this.statistics ??= computeDimensionStatistics(
      await this.encode(this.standardizationSample),
    ));
    const vectors = await this.encode(text);
    const bytes = new Int8Array(vectors.length * EMBEDDING_SIZE);
    vectors.forEach((vector, row) => {
      statistics.forEach(({ mean, deviation }, i) => {
        bytes[row * EMBEDDING_SIZE + i] = clampToInt8((QUANTIZATION_SCALE * (vector[i] - mean)) / deviation);
      });
    });
    return bytes.buffer;
  }

  private async encode(text: string): Promise<Float32Array[]> {
    this.encoder ??= await WordEncoder.load(this.encoderDirectory);
    return this.encoder.encode(text, tokenize(text, this.language));
  }
}

function computeDimensionStatistics(vectors: readonly Float32Array[]): DimensionStatistics[] {
  return range(EMBEDDING_SIZE).map((i) => ({
    mean: mean(vectors, (vector) => vector[i]) ?? 0,
    deviation: deviation(vectors, (vector) => vector[i]) ?? 1,
  }));
}
