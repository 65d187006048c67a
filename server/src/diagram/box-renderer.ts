// Renders layout boxes as SVG elements, for the editor's tree view, the SVG file and the HTML page.
import { max } from 'd3-array';
import { isMultinuclear } from '../formats/rst/constituents';
import { escapeXml, formatXmlAttributes } from '../formats/xml';
import { EDGE_LABEL_HEIGHT, type EdgeEnd, type LayoutEdge } from './edge-layout';
import {
  ARC_HEIGHT,
  getBoxBottom,
  getBoxTop,
  getParentRelation,
  LABEL_METRICS,
  type LayoutBox,
  type LayoutCaption,
  TEXT_METRICS,
} from './layout';
import { type DiagramEdge, type DiagramModel, formatEduSpan, shiftSpan } from './model';
import { renderSignalWords } from './signal-renderer';
import { measureText } from './text-wrapping';

const ARC_RADIUS = 64;
const ARROW = { length: 8, halfWidth: 3 };

const roundCoordinate = (value: number) => Math.round(10 * value) / 10;

export function renderElement(
  tagName: string,
  attributes: Parameters<typeof formatXmlAttributes>[0],
  content = '',
): string {
  return `<${tagName}${formatXmlAttributes(attributes)}>${content}</${tagName}>`;
}

function renderPath(className: string, ...commands: (string | number)[]): string {
  const d = commands
    .map((command) => (typeof command === 'number' ? roundCoordinate(command) : command))
    .join(' ');
  return renderElement('path', { class: className, d });
}

function renderHitArea(left: number, top: number, right: number, bottom: number): string {
  const [x, y, width, height] = [left, top, right - left, bottom - top].map(roundCoordinate);
  return renderElement('rect', { class: 'area', x, y, width, height, rx: 3 });
}

function renderText(className: string, x: number, y: number, text: string): string {
  return renderTextElement(className, x, y, escapeXml(text));
}

function renderTextElement(className: string, x: number, y: number, xmlContent: string): string {
  return renderElement(
    'text',
    { class: className, x: roundCoordinate(x), y: roundCoordinate(y) },
    xmlContent,
  );
}

export function describeEdge({ source, target, relation, signalTooltip }: DiagramEdge): string {
  const heading = `Secondary edge from ${formatEduSpan(source)} to ${formatEduSpan(target)}: ${relation}.`;
  return signalTooltip ? `${heading} ${signalTooltip}` : heading;
}

/** Returns the text for a tooltip or a screen reader. */
export function describeBox(box: LayoutBox, { firstEduIndex, units }: DiagramModel): string {
  const { node, parent, children } = box;
  const formatSpan = ({ node: { span } }: LayoutBox) => formatEduSpan(shiftSpan(span, firstEduIndex));
  const relation = getParentRelation(box);
  const sibling = parent?.children.find((child) => child !== box);
  const isMember = parent && isMultinuclear(parent.node);
  const role =
    relation &&
    sibling &&
    (isMember
      ? `a nucleus of ${formatSpan(parent)}`
      : `${node.isNucleus ? 'nucleus' : 'satellite'} of ${formatSpan(sibling)}`);
  const isEdu = node.children.length === 0;
  const nodeKind = isEdu ? 'Unit' : children.length > 0 ? 'Span' : 'Folded span';
  const heading = `${nodeKind} ${formatSpan(box)}${role ? `, ${role}: ${relation.displayName ?? relation.relation}` : ''}.`;
  return [heading, relation?.tooltip, relation?.signalTooltip, isEdu && units[node.head].tooltip]
    .filter(Boolean)
    .join(' ');
}

/** Renders a box and the link to its parent. `includeText` is false at zoom levels where text is illegible. */
export function renderBox(box: LayoutBox, model: DiagramModel, includeText = true): string {
  const { node, left, right, y, lines, caption } = box;
  const isFolded = getBoxTop(box) < y;
  const eduMark = node.children.length === 0 ? model.units[node.head].mark : undefined;
  const renderTextLines = () => [
    renderText(
      'number',
      left,
      y + 12,
      formatEduSpan(shiftSpan(node.span, model.firstEduIndex)) + (eduMark ? ' ≠' : ''),
    ),
    ...renderSignalWords(lines, model.units[node.head].signalMarks).map((line, lineIndex) =>
      renderTextElement('words', left, y + TEXT_METRICS.top + (lineIndex + 1) * TEXT_METRICS.line - 2, line),
    ),
  ];
  const body = [
    renderHitArea(left - 4, getBoxTop(box) - 4, right + 4, lines.length > 0 ? getBoxBottom(box) : y + 15),
    renderPath('bar', 'M', left, y, 'H', right),
    isFolded ? renderPath('roof', 'M', left, y, 'L', box.x, getBoxTop(box), right, y, 'Z') : '',
    ...(includeText ? renderTextLines() : []),
  ];
  const link = [renderLink(box), caption && includeText ? renderCaption(caption) : ''];
  const showsRelationMark = box.parent && (!node.isNucleus || isMultinuclear(box.parent.node));
  const joinClassNames = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(' ');
  return renderElement(
    'g',
    { 'data-box': box.index },
    (includeText ? renderElement('title', {}, escapeXml(describeBox(box, model))) : '') +
      renderElement('g', { class: joinClassNames('body', isFolded && 'folded', eduMark) }, body.join('')) +
      renderElement(
        'g',
        { class: joinClassNames('link', showsRelationMark && getParentRelation(box)?.mark) },
        link.join(''),
      ),
  );
}

function renderLink(box: LayoutBox): string {
  const { node, parent, x } = box;
  if (!parent) return '';
  const [y, base] = [getBoxTop(box), parent.junctionY];
  if (node.isNucleus) return renderPath('stem', 'M', x, y, 'V', base, 'L', parent.x, parent.y);
  const direction = Math.sign(parent.x - x);
  const radius = direction * Math.min(ARC_RADIUS, Math.abs(parent.x - x) / 2);
  const [apexY, tipX, tipY] = [base - ARC_HEIGHT, parent.x - 2 * direction, base - 3];
  const controlX = tipX - radius / 2;
  const length = Math.hypot(tipX - controlX, tipY - apexY);
  const [dx, dy] = [(tipX - controlX) / length, (tipY - apexY) / length];
  const [backX, backY] = [tipX - ARROW.length * dx, tipY - ARROW.length * dy];
  const [sideX, sideY] = [-ARROW.halfWidth * dy, ARROW.halfWidth * dx];
  const ascent = ['M', x, y, 'V', base, 'Q', x, apexY, x + radius, apexY];
  return (
    renderPath('arc', ...ascent, 'H', parent.x - radius, 'Q', controlX, apexY, backX, backY) +
    renderPath('arrow', 'M', tipX, tipY, 'L', backX + sideX, backY + sideY, backX - sideX, backY - sideY, 'Z')
  );
}

function renderCaption({ lines, signalLines, x, y }: Omit<LayoutCaption, 'relation'>): string {
  const allLines = [...lines, ...signalLines];
  const halfWidth = 2 + (max(allLines, (line) => measureText(line, LABEL_METRICS.size)) ?? 0) / 2;
  const top = y - allLines.length * LABEL_METRICS.line;
  const renderLine = (line: string, lineIndex: number) =>
    renderText(
      lineIndex < lines.length ? 'label' : 'signal-label',
      x,
      top + (lineIndex + 1) * LABEL_METRICS.line,
      line,
    );
  return renderHitArea(x - halfWidth, top + 1, x + halfWidth, y + 3) + allLines.map(renderLine).join('');
}

/** Renders a secondary edge: a bracket under each span, and an arrow from the source's to the target's. */
export function renderEdge({ index, edge, source, target, y }: LayoutEdge, includeText = true): string {
  const renderBracket = ({ left, right, y: endY }: EdgeEnd) =>
    renderPath('bracket', 'M', left, endY - 4, 'V', endY, 'H', right, 'V', endY - 4);
  const [sourceX, targetX] = [source, target].map(({ left, right }) => (left + right) / 2);
  const backY = target.y + ARROW.length;
  const label = [edge.relation, edge.signalLabel].filter(Boolean).join(' ');
  const caption = {
    lines: [label],
    signalLines: [],
    x: (sourceX + targetX) / 2,
    y: y + EDGE_LABEL_HEIGHT - 2,
  };
  return renderElement(
    'g',
    { class: 'edge', 'data-edge': index },
    [
      includeText ? renderElement('title', {}, escapeXml(describeEdge(edge))) : '',
      renderBracket(source),
      renderBracket(target),
      renderPath('arc', 'M', sourceX, source.y, 'V', y, 'H', targetX, 'V', backY),
      renderPath(
        'arrow',
        'M',
        targetX,
        target.y,
        'L',
        targetX - ARROW.halfWidth,
        backY,
        targetX + ARROW.halfWidth,
        backY,
        'Z',
      ),
      includeText ? renderCaption(caption) : '',
    ].join(''),
  );
}
