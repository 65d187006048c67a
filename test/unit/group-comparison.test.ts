import { range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import {
  adjustPValues,
  computePermutationPValues,
  estimateRate,
} from '../../server/src/evaluation/rate-statistics';
import { readLens } from '../../server/src/formats/lens/reader';
import { readXml } from '../../server/src/formats/xml';
import { compareDocuments } from '../../server/src/queries/comparison/comparison-report';
import { partitionItems } from '../../server/src/queries/partition';
import { createGroupResolver } from '../../server/src/storage/corpora/grouping';

const OPTIONS = { permutationCount: 9999, seed: 1 };

describe('rate statistics', () => {
  test('without variation between documents, the interval is the exact Poisson interval', () => {
    // The chi-squared quantiles for a count of 20, from SciPy.
    expect(estimateRate([5, 5, 5, 5], [1000, 1000, 1000, 1000])).toEqual({
      rate: 0.005,
      interval: [expect.closeTo(0.00305413, 7), expect.closeTo(0.00772209, 7)],
    });
    expect(estimateRate([0, 0], [500, 500]).interval).toEqual([
      0,
      expect.closeTo(-Math.log(0.025) / 1000, 7),
    ]);
  });

  test('the interval is wide if one document has every occurrence, and absent for one document', () => {
    const [low, high] = estimateRate([20, 0, 0, 0], [1000, 1000, 1000, 1000]).interval ?? [];
    expect(low).toBeLessThan(0.001);
    expect(high).toBeGreaterThan(0.02);
    expect(estimateRate([3], [1000])).toEqual({ rate: 0.003 });
  });

  test('p-values approach those of all permutations, and depend only on the seed', () => {
    const counts = [9, 8, 7, 1, 2, 3].map((count) => [count, 4]);
    const computePValues = (seed: number) =>
      computePermutationPValues(counts, Array<number>(6).fill(100), [0, 0, 0, 1, 1, 1], { ...OPTIONS, seed });
    // Two of the 20 assignments are as extreme.
    expect(computePValues(1)).toEqual([expect.closeTo(0.1, 1.7), 1]);
    expect(computePValues(1)).toEqual(computePValues(1));
    expect(computePValues(2)).not.toEqual(computePValues(1));
  });

  test("Holm's adjustment is monotonic and at most 1", () =>
    expect(adjustPValues([0.04, 0.01, 0.035, 0.6, 0.7])).toEqual(
      [0.14, 0.05, 0.14, 1, 1].map((p) => expect.closeTo(p, 9) as number),
    ));
});

describe('compareDocuments', () => {
  const createSource = (group: string | undefined, index: number, labels: string, mark = '=') => {
    const name = `${group ?? 'other'}${index}`;
    const [document] = readLens(`= Text ${name} ends\n${mark} so go. | 1 ${labels}\n`, name);
    return { document, path: `${name}.lens`, group };
  };
  const SOURCES = [
    ...range(6).map((index) =>
      createSource('a<b', index, 'NS result; Explicit "so" Contingency.Cause.Result'),
    ),
    ...range(6).map((index) => createSource('c', index, 'NN list')),
    createSource('c', 6, 'NN list', '?'),
    createSource(undefined, 0, 'NN list'),
  ];
  const report = compareDocuments(SOURCES, 'x', OPTIONS);
  const getRows = (name: string) => report.tables.find((table) => table.name === name)?.rows;

  test('gives rates per 1,000 words of the whole, matched documents', () => {
    expect(getRows('groups')).toEqual([
      ['a<b', 6, 30],
      ['c', 6, 30],
    ]);
    expect(getRows('relations-rates')?.[1].slice(0, 4)).toMatchObject(['list', 'c', 6, { value: 200 }]);
    expect(getRows('relations-tests')?.[0].at(-2)).toMatchObject({
      value: expect.closeTo(2 / 924, 2) as number,
    });
    expect(report.notes.slice(0, 2)).toEqual([
      'Skipped 1 document(s) that --by does not match, such as other0.lens.',
      'Skipped 1 document(s) that are only partly annotated, such as c6.lens.',
    ]);
  });

  test('does not count a missing layer as zero', () => {
    expect(getRows('senses-rates')).toHaveLength(1);
    expect(getRows('senses-tests')).toBeUndefined();
    expect(report.documentTable.rows.at(-1)).toEqual([
      'c5',
      'c5.lens',
      'c',
      5,
      1,
      0,
      undefined,
      undefined,
      undefined,
    ]);
  });

  test('draws well-formed charts', () => {
    expect(report.charts.map(({ name }) => name)).toEqual([
      'relations.svg',
      'types.svg',
      'senses.svg',
      'connectives.svg',
    ]);
    expect(readXml(report.charts[0].content).text).toContain('a<b: 200.00');
    expect(report.charts.map(({ content }) => content).join()).not.toContain('NaN');
  });

  test('needs two groups', () =>
    expect(() => compareDocuments(SOURCES.slice(0, 2), 'x', OPTIONS)).toThrow(
      '--by x: expected at least two groups, got only "a<b"',
    ));
});

describe('partitionItems', () => {
  test.each([
    [100, [80, 10, 10], [80, 10, 10]],
    [3, [80, 10, 10], [1, 1, 1]],
    [10, [9, 1, 0], [9, 1, 0]],
  ])('divides %i items by %j', (count, weights, sizes) => {
    const parts = partitionItems(range(count), weights, 1);
    expect(parts.map(({ length }) => length)).toEqual(sizes);
    expect(parts.flat().sort((a, b) => a - b)).toEqual(range(count));
  });

  test('gives each part its share of each stratum', () => {
    const [, dev] = partitionItems(range(50), [8, 1, 1], 1, (item) => String(item % 5));
    expect(dev.map((item) => item % 5).sort()).toEqual([0, 1, 2, 3, 4]);
  });

  test('depends only on the seed', () => {
    const partition = (seed: number) => partitionItems(range(30), [8, 1, 1], seed);
    expect(partition(1)).toEqual(partition(1));
    expect(partition(2)).not.toEqual(partition(1));
  });
});

test('a regular expression for --by that backtracks without end is stopped', () => {
  const resolveGroup = createGroupResolver('^(a+)+$', [], 500);
  expect(resolveGroup({ path: 'a.rs3', name: 'aa' })).toBe('aa');
  expect(() => resolveGroup({ path: 'a.rs3', name: `${'a'.repeat(60)}b` })).toThrow(
    'ran for more than 0.5 s on a.rs3',
  );
});
