import { GenerationalCache } from '../generational-cache';
import { splitLineParagraphs } from '../plain-text';
import { type BlockRole, type ProseBlock, splitLongBlock } from '../prose-block';
import { ProseBuilder } from './prose-builder';

/** The source of a paragraph, heading or list item, including inline markup. May be empty. */
interface SourceBlock {
  readonly start: number;
  readonly text: string;
  readonly role: BlockRole;
}

export type BlockEvent = SourceBlock | { readonly comment: string };

/** Yields source blocks and comments in document order. `text` must have LF line endings. */
export type BlockScanner = (text: string) => Iterable<BlockEvent>;

/** Extracts prose in two passes: the document's block structure, then each block's inline content. */
export interface MarkupParser {
  /** Called once per document, so the scanner may cache results between versions. */
  createBlockScanner(): BlockScanner;
  /** Must be a pure function of `source`, because its output is cached by `source`. */
  parseInline(source: string, prose: ProseBuilder): void;
}

const DIRECTIVE = /^\s*discourse(?:-lens)?[:\s-]\s*(off|on)\s*$/i;

/** Returns true for a `discourse: on` comment, false for `discourse: off`, and otherwise undefined. */
export function parseEnableDirective(comment: string): boolean | undefined {
  const state = DIRECTIVE.exec(comment)?.[1].toLowerCase();
  return state === undefined ? undefined : state === 'on';
}

/** Creates an incremental reader for one document: inline markup is parsed only in changed blocks. */
export function createMarkupReader(parser: MarkupParser): (text: string) => ProseBlock[] {
  const scanBlocks = parser.createBlockScanner();
  const inlineCache = new GenerationalCache<ProseBuilder['result']>();
  const parseInline = (source: string) => {
    const prose = new ProseBuilder(source);
    parser.parseInline(source, prose);
    return prose.result;
  };
  return (text) => {
    const blocks: ProseBlock[] = [];
    let isEnabled = true;
    /** The role of a list item that has produced no prose yet. */
    let pendingItemRole: BlockRole | undefined;
    for (const event of scanBlocks(normalizeWhitespace(text))) {
      if ('comment' in event) isEnabled = parseEnableDirective(event.comment) ?? isEnabled;
      if ('comment' in event || !isEnabled) continue;
      // Splitting before inline parsing bounds the time spent on pathological input.
      for (const { start, text: source, role = event.role } of splitLongBlock(event)) {
        const prose = inlineCache.getOrCompute(source, parseInline);
        if (role.kind === 'item') pendingItemRole = role;
        if (!prose || (prose.hasOnlyPlaceholders && role.kind !== 'heading')) continue;
        const startsItem = pendingItemRole && role.kind !== 'heading' && role.level === pendingItemRole.level;
        blocks.push({
          start: start + prose.start,
          text: prose.text,
          mappings: prose.mappings,
          role: startsItem ? pendingItemRole : role,
        });
        pendingItemRole = undefined;
      }
    }
    inlineCache.evictUnused();
    return usesBlankLineSeparators(blocks)
      ? blocks
      : blocks.flatMap((block) => (isBodyText(block) ? splitLineParagraphs(block) : block));
  };
}

/** Replaces CR, a BOM and no-break spaces after markers, which the parsers mishandle. Preserves offsets. */
function normalizeWhitespace(text: string): string {
  return text
    .replace(/^\ufeff/, ' ')
    .replace(/\u00a0(?<=\S.)/g, ' ')
    .replaceAll('\r\n', ' \n')
    .replaceAll('\r', '\n');
}

function isBodyText({ role }: ProseBlock): boolean {
  return role?.kind === 'paragraph' && role.level === 0;
}

/** Whether blank lines separate paragraphs. If so, a single line break is never a paragraph break. */
function usesBlankLineSeparators(blocks: readonly ProseBlock[]): boolean {
  return blocks.some((block, index) => index > 0 && isBodyText(block) && isBodyText(blocks[index - 1]));
}
