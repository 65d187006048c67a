import { decodeHTMLStrict } from 'entities';
import type { AnnotatedDocument } from '../../discourse/types';
import { collapseWhitespace } from '../lines';
import { createSourceData } from '../source-records';
import { escapeXml, XML_DECLARATION } from '../xml';
import { readRs3Graph } from './rs3-graph';
import { readEnhancedLayers } from './rs4-reader';
import { type EduSegment, joinSegments, PARAGRAPH_BREAK, startsWithPunctuation } from './segments';

export function looksLikeRs3(content: string): boolean {
  return /^\s*</.test(content) && /<rst[\s>]/.test(content);
}

/** Reads RSTTool's and rstWeb's `.rs3` and `.rs4`. */
export function readRs3(content: string, name: string): AnnotatedDocument {
  const xml = repairAmpersands(content);
  const graph = readRs3Graph(xml);
  const segmentedText = joinSegments(inferSeparators(graph.segments.map(({ text }) => text)));
  const { layers, unresolved } = readEnhancedLayers(graph, segmentedText);
  // Output is always UTF-8, whatever the file declared.
  const source = `${XML_DECLARATION}\n${xml.replace(/^\s*<\?xml\s[^>]*>/, '').trim()}\n`;
  return {
    name,
    ...segmentedText,
    relations: graph.relations,
    ...layers,
    formatData: { ...createSourceData('rs3', source), unresolvedElementCount: unresolved.size },
  };
}

/** RSTTool does not escape ampersands, and some files have HTML's entities, which XML parsers reject. */
function repairAmpersands(content: string): string {
  return content.replace(/<!\[CDATA\[[^]*?(?:\]\]>|$)|&(?!#\w+;)(?:\w+;)?/g, (match) =>
    match.startsWith('&') ? escapeXml(decodeHTMLStrict(match)) : match,
  );
}

/** RSTTool preserves white space at the start and end of segments; other tools trim it. */
function inferSeparators(texts: readonly string[]): EduSegment[] {
  const gaps = texts
    .slice(1)
    .map(
      (next, index) => texts[index].slice(texts[index].trimEnd().length) + next.slice(0, next.search(/\S/)),
    );
  const isIndented = gaps.every((gap) => gap.includes('\n')) && gaps.some((gap) => gap !== PARAGRAPH_BREAK);
  const preservesSpaces = gaps.filter(Boolean).length > gaps.length / 2;
  return texts.map((text, index) => {
    const words = collapseWhitespace(text);
    if (!isIndented && gaps.at(index)?.includes('\n')) return { words, separator: PARAGRAPH_BREAK };
    return {
      words,
      separator: preservesSpaces && gaps[index] === '' && startsWithPunctuation(texts[index + 1]) ? '' : ' ',
    };
  });
}
