import { bisectLeft } from 'd3-array';

export interface NumberedLine {
  /** 1-based. */
  readonly number: number;
  readonly text: string;
}

export function splitNumberedLines(content: string): NumberedLine[] {
  return content.split(/\r\n|\r|\n/).map((text, index) => ({ number: index + 1, text }));
}

/** Returns the first line that is neither blank nor a `#` comment, trimmed. */
export function findFirstDataLine(content: string): string {
  return splitNumberedLines(content).find(isDataLine)?.text.trim() ?? '';
}

export function isDataLine({ text }: NumberedLine): boolean {
  return /^\s*[^#\s]/.test(text);
}

/** Returns the new cells of a tab-separated row. */
export type RowUpdate = (cells: readonly string[]) => readonly string[];

/** Applies `updatesByLine` to tab-separated rows. All other characters are preserved. */
export function updateRows(content: string, updatesByLine: ReadonlyMap<number, RowUpdate>): string {
  let lineNumber = 0;
  return content.replace(/([^\r\n]*)(\r\n|\r|\n|$)/g, (line, text: string, lineEnding: string) => {
    const updateRow = updatesByLine.get(++lineNumber);
    return updateRow ? updateRow(text.split('\t')).join('\t') + lineEnding : line;
  });
}

/** Returns a function that gives the 1-based line of an offset in logarithmic time. */
export function createLineLocator(content: string): (offset: number) => number {
  const lineEnds = Array.from(content.matchAll(/\r\n|\r|\n/g), ({ index }) => index);
  return (offset) => bisectLeft(lineEnds, offset) + 1;
}

/** Returns the 1-based line of `offset`. It takes linear time, so use it only for error messages. */
export function getLineNumber(content: string, offset: number): number {
  return splitNumberedLines(content.slice(0, offset)).length;
}

export function joinLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

export function collapseWhitespace(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

/** Formats an unquoted TSV row, with an underscore for an empty cell. */
export function formatTsvRow(cells: readonly (string | number)[]): string {
  return cells.map((cell) => collapseWhitespace(String(cell)) || '_').join('\t');
}
