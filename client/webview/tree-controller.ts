import { getParentRelation, type LayoutBox } from '../../server/src/diagram/layout';
import { type DiagramEdge, formatEduSpan, shiftSpan } from '../../server/src/diagram/model';
import type { TreeAction } from '../../server/src/protocol/structure-messages';
import type { TreeMessage, ViewMessage, WebviewMessage } from './messages';
import type { TreeViewer } from './tree-viewer';

/** A span that waits for the user to select its target. */
interface PendingLink {
  readonly kind: 'attach' | 'edge';
  readonly source: LayoutBox;
}

/** Applies the extension's messages to the viewer, and posts the user's actions to the extension. */
export class TreeController {
  treeMessage: TreeMessage | undefined;
  pendingLink: PendingLink | undefined;
  private emptyReason = 'Analysing…';

  constructor(
    private readonly viewer: TreeViewer,
    readonly postMessage: (message: WebviewMessage) => void,
  ) {}

  get isPredicted(): boolean {
    return this.treeMessage?.tree.analysisId !== undefined;
  }

  get isEditableFile(): boolean {
    return this.treeMessage?.tree.fileVersion !== undefined;
  }

  /** The document's index of the boundary between the focused span and its sibling. */
  get focusedBoundary(): number | undefined {
    const relation = this.viewer.focusedBox && getParentRelation(this.viewer.focusedBox);
    return relation && relation.boundary + this.firstEduIndex;
  }

  /** The document's index of the focused EDU. Undefined if a longer span is focused. */
  get focusedEduIndex(): number | undefined {
    const node = this.viewer.focusedBox?.node;
    return node?.children.length === 0 ? node.head + this.firstEduIndex : undefined;
  }

  private get firstEduIndex(): number {
    return this.treeMessage?.tree.figure.firstEduIndex ?? 0;
  }

  getStatusText(): string {
    const { treeMessage, pendingLink, viewer } = this;
    if (!treeMessage) return this.emptyReason;
    if (!pendingLink) return viewer.description ?? treeMessage.tree.summary;
    const span = formatEduSpan(this.getDocumentEduSpan(pendingLink.source));
    const prompt =
      pendingLink.kind === 'attach'
        ? `Attach ${span}: click its new nucleus, or go there and press Enter. Escape cancels.`
        : `Secondary edge from ${span}: click its target, or go there and press Enter. Enter on ${span} edits its edges. Escape cancels.`;
    return viewer.focusedBox === pendingLink.source ? prompt : `${viewer.description ?? ''} ${prompt}`;
  }

  handleMessage(message: ViewMessage): void {
    const { treeMessage, viewer } = this;
    if (message.kind === 'cursor') {
      const ranges = treeMessage?.tree.ranges ?? [];
      viewer.setCursorEdu(ranges.findLastIndex((range) => range && range.start <= message.offset));
      return;
    }
    this.setPendingLink(undefined);
    this.treeMessage = message.kind === 'tree' ? message : undefined;
    if (message.kind === 'empty') {
      this.emptyReason = message.reason;
      viewer.show({ firstEduIndex: 0, units: [], relations: [] }, true);
    } else {
      const isSameView =
        treeMessage?.uri === message.uri && treeMessage.options.scope === message.options.scope;
      viewer.show(message.tree.figure, !isSameView);
    }
  }

  /** Selects the text of the focused span or, if a link is pending, makes the focused span its target. */
  activate(): void {
    const { treeMessage, pendingLink } = this;
    const { focusedBox } = this.viewer;
    if (!treeMessage || !focusedBox) return;
    if (pendingLink) {
      const { kind, source } = pendingLink;
      const [span, to] = [source, focusedBox].map((box) => this.getDocumentEduSpan(box));
      if (kind === 'edge' || String(span) !== String(to)) this.edit({ kind, span, to });
      this.setPendingLink(undefined);
      return;
    }
    const [first, last] = focusedBox.node.span.map((edu) => treeMessage.tree.ranges[edu]);
    if (first && last) this.postMessage({ kind: 'select', start: first.start, end: last.end });
  }

  accept(): void {
    const { analysisId, ranges } = this.treeMessage?.tree ?? {};
    const edu = ranges?.[(this.focusedBoundary ?? NaN) - this.firstEduIndex];
    if (edu && analysisId) this.postMessage({ kind: 'accept', offset: edu.start, analysisId });
  }

  editRelation(kind: 'relation' | 'nuclearity' | 'signals'): void {
    const boundary = this.focusedBoundary;
    if (boundary !== undefined) this.edit({ kind, boundary });
  }

  editEdu(kind: 'split' | 'merge'): void {
    const eduIndex = this.focusedEduIndex;
    if (eduIndex !== undefined) {
      this.edit(kind === 'split' ? { kind, eduIndex } : { kind, boundary: eduIndex });
    }
  }

  editEdge({ source, target }: DiagramEdge): void {
    this.edit({ kind: 'edge', span: source, to: target });
  }

  /** Starts a link from the focused span. Without `kind`, cancels the pending one. */
  setPendingLink(kind: PendingLink['kind'] | undefined): void {
    const source = this.viewer.focusedBox;
    this.pendingLink = kind && source && { kind, source };
    this.viewer.canvas.highlight('moving', this.pendingLink?.source);
    this.viewer.focus(source, false);
  }

  private edit(action: TreeAction): void {
    const { analysisId, fileVersion } = this.treeMessage?.tree ?? {};
    if (this.isPredicted || this.isEditableFile) {
      this.postMessage({ kind: 'edit', action, analysisId, fileVersion });
    }
  }

  private getDocumentEduSpan({ node }: LayoutBox) {
    return shiftSpan(node.span, this.firstEduIndex);
  }
}
