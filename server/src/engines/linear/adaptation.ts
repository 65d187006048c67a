import { UNLABELLED, UNRELATED_LABEL } from '../../discourse/labels';
import type { AnalysisLayer } from '../../discourse/types';
import { type Calibration, IDENTITY_CALIBRATION } from '../../ml/calibration';
import { computeTableLength, createLabelSet } from '../../ml/classifier';
import type { ClassifierParameters } from '../../ml/classifier-factory';
import type { LinearWeights } from '../../ml/linear-model';
import type { ResidualModel } from '../../ml/residual-classifier';
import type { ConnectiveLexicon } from './connective-lexicon';
import type { DiscourseModel, LinearEngineModel } from './model';
import { NOT_A_CONNECTIVE } from './senses/connectives';
import type { SenseModel } from './senses/sense-parser';
import type { ShallowSyntaxModel } from './syntax/syntax-analyzer';

export const STRUCTURE_STAGES = ['units', 'tree', 'relations'] as const;
export const SENSE_STAGES = ['connectives', 'links', 'marked', 'unmarked'] as const;
export const CLASSIFIER_STAGES = [...STRUCTURE_STAGES, ...SENSE_STAGES];
/**
 * A trainable classifier of the pipeline, by its stored key. `units` is the segmenter, `tree` the
 * shift-reduce classifier, `links` the argument classifier, and `marked` and `unmarked` the explicit and
 * non-explicit sense classifiers.
 */
export type ClassifierStage = (typeof CLASSIFIER_STAGES)[number];

/**
 * The parameters that retraining adds to a bundled model, or uses instead of one. The keys are stored in
 * retrained models.
 */
export interface Adaptation {
  readonly language: string;
  /** True if the bundled discourse weights are not used. */
  readonly fromScratch: boolean;
  /** Present only for a language without a bundled model. */
  readonly syntax?: ShallowSyntaxModel;
  /** The residual model of each retrained stage. */
  readonly adjustments: Partial<Record<ClassifierStage, ResidualModel>>;
  readonly newConnectives: ConnectiveLexicon;
  readonly implicitConnectives: SenseModel['implicitConnectives'];
  /**
   * Confidence calibration for relations, with the low-confidence threshold. Absent if there was too little
   * data.
   */
  readonly relationScale?: { readonly calibration: Calibration; readonly doubtThreshold: number };
  /** Confidence calibration for senses. Absent if there was too little data. */
  readonly senseScale?: Calibration;
  /** The layers with enough gold training data to be removed from `withoutGold`. */
  readonly taught: readonly AnalysisLayer[];
  /** Fingerprints of the training documents. */
  readonly trainedOn: readonly number[];
}

export const EMPTY_LEXICON: ConnectiveLexicon = { phrases: [], pairs: [] };

function createZeroWeights(...labels: string[]): LinearWeights {
  const labelSet = createLabelSet(labels);
  return { ...labelSet, step: 0, cells: new Int8Array(computeTableLength(labelSet, 0)) };
}

const ZERO_CONFIDENCE: Calibration = [-10];

/** The untrained model: every sentence is one EDU, and there are no senses. */
const BLANK_MODEL: DiscourseModel = {
  structure: {
    lexicon: EMPTY_LEXICON,
    units: createZeroWeights('no', 'yes'),
    tree: createZeroWeights('no', 'yes'),
    relations: createZeroWeights(`NN ${UNLABELLED}`),
    calibration: ZERO_CONFIDENCE,
  },
  senses: {
    lexicon: EMPTY_LEXICON,
    connectives: createZeroWeights('Explicit', NOT_A_CONNECTIVE),
    links: createZeroWeights('no', 'yes'),
    marked: createZeroWeights(UNLABELLED),
    unmarked: createZeroWeights(UNRELATED_LABEL),
    implicitConnectives: {},
    calibration: ZERO_CONFIDENCE,
  },
  doubtThreshold: 0,
  withoutGold: ['structure', 'senses'],
  trainedOn: [],
};
/** The fallback for a relation classifier that was trained from scratch without calibration data. */
const UNCALIBRATED_SCALE = { calibration: IDENTITY_CALIBRATION, doubtThreshold: 0.3 };

export function getStageParameters(
  { structure, senses }: DiscourseModel,
  stage: ClassifierStage,
): ClassifierParameters {
  return { ...structure, ...senses }[stage];
}

/** Returns the adapted model, which shares the weights of `bundled` without copying them. */
export function applyAdaptation(
  bundled: LinearEngineModel | undefined,
  adaptation: Adaptation,
): LinearEngineModel {
  const { language, adjustments, newConnectives, taught } = adaptation;
  const syntax = adaptation.syntax ?? bundled?.syntax;
  if (!syntax) {
    throw new Error(
      `Cannot apply the adaptation for language "${language}": it has no syntax model, and no bundled model was given.`,
    );
  }
  const base = adaptation.fromScratch ? undefined : bundled?.discourse;
  const initialModel = base ?? BLANK_MODEL;
  const attachResiduals = (stages: readonly ClassifierStage[]) =>
    Object.fromEntries(
      stages.flatMap((stage) => {
        const adjustment = adjustments[stage];
        return adjustment ? [[stage, { base: base && getStageParameters(base, stage), adjustment }]] : [];
      }),
    );
  const { lexicon, implicitConnectives, calibration } = initialModel.senses;
  const isTrainedFromScratch = (...stages: ClassifierStage[]) =>
    !base && stages.some((stage) => adjustments[stage]);
  const relationScale =
    adaptation.relationScale ?? (isTrainedFromScratch('relations') ? UNCALIBRATED_SCALE : undefined);
  return {
    language,
    syntax,
    discourse: {
      structure: {
        ...initialModel.structure,
        ...attachResiduals(STRUCTURE_STAGES),
        calibration: relationScale?.calibration ?? initialModel.structure.calibration,
      },
      senses: {
        ...initialModel.senses,
        ...attachResiduals(SENSE_STAGES),
        lexicon: {
          phrases: [...lexicon.phrases, ...newConnectives.phrases],
          pairs: [...lexicon.pairs, ...newConnectives.pairs],
        },
        implicitConnectives: { ...adaptation.implicitConnectives, ...implicitConnectives },
        calibration:
          adaptation.senseScale ??
          (isTrainedFromScratch('marked', 'unmarked') ? IDENTITY_CALIBRATION : calibration),
      },
      doubtThreshold: relationScale?.doubtThreshold ?? initialModel.doubtThreshold,
      withoutGold: initialModel.withoutGold.filter((layer) => !taught.includes(layer)),
      trainedOn: [...initialModel.trainedOn, ...adaptation.trainedOn],
    },
  };
}

/** Returns an adaptation without residuals or new connectives. */
export function createEmptyAdaptation(
  language: string,
  fromScratch: boolean,
  syntax?: ShallowSyntaxModel,
): Adaptation {
  const emptyFields = { adjustments: {}, implicitConnectives: {}, taught: [], trainedOn: [] };
  return { language, fromScratch, syntax, newConnectives: EMPTY_LEXICON, ...emptyFields };
}
