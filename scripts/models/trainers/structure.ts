import type { ConnectiveLexicon } from '../../../server/src/engines/linear/connective-lexicon';
import type { StructureModel } from '../../../server/src/engines/linear/rst/paragraph-parser';
import { SEGMENTER_FEATURES } from '../../../server/src/engines/linear/rst/segmenter';
import { IDENTITY_CALIBRATION } from '../../../server/src/ml/calibration';
import type { CascadeWeights } from '../../../server/src/ml/cascade';
import { BINARY_LABELS } from '../../../server/src/ml/classifier';
import type { LinearWeights } from '../../../server/src/ml/linear-model';
import {
  collectLabelSet,
  type LabelledExample,
  trainCascade,
  trainMaxEnt,
} from '../../../server/src/ml/trainers/examples';
import { getRelationLabelGroups } from '../../../server/src/training/label-groups';
import { RELATION_SETTINGS, SEGMENTER_SETTINGS, TREE_SETTINGS } from '../../../server/src/training/settings';
import type { StructureExamples } from '../../../server/src/training/structure-examples';
import { resolveMaxEntSettings, type TrainingInitialization } from './initialization';

/** The weights of the segmenter, the shift-reduce parser and the relation classifier. */
export interface StructureWeights {
  readonly units: CascadeWeights;
  readonly tree: LinearWeights;
  readonly relations: LinearWeights;
}

export function trainStructure(
  examples: readonly StructureExamples[],
  lexicon: ConnectiveLexicon,
  initialization: TrainingInitialization<StructureWeights> = {},
): StructureModel & StructureWeights {
  const { initialWeights } = initialization;
  const [units, tree, relations] = (['units', 'tree', 'relations'] as const).map((stage) =>
    examples.flatMap((document): LabelledExample[] => document[stage]),
  );
  const [segmenterSettings, treeSettings, relationSettings] = [
    SEGMENTER_SETTINGS,
    TREE_SETTINGS,
    RELATION_SETTINGS,
  ].map((settings) => resolveMaxEntSettings(initialization, settings));
  const relationLabels = initialWeights?.relations ?? collectLabelSet(relations, getRelationLabelGroups);
  return {
    lexicon,
    units: trainCascade(SEGMENTER_FEATURES, units, BINARY_LABELS, segmenterSettings, initialWeights?.units),
    tree: trainMaxEnt(tree, BINARY_LABELS, treeSettings, initialWeights?.tree),
    relations: trainMaxEnt(relations, relationLabels, relationSettings, initialWeights?.relations),
    calibration: IDENTITY_CALIBRATION,
  };
}
