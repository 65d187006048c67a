import { encodeSubwords } from './encoder';
import type { InferenceContext } from './inference';
import type { InferenceBackend } from './model';
import type { EncodedParagraph, SegmentedParagraph } from './paragraph';
import { ResultCache } from './result-cache';
import type { ParsedSection } from './section';
import type { DecodedSplit } from './tree-decoder';

/** The vectors of an edited paragraph are stored after this long without an edit, and so not for each keystroke. */
export const WRITE_DELAY_MS = 5000;

/** What one version of a document leaves for the next, and for a later process. */
export class TransformerAnalysisCache {
  readonly encodings = new ResultCache<EncodedParagraph>();
  readonly segmentations = new ResultCache<SegmentedParagraph>();
  readonly sections = new ResultCache<ParsedSection>();
  readonly joins = new ResultCache<DecodedSplit[]>();
  private readonly windows = new ResultCache<Int8Array>();
  /** Weak, since most belong to versions that the next keystroke replaces. */
  private readonly unwrittenVectors = new WeakSet<Int8Array>();
  private hasCompleteVersion = false;
  private writeTimer: NodeJS.Timeout | undefined;

  constructor(private readonly backend: InferenceBackend) {}

  /** Returns the vectors of a paragraph with the subwords `ids`, from the disk or else from the encoder. */
  async loadVectors(context: InferenceContext, ids: readonly number[]): Promise<Int8Array> {
    const stored = await this.backend.readVectors(ids);
    if (stored) return stored;
    const vectors = await encodeSubwords(context, { ids }, this.windows);
    if (this.hasCompleteVersion) this.unwrittenVectors.add(vectors);
    else await this.backend.writeVectors(ids, vectors);
    return vectors;
  }

  /** Call after each complete analysis. Evicts what that did not use, and schedules the writing of its new vectors. */
  completeVersion(paragraphs: readonly SegmentedParagraph[]): void {
    for (const cache of [this.windows, this.encodings, this.segmentations, this.sections, this.joins]) {
      cache.evictUnused();
    }
    clearTimeout(this.writeTimer);
    this.hasCompleteVersion = true;
    // The timer would keep every document of a batch in memory.
    if (!paragraphs.some(({ encoded }) => this.unwrittenVectors.has(encoded.vectors))) return;
    // A failure, as after the backend's disposal, only costs another encoding.
    const write = () => void this.writeVectors(paragraphs).catch(() => undefined);
    this.writeTimer = setTimeout(write, WRITE_DELAY_MS).unref();
  }

  private async writeVectors(paragraphs: readonly SegmentedParagraph[]): Promise<void> {
    for (const { encoded } of paragraphs) {
      const { subwordIds, vectors } = encoded;
      if (this.unwrittenVectors.delete(vectors)) await this.backend.writeVectors(subwordIds, vectors);
    }
  }
}
