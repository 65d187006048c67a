import { describeBox, describeEdge } from '../../server/src/diagram/box-renderer';
import { FoldingState } from '../../server/src/diagram/folding';
import {
  buildDiagramRoots,
  computeLayout,
  getParentRelation,
  type LayoutBox,
} from '../../server/src/diagram/layout';
import { type DiagramEdge, type DiagramModel, shiftSpan } from '../../server/src/diagram/model';
import type { DiagramCanvas } from './canvas';

const containsSpan = ({ node: { span } }: LayoutBox, [first, last]: readonly number[]) =>
  span[0] <= first && last <= span[1];

/** The view state of a diagram: folds, the focused span, and the EDU at the editor's cursor. */
export class TreeViewer {
  focusedBox: LayoutBox | undefined;
  private folding = new FoldingState();
  private layout = computeLayout({ firstEduIndex: 0, units: [], relations: [] });
  private roots = buildDiagramRoots(this.layout.model);
  private cursorEduIndex = -1;

  constructor(
    readonly canvas: DiagramCanvas,
    private readonly onFocus: () => void,
  ) {}

  get description(): string | undefined {
    return (
      this.focusedBox &&
      [describeBox(this.focusedBox, this.layout.model), ...this.listFocusedEdges().map(describeEdge)].join(
        ' ',
      )
    );
  }

  /** A revision of the same text keeps the folds, the focus and the zoom. */
  show(model: DiagramModel, resetsFolding: boolean): void {
    if (resetsFolding) this.folding = new FoldingState();
    this.roots = buildDiagramRoots(model);
    const isRevision = this.folding.update(model, this.roots);
    if (!isRevision) this.focusedBox = undefined;
    this.updateLayout(model);
    if (!isRevision) this.canvas.fit(true);
  }

  setCursorEdu(eduIndex: number): void {
    this.cursorEduIndex = eduIndex;
    const column = this.findSmallestBoxContaining([eduIndex, eduIndex]);
    this.canvas.highlight('cursor', column);
    if (column) this.canvas.reveal(column);
  }

  focus(box: LayoutBox | undefined, shouldReveal = true): void {
    this.focusedBox = box;
    this.canvas.highlight('focused', box);
    this.canvas.highlightSignals(
      [box && getParentRelation(box), ...this.listFocusedEdges()].flatMap((owner) => owner?.signalKey ?? []),
    );
    if (box && shouldReveal) this.canvas.reveal(box);
    this.onFocus();
  }

  /** If nothing is focused, focuses the EDU at the cursor instead. */
  moveFocus(findTarget: (box: LayoutBox) => LayoutBox | undefined): void {
    const { focusedBox, cursorEduIndex, layout } = this;
    const findInitialBox = () =>
      this.findSmallestBoxContaining([cursorEduIndex, cursorEduIndex]) ?? layout.columns.at(0);
    this.focus(focusedBox ? (findTarget(focusedBox) ?? focusedBox) : findInitialBox());
  }

  /** Returns the sibling on `side`, or else the adjacent leaf. */
  findNeighbor({ parent, node, index }: LayoutBox, side: -1 | 1): LayoutBox | undefined {
    const eduIndex = node.span[side < 0 ? 0 : 1] + side;
    const sibling = parent?.children.find(
      (child) => child.index !== index && containsSpan(child, [eduIndex, eduIndex]),
    );
    return sibling ?? this.findSmallestBoxContaining([eduIndex, eduIndex]);
  }

  toggleFold(): void {
    const { focusedBox } = this;
    if (!focusedBox) return;
    if (focusedBox.children.length > 0) this.folding.fold(focusedBox.node.span);
    else this.folding.unfold([focusedBox.node]);
    this.updateLayout();
    if (this.focusedBox) this.canvas.reveal(this.focusedBox);
  }

  resetFolding(state: 'expanded' | 'overview'): void {
    if (state === 'expanded') this.folding.unfoldAll();
    else this.folding.resetToOverview(this.roots);
    this.updateLayout();
    if (state === 'overview') this.canvas.fit(true);
    if (this.focusedBox) this.canvas.reveal(this.focusedBox);
    else this.setCursorEdu(this.cursorEduIndex);
  }

  /** Returns the secondary edges that start or end at the focused span. */
  private listFocusedEdges(): DiagramEdge[] {
    const { edges = [], firstEduIndex } = this.layout.model;
    const key = this.focusedBox && String(shiftSpan(this.focusedBox.node.span, firstEduIndex));
    return edges.filter(({ source, target }) => String(source) === key || String(target) === key);
  }

  private findSmallestBoxContaining(span: readonly number[]): LayoutBox | undefined {
    return this.layout.boxes.findLast((box) => containsSpan(box, span));
  }

  /** Keeps the screen position of the focused span. */
  private updateLayout(model = this.layout.model): void {
    const previousBox = this.focusedBox;
    this.layout = computeLayout(model, this.folding.createFoldPredicate(), this.roots);
    const currentBox = previousBox && this.findSmallestBoxContaining(previousBox.node.span);
    this.canvas.show(this.layout);
    if (previousBox && currentBox) this.canvas.shiftBy(previousBox.x - currentBox.x);
    this.canvas.highlight(
      'cursor',
      this.findSmallestBoxContaining([this.cursorEduIndex, this.cursorEduIndex]),
    );
    this.focus(currentBox, false);
  }
}
