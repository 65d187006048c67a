import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { decodeHTMLStrict, escapeUTF8 } from 'entities';
import { FormatError } from './format-error';
import { getLineNumber } from './lines';

const MAX_DEPTH = 100;
const MAX_DEPTH_MESSAGE = `the XML nesting depth exceeds ${MAX_DEPTH}`;

/** An element's `start` is its offset in `content`. HTML's entities, such as `&eacute;`, are read too. */
export function readXml(content: string): XmlElement {
  const entityOffset = content.indexOf('<!ENTITY');
  if (entityOffset >= 0) {
    throw new FormatError(
      '<!ENTITY> declarations are not supported: replace each reference with its text',
      getLineNumber(content, entityOffset),
    );
  }
  // Blank lines before the declaration are common, though XML forbids them.
  const declaration = /^\s+<\?xml[^>]*>/.exec(content)?.[0] ?? '';
  try {
    const { root } = parseXml(declaration.replace(/\S/g, ' ') + content.slice(declaration.length), {
      includeOffsets: true,
      resolveUndefinedEntity: decodeHTMLStrict,
    });
    if (!root) throw new FormatError('the XML has no root element');
    for (let level = [root], depth = 0; level.length > 0; level = level.flatMap(getChildElements)) {
      if (++depth > MAX_DEPTH) throw new FormatError(MAX_DEPTH_MESSAGE);
    }
    return root;
  } catch (error) {
    if (error instanceof RangeError) throw new FormatError(MAX_DEPTH_MESSAGE);
    if (!(error instanceof XmlError)) throw error;
    throw new FormatError(error.message.replace(/ \(line [^]*/, ''), error.line);
  }
}

function getChildElements(parent: XmlElement): XmlElement[] {
  return parent.children.filter((child) => child instanceof XmlElement);
}

/** Returns the outermost descendants of `parent` with the tag `name`, in document order. */
export function findElements(parent: XmlElement, name: string): XmlElement[] {
  return getChildElements(parent).flatMap((child) =>
    child.name === name ? [child] : findElements(child, name),
  );
}

export function getAttribute(element: XmlElement, name: string): string | undefined {
  return name in element.attributes ? element.attributes[name] : undefined;
}

export function createElementError(content: string, element: XmlElement, message: string): FormatError {
  return new FormatError(message, getLineNumber(content, element.start));
}

export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

/** Escapes text content. XML cannot encode most control characters, so each is replaced by one character. */
export function escapeXml(text: string): string {
  return escapeUTF8(
    text
      .toWellFormed()
      .replace(/[\v\f]/g, ' ')
      .replace(/[^\t\n\r -\ufffd]/g, '\ufffd'),
  );
}

/** Formats attributes, each with a leading space. Undefined values are omitted. */
export function formatXmlAttributes(
  attributes: Readonly<Record<string, string | number | undefined>>,
): string {
  return Object.entries(attributes)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escapeXml(String(value))}"`))
    .join('');
}

/** Returns `content` for saving as UTF-8, without `omittedElements`, which must be disjoint and in document order. */
export function copyXml(content: string, omittedElements: readonly XmlElement[] = []): string {
  return [0, ...omittedElements.map(({ end }) => end)]
    .map((start, index) => content.slice(start, omittedElements.at(index)?.start))
    .join('')
    .trimStart()
    .replace(/^(<\?xml\s[^>]*encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i, '$1UTF-8');
}
