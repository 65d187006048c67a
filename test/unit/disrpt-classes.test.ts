import { expect, test } from 'vitest';
import { LABELS_BY_DISRPT_CLASS } from '../../server/src/discourse/disrpt-classes';
import { getDisrptClass } from '../../server/src/discourse/labels';
import { createClassifier } from '../../server/src/ml/classifier-factory';
import { loadModel } from '../../server/src/storage/models/model-files';

test.each([
  ['Expansion.Restatement.Specification', 'reformulation'],
  ['Expansion.Alternative', 'alternation'],
  ['Expansion.List', 'conjunction'],
  ['Contingency.Goal', 'purpose'],
  ['Contingency.Negative-cause.NegResult', 'causal'],
  ['Contingency.Pragmatic cause.Justification', 'explanation'],
  ['Expansion.Conjunction;Temporal.Synchronous', 'conjunction'],
  ['Topic-Comment', 'comment'],
  ['topic-drift', 'conjunction'],
  ['topic-question', 'query'],
  ['consequence-s-e', 'causal'],
  ['elaboration-object-attribute-e', 'elaboration'],
  ['Problem-Solution-N', 'query'],
  ['temporal-same-time', 'temporal'],
  ['contrastmult', 'contrast'],
  ['Question_answer_pair', 'query'],
  ['Propósito'.normalize('NFD'), 'purpose'],
  ['Same_Unit', 'same-unit'],
  ['remark-n', null],
])('the class of %s is %s', (label, expected) => expect(getDisrptClass(label)).toBe(expected));

test('each of the 17 classes is its own class, and no label is in two', () => {
  const classes = Object.keys(LABELS_BY_DISRPT_CLASS);
  const labels = Object.values(LABELS_BY_DISRPT_CLASS).flatMap((list) => list.match(/\S+/g) ?? []);
  expect([classes.length, classes.map(getDisrptClass)]).toEqual([17, classes]);
  expect(new Set(labels).size).toBe(labels.length);
});

// The classes are feature values, so a change requires rebuilding the bundled models.
test('the relations of the bundled models have the classes that they were trained with', () => {
  const relations = ['en', 'pt', 'tr'].flatMap((code) =>
    createClassifier(loadModel(`server/models/${code}`).discourse.structure.relations).labelSet.labels.map(
      (label) => label.slice('NS '.length),
    ),
  );
  const relationsByClass = Map.groupBy([...new Set(relations)].sort(), getDisrptClass);
  expect([...relationsByClass].map(([name, members]) => `${name ?? ''}: ${members.join(' ')}`).sort())
    .toMatchInlineSnapshot(`
    [
      "alternation: alternation joint-disjunction",
      "attribution: attribution attribution-negative attribution-positive",
      "causal: causal causal-cause causal-result non-volitional-cause non-volitional-result volitional-cause volitional-result",
      "comment: comment evaluation evaluation-comment interpretation",
      "concession: adversative-concession comparison concession",
      "condition: condition contingency-condition",
      "conjunction: conjunction joint joint-list joint-other list",
      "contrast: adversative-antithesis adversative-contrast antithesis contrast",
      "elaboration: elaboration elaboration-additional elaboration-attribute parenthetical",
      "explanation: evidence explanation explanation-evidence explanation-justify explanation-motivation justify motivation",
      "frame: background context-background frame",
      "mode: means mode mode-manner mode-means",
      "organization: organization organization-heading organization-phatic organization-preparation",
      "purpose: enablement purpose purpose-attribute purpose-goal",
      "query: query solutionhood topic-question topic-solutionhood",
      "reformulation: conclusion reformulation restatement restatement-partial restatement-repetition",
      "same-unit: same-unit",
      "temporal: circumstance context-circumstance joint-sequence sequence temporal",
    ]
  `);
});
