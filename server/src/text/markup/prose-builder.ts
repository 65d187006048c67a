import { hasTerminalPunctuation } from '../plain-text';
import type { ProseBlock } from '../prose-block';
import { type Range, shiftRange } from '../range';
import type { Mapping } from '../source-map';

/**
 * The model input for code, math or a reference: a word that is tagged as a proper noun in every language.
 */
const PLACEHOLDER = 'Foo';
const PLACEHOLDER_PATTERN = new RegExp(String.raw`\b${PLACEHOLDER}\b`, 'gi');
const WORDS_OR_WHITESPACE = /\S+(?: \S+)*|\s+/g;

/** Masks the placeholder in a user-facing feature description, since it does not occur in the source. */
export function maskPlaceholders(description: string): string {
  return description.replace(PLACEHOLDER_PATTERN, '‹name›');
}

interface ProseFragment {
  readonly text: string;
  readonly source: Range;
  readonly displayText?: string;
}

/**
 * Accumulates the prose of a source block and its source map, left to right. Source ranges that are not
 * appended are omitted.
 */
export class ProseBuilder {
  private readonly fragments: ProseFragment[] = [];
  /** Whitespace is buffered until a word follows, which trims and collapses it. */
  private pendingSpace: ProseFragment | undefined;
  private hasPlaceholders = false;
  private hasLetters = false;

  constructor(private readonly source: string) {}

  get isAtSentenceStart(): boolean {
    const last = this.fragments.at(-1);
    return !last || hasTerminalPunctuation(last);
  }

  /** Undefined if there is no prose. */
  get result(): (ProseBlock & { readonly hasOnlyPlaceholders: boolean }) | undefined {
    const start = this.fragments.at(0)?.source.start;
    if (start === undefined) return undefined;
    let end = 0;
    const mappings = this.fragments.map(({ text, source, displayText }): Mapping => ({
      start: end,
      end: (end += text.length),
      source: shiftRange(source, -start),
      displayText,
    }));
    const text = this.fragments.map((fragment) => fragment.text).join('');
    return { start, text, mappings, hasOnlyPlaceholders: this.hasPlaceholders && !this.hasLetters };
  }

  /** Appends a source range verbatim. */
  appendSource({ start, end }: Range): void {
    for (const { 0: text, index } of this.source.slice(start, end).matchAll(WORDS_OR_WHITESPACE)) {
      const source = { start: start + index, end: start + index + text.length };
      if (text.trim()) this.appendText({ text, source });
      else this.appendReplacement(source, text);
    }
  }

  /** Appends `text` for a source range that encodes it, such as an entity or an accent command. */
  appendReplacement(source: Range, text: string): void {
    if (text.trim()) this.appendText({ text, source, displayText: text });
    else if (text && this.fragments.length > 0 && this.pendingSpace?.text !== '\n') {
      this.pendingSpace = { text: text.includes('\n') ? '\n' : ' ', source, displayText: ' ' };
    }
  }

  /** Appends a placeholder noun for a source range that is displayed as `displayText`. */
  appendPlaceholder(source: Range, displayText = this.source.slice(source.start, source.end)): void {
    this.hasPlaceholders = true;
    this.appendFragment({ text: PLACEHOLDER, source, displayText });
  }

  /** Skips a footnote or citation that ends at `end`. If punctuation follows, drops the preceding space. */
  skipNote(end: number): void {
    if (/[.,;:!?)]/.test(this.source.charAt(end))) this.pendingSpace = undefined;
  }

  private appendText(fragment: ProseFragment): void {
    this.hasLetters ||= /\p{L}/u.test(fragment.text);
    this.appendFragment(fragment);
  }

  private appendFragment(fragment: ProseFragment): void {
    if (this.pendingSpace) this.fragments.push(this.pendingSpace);
    this.pendingSpace = undefined;
    this.fragments.push(fragment);
  }
}
