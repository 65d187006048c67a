// Finds the extent of Typst's comments, raw text, math and embedded code, without building a tree.

import { findMatchEnd } from './regex';

export const IDENTIFIER_PATTERN = String.raw`[\p{L}_][\p{L}\p{N}_-]*`;
export const LABEL_NAME_PATTERN = String.raw`[\p{L}\p{N}_-](?:[\p{L}\p{N}_:.-]*[\p{L}\p{N}_-])?`;
/** The `//` of a URL does not start a comment. */
export const URL_PATTERN = String.raw`https?://(?:[\w!#$%&*+,./:;=?@~'-]*[\w#$%&*+/=@~-])?`;
/** A `$` between a space and a word opens a formula, so it cannot close an earlier, unclosed one. */
export const INLINE_MATH_PATTERN = String.raw`\$(?:\\[^]|[^$\\\n]|\n(?![ \t]*\n))*(?!(?<=[\s(])\$\w)\$`;
export const INLINE_RAW_PATTERN = String.raw`\x60(?:[^\x60\n]|\n(?![ \t]*\n))*\x60`;

/** Bounds the time for nested content, which is matched once for each enclosing call. */
const MAX_NESTING_DEPTH = 64;
/** After this many searches to the end of the text, further ones stop at the end of their paragraph. */
const MAX_FAILED_SEARCH_COUNT = 8;
const CLOSING_BRACKETS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };
const OPAQUE_TOKEN = String.raw`//.*|/\*|\x60{3,}|${INLINE_RAW_PATTERN}|${INLINE_MATH_PATTERN}`;
const CODE_TOKEN = new RegExp(String.raw`"(?:\\[^]|[^"\\])*"?|${OPAQUE_TOKEN}|[()[\]{};\n]`, 'g');
const MARKUP_TOKEN = new RegExp(
  String.raw`\\[^]|${URL_PATTERN}|${OPAQUE_TOKEN}|#(?:set |let |show )?[\w.-]*[({]|[[\]]`,
  'g',
);
const COMMENT_DELIMITER = /\/\*|\*\//g;
const REST_OF_PARAGRAPH = /[^]*?(?=\n[ \t]*\n|$)/y;
const BACKTICKS = /`+/y;
/** Typst continues a statement on a line that starts with `else` or a method call. */
const STATEMENT_CONTINUATION = /\s{0,200}(?:else\b|\.\p{L})/uy;
const ELSE_KEYWORD = /\s{0,200}else\b/y;
const POSITIONAL_ARGUMENT_START = /(?<=[,(]\s*)/y;

export interface BracketGroup {
  readonly end: number;
  /** The offset of the `[` of each positional argument that is a content block. */
  readonly contentStarts: readonly number[];
}

/** Each method takes the offset at which its construct opens, and returns undefined if it is unclosed. */
export class TypstSyntax {
  private failedSearchCount = 0;
  private paragraphEnd = -1;

  constructor(private readonly text: string) {}

  /** `offset` must not decrease between calls. */
  findParagraphEnd(offset: number): number {
    if (offset > this.paragraphEnd) {
      this.paragraphEnd = findMatchEnd(REST_OF_PARAGRAPH, this.text, offset) ?? offset;
    }
    return this.paragraphEnd;
  }

  findCommentEnd(start: number): number | undefined {
    return this.search(start, findCommentEnd);
  }

  findFenceEnd(start: number): number | undefined {
    return this.search(start, findFenceEnd);
  }

  parseGroup(start: number): BracketGroup | undefined {
    return this.search(start, parseGroup);
  }

  /** `endsWithBlock` is true for `if`, `for` and `while`, after whose body the line continues as markup. */
  findStatementEnd(start: number, endsWithBlock: boolean): number | undefined {
    return this.search(start, (text) => findStatementEnd(text, start, endsWithBlock));
  }

  private search<T>(start: number, find: (text: string, start: number) => T | undefined): T | undefined {
    const isLimited = this.failedSearchCount >= MAX_FAILED_SEARCH_COUNT;
    const result = find(isLimited ? this.text.slice(0, this.findParagraphEnd(start)) : this.text, start);
    if (result === undefined) this.failedSearchCount++;
    return result;
  }
}

function findCommentEnd(text: string, start: number): number | undefined {
  COMMENT_DELIMITER.lastIndex = start;
  let depth = 0;
  for (let match = COMMENT_DELIMITER.exec(text); match; match = COMMENT_DELIMITER.exec(text)) {
    depth += match[0] === '/*' ? 1 : -1;
    if (depth === 0) return COMMENT_DELIMITER.lastIndex;
  }
  return undefined;
}

function findFenceEnd(text: string, start: number): number | undefined {
  const fence = text.slice(start, findMatchEnd(BACKTICKS, text, start));
  const closingStart = text.indexOf(fence, start + fence.length);
  const end = closingStart + fence.length;
  // Error recovery: a fence with a language tag opens the next raw block.
  return closingStart < 0 || /^\n`+\w/.test(text.slice(closingStart - 1, end + 1)) ? undefined : end;
}

/** The end of a token, including the content of a block comment or a fence. */
function findTokenEnd(text: string, { 0: token, index }: RegExpExecArray): number | undefined {
  if (token === '/*') return findCommentEnd(text, index);
  return token.startsWith('```') ? findFenceEnd(text, index) : index + token.length;
}

function parseGroup(text: string, start: number): BracketGroup | undefined {
  const openOffsets = [start];
  const contentStarts: number[] = [];
  let offset: number | undefined = start + 1;
  while (offset !== undefined && openOffsets.length <= MAX_NESTING_DEPTH) {
    const openOffset = openOffsets[openOffsets.length - 1];
    const pattern = text[openOffset] === '[' ? MARKUP_TOKEN : CODE_TOKEN;
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (!match) break;
    const [token] = match;
    const end = match.index + token.length;
    offset = findTokenEnd(text, match);
    if (token in CLOSING_BRACKETS || token.startsWith('#')) openOffsets.push(end - 1);
    else if (token === CLOSING_BRACKETS[text[openOffset]]) {
      openOffsets.pop();
      if (openOffsets.length === 0) return { end, contentStarts };
      const isContentArgument =
        openOffsets.length === 1 &&
        token === ']' &&
        findMatchEnd(POSITIONAL_ARGUMENT_START, text, openOffset) !== undefined;
      if (isContentArgument) contentStarts.push(openOffset);
    } else if (')]}'.includes(token)) break;
  }
  return undefined;
}

function findStatementEnd(text: string, start: number, endsWithBlock: boolean): number | undefined {
  let offset: number | undefined = start;
  while (offset !== undefined) {
    CODE_TOKEN.lastIndex = offset;
    const match = CODE_TOKEN.exec(text);
    if (!match) return text.length;
    const { 0: token, index } = match;
    if (token === ';') return index + 1;
    if (')]}'.includes(token)) return index;
    if (token === '\n' && findMatchEnd(STATEMENT_CONTINUATION, text, index) === undefined) return index;
    // Error recovery: a string that is being typed does not extend over a blank line.
    if (token.startsWith('"') && /\n[ \t]*\n/.test(token)) return undefined;
    offset = token in CLOSING_BRACKETS ? parseGroup(text, index)?.end : findTokenEnd(text, match);
    const isBodyEnd = endsWithBlock && (token === '[' || token === '{');
    if (isBodyEnd && offset && findMatchEnd(ELSE_KEYWORD, text, offset) === undefined) return offset;
  }
  return undefined;
}
