import { least } from 'd3-array';
import type { AnnotatedDocument, LocatedConstraint, PdtbRelation, RstRelation } from '../../discourse/types';
import { isTokenised } from '../../text/alignment';
import { getCoveringRange, type Range } from '../../text/range';
import { splitNumberedLines } from '../lines';
import { type RowErrorListener, throwRowError } from '../row-errors';
import { isDisputed } from './disputes';
import { decodeLinks, findBrokenLinks, resolvePassageLinks } from './enhanced-layers';
import { decodeHeights } from './heights';
import type { IncompleteLines } from './incomplete-lines';
import { type LensLine, LINE_MARKS, type LineLabels } from './line';
import { LINK_PREFIX, type LinkedConstraint } from './links';
import { isDetailLine, type LensPassage, parseLens } from './parser';

/** The maximum distance in characters between a connective and its boundary, since a span may be most of a book. */
const CONNECTIVE_SEARCH_RADIUS = 2000;
const SENTENCE_BREAK = /[.!?] (?=\p{Lu})|\n\n/u;

/**
 * Reads each passage as a document, with a constraint for each line that is not a draft. Partially annotated passages
 * probably come from one text, so they share the file's name.
 */
export function readLens(content: string, name: string, onRowError = throwRowError): AnnotatedDocument[] {
  const passages = parsePassages(content, onRowError);
  return passages.map(({ text, lines, language, isComplete }, index) => {
    const layers = buildCompleteLayers({ text, lines });
    return {
      name: layers.units && passages.length > 1 ? `${name}-${index + 1}` : name,
      text,
      language,
      tokenised: isTokenised(text),
      confirmations: lines.filter(({ mark }) => mark !== LINE_MARKS.draft).map(createLineConstraint),
      ...layers,
      ...(layers.units && decodeLinks(resolvePassageLinks({ text, lines }))),
      formatData: {
        incompleteLensLines: findIncompleteLines(lines),
        ...(isComplete && { isMarkedComplete: true }),
      },
    };
  });
}

/** Skips invalid labels and links. A line without a valid mark and text fails the file, since the text would have a gap. */
function parsePassages(content: string, onRowError: RowErrorListener): readonly LensPassage[] {
  const { passages, errors } = parseLens(content);
  if (errors.length === 0) return passages;
  const errorsByLine = new Map(errors.map((error) => [error.line, error]));
  const repaired = parseLens(
    splitNumberedLines(content)
      .map(({ number, text }) => (errorsByLine.has(number) ? removeLabels(text) : text))
      .join('\n'),
  );
  if (repaired.errors.length > 0) throw repaired.errors[0];
  for (const error of errors) onRowError(error);
  return repaired.passages;
}

/** An invalid option stays, since a dispute without it would look settled. */
function removeLabels(source: string): string {
  if (source.trimStart().startsWith(LINK_PREFIX)) return '#';
  return isDetailLine(source) ? source : source.slice(0, source.lastIndexOf('|') + 1) || source;
}

const isUnconfirmed = (line: LensLine) =>
  line.mark === LINE_MARKS.draft || line.mark === LINE_MARKS.start || isDisputed(line);

function findIncompleteLines(lines: LensPassage['lines']): IncompleteLines {
  const unconfirmed = lines.filter(isUnconfirmed).map(({ number }) => number);
  const eduLines = lines.filter(({ mark }) => mark !== LINE_MARKS.joined);
  const needsHeights = unconfirmed.length === 0 && eduLines.length > 2;
  const withoutHeight = eduLines.filter(({ label, height }) => needsHeights && label && height === undefined);
  const disputed = lines.filter(isDisputed).map(({ number }) => number);
  return { unconfirmed, disputed, withoutHeight: withoutHeight.map(({ number }) => number) };
}

/** Returns the quoted connectives of a fully segmented passage that do not occur near their boundary. */
export function findMissingConnectives(passage: LensPassage): { number: number; wording?: string }[] {
  const { senses = [] } = buildCompleteLayers(passage);
  const quotedConnectives = passage.lines
    .slice(1)
    .filter(({ mark }) => mark !== LINE_MARKS.joined)
    .flatMap(({ number, senses = [] }) => senses.map(({ wording }) => ({ number, wording })));
  return senses.flatMap(({ type, sense, connective }, index) =>
    sense && type !== 'Implicit' && connective.length === 0 ? quotedConnectives[index] : [],
  );
}

export function hasMissingConnective(content: string): boolean {
  return parseLens(content).passages.some((passage) => findMissingConnectives(passage).length > 0);
}

export function hasBrokenLink(content: string): boolean {
  return parseLens(content).passages.some((passage) => findBrokenLinks(passage).length > 0);
}

export function createLineConstraint({
  mark,
  start,
  end,
  height,
  isHeightNested,
  label,
  senses,
  links,
}: Range & Pick<LensLine, 'mark' | 'links' | keyof LineLabels>): LinkedConstraint {
  const startsUnit = mark !== LINE_MARKS.joined;
  return {
    start,
    end: mark === LINE_MARKS.whole ? end : start,
    startsUnit,
    height,
    ...(isHeightNested && { isHeightNested }),
    label,
    senses,
    ...(links?.length && { links }),
  };
}

/** Returns no layer unless every EDU is confirmed, and no relation for a boundary without a height. */
function buildCompleteLayers({ text, lines }: LensPassage): Partial<AnnotatedDocument> {
  if (lines.some(isUnconfirmed)) return {};
  const constraints = lines.map(createLineConstraint).filter(({ startsUnit }) => startsUnit);
  const units = constraints.map(({ start }, eduIndex) => ({
    start,
    end: start + text.slice(start, constraints.at(eduIndex + 1)?.start).trimEnd().length,
  }));
  // The only boundary of a passage needs no height. Any other without one gets infinite height and no label, so
  // that no labelled span crosses it.
  const relations = decodeHeights(
    constraints.map((constraint) =>
      constraint.height !== undefined || constraints.length === 2
        ? constraint
        : { ...constraint, height: Infinity, label: undefined },
    ),
  );
  const relationsByBoundary = new Map(relations.map((relation) => [relation.boundary, relation]));
  const senses = constraints.flatMap((constraint, eduIndex) =>
    resolveSenses(constraint, eduIndex, text, units, relationsByBoundary.get(eduIndex)),
  );
  return { units, ...(relations.length > 0 && { relations }), ...(senses.length > 0 && { senses }) };
}

/** The format stores no arguments, so they are the two spans of the relation, or else the two adjacent EDUs. */
function resolveSenses(
  { senses = [], start }: LocatedConstraint,
  eduIndex: number,
  text: string,
  units: readonly Range[],
  relation: RstRelation | undefined,
): PdtbRelation[] {
  if (eduIndex === 0) return [];
  const { left = [eduIndex - 1, eduIndex - 1], right = [eduIndex, eduIndex] } = relation ?? {};
  const spanRanges = [left, right].map(([firstIndex, lastIndex]) =>
    getCoveringRange([units[firstIndex], units[lastIndex]]),
  );
  return senses.map(({ type, sense, wording }) => {
    const parts = sense && wording && type !== 'Implicit' ? wording.split(/…|\.{3}/) : [];
    const connective = parts.flatMap(
      (part) =>
        findNearestMatch(part.trim(), text, getCoveringRange(spanRanges), start) ??
        // The connective of an interrupted clause can be outside the node at the interruption.
        findNearestMatch(part.trim(), text, getSentenceRange(text, start), start) ??
        [],
    );
    const [arg1, arg2] = (connective.at(-1)?.start ?? start) < start ? spanRanges.toReversed() : spanRanges;
    return {
      type,
      sense,
      connective,
      ...(type === 'Implicit' && wording && { implicitConnective: wording }),
      arg1: subtractRanges(arg1, connective, text),
      arg2: subtractRanges(arg2, connective, text),
    };
  });
}

/** Approximates the sentence at `offset` by the nearest full stops and paragraph breaks. */
function getSentenceRange(text: string, offset: number): Range {
  const before = text.slice(Math.max(0, offset - CONNECTIVE_SEARCH_RADIUS), offset).split(SENTENCE_BREAK);
  const [after] = text.slice(offset, offset + CONNECTIVE_SEARCH_RADIUS).split(SENTENCE_BREAK, 1);
  return { start: offset - before[before.length - 1].length, end: offset + after.length };
}

/** `connective` is in NFC. The pattern also matches NFD, since the text keeps the form that it was saved in. */
function createConnectivePattern(connective: string): RegExp {
  const source = connective.replace(/[^\p{L}\p{N} ]/gu, '.').replace(/\p{L}/gu, (letter) => {
    const decomposed = letter.normalize('NFD');
    return decomposed === letter ? letter : `(?:${letter}|${decomposed})`;
  });
  return new RegExp(String.raw`(?<!\p{L}\p{M}{0,4})${source}(?![\p{L}\p{M}])`, 'giu');
}

function findNearestMatch(connective: string, text: string, scope: Range, offset: number): Range | undefined {
  const pattern = createConnectivePattern(connective);
  const searchStart = Math.max(scope.start, offset - CONNECTIVE_SEARCH_RADIUS);
  const searchEnd = Math.min(scope.end, offset + CONNECTIVE_SEARCH_RADIUS);
  const matches = [...text.slice(searchStart, searchEnd).matchAll(pattern)].map(
    ({ index, 0: { length } }) => ({
      start: searchStart + index,
      end: searchStart + index + length,
    }),
  );
  return least(matches, ({ start }) => Math.abs(start - offset));
}

function subtractRanges(range: Range, excludedRanges: readonly Range[], text: string): Range[] {
  const contained = excludedRanges.filter(({ start, end }) => range.start <= start && end <= range.end);
  const offsets = [range.start, ...contained.flatMap(({ start, end }) => [start, end]), range.end];
  return offsets.flatMap((start, index) => {
    const piece = index % 2 === 0 ? text.slice(start, offsets[index + 1]) : '';
    const trimmedStart = piece.search(/[^\s,]/);
    return trimmedStart < 0 ? [] : { start: start + trimmedStart, end: start + piece.trimEnd().length };
  });
}
