import type { Range } from '../range';
import { MASK } from './block-collector';
import type { ProseBuilder } from './prose-builder';
import { findMatchEnd, getNamedGroups } from './regex';
import {
  IDENTIFIER_PATTERN,
  INLINE_MATH_PATTERN,
  INLINE_RAW_PATTERN,
  LABEL_NAME_PATTERN,
  URL_PATTERN,
} from './typst-syntax';

/** Regular expression source that matches a call whose output is its one string argument. */
export const STRING_CALL_PATTERN = String.raw`#(?:link|raw)\("(?<string>[^"\n]*)"\)(?!\[)`;
/** The block scanner writes this over the `@` of a reference to a label of the document. */
export const CROSS_REFERENCE_MARKER = '\u0001';
/** The conventional prefixes of labels, which identify a reference to another file of the document. */
const CROSS_REFERENCE =
  /^(?:fig|figure|tab|tbl|table|sec|section|ch|chap|chapter|app|eq|eqt|lst|thm|lem|def|alg)[:_-]/;
/** English and Portuguese words after which a citation is a noun, as in "according to @lee". */
const NOUN_CONTEXT =
  /(?<=(?<!\p{L})(?:by|in|to|of|from|with|see|per|por|em|de|com|ver|segundo|conforme)[\s~]+)/iuy;
const LOWERCASE_WORD = /\s+\p{Ll}/uy;
const WORD_CHARACTER = String.raw`[\p{L}\p{N}\p{M}]`;
const INLINE_MARKUP = new RegExp(
  [
    `(?<masked>${MASK}+)`,
    String.raw`\\(?:u\{(?<codePoint>[\da-fA-F]{1,5})\}|(?<escaped>\S))`,
    String.raw`\x60{3}(?:\w+ )?(?<fenced>[^\x60]*)\x60{3}|(?<raw>${INLINE_RAW_PATTERN})`,
    STRING_CALL_PATTERN,
    String.raw`#(?:(?<name>${IDENTIFIER_PATTERN}(?:\.${IDENTIFIER_PATTERN})*)${MASK}*|${MASK}+)`,
    String.raw`[@${CROSS_REFERENCE_MARKER}](?<label>${LABEL_NAME_PATTERN})(?:\[[^[\]\n]{0,100}\])?`,
    `(?<noun>${INLINE_MATH_PATTERN}|${URL_PATTERN})`,
    // Inside a word, `*` and `_` are text.
    String.raw`[*_](?:(?<!${WORD_CHARACTER}.)|(?!${WORD_CHARACTER}))|---?|-\?|\.\.\.|[\\~$\x60]`,
  ].join('|'),
  'gu',
);
const SHORTHANDS: Partial<Record<string, string>> = {
  '--': '–',
  '---': '—',
  '...': '…',
  '~': ' ',
  '\\': ' ',
};

/** The block scanner has masked all comments, labels and code in `source`, except the names of values. */
export function parseTypstInline(source: string, prose: ProseBuilder): void {
  let offset = 0;
  for (const match of source.matchAll(INLINE_MARKUP)) {
    const { 0: matchedText, index: start } = match;
    const { masked, codePoint, escaped, fenced, raw, string, name, label, noun } = getNamedGroups(match);
    prose.appendSource({ start: offset, end: start });
    offset = start + matchedText.length;
    const range = { start, end: offset };
    const displayText = noun ?? fenced ?? raw?.slice(1, -1) ?? string ?? name ?? (label && `[${label}]`);
    if (masked || (label && isParentheticalCitation(label, range, source, prose))) prose.skipNote(offset);
    else if (codePoint) prose.appendReplacement(range, String.fromCodePoint(parseInt(codePoint, 16)));
    else if (displayText || matchedText.startsWith('#')) prose.appendPlaceholder(range, displayText ?? '…');
    else prose.appendReplacement(range, escaped ?? SHORTHANDS[matchedText] ?? '');
  }
  prose.appendSource({ start: offset, end: source.length });
}

/** False for a cross-reference, and for a citation that is the subject or object of its sentence. */
function isParentheticalCitation(
  label: string,
  { start, end }: Range,
  source: string,
  prose: ProseBuilder,
): boolean {
  const isSubject = prose.isAtSentenceStart && findMatchEnd(LOWERCASE_WORD, source, end) !== undefined;
  const isObject = findMatchEnd(NOUN_CONTEXT, source, start) !== undefined;
  return source[start] === '@' && !CROSS_REFERENCE.test(label) && !isSubject && !isObject;
}
