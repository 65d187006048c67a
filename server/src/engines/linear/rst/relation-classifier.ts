import { sum } from 'd3-array';
import { getLayoutMasks, getPairLabelMask, type LayoutMasks } from '../../../discourse/label-masks';
import {
  formatRstLabel,
  getCoarseRelation,
  parseRstLabel,
  type RelationLabel,
  SAME_UNIT,
} from '../../../discourse/labels';
import type { OutlineLayout } from '../../../discourse/outline';
import { createDistribution, type LabelDistribution, rankLabelGroups } from '../../../discourse/ranking';
import { IN_DOCUMENT, IN_SENTENCE } from '../../../discourse/rst-tree';
import { applyCalibration, type Calibration, logit } from '../../../ml/calibration';
import type { Classifier } from '../../../ml/classifier';
import { type ClassifierParameters, createClassifier } from '../../../ml/classifier-factory';
import { createTerm, type Term } from '../../../ml/features/term';
import { classifyAttachment } from '../pair-features';
import { getConstrainedLabel } from './constraints';
import { createNucleusPair, type NucleusPair, RELATION_FEATURES } from './relation-features';
import type { CalibratedPrediction, RelationPrediction, SpanPair } from './rst-node';

/** The number of terms in the profile of a class with probability 1. */
const PROFILE_LENGTH = 8;

const getClassName = ({ disrptClass, relation }: RelationLabel) => disrptClass ?? relation;

/** The order of the features is that of the stored calibration weights. */
export function getRelationCalibrationFeatures(
  spans: SpanPair,
  label: RelationLabel,
  probability: number,
): number[] {
  const { left, right, level } = spans;
  const nuclei = createNucleusPair(spans);
  const inSentence = +(level === IN_SENTENCE);
  return [
    logit(probability),
    probability,
    inSentence,
    inSentence * logit(probability),
    inSentence * logit(right.first.startProbability),
    inSentence * right.first.startProbability,
    left.last.startProbability,
    +(level === IN_DOCUMENT),
    +(nuclei.tokensBetween === 0),
    +(classifyAttachment(nuclei).text === 'unlinked'),
    +(label.relation === SAME_UNIT),
    +(label.nuclearity === 'NN'),
    +(label.nuclearity === 'SN'),
  ];
}

/** Predicts the relation and nuclearity of two spans, or of two EDUs without context. */
export class RelationClassifier {
  readonly model: Classifier;
  readonly labels: readonly RelationLabel[];
  private readonly relationNames: readonly string[];
  private readonly coarseRelations: readonly string[];
  private readonly classNames: readonly string[];
  private readonly classTerms: readonly Term[];
  private readonly betweenEdusMask: readonly boolean[];
  private readonly layoutMasks: Partial<Record<OutlineLayout, LayoutMasks>> = {};

  constructor(
    parameters: ClassifierParameters,
    private readonly calibration: Calibration,
  ) {
    this.model = createClassifier(parameters);
    this.labels = this.model.labelSet.labels.map(parseRstLabel);
    this.relationNames = this.labels.map(({ relation }) => relation);
    this.coarseRelations = this.relationNames.map(getCoarseRelation);
    this.classNames = this.labels.map(getClassName);
    this.classTerms = this.classNames.map(createTerm);
    this.betweenEdusMask = getPairLabelMask(this.labels, undefined);
  }

  predict(spans: SpanPair): CalibratedPrediction {
    const { level, layout } = spans;
    const features = RELATION_FEATURES.extract(createNucleusPair(spans));
    const probabilities = this.model.predictProbabilities(
      features,
      level === IN_SENTENCE ? undefined : this.betweenEdusMask,
    );
    const distribution = createDistribution(this.labels, probabilities);
    const confirmedLabel = getConstrainedLabel(spans);
    if (confirmedLabel) {
      const label = parseRstLabel(formatRstLabel(confirmedLabel));
      const profile = new Array<Term>(PROFILE_LENGTH).fill(createTerm(getClassName(label)));
      return { label, profile, probability: 1, confidence: 1, distribution };
    }
    const { label, profile, probability } = layout
      ? this.decodeInLayout(features, layout)
      : this.decode(probabilities);
    const confidence = applyCalibration(
      this.calibration,
      getRelationCalibrationFeatures(spans, label, probability),
    );
    return { label, profile, probability, confidence, distribution };
  }

  predictPair(pair: NucleusPair): RelationPrediction {
    return this.decode(
      this.model.predictProbabilities(RELATION_FEATURES.extract(pair), this.betweenEdusMask),
    );
  }

  /** Returns the distribution over relations or, if `byClass`, over DISRPT classes. */
  classifyPair(pair: NucleusPair, leftIsSatellite: boolean | undefined, byClass: boolean): LabelDistribution {
    const mask = getPairLabelMask(this.labels, leftIsSatellite);
    const probabilities = this.model.predictProbabilities(RELATION_FEATURES.extract(pair), mask);
    const groups = rankLabelGroups(probabilities, byClass ? this.classNames : this.relationNames);
    return {
      labels: groups.map(({ name }) => name),
      probabilities: groups.map(({ probability }) => probability),
    };
  }

  /** The probability is normalised over all possible labels, so that the preference does not inflate the confidence. */
  private decodeInLayout(
    features: Int32Array,
    layout: OutlineLayout,
  ): RelationPrediction & { probability: number } {
    const { preferred, possible } = (this.layoutMasks[layout] ??= getLayoutMasks(layout, this.labels));
    const { label, profile } = this.decode(this.model.predictProbabilities(features, preferred));
    const coarseRelation = getCoarseRelation(label.relation);
    const probability = sum(this.model.predictProbabilities(features, possible), (value, index) =>
      this.coarseRelations[index] === coarseRelation ? value : 0,
    );
    return { label, profile, probability };
  }

  private decode(probabilities: Float64Array): RelationPrediction & { probability: number } {
    const profile: Term[] = [];
    for (const { bestIndex, probability } of rankLabelGroups(probabilities, this.classNames)) {
      for (let count = Math.round(PROFILE_LENGTH * probability); count > 0; count--) {
        profile.push(this.classTerms[bestIndex]);
      }
    }
    const [{ bestIndex, probability }] = rankLabelGroups(probabilities, this.coarseRelations);
    return { label: this.labels[bestIndex], profile, probability };
  }
}
