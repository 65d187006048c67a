export interface CrawledText {
  /** The path or URL, for messages. */
  readonly location: string;
  readonly paragraphs: readonly string[];
  /** Identifies the page or file version that this text completes, so that it is not read again. */
  readonly resourceId?: string;
}

export interface TextSource {
  /** Whether more text may arrive after `readNext` has returned undefined. */
  readonly isUnbounded: boolean;
  readNext(): Promise<CrawledText | undefined>;
  close?(): Promise<void>;
}

export interface TextSourceContext {
  readonly isProcessed: (resourceId: string) => boolean;
  /** Receives each failure. The source then continues with its next resource. */
  readonly onWarning: (message: string) => void;
  /** For files that declare no encoding. By default it is detected. */
  readonly encoding?: string;
  readonly signal: AbortSignal;
}

export function isUrl(location: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(location);
}
