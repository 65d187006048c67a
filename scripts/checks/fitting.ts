import { ascending, descending, mean, sum, union } from 'd3-array';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { runToCompletion } from '../../server/src/discourse/time-slices';
import {
  applyCalibration,
  type Calibration,
  type CalibrationExample,
  fitCalibration,
} from '../../server/src/ml/calibration';
import {
  classifyTransitions,
  extractRelationEvidence,
  type MismatchParameters,
  scoreMeanings,
} from '../../server/src/queries/writing/connective-mismatch';
import { listTransitions } from '../../server/src/queries/writing/paragraphs';
import {
  collectUnlinkedCandidates,
  type UnlinkedParameters,
} from '../../server/src/queries/writing/unlinked-sentence';
import type { AnalyzedSample, Sample } from './sample';

/** A threshold is the strictest that catches this share of the tuning faults: the required 30%, and a margin. */
const TUNING_RECALL = 0.33;
/** Scaling the evidence down strengthens the L2 penalty, as each meaning has few examples for its weights. */
const RELATION_EVIDENCE_SCALE = 0.2;

const roundValue = (value: number) => Number(value.toPrecision(4));

/** Fits on centred evidence, on which coordinate descent converges, and returns weights for the raw evidence. */
function fitWeights(examples: readonly CalibrationExample[], scale = 1): Calibration {
  const means = examples[0].evidence.map(
    (_, column) => mean(examples, ({ evidence }) => evidence[column]) ?? 0,
  );
  const [bias, ...weights] = fitCalibration(
    examples.map(({ evidence, isCorrect }) => ({
      evidence: evidence.map((value, column) => (value - means[column]) * scale),
      isCorrect,
    })),
  );
  const rawWeights = weights.map((weight) => weight * scale);
  return [bias - sum(rawWeights, (weight, column) => weight * means[column]), ...rawWeights].map(roundValue);
}

/** Returns the score of the last fault that must be caught. `scores` has the detectable faults, clearest first. */
function selectThreshold(scores: readonly number[], faultCount: number): number {
  return roundValue(scores[Math.min(scores.length - 1, Math.ceil(TUNING_RECALL * faultCount))]);
}

export async function fitMismatch(sample: Sample): Promise<MismatchParameters> {
  const { engine, lexicon } = sample;
  const relations = [...union(engine.modelInfo.relationLabels.map(({ relation }) => relation))].sort();
  const collectExamples = async ({ paragraphs }: AnalyzedSample) => {
    const transitions = listTransitions(paragraphs).filter(({ opener }) => opener.meaning);
    return (await classifyTransitions(transitions, engine, lexicon, NEVER_ABORTED)).map(
      (distribution, index) => ({
        meaning: transitions[index].opener.meaning,
        evidence: extractRelationEvidence(distribution, relations),
      }),
    );
  };
  const examples: Awaited<ReturnType<typeof collectExamples>> = [];
  for (const text of sample.texts) examples.push(...(await collectExamples(text)));
  const meanings = [...union(examples.flatMap(({ meaning }) => meaning ?? []))].sort().map((meaning) => {
    const labelled = examples.map((example) => ({ ...example, isCorrect: example.meaning === meaning }));
    const weights = fitWeights(labelled, RELATION_EVIDENCE_SCALE);
    const prior = mean(examples, ({ evidence }) => applyCalibration(weights, evidence)) ?? 0;
    return { meaning, prior: roundValue(prior), weights };
  });
  const fits: number[] = [];
  let faultCount = 0;
  for await (const planted of sample.plantFaults('connective-mismatch')) {
    faultCount += planted.edits.length;
    for (const { meaning, evidence } of await collectExamples(planted)) {
      fits.push(
        scoreMeanings(evidence, meanings).find((score) => score.meaning === meaning)?.fit ?? Infinity,
      );
    }
  }
  return { relations, meanings, threshold: selectThreshold(fits.sort(ascending), faultCount) };
}

function listCandidates({ paragraphs }: AnalyzedSample) {
  return runToCompletion(collectUnlinkedCandidates(paragraphs)).flatMap((candidates, index) =>
    candidates.map(({ sentence, evidence }) => ({
      offset: paragraphs[index].block.start + sentence.start,
      evidence,
    })),
  );
}

/** `examples` has the inserted sentences that are candidates, and `faultCount` counts them all. */
async function collectInsertions(sample: Sample) {
  const examples: CalibrationExample[] = [];
  let faultCount = 0;
  for await (const planted of sample.plantFaults('unlinked-sentence')) {
    faultCount += planted.edits.length;
    const candidates = listCandidates(planted);
    for (const { start, end } of planted.edits) {
      const candidate = candidates.find(({ offset }) => start <= offset && offset < end);
      if (candidate) examples.push({ evidence: candidate.evidence, isCorrect: true });
    }
  }
  return { examples, faultCount };
}

export async function fitUnlinked(sample: Sample): Promise<UnlinkedParameters> {
  const negatives = sample.texts
    .flatMap(listCandidates)
    .map(({ evidence }) => ({ evidence, isCorrect: false }));
  const { examples, faultCount } = await collectInsertions(sample);
  const weights = fitWeights([...negatives, ...examples]);
  const probabilities = examples.map(({ evidence }) => applyCalibration(weights, evidence));
  return { weights, threshold: selectThreshold(probabilities.sort(descending), faultCount) };
}
