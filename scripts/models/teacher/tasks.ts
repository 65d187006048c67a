// For each discourse decision: the probe's input slots, and the training settings of the probe and the
// student.
import type { TokenSpanPair } from '../../../server/src/engines/linear/pair-features';
import {
  type NucleusPair,
  RELATION_FEATURES,
} from '../../../server/src/engines/linear/rst/relation-features';
import { type BoundaryCandidate, SEGMENTER_FEATURES } from '../../../server/src/engines/linear/rst/segmenter';
import { type ParserState, TREE_FEATURES } from '../../../server/src/engines/linear/rst/shift-reduce';
import type { ArgumentPair, ConnectiveLink } from '../../../server/src/engines/linear/senses/arguments';
import {
  EXPLICIT_SENSE_FEATURES,
  NON_EXPLICIT_SENSE_FEATURES,
} from '../../../server/src/engines/linear/senses/sense-features';
import type { MaxEntSettings } from '../../../server/src/ml/trainers/maxent';
import {
  EXPLICIT_SENSE_SETTINGS,
  NON_EXPLICIT_SENSE_SETTINGS,
  RELATION_SETTINGS,
  SEGMENTER_SETTINGS,
  TREE_SETTINGS,
} from '../../../server/src/training/settings';
import type { ProbeSlots } from './probe';
import type { TeacherTask } from './teacher-classifier';
import type { ProbeSettings } from './train-probe';

interface DistillationTask<C> extends TeacherTask<C> {
  readonly studentSettings: MaxEntSettings;
}

const LARGE_DATASET_SETTINGS: ProbeSettings = {
  epochs: 4,
  learningRate: 2e-3,
  dropout: 0.2,
  weightDecay: 0.1,
};
const SMALL_DATASET_SETTINGS: ProbeSettings = {
  epochs: 8,
  learningRate: 1e-3,
  dropout: 0.35,
  weightDecay: 0.3,
};

const getPairSlots = ({ left, right }: TokenSpanPair): ProbeSlots => [
  ...[left, right].flatMap((span) => [span.tokens, span.getTokenFromFirstWord(0), span.headPhrase.head]),
  left.lastToken,
];

export const SEGMENTATION_TASK: DistillationTask<BoundaryCandidate> = {
  features: SEGMENTER_FEATURES.full,
  getSlots: ({ tokens, index }) => [tokens[index - 1], tokens[index], tokens.at(index + 1)],
  probeSettings: LARGE_DATASET_SETTINGS,
  studentSettings: { ...SEGMENTER_SETTINGS, epochs: 3, learningRate: 0.2, damping: 2.5, dropout: 0.15 },
};

export const SHIFT_REDUCE_TASK: DistillationTask<ParserState> = {
  features: TREE_FEATURES,
  getSlots: ({ before, middle, next }) => [
    ...[before, middle, next].map(({ nucleus }) => nucleus.tokens),
    ...[middle, next].map(({ first }) => first.getTokenFromFirstWord(0)),
    ...[before, middle].map(({ last }) => last.lastToken),
  ],
  probeSettings: SMALL_DATASET_SETTINGS,
  studentSettings: { ...TREE_SETTINGS, epochs: 4, learningRate: 0.1, damping: 2.5, dropout: 0.2 },
};

export const RELATION_TASK: DistillationTask<NucleusPair> = {
  features: RELATION_FEATURES,
  getSlots: getPairSlots,
  probeSettings: { ...SMALL_DATASET_SETTINGS, epochs: 5 },
  studentSettings: { ...RELATION_SETTINGS, epochs: 3, learningRate: 0.2, damping: 50, dropout: 0.2 },
};

export const EXPLICIT_SENSE_TASK: DistillationTask<ConnectiveLink> = {
  features: EXPLICIT_SENSE_FEATURES,
  getSlots: ({ connective, arg2, arg1 }) => [
    connective.anchor.tokens,
    arg2.tokens,
    arg2.headPhrase.head,
    arg1.tokens,
  ],
  probeSettings: SMALL_DATASET_SETTINGS,
  studentSettings: { ...EXPLICIT_SENSE_SETTINGS, epochs: 2, damping: 75, dropout: 0.1 },
};

export const NON_EXPLICIT_SENSE_TASK: DistillationTask<ArgumentPair> = {
  features: NON_EXPLICIT_SENSE_FEATURES,
  getSlots: getPairSlots,
  probeSettings: SMALL_DATASET_SETTINGS,
  studentSettings: { ...NON_EXPLICIT_SENSE_SETTINGS, epochs: 2, damping: 375, dropout: 0.2 },
};
