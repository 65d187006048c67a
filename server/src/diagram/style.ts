import { LABEL_METRICS, TEXT_METRICS } from './layout';

export type DiagramPalette = Readonly<
  Record<'paper' | 'ink' | 'faint' | 'relation' | 'doubtful' | 'confirmed' | 'disputed' | 'edge', string>
>;

export const LIGHT_PALETTE: DiagramPalette = {
  paper: '#ffffff',
  ink: '#1f2328',
  faint: '#656d76',
  relation: '#0a5cc2',
  doubtful: '#946200',
  confirmed: '#1a7f37',
  disputed: '#cf222e',
  edge: '#8250df',
};

/** Each mark has a symbol or a line style as well as a colour, for colour-blind readers. */
export function createDiagramCss(palette: DiagramPalette): string {
  const { paper, ink, faint, relation } = palette;
  const createColorRules = (selector: string, color: string) =>
    `${selector} .arc { stroke: ${color} } ${selector} .arrow, ${selector} .label { fill: ${color} }`;
  return `
svg text { font-family: Arial, Helvetica, 'Liberation Sans', sans-serif }
.area, .bar, .stem, .arc, .bracket { fill: none }
.bar { stroke: ${ink}; stroke-width: 1.5 }
.stem { stroke: ${faint} }
.arc { stroke-width: 1.2 }
.roof { fill: ${faint}; fill-opacity: 0.35; stroke: ${faint} }
.number { font-size: 9px; fill: ${faint} }
.words { font-size: ${TEXT_METRICS.size}px; fill: ${ink} }
.folded .words { font-style: italic }
.label, .signal-label { font-size: ${LABEL_METRICS.size}px; text-anchor: middle; stroke: ${paper}; stroke-width: 3; stroke-linejoin: round; paint-order: stroke }
${createColorRules('.link', relation)}
${createColorRules('.edge', palette.edge)}
.edge .arc { stroke-dasharray: 2 2 }
.bracket { stroke: ${palette.edge} }
.signal-label { fill: ${faint}; font-style: italic }
.signal { text-decoration: underline }
.connective { fill: ${relation} }
${(['doubtful', 'confirmed', 'disputed'] as const).map((mark) => createColorRules(`.${mark}`, palette[mark])).join('\n')}
${createColorRules('.displaced', palette.doubtful)}
.doubtful .arc, .doubtful .stem, .displaced .arc, .displaced .stem { stroke: ${palette.doubtful}; stroke-dasharray: 4 3 }
.disputed .stem { stroke: ${palette.disputed} }
.disputed .number { fill: ${palette.disputed} }
`;
}
