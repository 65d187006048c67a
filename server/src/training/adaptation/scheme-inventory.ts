// Under a label scheme, a retrained stage starts from the base model's probabilities as the scheme maps them.
import { group } from 'd3-array';
import { formatRstLabel, isSenseLabel, parseRstLabel } from '../../discourse/labels';
import { mapRelation, mapSense } from '../../discourse/scheme/label-mapping';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { type Adaptation, type ClassifierStage, getStageParameters } from '../../engines/linear/adaptation';
import type { DiscourseModel } from '../../engines/linear/model';
import { computeTableLength, createLabelSet } from '../../ml/classifier';
import { createClassifier } from '../../ml/classifier-factory';
import type { LabelInventory, ResidualModel } from '../../ml/residual-classifier';

const LABEL_STAGES = ['relations', 'marked', 'unmarked'] as const;

/** Returns the scheme's labels that `baseLabels` map to. A base label without a target stays, as does each one without a scheme. */
export function mapBaseLabels(
  stage: ClassifierStage,
  baseLabels: readonly string[],
  { relations, senses }: LabelScheme = {},
): Omit<LabelInventory, 'isOwn'> {
  const listTargets = (label: string): readonly string[] => {
    if (stage === 'relations') {
      return relations ? mapRelation(relations, parseRstLabel(label)).targets.map(formatRstLabel) : [];
    }
    const isSense = (stage === 'marked' || stage === 'unmarked') && isSenseLabel(label);
    return senses && isSense ? mapSense(senses, label).targets : [];
  };
  const links = baseLabels.flatMap((label, baseIndex) => {
    const targets = listTargets(label);
    return (targets.length > 0 ? targets : [label]).map((target) => ({ target, baseIndex }));
  });
  const byTarget = group(links, ({ target }) => target);
  return {
    labels: [...byTarget.keys()],
    sources: Array.from(byTarget.values(), (members) => members.map(({ baseIndex }) => baseIndex)),
  };
}

/**
 * Returns a function that makes the untrained stages of an adaptation predict the labels of `scheme`. Otherwise
 * cross-validation would count as errors the labels that users see correctly mapped.
 */
export function createUntrainedStageMapper(
  base: DiscourseModel | undefined,
  scheme: LabelScheme | undefined,
): (adaptation: Adaptation) => Adaptation {
  if (!base || !scheme) return (adaptation) => adaptation;
  const residuals = LABEL_STAGES.map((stage): [ClassifierStage, ResidualModel] => {
    const baseLabels = createClassifier(getStageParameters(base, stage)).labelSet.labels;
    const inventory = { ...mapBaseLabels(stage, baseLabels, scheme), isOwn: false };
    const labelSet = createLabelSet(inventory.labels);
    const learnt = { ...labelSet, step: 0, cells: new Int8Array(computeTableLength(labelSet, 0)) };
    return [stage, { inventory, learnt }];
  });
  return (adaptation) => {
    const { adjustments, fromScratch } = adaptation;
    const untrained = residuals.filter(([stage]) => !fromScratch && !adjustments[stage]);
    return { ...adaptation, adjustments: { ...adjustments, ...Object.fromEntries(untrained) } };
  };
}
