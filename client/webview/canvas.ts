import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity, type ZoomTransform } from 'd3-zoom';
import { renderBox, renderEdge } from '../../server/src/diagram/box-renderer';
import { type DiagramLayout, getBoxBottom, type LayoutBox } from '../../server/src/diagram/layout';
import type { DiagramEdge } from '../../server/src/diagram/model';

/** The zoom goes below `min` as far as the layout needs to fit. At `readable`, labels are 12 pixels high. */
const SCALE = { min: 0.1, minForText: 0.3, readable: 1.1, maxFit: 1.7, max: 3 };
const MARGIN = 20;
const MIN_SPAN_PIXELS = 4;

const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));

/** Whether two scales show the same text, and about the same boxes. */
function hasSameDetail(a: number, b: number): boolean {
  return (
    Math.min(a, b) >= SCALE.minForText || (Math.max(a, b) < SCALE.minForText && Math.max(a / b, b / a) < 2)
  );
}

/** Renders a layout with pan and zoom. Only boxes near the viewport are in the DOM. */
export class DiagramCanvas {
  private layout: DiagramLayout | undefined;
  private transform: ZoomTransform = zoomIdentity;
  private renderedRange: { from: number; to: number; scale: number } | undefined;
  private readonly highlights = new Map<string, LayoutBox | undefined>();
  private highlightedSignalKeys: readonly string[] = [];
  /** Repeats the last fit when the width changes, until the user pans or zooms. */
  private refit: (() => void) | undefined;
  private readonly scene: SVGGElement;
  private readonly zoomBehavior = zoom<SVGSVGElement, unknown>()
    .scaleExtent([SCALE.min, SCALE.max])
    .clickDistance(4)
    .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : !event.button))
    .wheelDelta(({ deltaY }: WheelEvent) => -clamp(deltaY, -25, 25) / 100)
    .on('zoom', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      this.transform = transform;
      this.refit = undefined;
      this.render();
    });

  constructor(private readonly svg: SVGSVGElement) {
    this.scene = svg.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'g'));
    select(svg).call(this.zoomBehavior).on('dblclick.zoom', null);
    svg.addEventListener('wheel', ({ ctrlKey, metaKey, shiftKey, deltaX, deltaY }) => {
      if (ctrlKey || metaKey) return;
      if (shiftKey) this.panBy(-deltaX - deltaY, 0);
      else this.panBy(-deltaX, -deltaY);
    });
    let width = 0;
    new ResizeObserver(() => {
      if (svg.clientWidth !== width) this.refit?.();
      width = svg.clientWidth;
      this.render();
    }).observe(svg);
  }

  show(layout: DiagramLayout): void {
    this.layout = layout;
    this.renderedRange = undefined;
    this.zoomBehavior.translateExtent([
      [-MARGIN, layout.top - MARGIN],
      [layout.width + MARGIN, layout.bottom + MARGIN],
    ]);
    this.updateScaleExtent();
    this.panBy(0, 0);
  }

  getBoxAt({ target }: Event): LayoutBox | undefined {
    const index = (target as Element).closest('[data-box]')?.getAttribute('data-box');
    return index ? this.layout?.boxes.at(Number(index)) : undefined;
  }

  getEdgeAt({ target }: Event): DiagramEdge | undefined {
    const index = (target as Element).closest('[data-edge]')?.getAttribute('data-edge');
    return index ? this.layout?.model.edges?.at(Number(index)) : undefined;
  }

  highlightSignals(signalKeys: readonly string[]): void {
    this.highlightedSignalKeys = signalKeys;
    for (const element of this.scene.querySelectorAll<SVGElement>('.signal')) {
      element.classList.toggle(
        'active',
        element.dataset.signals?.split(' ').some((key) => signalKeys.includes(key)),
      );
    }
  }

  highlight(name: string, box: LayoutBox | undefined): void {
    this.highlights.set(name, box);
    this.scene.querySelector(`.${name}`)?.classList.remove(name);
    if (box) this.scene.querySelector(`[data-box="${box.index}"]`)?.classList.add(name);
  }

  /** `x` and `y` are in screen pixels. */
  panBy(x: number, y: number): void {
    this.zoomBehavior.translateBy(select(this.svg), x / this.transform.k, y / this.transform.k);
  }

  /** `x` is in layout coordinates. */
  shiftBy(x: number): void {
    this.panBy(x * this.transform.k, 0);
  }

  zoomBy(factor: number): void {
    this.updateScaleExtent();
    this.zoomBehavior.scaleBy(select(this.svg), factor);
  }

  /** Scales the layout to the viewport; with `keepReadable`, to no less than `SCALE.readable`. */
  fit(keepReadable = false): void {
    if (!this.layout) return;
    this.updateScaleExtent();
    const scale = clamp(this.getFitScale(), keepReadable ? SCALE.readable : 0, SCALE.maxFit);
    this.zoomBehavior.scaleTo(select(this.svg), scale);
    this.zoomBehavior.translateTo(select(this.svg), -MARGIN, this.layout.bottom + MARGIN, [
      0,
      this.svg.clientHeight,
    ]);
    this.refit = () => this.fit(keepReadable);
  }

  /** Pans by the minimum distance that brings `box` into the viewport. */
  reveal(box: LayoutBox): void {
    const getPanDistance = (from: number, to: number, viewportSize: number) =>
      Math.max(Math.min(0, viewportSize - MARGIN - to), MARGIN - from);
    const [left, top] = this.transform.apply([Math.max(box.left, box.x - 150), box.y - 40]);
    const [right, bottom] = this.transform.apply([Math.min(box.right, box.x + 150), getBoxBottom(box)]);
    const [x, y] = [
      getPanDistance(left, right, this.svg.clientWidth),
      getPanDistance(top, bottom, this.svg.clientHeight),
    ];
    if (x !== 0 || y !== 0) this.panBy(x, y);
  }

  /** Returns 0 while the viewport has no size. */
  private getFitScale(): number {
    const { width = 0, top = 0, bottom = 0 } = this.layout ?? {};
    return Math.min(
      this.svg.clientWidth / (width + 2 * MARGIN),
      this.svg.clientHeight / (bottom - top + 2 * MARGIN),
    );
  }

  private updateScaleExtent(): void {
    this.zoomBehavior.scaleExtent([Math.min(SCALE.min, this.getFitScale() || SCALE.min), SCALE.max]);
  }

  private render(): void {
    const { layout, transform, renderedRange } = this;
    this.scene.setAttribute('transform', transform.toString());
    const [left, right] = [0, this.svg.clientWidth].map((x) => transform.invertX(x));
    const showsText = transform.k >= SCALE.minForText;
    if (
      !layout ||
      (renderedRange &&
        hasSameDetail(renderedRange.scale, transform.k) &&
        renderedRange.from <= left &&
        right <= renderedRange.to)
    ) {
      return;
    }
    const [from, to] = [left - (right - left) / 2, right + (right - left) / 2];
    const isInRenderedRange = (box: LayoutBox) =>
      Math.min(box.left, (box.parent ?? box).x) <= to && Math.max(box.right, (box.parent ?? box).x) >= from;
    const edges = layout.edges.filter(
      ({ source, target }) =>
        Math.min(source.left, target.left) <= to && Math.max(source.right, target.right) >= from,
    );
    // A whole book can be in view, of which a span a few pixels wide shows nothing.
    const isDiscernible = ({ parent }: LayoutBox) =>
      !parent || (parent.right - parent.left) * transform.k >= MIN_SPAN_PIXELS;
    this.scene.innerHTML = [
      ...layout.boxes
        .filter((box) => isInRenderedRange(box) && isDiscernible(box))
        .map((box) => renderBox(box, layout.model, showsText)),
      ...edges.map((edge) => renderEdge(edge, showsText)),
    ].join('');
    this.highlightSignals(this.highlightedSignalKeys);
    this.renderedRange = { from, to, scale: transform.k };
    for (const [name, box] of this.highlights) this.highlight(name, box);
  }
}
