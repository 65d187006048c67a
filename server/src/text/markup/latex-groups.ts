import type { Range } from '../range';
import { findMatchEnd } from './regex';

/** Limiting the depth keeps the total time linear when many groups are unclosed. */
const MAX_NESTING_DEPTH = 16;
const BRACES = /\\[^]|%.*|[{}]/g;
/** Regular expression source that matches a Beamer overlay specification, such as `<2->` or `<+-|alert@+>`. */
export const OVERLAY_PATTERN = String.raw`<(?:[\d+.,|@:()* -]|[a-z]{3,12}(?=[@:|>])){1,60}>`;
const OPTIONAL_ARGUMENTS = new RegExp(
  String.raw`(?:\[(?:[^[\]{}]|\{[^{}]*\}){0,500}\]|${OVERLAY_PATTERN}){1,3}`,
  'y',
);
/** A comment removes its line break, so the group on the next line is still an argument. */
const COMMENT_BEFORE_GROUP = /%.*\n[ \t]*(?=\{)/y;
/** A `%` inside a URL does not start a comment. */
const URL_GROUP = /\{[^\s{}\\]*\}/y;

/** Regular expression source that matches the content of `\verb` with its delimiters. */
export const VERBATIM_ARGUMENT_PATTERN = String.raw`(?:\{[^}\n]{0,500}\}|(?<fence>[^\sa-zA-Z{]).{0,500}?\k<fence>)`;
/** Regular expression source that matches `\verb` and `\lstinline` with their content. */
export const INLINE_VERBATIM_PATTERN = String.raw`\\(?:verb\*?|lstinline(?:\[[^\]\n]{0,200}\])?|mintinline\{\w+\}(?!\{))${VERBATIM_ARGUMENT_PATTERN}`;

/** The offset after the brace that closes the one at `start`, or undefined if there is none. */
function findClosingBraceEnd(text: string, start: number): number | undefined {
  BRACES.lastIndex = start;
  let depth = 0;
  for (let match = BRACES.exec(text); match && depth < MAX_NESTING_DEPTH; match = BRACES.exec(text)) {
    if (match[0] === '{') depth++;
    else if (match[0] === '}' && --depth === 0) return BRACES.lastIndex;
  }
  return undefined;
}

/** The content of the closed brace group at `start`. */
export function parseLatexGroup(text: string, start: number): Range | undefined {
  if (text[start] !== '{') return undefined;
  const end = findMatchEnd(URL_GROUP, text, start) ?? findClosingBraceEnd(text, start);
  return end === undefined ? undefined : { start: start + 1, end: end - 1 };
}

export interface LatexArguments {
  /** The content of each brace group. */
  readonly groups: readonly Range[];
  /** The content of the last brace group. */
  readonly lastGroup: Range | undefined;
  readonly end: number;
}

/**
 * Parses the optional arguments and closed brace groups at `start`. Brackets after the last group are text.
 */
export function parseLatexArguments(text: string, start: number, maxGroupCount = 9): LatexArguments {
  const groups: Range[] = [];
  let offset = start;
  while (groups.length < maxGroupCount) {
    offset = skipOptionalArguments(text, offset);
    const group = parseLatexGroup(text, findMatchEnd(COMMENT_BEFORE_GROUP, text, offset) ?? offset);
    if (!group) break;
    groups.push(group);
    offset = group.end + 1;
  }
  const lastGroup = groups.at(-1);
  return { groups, lastGroup, end: lastGroup ? lastGroup.end + 1 : offset };
}

export function skipOptionalArguments(text: string, start: number): number {
  return findMatchEnd(OPTIONAL_ARGUMENTS, text, start) ?? start;
}

/** The name and parameters that a definition may have before its braces, as in `\def\pair#1#2{…}`. */
const DEFINED_NAME = /\\[a-zA-Z@]+(?:#\d)*(?=[[{])/y;

/** Returns the end offset of the arguments of a non-printing command. */
export function skipLatexArguments(text: string, start: number): number {
  return parseLatexArguments(text, findMatchEnd(DEFINED_NAME, text, start) ?? start).end;
}
