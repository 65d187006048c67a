import type { BlockRole } from '../prose-block';
import { type BlockEvent, type MarkupParser, parseEnableDirective } from './reader';
import { findMatchEnd } from './regex';
import { getDirectiveKind } from './restructuredtext-directives';
import { parseRestructuredTextInline } from './restructuredtext-inline';

const TAB_WIDTH = 8;
/** Docutils reads a shorter adornment as text, unless it covers its title. */
const MIN_ADORNMENT_LENGTH = 4;
const ADORNMENT = /([!-/:-@[-`{-~])\1*(?=[ \t]*$)/my;
const BULLET = /[-*+•‣⁃](?:[ \t]+|$)/my;
const ENUMERATOR = /(?:\((?:\d+|#|[a-z]|[ivxlcdm]+)\)|(?:\d+|#|[a-z]|[ivxlcdm]+)[.)])(?:[ \t]+|$)/imy;
const EXPLICIT_MARKUP = /(?:\.\.|__)(?:[ \t]+|$)/my;
const DIRECTIVE = /([\w.+:-]+?) ?::(?:[ \t]+|$)/my;
const VERSION = /\S*[ \t]*/y;
const FIELD = /:(?![: ])(?:\\.|[^:\\\n]|:(?![ `\n]))+(?<! ):(?:[ \t]|$)/my;
const OPTION = /(?:--?|\/)\w\S*(?:,? [^\s,]+){0,5}(?: {2,}\S)|--?\w[\w=<>-]*(?:, -[\w=<>-]+)*[ \t]*$/my;
const LINE_BLOCK_MARKER = /\|(?=[ \t]|$)/my;
const DOCTEST_OR_GRID_TABLE = />>>(?:\s|$)|\+-[-+]+[ \t]*$/my;
const SIMPLE_TABLE_BORDER = /=+(?: +=+)+[ \t]*$/my;
const LITERAL_BLOCK_QUOTE = /[!-/:-@[-`{-~]/y;

interface Line {
  /** The offset of the first character after the indentation. */
  readonly start: number;
  /** Excludes trailing whitespace, so it equals `start` if the line is blank. */
  readonly end: number;
  readonly column: number;
}

function splitLines(text: string): Line[] {
  const lines: Line[] = [];
  for (let start = 0; start <= text.length;) {
    const lineBreak = text.indexOf('\n', start);
    const lineEnd = lineBreak < 0 ? text.length : lineBreak;
    let column = 0;
    for (; text[start] === ' ' || text[start] === '\t'; start++) {
      column += text[start] === ' ' ? 1 : TAB_WIDTH - (column % TAB_WIDTH);
    }
    lines.push({ start, end: start + text.slice(start, lineEnd).trimEnd().length, column });
    start = lineEnd + 1;
  }
  return lines;
}

/** Reads one body element at a time. Each `scan…` and `skip…` method returns the index of the next line. */
class RestructuredTextBlockScanner {
  private readonly lines: Line[];
  private readonly events: BlockEvent[] = [];
  /** The marker column of each open list item. */
  private readonly itemColumns: number[] = [];
  /** Maps each adornment style to its heading level, which is its order of first use. */
  private readonly headingLevels = new Map<string, number>();
  /** Whether the last list marker was an enumerator. Undefined once its item has a paragraph. */
  private isItemNumbered: boolean | undefined;

  constructor(private readonly text: string) {
    this.lines = splitLines(text);
  }

  scan(): BlockEvent[] {
    const { lines, itemColumns } = this;
    for (let index = 0; index < lines.length;) {
      if (this.isBlank(index)) {
        index++;
        continue;
      }
      while ((itemColumns.at(-1) ?? -1) >= lines[index].column) itemColumns.pop();
      if (itemColumns.length === 0) this.isItemNumbered = undefined;
      index = this.scanSectionTitle(index) ?? this.scanElement(index, this.skipListMarkers(index));
    }
    return this.events;
  }

  private isBlank(index: number): boolean {
    const line = this.lines.at(index);
    return !line || line.start === line.end;
  }

  private matches(pattern: RegExp, index: number): boolean {
    return !this.isBlank(index) && findMatchEnd(pattern, this.text, this.lines[index].start) !== undefined;
  }

  /** Also skips a transition. Undefined if the line starts neither. */
  private scanSectionTitle(index: number): number | undefined {
    const { text, lines } = this;
    const getLength = (lineIndex: number) => lines[lineIndex].end - lines[lineIndex].start;
    const hasOverline = this.matches(ADORNMENT, index);
    const titleIndex = hasOverline ? index + 1 : index;
    const isTitle =
      !this.isBlank(titleIndex) &&
      this.matches(ADORNMENT, titleIndex + 1) &&
      lines[titleIndex + 1].column === lines[index].column &&
      getLength(titleIndex + 1) >= Math.min(getLength(titleIndex), MIN_ADORNMENT_LENGTH);
    if (!isTitle) return hasOverline && getLength(index) >= MIN_ADORNMENT_LENGTH ? index + 1 : undefined;
    const style = text[lines[titleIndex + 1].start].repeat(hasOverline ? 2 : 1);
    const level = this.headingLevels.get(style) ?? this.headingLevels.size + 1;
    this.headingLevels.set(style, level);
    const { start, end } = lines[titleIndex];
    this.events.push({ start, text: text.slice(start, end), role: { kind: 'heading', level } });
    return titleIndex + 2;
  }

  /** Opens a list item for each marker, and returns the rest of the line. */
  private skipListMarkers(index: number): Line {
    const { text, lines } = this;
    let line = lines[index];
    // "A. Lee wrote" is a paragraph if its next line is neither indented nor another item.
    const allowsEnumerator =
      this.isBlank(index + 1) ||
      lines[index + 1].column !== line.column ||
      this.matches(ENUMERATOR, index + 1);
    while (line.start < line.end) {
      const bulletEnd = findMatchEnd(BULLET, text, line.start);
      const start = bulletEnd ?? (allowsEnumerator ? findMatchEnd(ENUMERATOR, text, line.start) : undefined);
      if (start === undefined) break;
      this.itemColumns.push(line.column);
      this.isItemNumbered = bulletEnd === undefined;
      line = { start, end: line.end, column: line.column + start - line.start };
    }
    return line;
  }

  /** `line` is the line at `index` without its list markers. */
  private scanElement(index: number, line: Line): number {
    const { text } = this;
    const startsWith = (pattern: RegExp) => findMatchEnd(pattern, text, line.start) !== undefined;
    if (line.start >= line.end) return index + 1;
    const markerEnd = findMatchEnd(EXPLICIT_MARKUP, text, line.start);
    if (markerEnd) return this.scanExplicitMarkup(index, line, markerEnd);
    if (startsWith(FIELD) || startsWith(OPTION)) return this.skipIndentedLines(index + 1, line.column);
    if (startsWith(DOCTEST_OR_GRID_TABLE)) return this.skipNonBlankLines(index);
    if (startsWith(SIMPLE_TABLE_BORDER)) return this.skipSimpleTable(index);
    return this.scanParagraph(index, line);
  }

  /** Handles a directive, comment, hyperlink target, footnote or substitution definition. */
  private scanExplicitMarkup(index: number, line: Line, markerEnd: number): number {
    const { text, lines } = this;
    DIRECTIVE.lastIndex = markerEnd;
    const name = DIRECTIVE.exec(text)?.[1];
    const kind = name ? getDirectiveKind(name.toLowerCase()) : 'skipped';
    if (kind === 'skipped') {
      const comment = text.slice(markerEnd, line.end);
      if (parseEnableDirective(comment) !== undefined) {
        this.events.push({ comment });
        return index + 1;
      }
      // An empty comment does not consume the indented text after it.
      const isEmptyComment = !comment && this.isBlank(index + 1);
      return isEmptyComment ? index + 1 : this.skipIndentedLines(index + 1, line.column);
    }
    const nameEnd = DIRECTIVE.lastIndex;
    const isContinued = (lineIndex: number) =>
      !this.isBlank(lineIndex) && lines[lineIndex].column > line.column;
    const start = kind === 'versionNote' ? (findMatchEnd(VERSION, text, nameEnd) ?? nameEnd) : nameEnd;
    if (kind !== 'container' && start < line.end) {
      const column = isContinued(index + 1) ? lines[index + 1].column : this.getContentColumn(index, line);
      return this.scanParagraph(index, { start, end: line.end, column });
    }
    // A container's argument extends to the first blank line. Options are skipped as fields.
    let nextIndex = index + 1;
    while (kind === 'container' && isContinued(nextIndex)) nextIndex++;
    return nextIndex;
  }

  /** A paragraph on a directive's own line has no indentation, so choose one that a literal block exceeds. */
  private getContentColumn(index: number, line: Line): number {
    return Math.max(line.column + 1, (this.lines.at(index + 2)?.column ?? 0) - 1);
  }

  private scanParagraph(firstIndex: number, firstLine: Line): number {
    const { text, lines, isItemNumbered: numbered } = this;
    const { start } = firstLine;
    const isLineBlock = findMatchEnd(LINE_BLOCK_MARKER, text, start) !== undefined;
    let index = firstIndex + 1;
    while (!this.isBlank(index) && this.continuesParagraph(index, firstLine, isLineBlock)) index++;
    let source = text.slice(start, lines[index - 1].end);
    if (isLineBlock) source = source.replace(/\|(?<=^[ \t]*\|)(?!\S)/gm, ' ');
    const precedesLiteralBlock = source.endsWith('::');
    // "Run::" prints one colon, and "Run ::" none.
    if (precedesLiteralBlock) source = source.slice(0, /\S::/.test(source.slice(-3)) ? -1 : -2);
    const level = this.itemColumns.length;
    const role: BlockRole =
      numbered === undefined ? { kind: 'paragraph', level } : { kind: 'item', level, numbered };
    this.events.push({ start, text: source, role });
    this.isItemNumbered = undefined;
    return precedesLiteralBlock ? this.skipLiteralBlock(index, firstLine.column) : index;
  }

  private continuesParagraph(index: number, { column }: Line, isLineBlock: boolean): boolean {
    const line = this.lines[index];
    if (line.column === column) {
      // Error recovery: a directive needs a blank line before it, but is never meant as text.
      const isOption = this.matches(FIELD, index) && column > 0;
      return !isOption && !this.matches(EXPLICIT_MARKUP, index);
    }
    // Error recovery: an item's continuation line may be misaligned.
    const itemColumn = this.itemColumns.at(-1);
    if (line.column < column && itemColumn !== undefined && line.column > itemColumn) {
      return /^\p{Ll}/u.test(this.text[line.start]) && !this.matches(ENUMERATOR, index);
    }
    return isLineBlock && line.column > column;
  }

  private skipLiteralBlock(index: number, column: number): number {
    let firstIndex = index;
    while (firstIndex < this.lines.length && this.isBlank(firstIndex)) firstIndex++;
    const isQuoted =
      this.lines.at(firstIndex)?.column === column &&
      this.matches(LITERAL_BLOCK_QUOTE, firstIndex) &&
      !this.matches(EXPLICIT_MARKUP, firstIndex);
    return isQuoted ? this.skipNonBlankLines(firstIndex) : this.skipIndentedLines(firstIndex, column);
  }

  /** A table ends at its third border, or at a border before a blank line. An unclosed one ends at a blank line. */
  private skipSimpleTable(firstIndex: number): number {
    let borderCount = 1;
    for (let index = firstIndex + 1; index < this.lines.length; index++) {
      if (!this.matches(SIMPLE_TABLE_BORDER, index)) continue;
      if (this.isBlank(index - 1) && !this.isBlank(index + 1)) break;
      if (++borderCount === 3 || this.isBlank(index + 1)) return index + 1;
    }
    return this.skipNonBlankLines(firstIndex);
  }

  private skipIndentedLines(firstIndex: number, column: number): number {
    let index = firstIndex;
    while (index < this.lines.length && (this.isBlank(index) || this.lines[index].column > column)) index++;
    return index;
  }

  private skipNonBlankLines(firstIndex: number): number {
    let index = firstIndex;
    while (!this.isBlank(index)) index++;
    return index;
  }
}

export const RESTRUCTUREDTEXT_PARSER: MarkupParser = {
  createBlockScanner: () => (text) => new RestructuredTextBlockScanner(text).scan(),
  parseInline: parseRestructuredTextInline,
};
