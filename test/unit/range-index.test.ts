import { expect, test } from 'vitest';
import { RangeIndex } from '../../server/src/text/range-index';

const RANGES = {
  late: [{ start: 900, end: 905 }],
  long: [{ start: 0, end: 1000 }],
  split: [
    { start: 5, end: 9 },
    { start: 250, end: 256 },
  ],
  empty: [{ start: 512, end: 512 }],
};

test.each([
  [901, 902, ['late', 'long']],
  [0, 300, ['long', 'split']],
  [10, 249, ['long']],
  [256, 256, ['long', 'split']],
  [500, 512, ['long', 'empty']],
  [1001, 1100, []],
])(
  'a range index finds the items that overlap or touch %i..%i, in their order',
  (start, end, expectedNames) => {
    const index = new RangeIndex(Object.entries(RANGES), ([, ranges]) => ranges);
    expect(index.findItems([{ start, end }]).map(([name]) => name)).toEqual(expectedNames);
  },
);
