import { globSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { VectorCache } from '../../server/src/storage/models/vector-cache';
import { createTempDirectory } from '../support/command';

const VECTORS = Int8Array.from({ length: 4000 }, (_, index) => index * 7);

function createCache(maxBytes = 1e7) {
  const directory = join(createTempDirectory({}), 'vectors');
  const listPaths = (pattern = '*/*') => globSync(join(directory, pattern));
  return { directory, listPaths, cache: new VectorCache({ directory, maxBytes }) };
}

test('an entry is read back by its key alone', () => {
  const { cache } = createCache();
  cache.write('a', VECTORS.subarray(10));
  expect([cache.read('a'), cache.read('b')]).toEqual([VECTORS.slice(10), undefined]);
});

test.skipIf(process.platform === 'win32')('only the user has access', () => {
  const { cache, directory, listPaths } = createCache();
  cache.write('a', VECTORS);
  const modes = [directory, ...listPaths('*'), ...listPaths()].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600]);
});

test.each([
  ['empty', (bytes: Buffer) => bytes.subarray(0, 0)],
  ['truncated', (bytes: Buffer) => bytes.subarray(0, -1)],
  ['altered', (bytes: Buffer) => bytes.fill(0, 100, 200)],
])('an entry that is %s is a miss, and can be replaced', (_, damage) => {
  const { cache, listPaths } = createCache();
  cache.write('a', VECTORS);
  const [path] = listPaths();
  writeFileSync(path, damage(readFileSync(path)));
  expect(cache.read('a')).toBeUndefined();
  cache.write('a', VECTORS);
  expect(cache.read('a')).toEqual(VECTORS);
});

test('the size stays within the limit, and an entry that was read outlives older ones', () => {
  const maxBytes = 128 * 3 * 4096;
  const { cache, listPaths } = createCache(maxBytes);
  const keys = range(500).map(String);
  for (const key of keys) cache.write(key, VECTORS);
  for (const path of listPaths()) utimesSync(path, 1, 1);
  const storedCount = listPaths().length;
  cache.read('499');
  for (const key of range(60)) cache.write(`new ${key}`, VECTORS);
  expect(storedCount).toBeGreaterThan(250);
  expect(sum(listPaths(), (path) => statSync(path).size)).toBeLessThanOrEqual(maxBytes);
  expect(cache.read('499')).toEqual(VECTORS);
});

test('a directory that cannot be created gives misses', () => {
  const directory = join(createTempDirectory({ file: '' }), 'file', 'vectors');
  const cache = new VectorCache({ directory, maxBytes: 1e7 });
  cache.write('a', VECTORS);
  expect(cache.read('a')).toBeUndefined();
});
