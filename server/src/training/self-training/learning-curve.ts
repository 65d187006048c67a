import { extent } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import {
  curveStepAfter,
  line,
  symbol,
  symbolCircle,
  symbolSquare,
  symbolTimes,
  symbolTriangle,
  type SymbolType,
} from 'd3-shape';
import { create } from 'xmlbuilder2';
import type { IterationRecord, LoopProgress } from './loop';
import { LABEL_STAGE_NAMES } from './pseudo-label';
import type { SelfTrainingProgress } from './self-trainer';

type SvgElement = ReturnType<typeof create>;

/** Horizontal positions are percentages and there is no `viewBox`, so a narrow page does not shrink the text. */
const WIDTH = 760;
const PANEL_HEIGHT = 250;
const LEGEND_HEIGHT = 46;
const LEGEND_ITEM_WIDTH = 78;
/** In pixels. */
const MARGIN = { top: 34, bottom: 44 };
/** In percent of the width. */
const [PLOT_LEFT, PLOT_RIGHT] = [15, 96];
const GREY = '#8a8a8a';
/** Distinguishable by shape alone, and visible on light and dark backgrounds. */
const POINT_STYLES = {
  kept: { shape: symbolCircle, colour: '#2b8cd6' },
  discarded: { shape: symbolTimes, colour: '#e0622d' },
  warning: { shape: symbolTriangle, colour: GREY },
  drift: { shape: symbolSquare, colour: '#c04fc9' },
} satisfies Record<string, { shape: SymbolType; colour: string }>;
type PointStyle = keyof typeof POINT_STYLES;

/** Renders the validation F-measure by iteration as a self-contained SVG, with one panel per classifier. */
export function renderLearningCurve({ tracks }: SelfTrainingProgress): string {
  const height = LEGEND_HEIGHT + PANEL_HEIGHT * tracks.length;
  const svg = create().ele('http://www.w3.org/2000/svg', 'svg', {
    width: WIDTH,
    height,
    role: 'img',
    fill: 'currentColor',
    'font-family': 'sans-serif',
    'font-size': 12,
  });
  svg.ele('title').txt('Validation F-measure by iteration');
  (Object.keys(POINT_STYLES) as PointStyle[]).forEach((style, index) => {
    const x = 6 + LEGEND_ITEM_WIDTH * index;
    drawPoint(svg, style, x, 14);
    svg.ele('text', { x: x + 8, y: 18 }).txt(style);
  });
  svg.ele('text', { x: 0, y: 38 }).txt('The dashed line is the gold-only baseline.');
  tracks.forEach((progress, index) =>
    drawPanel(svg.ele('g', { transform: `translate(0 ${LEGEND_HEIGHT + PANEL_HEIGHT * index})` }), progress),
  );
  return svg.end({ headless: true });
}

const formatPercentage = (value: number) => `${value.toFixed(2)}%`;

function drawPoint(parent: SvgElement, style: PointStyle, x: number | string, y: number): SvgElement {
  const { shape, colour } = POINT_STYLES[style];
  // A path takes no percentages, so a nested viewport positions it.
  return parent
    .ele('svg', { x, y: y.toFixed(1), overflow: 'visible' })
    .ele('path', { d: symbol(shape, 24)(), fill: colour, stroke: colour });
}

function drawPanel(panel: SvgElement, { stage, initial, steps }: LoopProgress): void {
  const bottom = PANEL_HEIGHT - MARGIN.bottom;
  const firstIteration = (steps.at(0)?.iteration ?? 1) - 1;
  const lastIteration = Math.max(firstIteration + 10, steps.at(-1)?.iteration ?? 0);
  const [minScore = 0, maxScore = 1] = extent([
    initial,
    ...steps.flatMap(({ tried, current }) => [tried, current]),
  ]);
  const x = scaleLinear([firstIteration, lastIteration], [PLOT_LEFT, PLOT_RIGHT]);
  const formatX = (iteration: number) => formatPercentage(x(iteration));
  const [x1, x2] = [PLOT_LEFT, PLOT_RIGHT].map(formatPercentage);
  const y = scaleLinear(
    [Math.max(0, minScore - 0.005), Math.min(1, maxScore + 0.005)],
    [bottom, MARGIN.top],
  ).nice();
  const drawRule = (score: number, attributes: object) =>
    panel.ele('line', { x1, x2, y1: y(score), y2: y(score), stroke: GREY, ...attributes });
  const drawText = (text: string, position: { x: number | string; y: number; dx?: number }, anchor: string) =>
    panel.ele('text', { ...position, 'text-anchor': anchor }).txt(text);

  drawText(`Validation F-measure of ${LABEL_STAGE_NAMES[stage]}`, { x: 0, y: 20 }, 'start');
  drawText('iteration', { x: formatX((firstIteration + lastIteration) / 2), y: bottom + 36 }, 'middle');
  for (const tick of y.ticks(5)) {
    drawRule(tick, { 'stroke-opacity': 0.25 });
    drawText(tick.toFixed(3), { x: x1, dx: -6, y: y(tick) + 4 }, 'end');
  }
  for (const tick of x.ticks(5)) drawText(String(tick), { x: formatX(tick), y: bottom + 20 }, 'middle');
  drawRule(initial, { 'stroke-dasharray': '5 4' });

  const generatePath = line<Pick<IterationRecord, 'iteration' | 'current'>>(
    ({ iteration }) => x(iteration),
    ({ current }) => y(current),
  ).curve(curveStepAfter);
  const points = firstIteration === 0 ? [{ iteration: 0, current: initial }, ...steps] : steps;
  panel
    .ele('svg', { height: PANEL_HEIGHT, viewBox: `0 0 100 ${PANEL_HEIGHT}`, preserveAspectRatio: 'none' })
    .ele('path', {
      d: generatePath(points) ?? '',
      fill: 'none',
      stroke: POINT_STYLES.kept.colour,
      'vector-effect': 'non-scaling-stroke',
    });
  for (const { iteration, tried, isKept, signal } of steps) {
    const style = isKept ? 'kept' : 'discarded';
    drawPoint(panel, style, formatX(iteration), y(tried))
      .ele('title')
      .txt(`${iteration}: ${tried.toFixed(3)}, ${style}`);
    if (signal !== 'steady') drawPoint(panel, signal, formatX(iteration), bottom + 3);
  }
}
