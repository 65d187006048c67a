import { escapeXml, XML_DECLARATION } from '../formats/xml';
import { renderBox, renderEdge, renderElement } from './box-renderer';
import { computeLayout, type DiagramLayout } from './layout';
import { buildDiagramModel, type DiagramDocument } from './model';
import { createDiagramCss, LIGHT_PALETTE } from './style';

const MARGIN = 14;

/** Renders the `<svg>` element. `leadingContent` is inserted before the boxes. */
export function renderSvg(
  { model, boxes, edges, width, top, bottom }: DiagramLayout,
  label: string,
  leadingContent = '',
): string {
  const size = { width: width + 2 * MARGIN, height: bottom - top + 2 * MARGIN };
  const transform = `translate(${MARGIN} ${MARGIN - top})`;
  return renderElement(
    'svg',
    {
      xmlns: 'http://www.w3.org/2000/svg',
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      role: 'img',
      'aria-label': label,
    },
    leadingContent +
      renderElement(
        'g',
        { transform },
        ['', ...boxes.map((box) => renderBox(box, model)), ...edges.map((edge) => renderEdge(edge))].join(
          '\n',
        ),
      ),
  );
}

export function writeSvg(document: DiagramDocument): string {
  const background = renderElement('rect', { width: '100%', height: '100%', fill: LIGHT_PALETTE.paper });
  const style = renderElement('style', {}, escapeXml(createDiagramCss(LIGHT_PALETTE)));
  return `${XML_DECLARATION}\n${renderSvg(computeLayout(buildDiagramModel(document)), `RST tree of ${document.name}`, style + background)}\n`;
}
