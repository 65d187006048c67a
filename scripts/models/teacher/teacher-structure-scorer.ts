import { getPairLabelMask } from '../../../server/src/discourse/label-masks';
import { parseRstLabel, type RelationLabel, SAME_UNIT } from '../../../server/src/discourse/labels';
import { IN_SENTENCE } from '../../../server/src/discourse/rst-tree';
import type { LexiconIndex } from '../../../server/src/engines/linear/connective-lexicon';
import type { StructureScorer } from '../../../server/src/engines/linear/rst/paragraph-parser';
import {
  createContextFreePair,
  createNucleusPair,
  type NucleusPair,
} from '../../../server/src/engines/linear/rst/relation-features';
import type { CalibratedPrediction, SpanPair } from '../../../server/src/engines/linear/rst/rst-node';
import type { BoundaryCandidate } from '../../../server/src/engines/linear/rst/segmenter';
import type { ParserState } from '../../../server/src/engines/linear/rst/shift-reduce';
import { argmax, POSITIVE_LABEL_INDEX } from '../../../server/src/ml/classifier';
import { createCertainPrediction } from '../../../server/src/training/gold-oracle';
import type { TokenEmbeddings } from './embedding-store';
import type { TeacherClassifier } from './teacher-classifier';

/** Scores boundaries, parser actions and relations with teacher classifiers, which record each prediction. */
export class TeacherStructureScorer implements StructureScorer {
  private readonly labels: readonly RelationLabel[];
  private readonly pairLabelMask: readonly boolean[];
  private pairCount = 0;

  constructor(
    readonly lexicon: LexiconIndex,
    readonly units: TeacherClassifier<BoundaryCandidate>,
    readonly tree: TeacherClassifier<ParserState>,
    readonly relations: TeacherClassifier<NucleusPair>,
  ) {
    this.labels = relations.linear.labelSet.labels.map(parseRstLabel);
    this.pairLabelMask = getPairLabelMask(this.labels, undefined);
  }

  async setEmbeddings(embeddings: TokenEmbeddings): Promise<void> {
    for (const teacher of [this.units, this.tree, this.relations]) await teacher.setEmbeddings(embeddings);
  }

  predictBoundaryProbability(candidate: BoundaryCandidate): number {
    return this.units.predictAndRecord(candidate)[POSITIVE_LABEL_INDEX];
  }

  shouldReduce(state: ParserState): boolean {
    return this.tree.predictAndRecord(state)[POSITIVE_LABEL_INDEX] > 0.5;
  }

  predict(spanPair: SpanPair): CalibratedPrediction {
    const allowed = spanPair.level === IN_SENTENCE ? undefined : this.pairLabelMask;
    const label = this.labels[argmax(this.relations.predictAndRecord(createNucleusPair(spanPair), allowed))];
    // The student also classifies pairs without span context, so every second pair is recorded in that form
    // too.
    if (label.relation !== SAME_UNIT && this.pairCount++ % 2 === 0) {
      this.relations.predictAndRecord(createContextFreePair(spanPair), this.pairLabelMask);
    }
    return createCertainPrediction(label);
  }
}
