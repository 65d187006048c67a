import { expect, test } from 'vitest';
import { needsClassMapping } from '../../server/src/evaluation/relation-mapping';

test.each([
  ['many classic relations', 'circumstance', 5, true],
  ['a rare relation that the model lacks', 'circumstance', 1, false],
  ['relations without a class', 'excuse', 5, false],
  ["the model's relations in another case", 'Causal', 5, false],
])('whether a corpus with %s is mapped to classes', (_, relation, count, expected) => {
  const goldRelations = Array.from({ length: 20 }, (_, index) => (index < count ? relation : 'joint'));
  expect(needsClassMapping(goldRelations, ['joint', 'causal'])).toBe(expected);
});
