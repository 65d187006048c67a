import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { getRejectionReason } from '../../server/src/crawler/address-rule';
import { generateBatches } from '../../server/src/crawler/batches';
import { CrawlDelayError, Fetcher } from '../../server/src/crawler/fetcher';
import { closeSources, openSources } from '../../server/src/crawler/open-sources';
import { extractMainText } from '../../server/src/crawler/page-text';
import { WebSource } from '../../server/src/crawler/web-source';
import { DeduplicationIndex } from '../../server/src/storage/self-training/deduplication-index';
import { createTempDirectory } from '../support/command';
import {
  createArticleHtml,
  createRedirectHandler,
  createRssFeed,
  startLoopbackServer,
} from '../support/loopback';
import { createToyText, createToyTexts } from '../support/toy-corpora';

const SIGNAL = new AbortController().signal;
const LIMITS = { maxBodyBytes: 10_000, timeoutMs: 20_000, minIntervalMs: 0 };

test.each<[string, string[], boolean]>([
  ['https://news.example/a', ['93.184.216.34', '2606:2800:220:1::1'], true],
  ['http://intranet.example:8080/a', ['10.0.0.7'], true],
  ['http://intranet.example:8081/a', ['10.0.0.7'], false],
  ['https://news.example/a', ['93.184.216.34', '192.168.0.1'], false],
  ['ftp://intranet.example:8080/a', [], false],
  ['file:///notes.txt', [], false],
  ['http://localhost/', ['::1'], false],
  ...['2130706433', '0x7f.1', '0.0.0.0', '169.254.0.1', '172.16.0.1', '100.64.0.1', '224.0.0.1']
    .concat(
      '[::ffff:10.0.0.1]',
      '[::10.0.0.1]',
      '[64:ff9b::10.0.0.1]',
      '[2002:a00:1::]',
      '[fd00::1]',
      '[fe80::1]',
    )
    .map((host): [string, string[], boolean] => [`http://${host}/`, [], false]),
])('the address rule on %s at %j allows: %s', (url, addresses, isAllowed) => {
  expect(getRejectionReason(new URL(url), addresses, new Set(['intranet.example:8080'])) === undefined).toBe(
    isAllowed,
  );
});

test('a feed yields the main text of its pages, and continues after each failed request', async () => {
  const unconfigured = await startLoopbackServer({});
  const expectedErrors = {
    '/secret': 'disallowed by robots.txt',
    '/to-secret': 'disallowed by robots.txt',
    '/missing': 'HTTP status 404',
    '/loop': 'more than 5 redirects',
    '/bomb': 'larger than 10,000 bytes',
    '/cut': 'closed',
    '/picture': 'unsupported content type',
    '/to-unlisted': 'is not a configured source',
    '/to-file': 'unsupported protocol',
  };
  const { url, requests } = await startLoopbackServer({
    '/robots.txt': 'User-agent: *\nDisallow: /secret',
    '/feed': createRssFeed(...Object.keys(expectedErrors), '/processed', '/moved'),
    '/to-secret': createRedirectHandler('/secret'),
    '/loop': createRedirectHandler('/loop'),
    '/bomb': (_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(' '.repeat(1e6))),
    '/cut': (_, response) => response.writeHead(200).write('<p>Half', () => response.destroy()),
    '/picture': (_, response) => response.writeHead(200, { 'content-type': 'image/svg+xml' }).end('<svg/>'),
    '/to-unlisted': createRedirectHandler(unconfigured.url('/').href),
    '/to-file': createRedirectHandler(
      pathToFileURL(join(createTempDirectory({ 'a.txt': 'Private.' }), 'a.txt')).href,
    ),
    '/moved': createRedirectHandler('/story'),
    '/story': createArticleHtml(createToyText(1)),
  });
  const warnings: string[] = [];
  const context = {
    isProcessed: (resourceId: string) => resourceId.endsWith('/processed'),
    onWarning: (problem: string) => warnings.push(problem),
    signal: SIGNAL,
  };
  const source = new WebSource(url('/feed'), new Fetcher([url('/feed')], SIGNAL, LIMITS), context);

  const paragraphs: string[] = [];
  for (let text = await source.readNext(); text; text = await source.readNext()) {
    paragraphs.push(...text.paragraphs);
  }
  expect(paragraphs).toEqual([createToyText(1)]);
  expect(warnings).toEqual(
    Object.entries(expectedErrors).map(([path, message]): unknown =>
      expect.stringMatching(`${path}: .*${message}`),
    ),
  );
  expect(unconfigured.requests).toEqual([]);
  expect(
    requests.filter(({ path }) => /robots|^\/secret|processed|feed/.test(path)).map(({ path }) => path),
  ).toEqual(['/robots.txt', '/feed']);
  expect(new Set(requests.map(({ method, headers }) => `${method} ${headers.sort().join()}`))).toEqual(
    new Set(['GET accept-encoding,connection,host,user-agent']),
  );
});

test.each([
  ['text/plain; charset="macintosh"', ''],
  ['text/html; charset=macintosh', '<meta charset="utf-8">'],
  ['text/html', '<meta charset="macintosh">'],
])('a page is decoded by its declared charset: %s %s', async (contentType, prefix) => {
  const sentence = 'A estação não abriu.';
  const body = iconv.encode(prefix + sentence, 'macintosh');
  const { url } = await startLoopbackServer({
    '/': (_, response) => response.writeHead(200, { 'content-type': contentType }).end(body),
  });
  const context = { isProcessed: () => false, onWarning: expect.unreachable, signal: SIGNAL };
  const source = new WebSource(url('/'), new Fetcher([url('/')], SIGNAL, LIMITS), context);
  expect((await source.readNext())?.paragraphs).toEqual([sentence]);
});

test('nothing is fetched while robots.txt fails, or before its crawl delay', async () => {
  const failing = await startLoopbackServer({
    '/robots.txt': (_, response) => response.writeHead(503).end(),
  });
  const slow = await startLoopbackServer({ '/robots.txt': 'User-agent: discourse-lens\nCrawl-delay: 600' });
  const fetcher = new Fetcher([failing.url('/'), slow.url('/')], SIGNAL, LIMITS);
  for (const path of ['/a', '/b']) {
    await expect(fetcher.fetchPage(failing.url(path))).rejects.toThrow('503 for robots.txt');
  }
  await expect(fetcher.fetchPage(slow.url('/'))).rejects.toThrow(CrawlDelayError);
  expect([...failing.requests, ...slow.requests].map(({ path }) => path)).toEqual([
    '/robots.txt',
    '/robots.txt',
  ]);
});

test('the main text of an HTML fragment is extracted', () => {
  expect(extractMainText('<p>It rained,<br>so we left.</p><script>go()</script>')).toEqual([
    'It rained, so we left.',
  ]);
});

async function* readBatches(directory: string, index: DeduplicationIndex, onIdle?: () => void) {
  const context = {
    isProcessed: (resourceId: string) => index.has(resourceId),
    onWarning: expect.unreachable,
    signal: SIGNAL,
  };
  const sources = await openSources([join(directory, 'text')], context, {
    watch: !!onIdle,
    excludedDirectories: [],
  });
  const options = {
    languages: ['en'],
    batchSize: 2,
    waitForText: !!onIdle,
    signal: SIGNAL,
    onIdle: () => onIdle?.(),
    onSkip: () => undefined,
  };
  try {
    yield* generateBatches(sources, index, options);
  } finally {
    await closeSources(sources);
  }
}

test('paragraphs are deduplicated across copies, edited files and a restart', async () => {
  const directory = createTempDirectory({
    ...createToyTexts(3),
    'text/copy.md': createToyText(0).replaceAll('. ', '.\r\n'),
    'text/other.txt': 'Ontem choveu muito na cidade, mas as crianças foram à escola e não se molharam.',
  });
  const first = new DeduplicationIndex(join(directory, 'taken'), []);
  const before = await readBatches(directory, first).next();
  writeFileSync(join(directory, 'text/0.txt'), `${createToyText(0)}\n\n${createToyText(3)}`);
  const after: string[][] = [];
  for await (const batch of readBatches(
    directory,
    new DeduplicationIndex(join(directory, 'taken'), first.pendingKeys),
  )) {
    after.push(batch);
  }
  expect([before.value, ...after]).toEqual([[0, 1].map(createToyText), [3, 2].map(createToyText)]);
});

test('a watched directory completes a partial batch', async () => {
  const directory = createTempDirectory(createToyTexts(1));
  const pendingTexts = [createToyText(1)];
  const writePendingTexts = () =>
    pendingTexts.splice(0).forEach((text) => writeFileSync(join(directory, 'text/late.txt'), text));
  const batches = readBatches(
    directory,
    new DeduplicationIndex(join(directory, 'taken'), []),
    writePendingTexts,
  );
  expect((await batches.next()).value).toEqual([0, 1].map(createToyText));
  await batches.return();
});
