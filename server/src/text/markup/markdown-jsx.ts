// Finds the extent of HTML tags, JSX tags and JavaScript expressions. Nothing is parsed beyond that.
import { findMatchEnd } from './regex';

/** The end offset of a construct whose closing delimiter is missing. */
export const UNCLOSED = Infinity;

/** Braces, and the comments and strings that may contain them. An apostrophe within a word is JSX text. */
const EXPRESSION_TOKEN =
  /[{}]|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[^])*`/g;
/** Prevents quadratic time on a run of opening braces. */
const MAX_EXPRESSION_DEPTH = 32;

/** Returns the end of the expression whose opening brace is at `offset`, or `UNCLOSED`. */
export function findExpressionEnd(text: string, offset: number): number {
  let depth = 0;
  EXPRESSION_TOKEN.lastIndex = offset;
  for (let token; depth < MAX_EXPRESSION_DEPTH && (token = EXPRESSION_TOKEN.exec(text));) {
    if (token[0] === '{') depth++;
    else if (token[0] === '}' && --depth === 0) return EXPRESSION_TOKEN.lastIndex;
  }
  return UNCLOSED;
}

const TAG_START = /<\/?(?:[A-Za-z][\w.-]*(?=[\s/>])|(?=>))/y;
const ATTRIBUTE = /\s+[\w:@#][\w:.-]*(?:\s*=\s*(?:"[^"]*"|'[^']*'|(?=\{)|[^\s"'<>`]+))?/y;
const EXPRESSION_START = /\s*(?=\{)/y;
const TAG_END = /\s*\/?>/y;

/** Returns the end of the tag at `offset`, `UNCLOSED` if an expression in it is, or undefined if there is no tag. */
export function findTagEnd(text: string, offset: number): number | undefined {
  let end = findMatchEnd(TAG_START, text, offset);
  while (end !== undefined && end !== UNCLOSED) {
    const tagEnd = findMatchEnd(TAG_END, text, end);
    if (tagEnd !== undefined) return tagEnd;
    const expressionStart = findMatchEnd(EXPRESSION_START, text, end);
    end =
      expressionStart === undefined
        ? findMatchEnd(ATTRIBUTE, text, end)
        : findExpressionEnd(text, expressionStart);
  }
  return end;
}

/** Matches the tags of HTML elements that start and end a paragraph. */
export const BLOCK_TAG =
  /<\/?(?:address|article|aside|blockquote|center|d[dlt]|details|dialog|div|fieldset|footer|h[1-6r]|header|li|main|nav|[ou]l|p|section|summary)(?=[\s/>])/;
