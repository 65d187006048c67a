import type { Range } from '../range';
import type { ProseBuilder } from './prose-builder';
import { getNamedGroups } from './regex';
import { CITATION_ROLE, LINK_ROLES, TEXT_ROLES } from './restructuredtext-directives';

// The specification's inline markup recognition rules: what may precede a start-string and follow an end-string.
const START = String.raw`(?<![^\s\-:/'"<([{\p{Ps}\p{Pi}\p{Pf}\p{Pd}\p{Po}])`;
const END = String.raw`(?![^\s\-.,:;!?\\/'")\]}>\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Po}])`;
const ROLE_NAME = String.raw`[\w.+:-]{1,50}`;
const INLINE_MARKUP = new RegExp(
  [
    String.raw`\\(?<escaped>[^]?)`,
    String.raw`${START}\x60\x60(?<literal>\S(?:(?!\s\x60\x60\w)[^]){0,500}?)(?<=\S)\x60\x60${END}`,
    String.raw`${START}(?<opening>(?::(?<role>${ROLE_NAME}):|_)?\x60)(?<content>[^\s\x60](?:[^\x60\\]|\\[^])*)(?<=\S)\x60(?:(?<reference>__?)|:(?<suffixRole>${ROLE_NAME}):)?${END}`,
    String.raw`${START}(?<note>\[(?:\*|#?[\p{L}\p{N}_.+:-]{0,50})\]_)${END}`,
    String.raw`${START}\|(?<substitution>[^\s|][^|]{0,100})(?<=\S)\|_{0,2}${END}`,
    String.raw`(?<url>\b(?:https?|ftp)://[^\s<>]*[\w/=#])`,
    // Unpaired delimiters are dropped too, so markup that is being typed does not change the prose.
    String.raw`${START}(?:\*\*?(?![\s*'")\]])|(?::${ROLE_NAME}:)?\x60+)|(?<=[^\s*])(?<!\s['"(])\*\*?${END}|(?<=[\p{L}\p{N}\p{M}])(?<!_\w{1,50})__?(?!_)${END}`,
  ].join('|'),
  'gu',
);
const EXPLICIT_TARGET = /(?:^|\s)<([^<>]+)>$/;
const ABBREVIATION_EXPANSION = /\s\([^()]*\)$/;

export function parseRestructuredTextInline(source: string, prose: ProseBuilder): void {
  let offset = 0;
  for (const match of source.matchAll(INLINE_MARKUP)) {
    const { 0: matchedText, index: start } = match;
    const { escaped, literal, content, note, substitution, url } = getNamedGroups(match);
    prose.appendSource({ start: offset, end: start });
    offset = start + matchedText.length;
    const range = { start, end: offset };
    const noun = literal ?? substitution ?? url;
    if (noun) prose.appendPlaceholder(range, noun.replace(/\s+/g, ' '));
    else if (content) appendInterpretedText(prose, range, getNamedGroups(match));
    else if (note) appendNote(prose, range, source);
    else prose.appendReplacement(range, escaped?.trim() ?? '');
  }
  prose.appendSource({ start: offset, end: source.length });
}

/** A footnote or citation is omitted, unless it is the subject of its sentence. */
function appendNote(prose: ProseBuilder, range: Range, source: string): void {
  const isSubject = prose.isAtSentenceStart && /^\s+\p{Ll}/u.test(source.slice(range.end, range.end + 20));
  if (isSubject) prose.appendPlaceholder(range, source.slice(range.start, range.end - 1));
  else prose.skipNote(range.end);
}

/** Appends a role, a hyperlink reference or an inline target. */
function appendInterpretedText(
  prose: ProseBuilder,
  range: Range,
  groups: Partial<Record<string, string>>,
): void {
  const { opening = '', content = '', reference, suffixRole = '' } = groups;
  const role = (groups.role ?? suffixRole).toLowerCase();
  if (CITATION_ROLE.test(role)) {
    prose.skipNote(range.end);
    return;
  }
  if (role === 'rfc' || role === 'pep') {
    prose.appendPlaceholder(range, `${role.toUpperCase()} ${content}`);
    return;
  }
  const target = EXPLICIT_TARGET.exec(content);
  const title = content
    .slice(0, (role === 'abbr' ? ABBREVIATION_EXPANSION.exec(content) : target)?.index)
    .trimEnd();
  const isText =
    reference !== undefined || opening === '_`' || TEXT_ROLES.has(role) || (target && LINK_ROLES.has(role));
  const start = range.start + opening.length;
  if (isText && title) prose.appendSource({ start, end: start + title.length });
  else {
    prose.appendPlaceholder(range, (title || (target?.[1] ?? '')).replace(/^[~!]/, '').replace(/\s+/g, ' '));
  }
}
