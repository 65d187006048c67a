import { expect, test } from 'vitest';
import { parseFeedEntries } from '../../server/src/crawler/feed';

const FEED_URL = new URL('https://news.example/feeds/all.xml');

const createAtom = (entry: string, feedAttributes = '', entryAttributes = '') =>
  `<?xml version="1.0"?>\n<feed xmlns="http://www.w3.org/2005/Atom" ${feedAttributes}><title>News</title><entry ${entryAttributes}><id>1</id>${entry}</entry></feed>`;
const createRss = (item: string, channelAttributes = '') =>
  `<rss version="2.0"><channel ${channelAttributes}><title>News</title><item><title>Rain</title>${item}</item></channel></rss>`;
const createJsonFeed = (item: object) =>
  JSON.stringify({
    version: 'https://jsonfeed.org/version/1.1',
    title: 'News',
    items: [{ id: '1', ...item }],
  });

test.each([
  ['the alternate link', createAtom('<link rel="edit" href="/edit"/><link href="a"/>'), '/feeds/a'],
  [
    'the HTML alternate',
    createAtom('<link type="application/pdf" href="/a.pdf"/><link type="text/html" href="/a"/>'),
    '/a',
  ],
  ['the source of the content', createAtom('<content type="text/html" src="a" xml:base="/c/"/>'), '/c/a'],
  [
    'under xml:base of the feed',
    createAtom('<link href="a?x=1&amp;copy=2"/>', 'xml:base="/f/"'),
    '/f/a?x=1&copy=2',
  ],
  [
    'under nested xml:base',
    createAtom('<link href="a" xml:base="l/"/>', 'xml:base="../f/"', 'xml:base="e/"'),
    '/f/e/l/a',
  ],
  [
    'under an absolute xml:base',
    createAtom('<link href="a"/>', 'xml:base="/f/"', 'xml:base="https://blog.example/"'),
    'https://blog.example/a',
  ],
  [
    'under xml:base of the channel',
    createRss('<link>a?x=1&amp;y=2</link>', 'xml:base="/c/"'),
    '/c/a?x=1&y=2',
  ],
  [
    'in CDATA under xml:base',
    createRss('<link> <![CDATA[a?x=1&y=2]]> </link>', 'xml:base="/c/"'),
    '/c/a?x=1&y=2',
  ],
  ['a guid', createRss('<guid>https://news.example/a</guid>'), '/a'],
  ['a permalink guid', createRss('<guid isPermaLink="true">https://news.example/a</guid>'), '/a'],
  ['preferred to a guid', createRss('<guid>https://news.example/b</guid><link>/a</link>'), '/a'],
  ['the URL of a JSON item', createJsonFeed({ url: '/a' }), '/a'],
])('the link of an entry is %s', (_, feed, expectedLink) => {
  expect(parseFeedEntries(feed, FEED_URL)).toMatchObject([{ link: new URL(expectedLink, FEED_URL).href }]);
});

test.each([
  '<guid isPermaLink="false">https://news.example/a</guid>',
  '<guid>urn:uuid:1</guid>',
  '<guid>17</guid>',
])('%s is not a link', (guid) => expect(parseFeedEntries(createRss(guid), FEED_URL)).toEqual([{}]));

test.each([
  ['<content>If a &lt;b then &amp;amp;.</content>', 'text/plain', 'If a <b then &amp;.'],
  ['<content type="text">Use &lt;p&gt; here.</content>', 'text/plain', 'Use <p> here.'],
  ['<content type="html">&lt;p&gt;A &amp;lt; B&lt;/p&gt;</content>', 'text/html', '<p>A &lt; B</p>'],
  ['<content type="html"><![CDATA[<p>A &lt; B</p>]]></content>', 'text/html', '<p>A &lt; B</p>'],
  [
    '<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>A &lt; B</p></div></content>',
    'text/html',
    '<p>A &lt; B</p>',
  ],
  ['<content type="image/png">iVBORw0K</content><summary>A chart.</summary>', 'text/plain', 'A chart.'],
])('%s is %s, with and without xml:base', (content, contentType, text) => {
  for (const attributes of ['', 'xml:base="/f/"']) {
    expect(parseFeedEntries(createAtom(content, attributes), FEED_URL)).toEqual([
      { content: { text, contentType } },
    ]);
  }
});

test.each([
  ['content_html', 'text/html'],
  ['content_text', 'text/plain'],
])('%s of a JSON feed is %s', (field, contentType) => {
  const text = '<p>Set xml:base.</p>';
  expect(parseFeedEntries(createJsonFeed({ [field]: text }), FEED_URL)).toEqual([
    { content: { text, contentType } },
  ]);
});

test('plain text is not a feed', () => {
  expect(parseFeedEntries('It rained.', FEED_URL)).toBeUndefined();
});
