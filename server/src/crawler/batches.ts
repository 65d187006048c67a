import { setImmediate as yieldToEventLoop, setTimeout as sleep } from 'node:timers/promises';
import { collapseWhitespace } from '../formats/lines';
import { identifyLanguage } from '../languages/identify';
import type { DeduplicationIndex } from '../storage/self-training/deduplication-index';
import { removeWhitespace } from '../text/alignment';
import { isLikelyProse } from '../text/prose-detection';
import { PARAGRAPH_SEPARATOR } from '../training/self-training/unlabelled-instances';
import type { CrawledText, TextSource } from './text-source';

/** In characters. A longer text is split into several documents, which bounds a batch's time and memory. */
const MAX_DOCUMENT_LENGTH = 12_000;
const POLL_INTERVAL_MS = 300;

export interface BatchOptions {
  /** The language codes to accept. */
  readonly languages: readonly string[];
  readonly batchSize: number;
  /** Whether to poll exhausted sources for more text, instead of ending with a partial batch. */
  readonly waitForText: boolean;
  readonly signal: AbortSignal;
  /** Called at every poll, with the size of the incomplete batch. */
  readonly onIdle: (documentCount: number) => void;
  /** Called for a text that is not prose in one of `languages`. */
  readonly onSkip: (location: string) => void;
}

/** Yields batches of unseen prose, reading `sources` round-robin. The caller must flush `index` after each batch. */
export async function* generateBatches(
  sources: readonly TextSource[],
  index: DeduplicationIndex,
  options: BatchOptions,
): AsyncGenerator<string[]> {
  const { batchSize, signal } = options;
  let batch: string[] = [];
  while (!signal.aborted) {
    let isExhausted = true;
    for (const source of sources) {
      const text = await source.readNext();
      if (!text) continue;
      isExhausted = false;
      for (const document of extractNewDocuments(text, index, options)) {
        if (batch.push(document) < batchSize) continue;
        yield batch;
        batch = [];
      }
      if (text.resourceId !== undefined) index.add(text.resourceId);
      if (batch.length === 0) index.flushKeys();
    }
    if (!isExhausted) await yieldToEventLoop();
    else if (options.waitForText && sources.some(({ isUnbounded }) => isUnbounded)) {
      options.onIdle(batch.length);
      await sleep(POLL_INTERVAL_MS);
    } else {
      if (batch.length > 0) yield batch;
      return;
    }
  }
}

/** Deduplicates by paragraph, so a copied file adds nothing and an edited file adds only its new paragraphs. */
function* extractNewDocuments(
  { paragraphs, location }: CrawledText,
  index: DeduplicationIndex,
  { languages, onSkip }: BatchOptions,
): Generator<string> {
  const blocks = paragraphs.flatMap((text) =>
    text.trim() ? { start: 0, text: collapseWhitespace(text) } : [],
  );
  if (blocks.length === 0) return;
  if (!isLikelyProse(blocks) || !languages.includes(identifyLanguage(blocks, languages))) {
    onSkip(location);
    return;
  }
  let document = '';
  for (const { text } of blocks) {
    const paragraph = text.slice(0, MAX_DOCUMENT_LENGTH);
    if (!index.add(removeWhitespace(paragraph.normalize()))) continue;
    document += (document && PARAGRAPH_SEPARATOR) + paragraph;
    if (document.length < MAX_DOCUMENT_LENGTH) continue;
    yield document;
    document = '';
  }
  if (document) yield document;
}
