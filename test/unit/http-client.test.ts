import type { LookupAddress } from 'node:dns';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { Fetcher } from '../../server/src/crawler/fetcher';
import { createRedirectHandler, startLoopbackServer } from '../support/loopback';

type LookupCallback = (error: Error | null, records: LookupAddress[]) => void;

// Every hostname resolves to the loopback address, except `stalled.test`, whose lookup never completes.
const lookup = vi.hoisted(() =>
  vi.fn((hostname: string, _options: unknown, callback: LookupCallback) => {
    if (hostname !== 'stalled.test') setImmediate(callback, null, [{ address: '127.0.0.1', family: 4 }]);
  }),
);
vi.mock('node:dns', () => ({ lookup }));

const REJECTION = 'is not a configured source';

function createFetcher(
  configuredUrl: URL,
  { timeoutMs = 20_000, signal = new AbortController().signal } = {},
) {
  return new Fetcher([configuredUrl], signal, { maxBodyBytes: 1000, timeoutMs, minIntervalMs: 0 });
}

test('a configured hostname may resolve to a private address, with one lookup per request', async () => {
  const { port, requests } = await startLoopbackServer({ '/': 'Text.' });
  const url = new URL(`http://configured.test:${port}/`);
  lookup.mockClear();
  expect((await createFetcher(url).fetchPage(url)).body.toString()).toBe('Text.');
  expect([lookup.mock.calls.length, requests.length]).toEqual([2, 2]);
});

test.each(['other.test', 'configured.test', '127.0.0.1'])(
  'an unconfigured port of %s receives no request, by link or by redirect',
  async (hostname) => {
    const target = await startLoopbackServer({ '/': 'Private.' });
    const targetUrl = new URL(`http://${hostname}:${target.port}/`);
    const { port } = await startLoopbackServer({ '/': createRedirectHandler(targetUrl.href) });
    const url = new URL(`http://configured.test:${port}/`);
    await expect(createFetcher(url).fetchPage(targetUrl)).rejects.toThrow(REJECTION);
    await expect(createFetcher(url).fetchPage(url)).rejects.toThrow(REJECTION);
    expect(target.requests).toEqual([]);
  },
);

test('a redirect of robots.txt is subject to the address rule', async () => {
  const target = await startLoopbackServer({});
  const { url } = await startLoopbackServer({
    '/robots.txt': createRedirectHandler(`http://other.test:${target.port}/`),
  });
  await expect(createFetcher(url('/')).fetchPage(url('/'))).rejects.toThrow(REJECTION);
  expect(target.requests).toEqual([]);
});

test('credentials in a URL are sent to its host, and not to the target of a redirect', async () => {
  const target = await startLoopbackServer({ '/': 'Text.' });
  const source = await startLoopbackServer({
    '/': ({ headers }, response) =>
      response
        .writeHead(headers.authorization === `Basic ${btoa('user:a@b')}` ? 302 : 401, {
          location: target.url('/').href,
        })
        .end(),
  });
  const url = Object.assign(source.url('/'), { username: 'user', password: 'a@b' });
  await new Fetcher([url, target.url('/')], new AbortController().signal, {
    maxBodyBytes: 1000,
    timeoutMs: 20_000,
    minIntervalMs: 0,
  }).fetchPage(url);
  expect(target.requests.flatMap(({ headers }) => headers)).not.toContain('authorization');
});

test.each([
  ['identity', (text: string) => Buffer.from(text)],
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
])('a body with %s encoding is decoded up to the size limit', async (encoding, encode) => {
  const { url } = await startLoopbackServer({
    '/limit': (_, response) =>
      response.writeHead(200, { 'content-encoding': encoding }).end(encode('a'.repeat(1000))),
    '/over': (_, response) =>
      response.writeHead(200, { 'content-encoding': encoding }).end(encode('a'.repeat(1001))),
  });
  const fetcher = createFetcher(url('/'));
  expect((await fetcher.fetchPage(url('/limit'))).body.toString()).toBe('a'.repeat(1000));
  await expect(fetcher.fetchPage(url('/over'))).rejects.toThrow('larger than 1,000 bytes');
});

test('an oversized error page is not read', async () => {
  const { url } = await startLoopbackServer({
    '/robots.txt': (_, response) => response.writeHead(404).end('a'.repeat(5000)),
    '/': 'Text.',
  });
  expect((await createFetcher(url('/')).fetchPage(url('/'))).body.toString()).toBe('Text.');
});

test.each(['configured.test', 'stalled.test'])(
  'the timeout covers the body and the lookup: %s',
  async (hostname) => {
    const { port } = await startLoopbackServer({
      '/robots.txt': (_, response) => response.writeHead(200).write('#'),
    });
    const url = new URL(`http://${hostname}:${port}/`);
    await expect(createFetcher(url, { timeoutMs: 200 }).fetchPage(url)).rejects.toThrow(
      'timeout after 0.2 s',
    );
  },
);

test('aborting the signal cancels a pending request', async () => {
  const controller = new AbortController();
  const { url } = await startLoopbackServer({ '/robots.txt': () => controller.abort() });
  await expect(createFetcher(url('/'), { signal: controller.signal }).fetchPage(url('/'))).rejects.toThrow(
    'aborted',
  );
});
