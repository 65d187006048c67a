// The inputs of the calibrations. The first is the model's own log-odds, so `IDENTITY_CALIBRATION` returns its probability.
import { IN_DOCUMENT, IN_SENTENCE } from '../../discourse/rst-tree';
import { logit } from '../../ml/calibration';

/** `probability` is that of the boundary times that of its coarse relation. */
export function getRelationEvidence(probability: number, level: number): number[] {
  const isInSentence = +(level === IN_SENTENCE);
  return [logit(probability), isInSentence, isInSentence * logit(probability), +(level === IN_DOCUMENT)];
}

/** `probability` is that of the relation times that of its second-level sense. */
export function getSenseEvidence(probability: number, hasConnective: boolean): number[] {
  return [logit(probability), +hasConnective];
}
