// The hyperparameters of each classifier stage of the linear engine.
import type { MaxEntSettings } from '../ml/trainers/maxent';

export const SEGMENTER_SETTINGS: MaxEntSettings = {
  epochs: 8,
  learningRate: 0.12,
  damping: 10,
  dropout: 0.2,
  bits: 19,
};
export const TREE_SETTINGS: MaxEntSettings = {
  epochs: 8,
  learningRate: 0.06,
  damping: 10,
  dropout: 0.3,
  bits: 19,
};
export const RELATION_SETTINGS: MaxEntSettings = {
  epochs: 6,
  learningRate: 0.1,
  damping: 200,
  dropout: 0.5,
  bits: 22,
};
export const CONNECTIVE_SETTINGS: MaxEntSettings = {
  epochs: 10,
  learningRate: 0.12,
  damping: 0.5,
  dropout: 0.15,
  bits: 18,
};
export const LINK_SETTINGS: MaxEntSettings = {
  epochs: 8,
  learningRate: 0.1,
  damping: 0.5,
  dropout: 0.15,
  bits: 16,
};
export const EXPLICIT_SENSE_SETTINGS: MaxEntSettings = {
  epochs: 6,
  learningRate: 0.15,
  damping: 300,
  dropout: 0.2,
  bits: 18,
};
export const NON_EXPLICIT_SENSE_SETTINGS: MaxEntSettings = {
  epochs: 5,
  learningRate: 0.15,
  damping: 1500,
  dropout: 0.5,
  bits: 20,
};
