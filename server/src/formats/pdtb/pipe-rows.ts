// What the PDTB Annotator's 34 columns and the 48 columns of PDTB 2 have in common.
import { groups } from 'd3-array';
import { type PdtbRelation, SENSE_TYPES, type SenseType } from '../../discourse/types';
import type { Range } from '../../text/range';
import { FormatError } from '../format-error';
import { joinLines, type NumberedLine, splitNumberedLines } from '../lines';
import { groupByRelation, parseSenseType, type SenseGroup } from './senses';

/** 0-based column indexes. The relation's type is in column 0. */
export interface PipeLayout {
  readonly columnCount: number;
  readonly connective: number;
  readonly arg1: number;
  readonly arg2: number;
  /** For each of two implicit connectives, its column and those of its two senses. */
  readonly senseGroups: readonly { readonly connective: number; readonly senses: readonly number[] }[];
}

export interface PipeRow extends NumberedLine {
  readonly cells: readonly string[];
}

export function splitPipeLines(content: string): PipeRow[] {
  return splitNumberedLines(content)
    .filter(({ text }) => text.trim())
    .map((line) => ({ ...line, cells: line.text.split('|').map((cell) => cell.trim()) }));
}

export function parsePipeRow(
  { number, cells }: PipeRow,
  layout: PipeLayout,
): { type: SenseType; senseGroups: SenseGroup[] } {
  const type = parseSenseType(cells[0]);
  if (!type || cells.length <= layout.arg2) {
    throw new FormatError(`expected one of ${SENSE_TYPES.join(', ')}, then columns separated by "|"`, number);
  }
  const senseGroups = layout.senseGroups.map(({ connective, senses }) => ({
    // Some files give the senses of one connective in all four columns.
    implicitConnective: cells[connective] || cells[layout.senseGroups[0].connective],
    labels: senses.map((column) => cells[column]),
  }));
  return { type, senseGroups };
}

/** Parses a cell such as `4..9;12..20`. */
export function parseSpanList({ number, cells }: PipeRow, column: number): Range[] {
  return (cells.at(column) ?? '')
    .split(';')
    .filter((span) => span.trim())
    .map((span) => {
      const [, start, end] = /^\s*(\d{1,15})\.\.(\d{1,15})\s*$/.exec(span)?.map(Number) ?? [];
      if (start <= end) return { start, end };
      throw new FormatError(`"${span}" in column ${column + 1} is not a span such as 4..9`, number);
    });
}

export function formatSpanList(ranges: readonly Range[]): string {
  return ranges.map(({ start, end }) => `${start}..${end}`).join(';');
}

/** Writes a row for each relation. `getOtherCells` returns, by column index, the cells that only `layout` has. */
export function formatPipeRows(
  senses: readonly PdtbRelation[],
  layout: PipeLayout,
  getOtherCells: (relation: PdtbRelation) => Record<number, string>,
): string {
  const relations = groups(senses, ({ type, connective, arg1, arg2 }) =>
    JSON.stringify([type, connective, arg1, arg2]),
  );
  const rows = relations.flatMap(([, entries]) => {
    const [relation] = entries;
    // A connective has two sense columns. Only an implicit relation has a second connective.
    const senseGroups = groupByRelation(entries).flatMap((group) => splitIntoChunks(group, 2));
    const groupsPerRow = entries.every(({ implicitConnective }) => implicitConnective) ? 2 : 1;
    return splitIntoChunks(senseGroups, groupsPerRow).map((rowGroups) => {
      const cells = Object.assign(Array<string>(layout.columnCount).fill(''), getOtherCells(relation));
      cells[0] = relation.type;
      for (const part of ['connective', 'arg1', 'arg2'] as const) {
        cells[layout[part]] = formatSpanList(relation[part]);
      }
      rowGroups.forEach((group, groupIndex) => {
        const columns = layout.senseGroups[groupIndex];
        cells[columns.connective] = group[0].implicitConnective ?? '';
        group.forEach(({ sense }, senseIndex) => (cells[columns.senses[senseIndex]] = sense ?? ''));
      });
      // A quoted span keeps its length, which locates the parts of a discontinuous one.
      return cells.map((cell) => cell.replace(/\s/g, ' ').replaceAll('|', '/')).join('|');
    });
  });
  return joinLines(rows);
}

function splitIntoChunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
