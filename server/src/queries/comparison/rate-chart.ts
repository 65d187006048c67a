import { max } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { LIGHT_PALETTE } from '../../diagram/style';
import { escapeXml, formatXmlAttributes, XML_DECLARATION } from '../../formats/xml';
import { LABEL_KINDS } from './document-counts';
import {
  type KindComparison,
  type LabelComparison,
  RATE_WORD_COUNT,
  SIGNIFICANCE_LEVEL,
} from './group-comparison';

const COLUMN_COUNT = 4;
const MARGIN = 20;
const HEADING_HEIGHT = 66;
const PLOT_WIDTH = 200;
const PANEL_GAP = 28;
const PANEL_TITLE_HEIGHT = 32;
const AXIS_HEIGHT = 36;
const ROW_HEIGHT = 15;
/** A generous mean for an 11-pixel sans-serif font. */
const CHARACTER_WIDTH = 6.5;
const MAX_GROUP_NAME_LENGTH = 28;
const MAX_LABEL_LENGTH = 32;
/** The interval of a group of two documents can be so wide that it would compress every other. */
const MAX_AXIS_TO_RATE_RATIO = 2.5;

const { paper, ink, faint, relation: accent } = LIGHT_PALETTE;
const STYLE = `
text { font: 11px Arial, Helvetica, 'Liberation Sans', sans-serif; fill: ${ink} }
.heading { font-size: 16px; font-weight: bold }
.label { font-size: 12px; font-weight: bold }
.note { fill: ${faint} }
.grid { stroke: ${faint}; stroke-opacity: 0.2 }
.rate { stroke: ${faint}; stroke-width: 1.5; fill: ${paper} }
.significant .rate { stroke: ${accent}; fill: ${accent} }
`;

function createElement(
  name: string,
  attributes: Record<string, string | number | undefined>,
  content = '',
): string {
  const rounded = Object.entries(attributes).map(
    ([key, value]) => [key, typeof value === 'number' ? Math.round(10 * value) / 10 : value] as const,
  );
  return `<${name}${formatXmlAttributes(Object.fromEntries(rounded))}>${content}</${name}>`;
}

const createText = (text: string, attributes: Record<string, string | number>) =>
  createElement('text', attributes, escapeXml(text));
const truncateText = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** Draws one panel for each label, with a row for each group: its rate and its interval. */
export function renderRateChart({ kind, labels }: KindComparison): string {
  const groupNames = labels[0].rates.map(({ group }) => truncateText(group, MAX_GROUP_NAME_LENGTH));
  const left = MARGIN + CHARACTER_WIDTH * (max(groupNames, ({ length }) => length) ?? 0) + 10;
  const panelHeight = PANEL_TITLE_HEIGHT + ROW_HEIGHT * groupNames.length + AXIS_HEIGHT;
  const width = left + COLUMN_COUNT * (PLOT_WIDTH + PANEL_GAP);
  const height = HEADING_HEIGHT + Math.ceil(labels.length / COLUMN_COUNT) * panelHeight;
  const title = `${LABEL_KINDS[kind].title} per 1,000 words`;
  const panels = labels.map((comparison, index) => {
    const [column, row] = [index % COLUMN_COUNT, Math.floor(index / COLUMN_COUNT)];
    const isSignificant = (comparison.adjustedPValue ?? 1) <= SIGNIFICANCE_LEVEL;
    const transform = `translate(${left + column * (PLOT_WIDTH + PANEL_GAP)} ${HEADING_HEIGHT + row * panelHeight})`;
    return createElement(
      'g',
      { transform, class: isSignificant ? 'significant' : undefined },
      renderPanel(comparison, column === 0 ? groupNames : []),
    );
  });
  const content = [
    createElement('title', {}, title),
    createElement('style', {}, STYLE),
    createElement('rect', { width, height, fill: paper }),
    createText(title, { x: MARGIN, y: 28, class: 'heading' }),
    createText(
      `Lines are 95% confidence intervals; an arrow marks one that continues. Filled points: the groups differ (adjusted p ≤ ${SIGNIFICANCE_LEVEL}). Each panel has its own scale.`,
      { x: MARGIN, y: 46, class: 'note' },
    ),
    ...panels,
  ];
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: 'img',
  };
  return `${XML_DECLARATION}\n${createElement('svg', attributes, `\n${content.join('\n')}\n`)}\n`;
}

function renderPanel(
  { label, rates, adjustedPValue }: LabelComparison,
  groupNames: readonly string[],
): string {
  const maxRate = max(rates, ({ rate }) => rate) ?? 0;
  const maxValue = Math.min(
    MAX_AXIS_TO_RATE_RATIO * maxRate,
    max(rates, ({ rate, interval }) => interval?.[1] ?? rate) ?? 0,
  );
  const scale = scaleLinear([0, RATE_WORD_COUNT * maxValue], [0, PLOT_WIDTH])
    .nice(4)
    .clamp(true);
  const getX = (rate: number) => scale(RATE_WORD_COUNT * rate);
  const getY = (index: number) => PANEL_TITLE_HEIGHT + ROW_HEIGHT * (index + 0.5);
  const bottom = PANEL_TITLE_HEIGHT + ROW_HEIGHT * rates.length;
  const ticks = scale.ticks(4).flatMap((tick) => [
    createElement('line', {
      x1: scale(tick),
      x2: scale(tick),
      y1: PANEL_TITLE_HEIGHT,
      y2: bottom,
      class: 'grid',
    }),
    createText(String(tick), { x: scale(tick), y: bottom + 13, 'text-anchor': 'middle', class: 'note' }),
  ]);
  const marks = rates.map(({ group, rate, interval: [low, high] = [rate, rate] }, index) => {
    const y = getY(index);
    const isCut = RATE_WORD_COUNT * high > scale.domain()[1];
    return [
      createElement('line', { x1: 0, x2: PLOT_WIDTH, y1: y, y2: y, class: 'grid' }),
      createElement('line', { x1: getX(low), x2: getX(high), y1: y, y2: y, class: 'rate' }),
      isCut ? createElement('path', { d: `M${PLOT_WIDTH - 3} ${y - 3}l4 3l-4 3z`, class: 'rate' }) : '',
      createElement(
        'circle',
        { cx: getX(rate), cy: y, r: 3, class: 'rate' },
        createElement('title', {}, escapeXml(`${group}: ${(RATE_WORD_COUNT * rate).toFixed(2)}`)),
      ),
    ].join('');
  });
  return [
    createText(truncateText(label, MAX_LABEL_LENGTH), { y: 12, class: 'label' }),
    adjustedPValue === undefined
      ? ''
      : createText(`adjusted p = ${Number(adjustedPValue.toPrecision(2))}`, { y: 26, class: 'note' }),
    ...ticks,
    ...groupNames.map((name, index) =>
      createText(name, { x: -10, y: getY(index) + 4, 'text-anchor': 'end' }),
    ),
    ...marks,
  ].join('');
}
