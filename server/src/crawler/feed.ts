import { type AnyFeed, type AtomFeed, detectFeed, parseFeed, type RssFeed } from 'feedsmith';
import { runWithParseTimeout } from './page-text';
import { applyXmlBase, resolveUrl } from './xml-base';

export interface EmbeddedContent {
  readonly text: string;
  readonly contentType: 'text/html' | 'text/plain';
}

export interface FeedEntry {
  /** Absolute, unless it is not a valid URL. */
  readonly link: string | undefined;
  readonly content: EmbeddedContent | undefined;
}

const ALTERNATE_RELATIONS = ['alternate', 'http://www.iana.org/assignments/relation/alternate'];

/** Returns undefined unless `text` is an RSS, Atom, RDF or JSON feed. `feedUrl` is its URL after redirects. */
export function parseFeedEntries(text: string, feedUrl: URL): FeedEntry[] | undefined {
  return runWithParseTimeout(() => {
    if (!detectFeed(text)) return undefined;
    return getFeedEntries(parseFeed(applyXmlBase(text, feedUrl))).map(({ link, content }) => ({
      link: link && resolveUrl(link, feedUrl.href),
      content,
    }));
  });
}

function getFeedEntries({ format, feed }: AnyFeed): FeedEntry[] {
  switch (format) {
    case 'atom':
      return (feed.entries ?? []).map(({ links, content, summary }) => ({
        link: findAlternateLink(links) ?? content?.src,
        content: getAtomContent(content) ?? getAtomContent(summary),
      }));
    case 'json':
      return (feed.items ?? []).map((item) => ({
        link: item.url,
        content:
          createContent(item.content_html, 'text/html') ?? createContent(item.content_text, 'text/plain'),
      }));
    default:
      return (feed.items ?? []).map((item) => ({
        link: item.link ?? ('guid' in item ? getPermalink(item.guid) : undefined),
        content: createContent(item.content?.encoded ?? item.description, 'text/html'),
      }));
  }
}

/** Prefers a web page to the alternates of other media types. */
function findAlternateLink(links: readonly AtomFeed.Link<string>[] = []): string | undefined {
  const alternates = links.filter(({ rel = 'alternate' }) => ALTERNATE_RELATIONS.includes(rel));
  return (alternates.find(({ type = 'text/html' }) => /html/i.test(type)) ?? alternates.at(0))?.href;
}

/** RFC 4287: the default type is `text`, and content of a binary media type is Base64. */
function getAtomContent({ value, type = 'text' }: AtomFeed.Content = {}): EmbeddedContent | undefined {
  if (/html/i.test(type)) return createContent(value, 'text/html');
  return /^text\b/i.test(type) ? createContent(value, 'text/plain') : undefined;
}

/** `isPermaLink` defaults to true, but many feeds omit it on identifiers that are not URLs. */
function getPermalink({ value = '', isPermaLink = true }: RssFeed.Guid = {}): string | undefined {
  return isPermaLink && /^https?:\/\//i.test(value) ? value : undefined;
}

function createContent(
  text: string | undefined,
  contentType: EmbeddedContent['contentType'],
): EmbeddedContent | undefined {
  return text ? { text, contentType } : undefined;
}
