import type { BlockRole } from '../prose-block';
import type { Range } from '../range';
import { BlockCollector } from './block-collector';
import type { BlockEvent, MarkupParser } from './reader';
import { findMatchEnd } from './regex';
import {
  BLOCK_FUNCTIONS,
  CONTROL_KEYWORDS,
  INLINE_FUNCTIONS,
  OUT_OF_FLOW_FUNCTIONS,
  SKIPPED_FUNCTIONS,
  SPACING_FUNCTIONS,
  STATEMENT_KEYWORDS,
} from './typst-functions';
import { CROSS_REFERENCE_MARKER, parseTypstInline, STRING_CALL_PATTERN } from './typst-inline';
import {
  IDENTIFIER_PATTERN,
  INLINE_MATH_PATTERN,
  INLINE_RAW_PATTERN,
  LABEL_NAME_PATTERN,
  TypstSyntax,
  URL_PATTERN,
} from './typst-syntax';

/** The first character identifies the token. Escapes, URLs and inline raw text only hide other tokens. */
const MARKUP_TOKEN = new RegExp(
  [
    String.raw`[\n[\]]|//.*|/\*|\x60{3,}`,
    String.raw`\$\s(?:\\[^]|[^$\\])*(?<=\s)\$(?!\w)|${INLINE_MATH_PATTERN}`,
    String.raw`${STRING_CALL_PATTERN}|#`,
    `<${LABEL_NAME_PATTERN}>|@${LABEL_NAME_PATTERN}`,
    String.raw`\\.|${URL_PATTERN}|${INLINE_RAW_PATTERN}`,
  ].join('|'),
  'gu',
);
const INDENTATION = /[ \t]*/y;
const LINE_MARKER = /(?:=+|[-+]|\d+\.|\/(?= .{0,200}:))(?:[ \t]+|(?=\n|$))/y;
const CALLEE = new RegExp(String.raw`${IDENTIFIER_PATTERN}(?:\.${IDENTIFIER_PATTERN})*`, 'uy');
const METHOD_NAME = new RegExp(String.raw`(?:\.${IDENTIFIER_PATTERN})+`, 'uy');
const LITERAL = /"(?:\\.|[^"\\\n])*"|\d+(?:\.\d+)?[a-z%]*/y;
const CONTEXT_KEYWORD = /context +/y;
/** A label that is attached to content, unlike one that is an argument. */
const LABEL = new RegExp(String.raw`<(?<!\(<|[:,] <)(${LABEL_NAME_PATTERN})>`, 'gu');
const ABSTRACT = /^(?:(?!\/\/).)*?\babstract: *\[/gm;
const LINE_END = /[ \t]*(?:\n|$)/y;
const UNCLOSED_ARGUMENTS = /\([^\s)]*/y;

/** A `[` that is open in markup. */
interface OpenBracket {
  /** Whether the brackets are text, delimit content within a paragraph, or delimit whole blocks. */
  readonly kind: 'text' | 'inline' | 'block';
  /** The end of the call, if the content is an argument in parentheses. */
  readonly callEnd?: number;
  /** The offsets of the `[` of that call's further content arguments, in reverse order. */
  readonly pendingContentStarts?: number[];
}

/** Emits the markup of a Typst document as source blocks, with its code masked. */
class TypstBlockScanner {
  private readonly blocks: BlockCollector;
  private readonly syntax: TypstSyntax;
  /** The marker column of each open list item. */
  private readonly itemColumns: number[] = [];
  private readonly openBrackets: OpenBracket[] = [];
  /** Whether the current block is a heading, which ends with its line. */
  private endsAtLineEnd = false;
  /** The offset of the first character of the current line that is not indentation or a marker. */
  private lineContentStart = 0;
  private labels: Set<string> | undefined;

  constructor(private readonly text: string) {
    this.blocks = new BlockCollector(text);
    this.syntax = new TypstSyntax(text);
  }

  scan(): BlockEvent[] {
    const { text } = this;
    MARKUP_TOKEN.lastIndex = this.startLine(0);
    for (let match = MARKUP_TOKEN.exec(text); match; match = MARKUP_TOKEN.exec(text)) {
      MARKUP_TOKEN.lastIndex = this.handleToken(match[0], {
        start: match.index,
        end: MARKUP_TOKEN.lastIndex,
      });
    }
    this.blocks.endBlock(text.length, text.length);
    return this.blocks.events;
  }

  /** Returns the offset at which scanning resumes. */
  private handleToken(token: string, range: Range): number {
    const { blocks, syntax } = this;
    const { start, end } = range;
    if (token === '\n') return this.startLine(end);
    if (token === '#') return this.handleCode(start);
    if (token === ']') return this.closeBracket(start);
    if (token === '/*') return this.skipToEnd(start, syntax.findCommentEnd(start));
    if (token.startsWith('//')) {
      return blocks.addEnableDirective(token.slice(2), range) ? end : blocks.maskRange(range);
    }
    if (token.startsWith('```')) {
      const fenceEnd = syntax.findFenceEnd(start);
      if (fenceEnd && !this.text.slice(start, fenceEnd).includes('\n')) return fenceEnd;
      return blocks.endBlock(start, fenceEnd ?? syntax.findParagraphEnd(start));
    }
    if (token.startsWith('<')) return blocks.maskRange(range);
    if (token.startsWith('@')) return this.handleReference(token.slice(1), range);
    const isDisplayMath = /^\$\s/.test(token) && /\s\$$/.test(token.slice(-2));
    if (isDisplayMath) return blocks.endBlock(start, end);
    if (token === '[') this.openBrackets.push({ kind: 'text' });
    return end;
  }

  /** Masks a construct. Error recovery: if `end` is undefined, it ends with its paragraph. */
  private skipToEnd(start: number, end: number | undefined): number {
    return this.blocks.maskRange({ start, end: end ?? this.syntax.findParagraphEnd(start) });
  }

  private startLine(lineStart: number): number {
    const { text, blocks, itemColumns } = this;
    // Most lines only continue a paragraph.
    if (itemColumns.length === 0 && !this.endsAtLineEnd && text.charAt(lineStart) >= 'A') return lineStart;
    const start = findMatchEnd(INDENTATION, text, lineStart) ?? lineStart;
    const isBlank = text[start] === '\n';
    if (isBlank || this.endsAtLineEnd) blocks.endBlock(lineStart, lineStart);
    this.endsAtLineEnd = false;
    if (isBlank || text.startsWith('//', start)) return start;
    const previousDepth = itemColumns.length;
    while ((itemColumns.at(-1) ?? -1) >= start - lineStart) itemColumns.pop();
    if (itemColumns.length < previousDepth) {
      this.startBlock({ start, end: start }, { kind: 'paragraph', level: itemColumns.length });
    }
    return (this.lineContentStart = this.handleMarkers(start, lineStart));
  }

  private handleMarkers(start: number, lineStart: number): number {
    const { text, itemColumns } = this;
    let offset = start;
    for (
      let end = findMatchEnd(LINE_MARKER, text, offset);
      end;
      end = findMatchEnd(LINE_MARKER, text, offset)
    ) {
      const marker = text.slice(offset, end).trimEnd();
      if (marker.startsWith('=')) {
        this.endsAtLineEnd = true;
        return this.startBlock({ start: offset, end }, { kind: 'heading', level: marker.length });
      }
      const level = itemColumns.push(offset - lineStart);
      offset = this.startBlock(
        { start: offset, end },
        { kind: 'item', level, numbered: /[+.]/.test(marker) },
      );
    }
    return offset;
  }

  private startBlock(delimiter: Range, role: BlockRole): number {
    this.blocks.endBlock(delimiter.start, delimiter.end);
    this.blocks.role = role;
    return delimiter.end;
  }

  /** Marks a reference to a label of this document, which the inline parser cannot tell from a citation. */
  private handleReference(label: string, { start, end }: Range): number {
    this.labels ??= new Set(this.text.matchAll(LABEL).map(([, name]) => name));
    if (this.labels.has(label)) this.blocks.maskRange({ start, end: start + 1 }, CROSS_REFERENCE_MARKER);
    return end;
  }

  /** Handles the expression or statement after the `#` at `start`. */
  private handleCode(start: number): number {
    const { text, blocks } = this;
    const nameStart = findMatchEnd(CONTEXT_KEYWORD, text, start + 1) ?? start + 1;
    const nameEnd = findMatchEnd(CALLEE, text, nameStart) ?? nameStart;
    const name = text.slice(nameStart, nameEnd);
    if (STATEMENT_KEYWORDS.has(name) || CONTROL_KEYWORDS.has(name)) {
      return this.handleStatement(name, { start, end: nameEnd });
    }
    const isSkipped = SKIPPED_FUNCTIONS.has(name) || name.startsWith('table.');
    const isOmitted = isSkipped || OUT_OF_FLOW_FUNCTIONS.has(name);
    const call = this.parseCall(findMatchEnd(LITERAL, text, nameEnd) ?? nameEnd, name, isOmitted);
    if (!call) {
      // Error recovery: the prose after a half-typed call within a line is still read.
      const argumentsEnd = start > this.lineContentStart && findMatchEnd(UNCLOSED_ARGUMENTS, text, nameEnd);
      return this.skipToEnd(start, argumentsEnd || undefined);
    }
    const { end, contentStart, callEnd, pendingContentStarts } = call;
    if (contentStart !== undefined) {
      return this.openContent(name, { start, end: contentStart + 1 }, { callEnd, pendingContentStarts });
    }
    if (isSkipped) return blocks.endBlock(start, end);
    if (SPACING_FUNCTIONS.has(name)) return blocks.maskRange({ start, end }, ' ');
    const isWholeLine = start === this.lineContentStart && findMatchEnd(LINE_END, text, end) !== undefined;
    const isProseCitation =
      name === 'cite' && /form: *"(?:prose|author|year)"/.test(text.slice(nameEnd, end));
    const isStandalone = isWholeLine && blocks.isAtSentenceStart(start);
    const isNoun = isProseCitation || !(isOmitted || isStandalone || end === start + 1);
    return blocks.maskRange({ start: isNoun ? nameEnd : start, end });
  }

  /** `range` extends from the `#` through the keyword. A template's abstract is the only prose in a statement. */
  private handleStatement(keyword: string, { start, end: keywordEnd }: Range): number {
    const end = this.syntax.findStatementEnd(keywordEnd, CONTROL_KEYWORDS.has(keyword));
    const abstractOffset =
      keyword === 'show' && end && findMatchEnd(ABSTRACT, this.text.slice(start, end), 0);
    if (!abstractOffset) return this.skipToEnd(start, end);
    return this.openContent('block', { start, end: start + abstractOffset }, { callEnd: end });
  }

  /** Parses arguments and method calls, up to the first content block that is prose. Undefined if unclosed. */
  private parseCall(
    start: number,
    name: string,
    isContentSkipped: boolean,
  ): ({ end: number; contentStart?: number } & Omit<OpenBracket, 'kind'>) | undefined {
    const { text } = this;
    let end = start;
    while (text[end] === '(' || text[end] === '[' || (text[end] === '{' && !name && end === start)) {
      if (text[end] === '[' && !isContentSkipped) return { end, contentStart: end };
      const group = this.syntax.parseGroup(end);
      if (!group) return undefined;
      if (group.contentStarts.length > 0 && name && !isContentSkipped && text[group.end] !== '[') {
        const pendingContentStarts = group.contentStarts.toReversed();
        return { end, contentStart: pendingContentStarts.pop(), callEnd: group.end, pendingContentStarts };
      }
      end = findMatchEnd(METHOD_NAME, text, group.end) ?? group.end;
    }
    return { end: text[end] === ';' ? end + 1 : end };
  }

  /** `opening` extends from the `#` through the `[`. */
  private openContent(name: string, opening: Range, call: Omit<OpenBracket, 'kind'>): number {
    const { text, blocks } = this;
    const startsOnNewLine = findMatchEnd(LINE_END, text, opening.end) !== undefined;
    const isBlock = BLOCK_FUNCTIONS.has(name) || (startsOnNewLine && !INLINE_FUNCTIONS.has(name));
    this.openBrackets.push({ kind: isBlock ? 'block' : 'inline', ...call });
    if (!isBlock) return blocks.maskRange(opening);
    if (name !== 'heading') return blocks.endBlock(opening.start, opening.end);
    const level = Number(/(?:level|depth): *(\d)/.exec(text.slice(opening.start, opening.end))?.[1] ?? 1);
    return this.startBlock(opening, { kind: 'heading', level });
  }

  private closeBracket(start: number): number {
    const { text, blocks } = this;
    const bracket = this.openBrackets.pop();
    if (!bracket || bracket.kind === 'text') return start + 1;
    const callEnd = Math.max(bracket.callEnd ?? 0, start + 1);
    const nextContentStart = bracket.pendingContentStarts?.pop() ?? (text[callEnd] === '[' ? callEnd : -1);
    const hasNextContent = nextContentStart > start;
    if (hasNextContent) this.openBrackets.push(bracket);
    const end = hasNextContent ? nextContentStart + 1 : callEnd + (text[callEnd] === ';' ? 1 : 0);
    if (bracket.kind === 'block') return blocks.endBlock(start, end);
    return hasNextContent ? blocks.maskRange({ start, end }, ' ') : blocks.maskRange({ start, end });
  }
}

/** Does not evaluate code: the content of loops, conditionals and variables is not read. */
export const TYPST_PARSER: MarkupParser = {
  createBlockScanner: () => (text) => new TypstBlockScanner(text).scan(),
  parseInline: parseTypstInline,
};
