import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders, RequestListener } from 'node:http';
import { join } from 'node:path';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CrawlDelayError, Fetcher } from '../../server/src/crawler/fetcher';
import { WebSource } from '../../server/src/crawler/web-source';
import { createTempDirectory } from '../support/command';
import {
  createArticleHtml,
  createRedirectHandler,
  createRssFeed,
  startLoopbackServer,
} from '../support/loopback';

const SIGNAL = new AbortController().signal;
const LIMITS = { maxBodyBytes: 10_000, timeoutMs: 20_000, minIntervalMs: 0 };
const SENTENCE = 'The ferry was late because it rained.';
const HOUR_MS = 3_600_000;

const createFetcher = (...urls: URL[]) => new Fetcher(urls, SIGNAL, LIMITS);
const fetchText = async (url: URL) => (await createFetcher(url).fetchPage(url)).body.toString();

/** Answers the first `count` requests with `status` and `headers`, and later ones with `body`. */
function createFailingHandler(
  count: number,
  status: number,
  headers: OutgoingHttpHeaders,
  body = SENTENCE,
): RequestListener {
  return (_, response) => (count-- > 0 ? response.writeHead(status, headers).end() : response.end(body));
}

/** `readAll` returns the paragraphs that the source has until it is idle. */
function openSource(url: URL, ...otherUrls: URL[]) {
  const warnings: string[] = [];
  const resourceIds = new Set<string | undefined>();
  const source = new WebSource(url, createFetcher(url, ...otherUrls), {
    isProcessed: (resourceId) => resourceIds.has(resourceId),
    onWarning: (message) => warnings.push(message),
    signal: SIGNAL,
  });
  const readAll = async () => {
    const paragraphs: string[] = [];
    for (let text = await source.readNext(); text; text = await source.readNext()) {
      paragraphs.push(...text.paragraphs);
      resourceIds.add(text.resourceId);
    }
    return paragraphs;
  };
  return { readAll, warnings };
}

/** Mocks only `Date`, so sockets and timers still work. */
function advanceClock(durationMs: number): void {
  vi.setSystemTime(Date.now() + durationMs);
  onTestFinished(() => void vi.useRealTimers());
}

test.each([
  [
    'a group has several user agents',
    'User-agent: discourse-lens\n\nUser-agent: other\nDisallow: /a',
    '/a',
    false,
  ],
  [
    'other records do not end a group',
    'User-agent: discourse-lens\nSitemap: /s\nUser-agent: other\nDisallow: /a',
    '/a',
    false,
  ],
  [
    'matching groups are merged',
    'User-agent: discourse-lens\nDisallow: /b\nUser-agent: Discourse-Lens\nDisallow: /a',
    '/a',
    false,
  ],
  [
    'a matching group replaces *',
    'User-agent: *\nDisallow: /\nUser-agent: discourse-lens\nDisallow:',
    '/a',
    true,
  ],
  ['the longest rule applies', 'User-agent: *\nAllow: /a/b\nDisallow: /a', '/a/b', true],
  ['an encoded rule matches', 'User-agent: *\nDisallow: /%7ea', '/~a', false],
  ['an encoded path matches', 'User-agent: *\nDisallow: /a', '/%61', false],
  ['a UTF-8 rule matches', 'User-agent: *\nDisallow: /ação', '/a%c3%a7%c3%a3o', false],
  ['an encoded slash is not a slash', 'User-agent: *\nDisallow: /a%2Fb', '/a/b', true],
  ['a byte-order mark is ignored', '\uFEFFUser-agent: *\r\nDisallow: /a', '/a', false],
])('robots.txt: %s', async (_, rules, path, isAllowed) => {
  const { url } = await startLoopbackServer({ '/robots.txt': rules, [path]: SENTENCE });
  expect(await fetchText(url(path)).catch(String)).toBe(
    isAllowed ? SENTENCE : 'Error: disallowed by robots.txt',
  );
});

test.each([
  ['x-gzip', gzipSync],
  ['br', brotliCompressSync],
])('the content encoding %s is decoded', async (encoding, compress) => {
  const { url } = await startLoopbackServer({
    '/': (_, response) => response.writeHead(200, { 'content-encoding': encoding }).end(compress(SENTENCE)),
  });
  expect(await fetchText(url('/'))).toBe(SENTENCE);
});

test.each([
  ['utf8', '/a%C3%A7%C3%A3o'],
  ['latin1', '/a%E7%E3o'],
] as const)('the bytes of a %s Location are preserved', async (encoding, expectedPath) => {
  const { url } = await startLoopbackServer({
    '/': ({ socket }) =>
      socket.end('HTTP/1.1 302 Found\r\nContent-Length: 0\r\nLocation: /ação\r\n\r\n', encoding),
    [expectedPath]: SENTENCE,
  });
  expect(await fetchText(url('/'))).toBe(SENTENCE);
});

describe('Retry-After', () => {
  const date = 'Sun, 03 Jan 2021 08:00:00 GMT';
  test.each([
    [429, { 'retry-after': '3600' }, 3600],
    [503, { 'retry-after': 'Sun, 03 Jan 2021 09:00:00 GMT', date }, 3600],
    [503, { 'retry-after': 'Sunday, 03-Jan-21 09:00:00 GMT', date }, 3600],
    [503, { 'retry-after': 'Sun Jan  3 09:00:00 2021', date }, 3600],
    [302, { 'retry-after': '3600', location: '/' }, 3600],
    [429, { 'retry-after': '-1' }, 60],
    [429, {}, 60],
  ])('status %i with %j postpones the host by %i s', async (status, headers, expectedSeconds) => {
    const { url, requests } = await startLoopbackServer({ '/': createFailingHandler(1, status, headers) });
    const fetcher = createFetcher(url('/'));
    await expect(fetcher.fetchPage(url('/'))).rejects.toThrow(`delay of ${expectedSeconds} s`);
    await expect(fetcher.fetchPage(url('/other'))).rejects.toThrow(CrawlDelayError);
    expect(requests.map(({ path }) => path)).toEqual(['/robots.txt', '/']);
    advanceClock(1000 * expectedSeconds);
    expect((await fetcher.fetchPage(url('/'))).body.toString()).toBe(SENTENCE);
  });

  test('a short delay is followed by at most two retries', async () => {
    const { url } = await startLoopbackServer({
      '/twice': createFailingHandler(2, 503, { 'retry-after': '0' }),
      '/three-times': createFailingHandler(3, 503, { 'retry-after': '0' }),
    });
    expect(await fetchText(url('/twice'))).toBe(SENTENCE);
    await expect(fetchText(url('/three-times'))).rejects.toThrow('HTTP status 503');
  });

  test('a postponed entry does not block other hosts, and is read after it has left the feed', async () => {
    const limited = await startLoopbackServer({
      '/': createFailingHandler(1, 429, { 'retry-after': '3600' }, createArticleHtml('It was postponed.')),
    });
    const routes = {
      '/feed': createRssFeed(limited.url('/').href, '/story'),
      '/story': createArticleHtml(SENTENCE),
    };
    const { url } = await startLoopbackServer(routes);
    const { readAll, warnings } = openSource(url('/feed'), limited.url('/'));
    expect(await readAll()).toEqual([SENTENCE]);
    routes['/feed'] = createRssFeed('/story');
    advanceClock(HOUR_MS / 2);
    expect(await readAll()).toEqual([]);
    advanceClock(HOUR_MS / 2);
    expect(await readAll()).toEqual(['It was postponed.']);
    expect(warnings).toEqual([expect.stringContaining('delay of 3600 s')]);
  });
});

test.each([
  ['etag', 'if-none-match', 'W/"v1"'],
  ['last-modified', 'if-modified-since', 'Sun, 03 Jan 2021 08:00:00 GMT'],
])('a feed with %s is polled with %s, and a failed link is retried', async (validator, condition, value) => {
  const feed = { value, links: ['/story'] };
  const statuses: number[] = [];
  const { url, requests } = await startLoopbackServer({
    '/moved': createRedirectHandler('/feed'),
    '/feed': ({ headers }, response) => {
      const status = headers[condition] === feed.value ? 304 : 200;
      statuses.push(status);
      response.writeHead(status, { [validator]: feed.value }).end(createRssFeed(...feed.links));
    },
    '/story': createFailingHandler(1, 500, {}, createArticleHtml(SENTENCE)),
    '/later': createArticleHtml('It was added later.'),
  });
  const { readAll, warnings } = openSource(url('/moved'));
  expect(await readAll()).toEqual([]);
  advanceClock(HOUR_MS);
  expect(await readAll()).toEqual([SENTENCE]);
  Object.assign(feed, { value: value.replace('1', '2'), links: ['/story', '/later'] });
  advanceClock(HOUR_MS);
  expect(await readAll()).toEqual(['It was added later.']);
  expect([statuses, warnings]).toEqual([[200, 304, 200], [expect.stringContaining('HTTP status 500')]]);
  expect(requests.filter(({ headers }) => headers.includes(condition)).map(({ path }) => path)).toEqual([
    '/feed',
    '/feed',
  ]);
});

test('the text content of an Atom entry keeps its angle brackets and paragraphs', async () => {
  const content = '<content type="text">If a &lt;b and c&gt; d, stop.\n\nThen wait.</content>';
  const { url } = await startLoopbackServer({
    '/': `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><id>1</id>${content}</entry></feed>`,
  });
  expect(await openSource(url('/')).readAll()).toEqual(['If a <b and c> d, stop.', 'Then wait.']);
});

describe('HTTPS', () => {
  /** Generates a self-signed certificate for `subjectAltName`. */
  async function startHttpsServer(subjectAltName: string, isTrusted: boolean) {
    const cwd = createTempDirectory({});
    const options = '-x509 -newkey ed25519 -nodes -subj /CN=test -keyout key.pem -out cert.pem'.split(' ');
    execFileSync('openssl', ['req', ...options, '-addext', `subjectAltName=${subjectAltName}`], {
      cwd,
      stdio: 'pipe',
    });
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(cwd, name), 'utf8'));
    if (isTrusted) {
      const defaultCertificates = getCACertificates();
      setDefaultCACertificates([cert]);
      onTestFinished(() => setDefaultCACertificates(defaultCertificates));
    }
    return startLoopbackServer(
      { '/feed': createRssFeed('/story'), '/story': createArticleHtml(SENTENCE) },
      { key, cert },
    );
  }

  test('a feed is read from a server with a trusted certificate', async () => {
    const { url } = await startHttpsServer('IP:127.0.0.1', true);
    expect(await openSource(url('/feed')).readAll()).toEqual([SENTENCE]);
  });

  test.each([
    ['IP:127.0.0.1', false, 'self-signed certificate'],
    ['DNS:news.example', true, "does not match certificate's altnames"],
  ])(
    'no request is sent if the certificate is for %s and trust is %s',
    async (subjectAltName, isTrusted, message) => {
      const { url, requests } = await startHttpsServer(subjectAltName, isTrusted);
      await expect(fetchText(url('/feed'))).rejects.toThrow(message);
      expect(requests).toEqual([]);
    },
  );
});
