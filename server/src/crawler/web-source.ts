import { MIMEType } from 'node:util';
import { decodeText } from '../storage/files/decoding';
import { parsePlainText } from '../text/plain-text';
import { type FeedEntry, parseFeedEntries } from './feed';
import { CrawlDelayError, type Fetcher, NOT_MODIFIED, type PageVersion } from './fetcher';
import type { HttpResponse } from './http-client';
import { extractMainText } from './page-text';
import type { CrawledText, TextSource, TextSourceContext } from './text-source';

const REVISIT_INTERVAL_MS = 15 * 60_000;
const MAX_FEED_ENTRIES = 2000;
const MAX_DISPLAY_LENGTH = 200;
/** Unlike undefined, it means that the source is not exhausted. */
const NO_TEXT: CrawledText = { location: '', paragraphs: [] };

/** The text of a configured page, or of the entries of a feed. Links on a page are not followed. */
export class WebSource implements TextSource {
  readonly isUnbounded = true;
  private nextVisitTime = 0;
  private knownVersion: PageVersion | undefined;
  /** The entries of `knownVersion`. They are queued at every visit, which retries the links that failed. */
  private feedEntries: readonly FeedEntry[] = [];
  private queuedEntries: FeedEntry[] = [];
  /** By link. They are queued again at `retryTime`, so that a host's delay does not block the other entries. */
  private readonly postponedEntries = new Map<string | undefined, FeedEntry>();
  private retryTime = Infinity;
  private hasReportedDelay = false;

  constructor(
    private readonly url: URL,
    private readonly fetcher: Fetcher,
    private readonly context: TextSourceContext,
  ) {}

  /** Fetches at most one page per call, so that a feed of dead links does not block the other sources. */
  async readNext(): Promise<CrawledText | undefined> {
    if (this.queuedEntries.length === 0 && Date.now() >= this.retryTime) {
      this.queuedEntries = [...this.postponedEntries.values()];
      this.postponedEntries.clear();
      this.retryTime = Infinity;
    }
    const entry = this.queuedEntries.shift();
    if (!entry && Date.now() < this.nextVisitTime) return undefined;
    try {
      return (await (entry ? this.readEntry(entry) : this.readPageOrFeed())) ?? NO_TEXT;
    } catch (error) {
      if (!(error instanceof CrawlDelayError)) throw error;
      this.postpone(entry, error);
      return NO_TEXT;
    }
  }

  /** Postpones `entry` or, without one, the next visit. */
  private postpone(entry: FeedEntry | undefined, { message, retryTime }: CrawlDelayError): void {
    if (!this.hasReportedDelay) this.context.onWarning(`${sanitizeForDisplay(this.url.href)}: ${message}`);
    this.hasReportedDelay = true;
    if (!entry) this.nextVisitTime = retryTime;
    else if (this.postponedEntries.size < MAX_FEED_ENTRIES) {
      this.postponedEntries.set(entry.link, entry);
      this.retryTime = Math.min(this.retryTime, retryTime);
    }
  }

  /** Returns the text of a page that has changed. For a feed, queues its entries and returns undefined. */
  private async readPageOrFeed(): Promise<CrawledText | undefined> {
    const text = await this.reportFailure(this.url.href, async () => {
      const page = await this.fetcher.fetchPage(this.url, this.knownVersion);
      if (page.status === NOT_MODIFIED) {
        this.queuedEntries = this.feedEntries.filter(({ link }) => link);
        return undefined;
      }
      const { url, etag, lastModified, contentType } = page;
      const content = this.decodeBody(url, page);
      const entries = /^\s*<(?:!doctype )?html/i.test(content) ? undefined : parseFeedEntries(content, url);
      const paragraphs = entries ? undefined : extractParagraphs(content, contentType);
      this.knownVersion = { url, etag, lastModified };
      this.feedEntries = entries?.slice(0, MAX_FEED_ENTRIES) ?? [];
      this.queuedEntries = [...this.feedEntries];
      return paragraphs && { location: sanitizeForDisplay(url.href), paragraphs };
    });
    this.nextVisitTime = Date.now() + REVISIT_INTERVAL_MS;
    return text;
  }

  /** An entry without a link contributes its embedded content. */
  private readEntry({ link, content }: FeedEntry): Promise<CrawledText | undefined> {
    return this.reportFailure(link ?? this.url.href, async () => {
      if (!link) {
        const paragraphs = content ? extractParagraphs(content.text, content.contentType) : [];
        return { location: sanitizeForDisplay(this.url.href), paragraphs };
      }
      const url = new URL(link);
      url.hash = '';
      if (this.context.isProcessed(url.href)) return undefined;
      const page = await this.fetcher.fetchPage(url);
      const paragraphs = extractParagraphs(this.decodeBody(url, page), page.contentType);
      return { location: sanitizeForDisplay(url.href), paragraphs, resourceId: url.href };
    });
  }

  private decodeBody(url: URL, { contentType, body }: HttpResponse): string {
    return decodeText(body, sanitizeForDisplay(url.href), {
      charset: parseCharset(contentType),
      isHtml: /^text\/html/i.test(contentType),
      onWarning: this.context.onWarning,
    });
  }

  /** Turns any error but a `CrawlDelayError` into a warning, since untrusted content can make a parser throw. */
  private async reportFailure<T>(url: string, operation: () => Promise<T>): Promise<T | undefined> {
    try {
      return await operation();
    } catch (error) {
      if (error instanceof CrawlDelayError) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      if (!this.context.signal.aborted) {
        this.context.onWarning(`${sanitizeForDisplay(url)}: ${sanitizeForDisplay(message || String(code))}`);
      }
      return undefined;
    }
  }
}

/** Undefined if `contentType` is absent or malformed, or names no charset. */
function parseCharset(contentType: string): string | undefined {
  try {
    return new MIMEType(contentType).params.get('charset') ?? undefined;
  } catch {
    return undefined;
  }
}

/** Removes URL credentials and control characters, and truncates. */
function sanitizeForDisplay(text: string): string {
  return text
    .replace(/\/\/[^/]*@/, '//')
    .replace(/\p{C}/gu, '')
    .slice(0, MAX_DISPLAY_LENGTH);
}

function extractParagraphs(content: string, contentType: string): string[] {
  if (/^text\/plain/i.test(contentType)) return parsePlainText(content).map((block) => block.text);
  if (contentType && !/html/i.test(contentType)) {
    throw new Error(`unsupported content type "${contentType}": expected HTML, plain text or a valid feed`);
  }
  return extractMainText(content);
}
