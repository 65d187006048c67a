import { mean, sum } from 'd3-array';

/** Formats a fraction in [0, 1] as percentage points with one decimal. */
export function formatPercentagePoints(fraction: number): string {
  return (100 * fraction).toFixed(1);
}

/** Micro-averaged precision, recall and F1. Each is 0 if its denominator is 0. */
export class PrfScore {
  goldCount = 0;
  predictedCount = 0;
  correctCount = 0;

  /** Adds the items of one document. Duplicates count once. */
  add<T>(gold: Iterable<T>, predicted: Iterable<T>): void {
    const [goldSet, predictedSet] = [new Set(gold), new Set(predicted)];
    this.goldCount += goldSet.size;
    this.predictedCount += predictedSet.size;
    for (const item of predictedSet) if (goldSet.has(item)) this.correctCount++;
  }

  addCounts({ goldCount, predictedCount, correctCount }: PrfScore): void {
    this.goldCount += goldCount;
    this.predictedCount += predictedCount;
    this.correctCount += correctCount;
  }

  get isEmpty(): boolean {
    return this.goldCount + this.predictedCount === 0;
  }

  get precision(): number {
    return this.correctCount && this.correctCount / this.predictedCount;
  }

  get recall(): number {
    return this.correctCount && this.correctCount / this.goldCount;
  }

  get f1(): number {
    return this.correctCount && (2 * this.correctCount) / (this.goldCount + this.predictedCount);
  }
}

export function computeAccuracy(byLabel: ReadonlyMap<string, PrfScore>): number {
  const total = new PrfScore();
  for (const score of byLabel.values()) total.addCounts(score);
  return total.recall;
}

/** The mean F1 of the labels that occur in the gold data. */
export function computeMacroF1(byLabel: ReadonlyMap<string, PrfScore>): number {
  return mean(byLabel.values(), ({ goldCount, f1 }) => (goldCount > 0 ? f1 : undefined)) ?? 0;
}

/** Overall and per-label scores of a single-label classifier. */
export class ConfusionMatrix {
  readonly byLabel = new Map<string, PrfScore>();
  /** Indexed by gold label, then by predicted label. */
  readonly counts = new Map<string, Map<string, number>>();
  count = 0;

  add(gold: string, predicted: string): void {
    this.count++;
    const row = this.counts.get(gold) ?? new Map<string, number>();
    this.counts.set(gold, row.set(predicted, (row.get(predicted) ?? 0) + 1));
    this.getLabelScore(gold).goldCount++;
    this.getLabelScore(predicted).predictedCount++;
    if (gold === predicted) this.getLabelScore(gold).correctCount++;
  }

  get accuracy(): number {
    return computeAccuracy(this.byLabel);
  }

  get macroF1(): number {
    return computeMacroF1(this.byLabel);
  }

  /** The mean F1, weighted by each label's gold count. */
  get weightedF1(): number {
    return this.count && sum(this.byLabel.values(), ({ goldCount, f1 }) => goldCount * f1) / this.count;
  }

  /** The entries of `byLabel` by descending gold count. */
  listLabelsByFrequency(): [label: string, score: PrfScore][] {
    return [...this.byLabel].sort(([, a], [, b]) => b.goldCount - a.goldCount);
  }

  private getLabelScore(label: string): PrfScore {
    const score = this.byLabel.get(label) ?? new PrfScore();
    this.byLabel.set(label, score);
    return score;
  }
}
