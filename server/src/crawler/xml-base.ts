import { DOMParser } from 'linkedom';

/** Returns `reference` unchanged if it does not resolve to a valid URL. */
export function resolveUrl(reference: string, baseUrl: string): string {
  return URL.parse(reference, baseUrl)?.href ?? reference;
}

/**
 * Returns `feedText` with the links of its entries resolved against the `xml:base` attributes in scope.
 * feedsmith drops that attribute from `channel` and `link` elements.
 */
export function applyXmlBase(feedText: string, feedUrl: URL): string {
  if (!/^\s*</.test(feedText) || !feedText.includes('xml:base')) return feedText;
  const root = new DOMParser().parseFromString(feedText, 'text/xml').documentElement as unknown as Element;
  resolveLinks(root, feedUrl.href);
  return root.outerHTML;
}

function resolveLinks(element: Element, parentBaseUrl: string): void {
  const baseUrl = resolveUrl(getAttributeValue(element, 'xml:base'), parentBaseUrl);
  const localName = element.tagName.replace(/^.*:/, '');
  if (localName !== 'link' && localName !== 'content') {
    for (const child of element.children) resolveLinks(child, baseUrl);
    return;
  }
  const attributeName = localName === 'link' ? 'href' : 'src';
  const reference = getAttributeValue(element, attributeName);
  if (reference) element.setAttribute(attributeName, resolveUrl(reference, baseUrl));
  else if (localName === 'link' && element.textContent.trim()) {
    element.textContent = resolveUrl(element.textContent, baseUrl);
  }
}

/** In an XML document, linkedom's `getAttribute` returns the value with `&` escaped. */
function getAttributeValue(element: Element, name: string): string {
  return element.getAttributeNode(name)?.value ?? '';
}
