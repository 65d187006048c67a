import { quantile } from 'd3-array';
import { LinearAnalyzer } from '../../server/src/engines/linear/analyzer';
import type { LinearEngineModel } from '../../server/src/engines/linear/model';
import type { Language } from '../../server/src/languages/language';
import { LOW_CONFIDENCE_FRACTION } from '../../server/src/training/calibration-examples';
import type { CorpusDirectory } from './corpus-directory';

/**
 * Fits the default confidence threshold on unlabelled text of several genres. Confidence is much lower out
 * of domain, so a threshold fitted on single-genre gold data would flag too many relations.
 */
export function fitConfidenceThreshold(
  model: LinearEngineModel,
  language: Language,
  corpusDirectory: CorpusDirectory,
): LinearEngineModel {
  const analyzer = new LinearAnalyzer(language, model);
  const confidences = corpusDirectory
    .sampleDocuments(language)
    .flatMap((text) => analyzer.analyze(text).flatten().relations)
    .map(({ confidence }) => confidence);
  const confidenceThreshold =
    quantile(confidences, LOW_CONFIDENCE_FRACTION) ?? model.discourse.doubtThreshold;
  return { ...model, discourse: { ...model.discourse, doubtThreshold: confidenceThreshold } };
}
