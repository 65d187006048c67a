// The reverse outline. It nests by headings and keeps the text's order, and it reads no relation that crosses a
// heading, so a change in one section leaves the others as they are.
import type { OutlineEntry, OutlineLink } from '../../diagram/outline-model';
import { isHiddenLabel } from '../../discourse/blind-engine';
import type { DocumentAnalysis } from '../../discourse/document-analysis';
import { getPlainLabel, MIN_WRITER_CONFIDENCE } from '../../discourse/plain-labels';
import { runToCompletion, type Steps } from '../../discourse/time-slices';
import type { Nuclearity } from '../../discourse/types';
import type { ExportFormatName } from '../../formats/format-names';
import { findIndexAtOffset, getCoveringRange, type Range } from '../../text/range';
import {
  type OutlineRelation,
  type OutlineSource,
  readAnalysis,
  type SourceSentence,
} from './outline-source';
import { buildSentenceTree, type SentenceNode } from './sentence-tree';

type DraftEntry = Omit<OutlineEntry, 'span'> & { span: Range };

export function* buildReverseOutline({ paragraphs, getRelation }: OutlineSource): Steps<OutlineEntry[]> {
  const entries: DraftEntry[] = [];
  let openHeadings: { index: number; rank: number }[] = [];
  /** For each paragraph since the last heading, `start` is the index of its first EDU. */
  let previousParagraphs: { start: number }[] = [];
  for (const { sentences, headingRank } of paragraphs) {
    const span = getCoveringRange(sentences.map(({ range }) => range));
    if (headingRank === undefined) {
      const start = sentences[0].firstEduIndex;
      const link = createParagraphLink(getRelation(start), previousParagraphs);
      const nodes = buildSentenceTree(sentences, getRelation);
      appendParagraph(entries, sentences, nodes, { parent: openHeadings.at(-1)?.index, link });
      previousParagraphs.push({ start });
    } else {
      openHeadings = openHeadings.filter(({ rank }) => rank < headingRank);
      const parent = openHeadings.at(-1)?.index;
      openHeadings.push({ index: entries.length, rank: headingRank });
      const content = quoteSentences(sentences, [...sentences.keys()]);
      entries.push({ kind: 'heading', ...content, parent, depth: 0, link: undefined });
      previousParagraphs = [];
    }
    for (const { index } of openHeadings) entries[index].span = getCoveringRange([entries[index].span, span]);
    yield;
  }
  return entries;
}

/** Returns the metadata that an export in `format` adds to `analysis`: only the HTML page has an outline. */
export function getExportOutline(analysis: DocumentAnalysis, format: ExportFormatName) {
  return format === 'html' ? { outline: runToCompletion(buildReverseOutline(readAnalysis(analysis))) } : {};
}

function appendParagraph(
  entries: DraftEntry[],
  sentences: readonly SourceSentence[],
  nodes: readonly SentenceNode[],
  keyFields: Pick<OutlineEntry, 'parent' | 'link'>,
): void {
  const firstIndex = entries.length;
  const indexes = new Map(nodes.map((node, index) => [node, firstIndex + index]));
  for (const { sentenceIndexes, parent, depth, relation } of nodes) {
    const content = { ...quoteSentences(sentences, sentenceIndexes), depth };
    // A satellite is named for its own role, whichever side of its nucleus it is on.
    const link = createLink(relation, relation?.nuclearity === 'NN' ? 'NN' : 'NS');
    entries.push(
      parent
        ? { kind: 'sentence', ...content, parent: indexes.get(parent), link }
        : { kind: 'paragraph', ...content, ...keyFields },
    );
  }
  for (const entry of entries.slice(firstIndex).sort((a, b) => b.depth - a.depth)) {
    if (entry.depth === 0 || entry.parent === undefined) continue;
    const parent = entries[entry.parent];
    parent.span = {
      start: Math.min(parent.span.start, entry.span.start),
      end: Math.max(parent.span.end, entry.span.end),
    };
  }
}

/** An ellipsis stands for the sentences between `indexes`. */
function quoteSentences(sentences: readonly SourceSentence[], indexes: readonly number[]) {
  const ranges = indexes.map((index) => sentences[index].range);
  const parts = indexes.map(
    (index, order) => (order > 0 && indexes[order - 1] < index - 1 ? '… ' : '') + sentences[index].text,
  );
  return { text: parts.join(' '), ranges, span: getCoveringRange(ranges) };
}

function createParagraphLink(
  relation: OutlineRelation | undefined,
  previousParagraphs: readonly { start: number }[],
): OutlineLink | undefined {
  if (!relation || previousParagraphs.length === 0) return undefined;
  const link = createLink(relation, relation.nuclearity);
  const firstIndex = Math.max(0, findIndexAtOffset(previousParagraphs, relation.left[0]));
  return link && { ...link, paragraphCount: previousParagraphs.length - firstIndex };
}

function createLink(source: OutlineRelation | undefined, nuclearity: Nuclearity): OutlineLink | undefined {
  if (!source || isHiddenLabel(source)) return undefined;
  const { relation, confidence = 1 } = source;
  return {
    relation,
    label: getPlainLabel({ relation, nuclearity, disrptClass: source.class }) ?? relation,
    isUncertain: confidence < MIN_WRITER_CONFIDENCE,
  };
}
