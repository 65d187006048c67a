import { hasGlobalHeight } from '../../discourse/constraints';
import type { Range } from '../../text/range';
import { FormatError } from '../format-error';
import { splitNumberedLines } from '../lines';
import { type LocatedDisputeOption, OPTION_PREFIX, parseOptionLine } from './disputes';
import { hasDetails, type LineDetails } from './entry';
import { type LensLine, LINE_MARKS, parseLensLine } from './line';
import { type Link, LINK_PREFIX, parseLinkLine } from './links';

export const LENS_EXTENSION = '.lens';
/** Every release must read all versions up to its own. Version 2 adds option and link lines, and global heights. */
const FORMAT_VERSION = 2;
export const PASSAGE_SEPARATOR = '---';
/** Applies to the passage that it stands in. A release that reads only version 1 keeps it as a comment. */
export const COMPLETE_DIRECTIVE = '# status: complete';
export const COMPLETE_DIRECTIVE_PATTERN = /^#\s*status\s*[:=]\s*complete$/i;

/** A line with its 1-based line number and its range in the text of its passage. */
export interface LocatedLensLine extends LensLine, Range {
  readonly number: number;
  readonly opensParagraph: boolean;
  readonly options?: readonly LocatedDisputeOption[];
}

/** A contiguous text. No relation links it to other passages of the file. */
export interface LensPassage {
  readonly text: string;
  /** Not empty. */
  readonly lines: readonly LocatedLensLine[];
  readonly language?: string;
  /** Its annotator marked it as a finished, whole document. Its lines may contradict that. */
  readonly isComplete?: boolean;
}

interface LineBuilder extends LocatedLensLine {
  isHeightNested?: boolean;
  options?: LocatedDisputeOption[];
  links?: Link[];
}

interface PassageBuilder {
  text: string;
  lines: LineBuilder[];
  language?: string;
  isComplete?: boolean;
}

export interface LensFile {
  /** The last language directive, which applies to an appended passage. */
  readonly lastLanguage: string | undefined;
  readonly passages: readonly LensPassage[];
  /** One error for each invalid line, which is omitted from `passages`. */
  readonly errors: readonly FormatError[];
}

export const formatLanguageDirective = (code: string) => `# language: ${code}`;

type VersionedLine = Omit<LensLine, 'omitsSpace' | 'text'>;

export function needsVersion2(line: VersionedLine): boolean {
  return hasDetails(line) || (line.mark !== LINE_MARKS.draft && hasGlobalHeight(line));
}

/** States the lowest version that can hold `lines`, so that earlier releases open what they can. */
export function formatLensHeader(language: string | undefined, lines: readonly VersionedLine[]): string[] {
  return [
    `# discourse-lens ${lines.some(needsVersion2) ? FORMAT_VERSION : 1}`,
    ...(language ? [formatLanguageDirective(language)] : []),
  ];
}

export function looksLikeLens(content: string): boolean {
  return /^\s*#\s*discourse-lens\s+\d/i.test(content);
}

/** Parses the valid lines, and collects an error for each invalid one. */
export function parseLens(content: string): LensFile {
  const passages: PassageBuilder[] = [{ text: '', lines: [] }];
  const errors: FormatError[] = [];
  let language: string | undefined;
  let isVersion1 = true;
  let followsBlankLine = false;
  let followsInvalidLine = false;
  for (const { number, text: source } of splitNumberedLines(content)) {
    const trimmed = source.trim();
    const version = Number(/^#\s*discourse-lens\s+(\d+)/i.exec(trimmed)?.[1]);
    if (version > FORMAT_VERSION) {
      const message = `the file has format version ${version}, but this release supports up to ${FORMAT_VERSION}; update Discourse Lens`;
      return { lastLanguage: language, passages: [], errors: [new FormatError(message, number)] };
    }
    if (version > 1 || isDetailLine(trimmed)) isVersion1 = false;
    language = /^#\s*language\s*[:=]\s*([a-z]{2,3})\b/i.exec(trimmed)?.[1].toLowerCase() ?? language;
    const passage = passages[passages.length - 1];
    if (!trimmed) followsBlankLine = true;
    else if (COMPLETE_DIRECTIVE_PATTERN.test(trimmed)) passage.isComplete = true;
    else if (/^-{3,}$/.test(trimmed)) passages.push({ text: '', lines: [] });
    else if (!trimmed.startsWith('#')) {
      try {
        if (isDetailLine(trimmed)) {
          if (!followsInvalidLine) appendDetail(passage.lines.at(-1), trimmed, number);
          continue;
        }
        followsInvalidLine = true;
        appendLine(passage, parseLensLine(source), number, followsBlankLine);
        passage.language ??= language;
        followsBlankLine = followsInvalidLine = false;
      } catch (error) {
        if (!(error instanceof FormatError)) throw error;
        errors.push(new FormatError(error.message, number));
      }
    }
  }
  for (const line of isVersion1 ? passages.flatMap(({ lines }) => lines) : []) {
    if (needsVersion2(line)) line.isHeightNested = true;
  }
  return {
    lastLanguage: language,
    passages: passages.filter(({ lines }) => lines.length > 0),
    errors,
  };
}

/** Whether `source` is an option or link line. A merge conflict marker is neither. */
export function isDetailLine(source: string): boolean {
  const trimmed = source.trimStart();
  return trimmed.startsWith(LINK_PREFIX) || (trimmed.startsWith(OPTION_PREFIX) && !trimmed.startsWith('>>'));
}

function appendDetail(line: LineBuilder | undefined, source: string, number: number): void {
  if (!line) throw new FormatError(`expected a text line before a line that starts with ${source[0]}`);
  if (source.startsWith(LINK_PREFIX)) {
    const link = parseLinkLine(source);
    (line.links ??= []).push(link);
  } else {
    const option = parseOptionLine(source);
    (line.options ??= []).push({ ...option, number });
  }
}

function appendLine(
  passage: PassageBuilder,
  line: Omit<LensLine, keyof LineDetails>,
  number: number,
  followsBlankLine: boolean,
): void {
  const isFirst = passage.lines.length === 0;
  if (isFirst && line.label) {
    throw new FormatError(
      'the first line of a passage cannot have a relation: put it on the line after its boundary',
    );
  }
  if (line.mark === LINE_MARKS.joined && (isFirst || followsBlankLine)) {
    throw new FormatError('& is not allowed at the start of a paragraph, which always starts a unit');
  }
  passage.text += isFirst ? '' : followsBlankLine ? '\n\n' : line.omitsSpace ? '' : ' ';
  const start = passage.text.length;
  passage.text += line.text;
  passage.lines.push({
    ...line,
    number,
    start,
    end: passage.text.length,
    opensParagraph: isFirst || followsBlankLine,
  });
}
