import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { EduSpan, RstRelation } from '../../server/src/discourse/types';
import { encodeHeights } from '../../server/src/formats/lens/heights';
import { computeHeightsAfterMove, planSpanMove } from '../../server/src/lsp/commands/corrections/span-move';
import { getPropertyTestOptions } from '../support/property-test-options';
import { ANY_TREE, buildTestTree, listNonRootSpans } from '../support/trees';

const getSpanPairs = (relations: readonly RstRelation[]) => relations.map(({ left, right }) => [left, right]);

test('a move makes the two spans siblings and preserves their subtrees', async () => {
  await fc.assert(
    fc.property(ANY_TREE, (tree) => {
      const binary = tree.map((relation) => ({ ...relation, continuesNode: false }));
      const spans = listNonRootSpans(binary);
      const previousHeights = encodeHeights(tree);
      for (const span of spans) {
        for (const to of spans.filter(([first, last]) => first === span[1] + 1 || last === span[0] - 1)) {
          const siblings = to[0] < span[0] ? [to, span] : [span, to];
          if (getSpanPairs(binary).some((pair) => pair.join() === siblings.join())) continue;
          const move = planSpanMove(binary, span, to);
          const { relations } = move;
          const heights = computeHeightsAfterMove(move, (boundary) => previousHeights.get(boundary));
          const rebuilt = buildTestTree(
            ...relations.map(({ boundary }) => `${heights.get(boundary) ?? 0} NS any`),
          );
          expect(getSpanPairs(rebuilt)).toEqual(getSpanPairs(relations));
          expect(getSpanPairs(relations)).toContainEqual(siblings);
          const isInside = ([first, last]: EduSpan) =>
            siblings.some((sibling) => sibling[0] <= first && last <= sibling[1]);
          expect(listNonRootSpans(relations)).toEqual(expect.arrayContaining(spans.filter(isInside)));
        }
      }
    }),
    getPropertyTestOptions(40),
  );
});

test('a nucleus as the target includes its satellites between it and the span', () => {
  const move = planSpanMove(buildTestTree('1 NS cause', '3 NN list', '1 SN purpose'), [2, 2], [0, 0]);
  expect(getSpanPairs(move.relations)[1]).toEqual([
    [0, 1],
    [2, 2],
  ]);
  expect(move.label).toEqual({ nuclearity: 'NS', relation: 'purpose' });
});

test.each<[EduSpan, EduSpan, string]>([
  [[2, 2], [0, 0], '3 cannot reach 1 without crossing'],
  [[2, 2], [3, 3], '3 is attached to 4 already'],
  [[2, 2], [2, 3], 'shares units'],
  [[1, 2], [3, 3], 'no such span'],
  [[4, 9], [3, 3], 'no such span'],
])('%j cannot be attached to %j', (span, to, expectedMessage) => {
  expect(() => planSpanMove(buildTestTree('1 SN cause', '3 NN list', '1 SN purpose'), span, to)).toThrow(
    expectedMessage,
  );
});

test('confirmed heights outside the move are unchanged', () => {
  const confirmed = [0, 10, 20, 50, 50];
  const move = planSpanMove(
    buildTestTree(...confirmed.slice(1).map((height) => `${height} NN list`)),
    [1, 1],
    [2, 2],
  );
  const heights = computeHeightsAfterMove(move, (boundary) => confirmed[boundary]);
  expect([1, 2, 3, 4].map((boundary) => heights.get(boundary))).toEqual([2, 1, 50, 50]);
});
