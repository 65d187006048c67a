import { runInNewContext } from 'node:vm';
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';

const PARSE_TIMEOUT_MS = 10_000;

/** Interrupts a synchronous parser, which pathological input could keep busy indefinitely. */
export function runWithParseTimeout<T>(parse: () => T): T {
  return runInNewContext('parse()', { parse }, { timeout: PARSE_TIMEOUT_MS }) as T;
}

/** Returns the paragraphs of a page without its boilerplate, such as menus, advertisements and comments. */
export function extractMainText(html: string): string[] {
  return runWithParseTimeout(() => {
    // Unlike a browser, linkedom does not insert omitted `html` and `body` elements.
    const htmlWithBody = /<body[\s>]/i.test(html)
      ? html
      : `<body>${html.replace(/<\/?(?:html|!doctype)[^>]*>/gi, '')}</body>`;
    const { document } = parseHTML(
      /<html[\s>]/i.test(htmlWithBody) ? htmlWithBody : `<html>${htmlWithBody}</html>`,
    );
    for (const element of document.querySelectorAll('nav, footer, pre, figure, sup')) element.remove();
    const article = new Readability(document, { serializer: (node) => node as Element }).parse()?.content;
    if (!article) return [];
    for (const lineBreak of article.querySelectorAll('br')) lineBreak.replaceWith(' ');
    const paragraphs = [...article.querySelectorAll('p')];
    return (paragraphs.length > 0 ? paragraphs : [article]).map(({ textContent }) => textContent);
  });
}
