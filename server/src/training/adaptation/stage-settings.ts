import type { ClassifierStage } from '../../engines/linear/adaptation';
import type { LabelInventory } from '../../ml/residual-classifier';
import type { MaxEntSettings } from '../../ml/trainers/maxent';
import { getRelationLabelGroups, getSenseLabelGroups } from '../label-groups';
import {
  CONNECTIVE_SETTINGS,
  EXPLICIT_SENSE_SETTINGS,
  LINK_SETTINGS,
  NON_EXPLICIT_SENSE_SETTINGS,
  RELATION_SETTINGS,
  SEGMENTER_SETTINGS,
  TREE_SETTINGS,
} from '../settings';

interface StageSettings {
  readonly settings: MaxEntSettings;
  /** Set for the relation and sense stages, which are those that the `learner` setting applies to. */
  readonly getLabelGroups?: (label: string) => string[];
}

export const STAGE_SETTINGS: Readonly<Record<ClassifierStage, StageSettings>> = {
  units: { settings: SEGMENTER_SETTINGS },
  tree: { settings: TREE_SETTINGS },
  relations: { settings: RELATION_SETTINGS, getLabelGroups: getRelationLabelGroups },
  connectives: { settings: CONNECTIVE_SETTINGS },
  links: { settings: LINK_SETTINGS },
  marked: { settings: EXPLICIT_SENSE_SETTINGS, getLabelGroups: getSenseLabelGroups },
  unmarked: { settings: NON_EXPLICIT_SENSE_SETTINGS, getLabelGroups: getSenseLabelGroups },
};

const MIN_DAMPING = 30;

/**
 * The settings for training on top of a base model. Higher damping keeps rare features from overriding the base
 * model. A custom inventory has no pretrained weights, so it gets lower damping and more epochs.
 */
export function getAdaptationSettings(
  settings: MaxEntSettings,
  { isOwn: isCustom }: LabelInventory,
): MaxEntSettings {
  const { damping, dropout, epochs } = settings;
  return isCustom
    ? { ...settings, damping: damping / 5, dropout: 1.2 * dropout, epochs: Math.max(epochs, 10) }
    : { ...settings, damping: Math.max(damping, MIN_DAMPING) };
}
