import { formatRstLabel, parseRstLabel, type RelationLabel } from '../discourse/labels';
import type { RstRelation } from '../discourse/types';
import type { StructureScorer } from '../engines/linear/rst/paragraph-parser';
import type { CalibratedPrediction, RstNode, SpanPair } from '../engines/linear/rst/rst-node';
import type { BoundaryCandidate } from '../engines/linear/rst/segmenter';
import type { ParserState } from '../engines/linear/rst/shift-reduce';
import type { Token } from '../engines/linear/syntax/token';
import { findIndexAtOffset } from '../text/range';
import type { ParsedDocument } from './parsed-document';

/** The label of a boundary that the gold tree lacks, such as an incorrect sentence boundary. */
export const UNKNOWN_LABEL = parseRstLabel('NN unknown');

export function createCertainPrediction(label: RelationLabel): CalibratedPrediction {
  return { label, profile: [], probability: 1, confidence: 1 };
}

/** A dynamic oracle: makes the parser reproduce the gold EDUs and tree on automatically parsed tokens. */
export class GoldStructureOracle implements StructureScorer {
  /** Maps the first token of each gold EDU to the EDU's index. */
  private readonly eduStarts = new Map<Token, number>();
  private readonly relationsByBoundary: ReadonlyMap<number | undefined, RstRelation>;

  constructor({ gold, blocks }: ParsedDocument) {
    this.relationsByBoundary = new Map(gold.relations?.map((relation) => [relation.boundary, relation]));
    let previousEduIndex = -1;
    for (const { start, sentences } of blocks) {
      for (const token of sentences.flat()) {
        const eduIndex = findIndexAtOffset(gold.units ?? [], start + token.start);
        if (eduIndex !== previousEduIndex) this.eduStarts.set(token, eduIndex);
        previousEduIndex = eduIndex;
      }
    }
  }

  predictBoundaryProbability({ tokens, index }: BoundaryCandidate): number {
    return +this.eduStarts.has(tokens[index]);
  }

  shouldReduce({ middle, next }: ParserState): boolean {
    return this.getHeightBefore(middle) < this.getHeightBefore(next);
  }

  predict({ right }: SpanPair): CalibratedPrediction {
    const relation = this.getRelationBefore(right);
    return createCertainPrediction(relation ? parseRstLabel(formatRstLabel(relation)) : UNKNOWN_LABEL);
  }

  private getRelationBefore({ first }: RstNode): RstRelation | undefined {
    return this.relationsByBoundary.get(this.eduStarts.get(first.firstToken));
  }

  /**
   * The size in EDUs of the gold node that splits before `node`. Reducing the smaller of two nodes first
   * is the correct action even after the parser has diverged from the gold tree.
   */
  private getHeightBefore(node: RstNode): number {
    const relation = this.getRelationBefore(node);
    if (relation) return relation.right[1] - relation.left[0];
    return this.eduStarts.has(node.first.firstToken) ? Infinity : 0;
  }
}
