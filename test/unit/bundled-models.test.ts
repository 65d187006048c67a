// A regression guard, for example against features that no longer match the bundled weights. The fixtures are small,
// easy and model-labelled, so their scores are not accuracy estimates.
import { expect, test } from 'vitest';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { evaluateEngine } from '../../server/src/evaluation/evaluate';
import { LANGUAGES } from '../../server/src/languages';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';

/** About 0.1 below the measured scores, or three of a fixture's 30 EDUs, so that a rebuilt model may differ. */
const SCORE_FLOORS: Record<string, Record<string, number>> = {
  en: { eduF1: 0.9, connectiveF1: 0.9, spanF1: 0.8, relationF1: 0.65, senseAccuracy: 0.75 },
  pt: { eduF1: 0.85, connectiveF1: 0.9, spanF1: 0.8, relationF1: 0.55, senseAccuracy: 0.6 },
  tr: { eduF1: 0.9, connectiveF1: 0.8, spanF1: 0.8, relationF1: 0.45, senseAccuracy: 0.6 },
};

const registry = new ModelRegistry('server/models');

test.each([...LANGUAGES.values()])('the bundled $name model meets its score floors', async ({ code }) => {
  const { documents, problems } = readCorpus([`test/fixtures/score-floors/${code}.lens`]);
  expect(problems).toEqual([]);

  const evaluation = await evaluateEngine(await registry.getEngine(code), documents, [], NEVER_ABORTED);

  const { documentCount, edus, connectives, parseval, senses } = evaluation.documents;
  expect(documentCount).toBe(3);
  const scores = {
    eduF1: edus.f1,
    connectiveF1: connectives.f1,
    spanF1: parseval.span.f1,
    relationF1: parseval.relation.f1,
    senseAccuracy: senses.accuracy,
  };
  for (const [metric, score] of Object.entries(scores)) {
    expect.soft(score, metric).toBeGreaterThanOrEqual(SCORE_FLOORS[code][metric]);
  }
});
