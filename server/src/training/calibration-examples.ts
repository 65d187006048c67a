import { quantile } from 'd3-array';
import { getCoarseRelation, getDisrptClass } from '../discourse/labels';
import type { AnnotatedDocument, PdtbRelation } from '../discourse/types';
import type { LinearDocumentAnalysis } from '../engines/linear/document-parse';
import { getRelationCalibrationFeatures } from '../engines/linear/rst/relation-classifier';
import { createCounterpartFinder } from '../evaluation/gold-counterparts';
import {
  findWordStart,
  getSecondLevelSense,
  indexGoldRelations,
  listArgumentBoundaries,
} from '../evaluation/gold-matching';
import {
  applyCalibration,
  type Calibration,
  type CalibrationExample,
  fitCalibration,
} from '../ml/calibration';

/** A gold document with its analysis by a model that was not trained on it. */
export interface HeldOutAnalysis {
  readonly gold: AnnotatedDocument;
  readonly analysis: LinearDocumentAnalysis;
}

/** The fraction of held-out boundaries below the default confidence threshold. */
export const LOW_CONFIDENCE_FRACTION = 0.13;

/** The DISRPT class of the PDTB relation types that have no sense. */
const CLASS_BY_SENSE_TYPE: Readonly<Partial<Record<PdtbRelation['type'], string>>> = {
  EntRel: 'elaboration',
  Hypophora: 'query',
};

export function getRelationCalibrationExamples({ gold, analysis }: HeldOutAnalysis): CalibrationExample[] {
  const goldByOffset = indexGoldRelations(gold);
  return collectRelationExamples(
    analysis,
    (offset, relation) => goldByOffset.get(offset) === getCoarseRelation(relation),
  );
}

/**
 * For a language without gold trees. A relation is correct only if its boundary is a gold argument boundary
 * with a sense of the same DISRPT class, so confidence is underestimated.
 */
export function getRelationCalibrationExamplesFromSenses({
  gold,
  analysis,
}: HeldOutAnalysis): CalibrationExample[] {
  const goldKeys = new Set(
    listArgumentBoundaries(gold).map(
      ({ offset, sense: { sense, type } }) =>
        `${offset} ${sense ? getDisrptClass(sense) : CLASS_BY_SENSE_TYPE[type]}`,
    ),
  );
  return collectRelationExamples(analysis, (offset, relation) =>
    goldKeys.has(`${findWordStart(gold.text, offset)} ${getDisrptClass(relation)}`),
  );
}

/** Skips non-explicit predictions across paragraphs that have no gold counterpart: corpora rarely annotate those. */
export function getSenseCalibrationExamples({ gold, analysis }: HeldOutAnalysis): CalibrationExample[] {
  const findCounterparts = createCounterpartFinder(gold.senses ?? []);
  return analysis.getSenses().flatMap((located) => {
    const { sense } = located;
    const prediction = analysis.getParsedSense(located);
    const counterparts = findCounterparts(sense);
    if (counterparts.length === 0 && !prediction.connective && prediction.argumentPair.eduIndex === 0) {
      return [];
    }
    return {
      evidence: prediction.calibrationFeatures,
      isCorrect: counterparts.some((other) => getSecondLevelSense(other) === getSecondLevelSense(sense)),
    };
  });
}

/** Fits the calibration and the default confidence threshold. `doubtThreshold` is the key in stored models. */
export function calibrateRelations(examples: readonly CalibrationExample[]): {
  calibration: Calibration;
  doubtThreshold: number;
} {
  const calibration = fitCalibration(examples);
  const confidences = examples.map(({ evidence }) => applyCalibration(calibration, evidence));
  return { calibration, doubtThreshold: quantile(confidences, LOW_CONFIDENCE_FRACTION) ?? 0 };
}

function collectRelationExamples(
  analysis: LinearDocumentAnalysis,
  matchesGold: (offset: number, relation: string) => boolean,
): CalibrationExample[] {
  return analysis.getParsedRelationNodes().map(({ node, boundary }) => ({
    evidence: getRelationCalibrationFeatures(node, node.label, node.probability),
    isCorrect: matchesGold(analysis.getEduRange(boundary).start, node.label.relation),
  }));
}
