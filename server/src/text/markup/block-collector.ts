import { hasTerminalPunctuation } from '../plain-text';
import { BODY_TEXT_ROLE, getContinuationRole } from '../prose-block';
import type { Range } from '../range';
import { type BlockEvent, parseEnableDirective } from './reader';

/** Replaces each character that a block scanner omits, which preserves offsets. Inline parsers skip it. */
export const MASK = '\0';

const SENTENCE_END_LOOKBEHIND = 40;

/** Cuts a text into source blocks, left to right, as a scanner reports the delimiters between them. */
export class BlockCollector {
  readonly events: BlockEvent[] = [];
  /** The role of the current block. */
  role = BODY_TEXT_ROLE;
  private blockStart = 0;
  /** The number of leading `events` that are known to be directives. */
  private retainedEventCount = 0;
  /** The current block up to the end of its last masked range. */
  private maskedPrefix = '';
  /** Whether no sentence is in progress at the end of `maskedPrefix`. */
  private isPrefixAtSentenceStart = true;

  constructor(private readonly text: string) {}

  /** Emits the current block up to `end`, and starts the next one at `resumeOffset`, which it returns. */
  endBlock(end: number, resumeOffset: number): number {
    const { blockStart: start, maskedPrefix, role } = this;
    this.events.push({ start, text: maskedPrefix + this.text.slice(start + maskedPrefix.length, end), role });
    this.role = getContinuationRole(role);
    this.maskedPrefix = '';
    this.isPrefixAtSentenceStart = true;
    return (this.blockStart = resumeOffset);
  }

  /** Overwrites a range with the character `fill` without ending the current block, and returns its end. */
  maskRange({ start, end }: Range, fill = MASK): number {
    this.isPrefixAtSentenceStart = this.isAtSentenceStart(start);
    this.maskedPrefix +=
      this.text.slice(this.blockStart + this.maskedPrefix.length, start) + fill.repeat(end - start);
    return end;
  }

  /** If `comment` is an on/off directive, ends the block at `range`, emits it and returns true. */
  addEnableDirective(comment: string, range: Range): boolean {
    if (parseEnableDirective(comment) === undefined) return false;
    this.endBlock(range.start, range.end);
    this.events.push({ comment });
    return true;
  }

  /** Discards the blocks emitted so far, and keeps the directives. */
  discardBlocks(): void {
    for (const event of this.events.splice(this.retainedEventCount)) {
      if ('comment' in event) this.events.push(event);
    }
    this.retainedEventCount = this.events.length;
  }

  /** Whether `offset` starts the current block or follows terminal punctuation. */
  isAtSentenceStart(offset: number): boolean {
    const start = Math.max(this.blockStart + this.maskedPrefix.length, offset - SENTENCE_END_LOOKBEHIND);
    const text = this.text.slice(start, offset).trimEnd();
    return text ? hasTerminalPunctuation({ text }) : this.isPrefixAtSentenceStart;
  }
}
