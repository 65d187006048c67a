import { getCoarseRelation } from '../discourse/labels';
import type { AnnotatedDocument, FlatAnalysis, PdtbRelation, PredictedSense } from '../discourse/types';
import { getExplicitConnectives } from '../formats/pdtb/senses';
import { computeCalibrationError } from '../ml/calibration';
import type { Range } from '../text/range';
import { createCounterpartFinder } from './gold-counterparts';
import {
  findWordStart,
  getParsevalKeys,
  getRangeKey,
  getSecondLevelSense,
  indexGoldRelations,
  listArgumentBoundaries,
} from './gold-matching';
import { ConfusionMatrix, PrfScore } from './metrics';
import type { Mismatch } from './prediction-errors';

export const PARSEVAL_MEASURES = ['span', 'nuclearity', 'relation', 'full'] as const;

/** Accumulates end-to-end scores of analyses of raw text, for the layers that each gold document has. */
export class DocumentScores {
  documentCount = 0;
  readonly edus = new PrfScore();
  readonly connectives = new PrfScore();
  /** Intra-sentential EDU boundaries against gold argument boundaries, for documents without gold EDUs. */
  readonly argumentBoundaries = new PrfScore();
  /** A boundary is correct if both its offset and its coarse relation are. */
  readonly labelledBoundaries = new PrfScore();
  readonly parseval = {
    span: new PrfScore(),
    nuclearity: new PrfScore(),
    relation: new PrfScore(),
    full: new PrfScore(),
  };
  /** Coarse relations at correctly predicted boundaries. */
  readonly relations = new ConfusionMatrix();
  /** Level-2 senses of the predicted PDTB relations that have a gold counterpart. */
  readonly senses = new ConfusionMatrix();
  private readonly predictions: { confidence: number; isCorrect: boolean }[] = [];

  /** `onMismatch` receives each error that `edus`, `connectives`, `relations` or `senses` counts. */
  constructor(private readonly onMismatch?: (mismatch: Mismatch) => void) {}

  get measures() {
    const { edus, argumentBoundaries, connectives, labelledBoundaries, parseval } = this;
    return {
      units: edus,
      unitsAgainstArguments: argumentBoundaries,
      connectives,
      labelledBoundaries,
      parsevalSpan: parseval.span,
      parsevalNuclearity: parseval.nuclearity,
      parsevalRelation: parseval.relation,
      parsevalFull: parseval.full,
    };
  }

  add(gold: AnnotatedDocument, predicted: FlatAnalysis): void {
    this.documentCount++;
    if (gold.units) this.addRanges('unit', gold.text, gold.units, predicted.units);
    if (gold.senses && !gold.units) this.addArgumentBoundaries(gold, predicted);
    if (gold.relations?.length) this.addTree(gold, predicted);
    const goldConnectives = gold.connectives ?? (gold.senses && getExplicitConnectives(gold.senses));
    if (goldConnectives) {
      this.addRanges('connective', gold.text, goldConnectives, getExplicitConnectives(predicted.senses));
    }
    if (gold.senses) this.addSenses(gold.senses, predicted.senses);
  }

  get calibrationError(): number {
    return computeCalibrationError(this.predictions);
  }

  /** The fraction of boundaries with a confidence below `threshold`, and the error rate among them. */
  getLowConfidenceRates(threshold: number): { flaggedFraction: number; errorRate: number } {
    const flagged = this.predictions.filter(({ confidence }) => confidence < threshold);
    const errorCount = flagged.filter(({ isCorrect }) => !isCorrect).length;
    return {
      flaggedFraction: flagged.length && flagged.length / this.predictions.length,
      errorRate: errorCount && errorCount / flagged.length,
    };
  }

  /** Units are compared by their start, and connectives by their whole range. */
  private addRanges(layer: 'unit' | 'connective', text: string, ...lists: (readonly Range[])[]): void {
    const isUnit = layer === 'unit';
    const [gold, predicted] = lists.map(
      (ranges) => new Map(ranges.map((range) => [isUnit ? range.start : getRangeKey(range), range])),
    );
    (isUnit ? this.edus : this.connectives).add(gold.keys(), predicted.keys());
    if (!this.onMismatch) return;
    for (const [key, { start, end }] of [...gold, ...predicted]) {
      if (gold.has(key) && predicted.has(key)) continue;
      const label = isUnit ? 'boundary' : text.slice(start, end);
      const [goldLabel, predictedLabel] = gold.has(key) ? [label, null] : [null, label];
      this.onMismatch({ layer, offset: start, gold: goldLabel, predicted: predictedLabel });
    }
  }

  private addArgumentBoundaries(gold: AnnotatedDocument, { units }: FlatAnalysis): void {
    const { text } = gold;
    const isInsideSentence = (offset: number) =>
      /[\p{L}\p{N}][^\p{L}\p{N}.?!\n]*$/u.test(text.slice(Math.max(0, offset - 8), offset));
    this.argumentBoundaries.add(
      listArgumentBoundaries(gold)
        .map(({ offset }) => offset)
        .filter(isInsideSentence),
      units.map(({ start }) => findWordStart(text, start)).filter(isInsideSentence),
    );
  }

  private addTree(gold: AnnotatedDocument, predicted: FlatAnalysis): void {
    const { units = [], relations = [] } = gold;
    const goldNodes = getParsevalKeys(units, relations);
    const predictedNodes = getParsevalKeys(predicted.units, predicted.relations);
    for (const measure of PARSEVAL_MEASURES) {
      this.parseval[measure].add(
        goldNodes.map((node) => node[measure]),
        predictedNodes.map((node) => node[measure]),
      );
    }
    const goldByOffset = indexGoldRelations(gold);
    this.labelledBoundaries.goldCount += relations.length;
    for (const { boundary, relation, confidence } of predicted.relations) {
      const offset = predicted.units[boundary].start;
      const expected = goldByOffset.get(offset);
      const actual = getCoarseRelation(relation);
      const isCorrect = expected === actual;
      this.labelledBoundaries.predictedCount++;
      if (isCorrect) this.labelledBoundaries.correctCount++;
      if (expected) this.relations.add(expected, actual);
      if (expected && !isCorrect) {
        this.onMismatch?.({ layer: 'relation', offset, gold: expected, predicted: actual, confidence });
      }
      this.predictions.push({ confidence, isCorrect });
    }
  }

  /** A prediction is correct if it equals any of the gold senses at its location. */
  private addSenses(gold: readonly PdtbRelation[], predictions: readonly PredictedSense[]): void {
    const findCounterparts = createCounterpartFinder(gold);
    for (const relation of predictions) {
      const goldLabels = findCounterparts(relation).map(getSecondLevelSense);
      if (goldLabels.length === 0) continue;
      const predicted = getSecondLevelSense(relation);
      const expected = goldLabels.includes(predicted) ? predicted : goldLabels[0];
      this.senses.add(expected, predicted);
      if (expected === predicted) continue;
      const { connective, arg1, arg2, confidence } = relation;
      const offset = connective.at(0)?.start ?? Math.max(arg1[0].start, arg2[0].start);
      this.onMismatch?.({ layer: 'sense', offset, gold: expected, predicted, confidence });
    }
  }
}

export type MeasureName = keyof DocumentScores['measures'];
