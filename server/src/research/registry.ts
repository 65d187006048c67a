import type { Experiment } from './experiment';
import { IMPLICIT_SENSE_EXPERIMENT } from './implicit-senses/experiment';
import type { Paper } from './options';
import { RELATION_EXPERIMENT } from './relations/experiment';

export const EXPERIMENTS: Readonly<Record<Paper, Experiment>> = {
  maziero: RELATION_EXPERIMENT,
  kurfali: IMPLICIT_SENSE_EXPERIMENT,
};
