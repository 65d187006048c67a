import { cumsum, maxIndex } from 'd3-array';
import type { EduSpan } from '../discourse/types';
import type { Constituent } from '../formats/rst/constituents';
import type { DiagramModel } from './model';

/** A diagram with more EDUs than this is initially folded. */
const MAX_UNFOLDED_EDUS = 20;
const OVERVIEW_COLUMNS = 8;

/**
 * Tracks which boundaries are visible; a span with none is folded. Boundaries are stable across edits, spans are not.
 */
export class FoldingState {
  private eduTexts: readonly string[] = [];
  private visibleBoundaries: boolean[] = [];

  /** Preserves the folds outside the changed EDUs. Returns false if the text was replaced rather than edited. */
  update({ units }: DiagramModel, roots: readonly Constituent[]): boolean {
    const [oldTexts, newTexts] = [this.eduTexts, units.map(({ text }) => text)];
    const sharedLength = Math.min(oldTexts.length, newTexts.length);
    let [prefixLength, suffixLength] = [0, 0];
    while (prefixLength < sharedLength && oldTexts[prefixLength] === newTexts[prefixLength]) prefixLength++;
    while (
      prefixLength + suffixLength < sharedLength &&
      oldTexts.at(-1 - suffixLength) === newTexts.at(-1 - suffixLength)
    ) {
      suffixLength++;
    }
    const changedCount = newTexts.length - prefixLength - suffixLength;
    this.eduTexts = newTexts;
    if (changedCount > MAX_UNFOLDED_EDUS) this.resetToOverview(roots);
    else {
      this.visibleBoundaries.splice(
        prefixLength,
        oldTexts.length - prefixLength - suffixLength,
        ...Array<boolean>(changedCount).fill(true),
      );
    }
    return prefixLength + suffixLength > 0 && changedCount <= MAX_UNFOLDED_EDUS;
  }

  resetToOverview(roots: readonly Constituent[]): void {
    this.visibleBoundaries = this.eduTexts.map(() => false);
    this.unfold(roots);
  }

  unfoldAll(): void {
    this.visibleBoundaries.fill(true);
  }

  fold([first, last]: EduSpan): void {
    this.visibleBoundaries.fill(false, first + 1, last + 1);
  }

  /** Unfolds the largest spans first, until `nodes` occupy `OVERVIEW_COLUMNS` columns. */
  unfold(nodes: readonly Constituent[]): void {
    let columns = nodes;
    do {
      const largestIndex = maxIndex(columns, ({ span }) => span[1] - span[0]);
      const children = columns.at(largestIndex)?.children ?? [];
      if (children.length === 0) return;
      for (const { span } of children.slice(1)) this.visibleBoundaries[span[0]] = true;
      columns = columns.toSpliced(largestIndex, 1).concat(children);
    } while (columns.length < OVERVIEW_COLUMNS);
  }

  /** Returns the `isFolded` argument of `computeLayout`. It is valid until this state changes. */
  createFoldPredicate(): (span: EduSpan) => boolean {
    const cumulativeCounts = cumsum(this.visibleBoundaries, Number);
    return ([first, last]) => cumulativeCounts[first] === cumulativeCounts[last];
  }
}
