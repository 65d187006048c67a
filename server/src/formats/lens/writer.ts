import { group } from 'd3-array';
import type { AnnotatedDocument, PdtbRelation, SenseConstraint } from '../../discourse/types';
import { parsePlainText } from '../../text/plain-text';
import { findIndexAtOffset, getCoveringRange, quoteRanges, type Range } from '../../text/range';
import type { CorpusContent } from '../format';
import { collapseWhitespace } from '../lines';
import { encodeDocumentLinks } from './enhanced-layers';
import { formatLensEntry, type LineDetails } from './entry';
import { encodeHeights } from './heights';
import { hasLabels, LINE_MARKS, type LineLabels, type LineMark } from './line';
import {
  COMPLETE_DIRECTIVE,
  formatLanguageDirective,
  formatLensHeader,
  type LensPassage,
  PASSAGE_SEPARATOR,
} from './parser';

/** The start offset, mark and labels of a line. */
export interface LineStart extends LineLabels, LineDetails {
  readonly start: number;
  readonly mark: LineMark;
  readonly suggested?: LineLabels;
}

/** Formats one paragraph, as one string for each entry. `starts` must be sorted; text before the first becomes a draft line. */
export function formatParagraphLines(text: string, starts: readonly LineStart[]): string[] {
  return [{ start: 0, mark: LINE_MARKS.draft }, ...starts].flatMap((line, index) => {
    const lineText = collapseWhitespace(text.slice(line.start, starts.at(index)?.start));
    const omitsSpace = line.start > 0 && /^\S\S/.test(text.slice(line.start - 1, line.start + 1));
    return lineText ? formatLensEntry({ ...line, omitsSpace, text: lineText }) : [];
  });
}

export function createSenseConstraint(
  sense: PdtbRelation,
  getText: (ranges: readonly Range[]) => string,
): SenseConstraint {
  const hasConnective = sense.sense !== null && sense.connective.length > 0;
  const wording = hasConnective ? getText(sense.connective) : sense.implicitConnective;
  const type = sense.sense === null || hasConnective ? sense.type : 'Implicit';
  return { type, sense: sense.sense, ...(wording && { wording }) };
}

/** The content of one passage. */
export interface PassageContent extends Pick<LensPassage, 'text' | 'language' | 'isComplete'> {
  /** Sorted. */
  readonly starts: readonly LineStart[];
  /** `starts` has every EDU, so a paragraph break elsewhere is inside an EDU, and is dropped. Defaults to true. */
  readonly isSegmented?: boolean;
}

export function writeLens(documents: readonly AnnotatedDocument[]): string {
  return writeLensPassages(
    documents.map((document) => ({
      text: document.text,
      language: document.language,
      isComplete: document.formatData?.isMarkedComplete,
      starts: getLineStarts(document),
      isSegmented: !!document.units,
    })),
  );
}

export function writeLensPassages(passages: readonly PassageContent[]): string {
  const sources = passages.map((passage, index) => {
    const { language, isComplete } = passage;
    const changesLanguage = language && index > 0 && language !== passages[index - 1].language;
    return [
      ...(changesLanguage ? [formatLanguageDirective(language)] : []),
      ...(isComplete ? [COMPLETE_DIRECTIVE] : []),
      ...formatPassageLines(passage),
    ].join('\n');
  });
  const header = formatLensHeader(
    passages.at(0)?.language,
    passages.flatMap(({ starts }) => starts),
  );
  return `${header.join('\n')}\n\n${sources.join(`\n\n${PASSAGE_SEPARATOR}\n\n`)}\n`;
}

export function getLensWarnings({ documents }: CorpusContent): string[] {
  const hasArguments = documents.some(({ senses, confirmations }) => senses?.length && !confirmations);
  return hasArguments
    ? ['cannot represent argument spans: each sense is written at the boundary between its arguments']
    : [];
}

function formatPassageLines({ text, starts, isSegmented = true }: PassageContent): string[] {
  const offsets = new Set(starts.map(({ start }) => start));
  const paragraphs = parsePlainText(text)
    .map((block) => ({ start: block.start + block.text.search(/\S/) }))
    .filter(({ start }, index) => index === 0 || !isSegmented || offsets.has(start));
  const startsByParagraph = group(starts, ({ start }) => findIndexAtOffset(paragraphs, start));
  return paragraphs.flatMap(({ start }, index) => [
    ...(index > 0 ? [''] : []),
    ...formatParagraphLines(
      text.slice(start, paragraphs.at(index + 1)?.start),
      (startsByParagraph.get(index) ?? []).map((line) => ({ ...line, start: line.start - start })),
    ),
  ]);
}

export function getLineStarts(document: AnnotatedDocument): LineStart[] {
  const { text, units, relations = [], confirmations } = document;
  if (confirmations) {
    return confirmations.flatMap(({ startsUnit, end, ...constraint }, index) => {
      const mark = !startsUnit
        ? LINE_MARKS.joined
        : end > constraint.start
          ? LINE_MARKS.whole
          : LINE_MARKS.start;
      const nextStart = confirmations.at(index + 1)?.start ?? text.length;
      const trailingText = mark === LINE_MARKS.whole && text.slice(end, nextStart).trim();
      return [{ ...constraint, mark }, ...(trailingText ? [{ start: end, mark: LINE_MARKS.draft }] : [])];
    });
  }
  const senses = (document.senses ?? []).filter(({ arg1, arg2 }) => arg1.length > 0 && arg2.length > 0);
  const starts =
    units ?? [...new Set(senses.map(getBoundaryOffset))].sort((a, b) => a - b).map((start) => ({ start }));
  const sensesByBoundary = group(senses, (sense) => findIndexAtOffset(starts, getBoundaryOffset(sense)));
  const relationsByBoundary = new Map(relations.map((relation) => [relation.boundary, relation]));
  const heights = encodeHeights(relations);
  const linksByEdu = units ? encodeDocumentLinks(document) : undefined;
  const isGold = (item: object) => !document.predicted || 'confirmed' in item;
  return starts.map(({ start }, eduIndex) => {
    const selectLabels = (predicate: (item: object) => boolean): LineLabels => ({
      label: [relationsByBoundary.get(eduIndex) ?? []].flat().find(predicate),
      senses: sensesByBoundary
        .get(eduIndex)
        ?.filter(predicate)
        .map((sense) => createSenseConstraint(sense, (ranges) => quoteRanges(text, ranges))),
    });
    const height = heights.get(eduIndex);
    const gold = { ...selectLabels(isGold), links: linksByEdu?.get(eduIndex) };
    if (!document.predicted) {
      return { start, mark: units ? LINE_MARKS.whole : LINE_MARKS.start, height, ...gold };
    }
    const suggested = { height, ...selectLabels((item) => !isGold(item)) };
    return hasLabels(gold) || gold.links
      ? { start, mark: LINE_MARKS.start, ...gold, suggested }
      : { start, mark: LINE_MARKS.draft, ...suggested };
  });

  /** Returns the start of the later argument, or of a connective that directly precedes it. */
  function getBoundaryOffset({ arg1, arg2, connective }: PdtbRelation): number {
    const laterStart = Math.max(getCoveringRange(arg1).start, getCoveringRange(arg2).start);
    const leadingConnective = connective.find(
      ({ end }) => end <= laterStart && !/\p{L}/u.test(text.slice(end, laterStart)),
    );
    return leadingConnective && laterStart === getCoveringRange(arg2).start
      ? leadingConnective.start
      : laterStart;
  }
}
