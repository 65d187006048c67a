// A self-contained HTML page: no script, font or image is loaded.
import { bisector, group } from 'd3-array';
import type { RstSignal } from '../discourse/enhanced-rst';
import type { EduSpan, PdtbRelation } from '../discourse/types';
import { containsParagraphBreak } from '../formats/rst/segments';
import { escapeXml } from '../formats/xml';
import { findIndexAtOffset, quoteRanges, type Range } from '../text/range';
import { renderElement } from './box-renderer';
import { formatSignalType } from './enhanced-model';
import { buildLabelProfile, getSenseLocation, type ProfileSection } from './label-profile';
import { computeLayout } from './layout';
import {
  buildDiagramModel,
  type DiagramDocument,
  type DiagramModel,
  formatEduSpan,
  sliceRelations,
} from './model';
import { formatOutlineLink, listOutlineRows, type OutlineEntry } from './outline-model';
import { createDiagramCss, LIGHT_PALETTE } from './style';
import { renderSvg } from './svg';

const CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'";
const PAGE_STYLE = `
body { max-width: 72rem; margin: 2rem auto; padding: 0 1.5rem; font: 16px/1.55 system-ui, sans-serif; color: ${LIGHT_PALETTE.ink}; background: ${LIGHT_PALETTE.paper} }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d0d7de; font-size: 1.15rem }
p { max-width: 48rem }
sup, .legend { color: ${LIGHT_PALETTE.faint} }
#outline p { margin-block: 0.4rem }
#outline em { color: ${LIGHT_PALETTE.faint} }
figure { margin: 1rem 0; overflow-x: auto }
table { display: inline-table; margin: 0 2rem 1rem 0; border-collapse: collapse; font-size: 0.85rem; vertical-align: top }
th, td { padding: 0.2rem 1rem 0.2rem 0; border-bottom: 1px solid #eaeef2; text-align: left; vertical-align: top }
@media print { svg { max-width: 100%; height: auto } figure { break-inside: avoid } }
${createDiagramCss(LIGHT_PALETTE)}`;
const LEGEND = 'An arrow points from a satellite to its nucleus, and a fan joins equal nuclei.';
const MARK_LEGEND = 'A question mark follows an uncertain relation, and a tick one that a person confirmed.';

const ENHANCED_LEGEND =
  'Underlined words are signals, and a dotted arrow below the text is a secondary edge.';

const renderTextElement = (name: string, text: string) => renderElement(name, {}, escapeXml(text));

export function writeHtmlPage(document: DiagramDocument): string {
  const { name, language, units = [], senses = [] } = document;
  const model = buildDiagramModel(document);
  const paragraphs = getParagraphSpans(document);
  const firstEdus = paragraphs.map(([first]) => units[first]);
  const sensesByParagraph = group(senses, (sense) =>
    Math.max(0, findIndexAtOffset(firstEdus, getSenseLocation(sense).start)),
  );
  const signalRows = group(listSignalRows(document), ({ eduIndex }) =>
    findIndexAtOffset(firstEdus, units[eduIndex].start),
  );
  const legend = [
    LEGEND,
    model.relations.some(({ mark }) => mark) && MARK_LEGEND,
    model.edges && ENHANCED_LEGEND,
  ]
    .filter(Boolean)
    .join(' ');
  const body = [
    renderTextElement('h1', name),
    ...renderOutline(document.outline),
    renderElement('p', { class: 'legend', lang: 'en' }, legend),
    ...(paragraphs.length > 1
      ? [renderTextElement('h2', 'The whole text'), renderOverview(model, paragraphs)]
      : []),
    ...paragraphs.flatMap((span, index) => [
      renderTextElement('h2', `Unit${span[0] < span[1] ? 's' : ''} ${formatEduSpan(span)}`),
      ...renderParagraph(model, span),
      renderTable(
        ['Relation', 'Units', 'Signal', 'Words'],
        signalRows.get(index)?.map(({ cells }) => cells) ?? [],
      ),
      renderSenseTable(document.text, sensesByParagraph.get(index) ?? []),
    ]),
    // A PDTB-style corpus has senses but no EDUs.
    renderSenseTable(document.text, units.length > 0 ? [] : senses),
    renderTextElement('h2', 'Profile'),
    ...buildLabelProfile(document).map(renderProfileTable),
  ];
  const head = [
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    renderTextElement('title', name),
    renderElement('style', {}, PAGE_STYLE),
  ];
  const content = renderElement('head', {}, head.join('\n')) + renderElement('body', {}, body.join('\n'));
  return `<!doctype html>\n${renderElement('html', { lang: language }, content)}\n`;
}

/** Renders the headings and the key sentence of each paragraph. */
function renderOutline(entries: readonly OutlineEntry[] = []): string[] {
  const lines = listOutlineRows(entries, 0).map(({ entry: { kind, text, link }, level }) => {
    const prefix = link ? `${renderTextElement('em', formatOutlineLink(link))} · ` : '';
    const content = kind === 'heading' ? renderTextElement('strong', text) : prefix + escapeXml(text);
    return renderElement('p', { style: `margin-left: ${1.5 * level}rem` }, content);
  });
  const content = [renderTextElement('h2', 'Outline'), ...lines].join('\n');
  return lines.length > 0 ? [renderElement('section', { id: 'outline' }, content)] : [];
}

function getParagraphSpans({ text, units = [] }: DiagramDocument): EduSpan[] {
  const startsParagraph = (edu: Range, index: number) =>
    index === 0 || containsParagraphBreak(text.slice(units[index - 1].end, edu.start));
  const firstIndexes = units.flatMap((edu, index) => (startsParagraph(edu, index) ? index : []));
  return firstIndexes.map((first, index) => [first, (firstIndexes.at(index + 1) ?? units.length) - 1]);
}

/** Renders the document tree with each paragraph folded to its head EDU. */
function renderOverview(model: DiagramModel, paragraphs: readonly EduSpan[]): string {
  const byStart = bisector(([first]: EduSpan) => first);
  const layout = computeLayout(
    model,
    ([first, last]) => last <= paragraphs[byStart.right(paragraphs, first) - 1][1],
  );
  return renderElement('figure', { tabindex: 0 }, renderSvg(layout, 'RST tree of the paragraphs'));
}

function renderParagraph({ units, relations, edges }: DiagramModel, span: EduSpan): string[] {
  const [first, last] = span;
  const byBoundary = bisector(({ boundary }: { boundary: number }) => boundary);
  const candidates = relations.slice(byBoundary.right(relations, first), byBoundary.right(relations, last));
  const paragraphModel = {
    firstEduIndex: first,
    units: units.slice(first, last + 1),
    relations: sliceRelations(candidates, span),
    edges,
  };
  const numberedEdus = paragraphModel.units.map(
    ({ text }, index) => `<sup>${first + index + 1}</sup>&nbsp;${escapeXml(text)}`,
  );
  const renderDiagram = () =>
    renderSvg(computeLayout(paragraphModel), `RST tree of units ${formatEduSpan(span)}`);
  return [
    renderElement('p', {}, numberedEdus.join(' ')),
    ...(paragraphModel.relations.length > 0
      ? [renderElement('figure', { tabindex: 0 }, renderDiagram())]
      : []),
  ];
}

function renderTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const renderRow = (cellTag: string, texts: readonly string[]) =>
    renderElement('tr', {}, texts.map((text) => renderTextElement(cellTag, text)).join(''));
  const lines = [renderRow('th', header), ...rows.map((texts) => renderRow('td', texts))];
  return rows.length > 0 ? renderElement('table', {}, lines.join('\n')) : '';
}

/** Returns a row for each signal, and for each secondary edge without one. `eduIndex` selects its paragraph. */
function listSignalRows({ text, relations = [], signals = [], secondaryEdges = [] }: DiagramDocument) {
  const formatSignal = (signal: RstSignal) => [formatSignalType(signal), quoteRanges(text, signal.ranges)];
  const signalsByBoundary = group(signals, ({ boundary }) => boundary);
  return [
    ...relations.flatMap(({ boundary, left, right, relation }) =>
      (signalsByBoundary.get(boundary) ?? []).map((signal) => ({
        eduIndex: boundary,
        cells: [relation, `${formatEduSpan(left)}, ${formatEduSpan(right)}`, ...formatSignal(signal)],
      })),
    ),
    ...secondaryEdges.flatMap(({ source, target, relation, signals: edgeSignals }) =>
      (edgeSignals.length > 0 ? edgeSignals.map(formatSignal) : [['', '']]).map((cells) => ({
        eduIndex: source[0],
        cells: [`${relation} (secondary)`, `${formatEduSpan(source)} → ${formatEduSpan(target)}`, ...cells],
      })),
    ),
  ];
}

function renderSenseTable(text: string, senses: readonly PdtbRelation[]): string {
  return renderTable(
    ['Type', 'Connective', 'Sense', 'Arg1', 'Arg2'],
    senses.map(({ type, sense, connective, implicitConnective, arg1, arg2 }) => [
      type,
      implicitConnective ? `(${implicitConnective})` : quoteRanges(text, connective),
      sense ?? '',
      quoteRanges(text, arg1),
      quoteRanges(text, arg2),
    ]),
  );
}

function renderProfileTable({ title, frequencies }: ProfileSection): string {
  return renderTable(
    [title, 'Count and share'],
    frequencies.map(({ label, summary }) => [label, summary]),
  );
}
