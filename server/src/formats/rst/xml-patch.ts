// Changes elements of an XML text in place, so that its comments, layout and other elements stay as they are.
import { XmlElement } from '@rgrove/parse-xml';
import type { Range } from '../../text/range';
import { findElements, formatXmlAttributes, getAttribute } from '../xml';

export type XmlAttributes = Parameters<typeof formatXmlAttributes>[0];

const START_TAG_PATTERN = /^<[^\s/>]+((?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(\/?)>/;
const ATTRIBUTE_PATTERN = /\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;

export const formatEmptyElement = (name: string, attributes: XmlAttributes) =>
  `<${name}${formatXmlAttributes(attributes)}/>`;

/** Collects disjoint replacements. Inserted lines are given with tabs, and get the indentation of the file. */
export class XmlPatch {
  private readonly replacements: (Range & { readonly text: string })[] = [];
  private readonly lineEnding: string;
  private readonly indentUnit: string;

  constructor(private readonly xml: string) {
    this.lineEnding = /\r\n?|\n/.exec(xml)?.[0] ?? '\n';
    this.indentUnit = /^[ \t]+(?=<)/m.exec(xml)?.[0] ?? '';
  }

  /** Returns the range between the start tag and the end tag of an element that is not self-closing. */
  getContentRange(element: XmlElement): Range {
    return {
      start: element.start + this.matchStartTag(element)[0].length,
      end: this.xml.lastIndexOf('</', element.end - 1),
    };
  }

  replace(range: Range, text: string): void {
    this.replacements.push({ start: range.start, end: range.end, text });
  }

  /** An undefined value removes the attribute. */
  setAttributes(element: XmlElement, attributes: XmlAttributes): void {
    const changes = new Map(
      Object.entries(attributes).filter(([name, value]) => value !== getAttribute(element, name)),
    );
    if (changes.size === 0) return;
    const oldText = this.matchStartTag(element)[1];
    const updatedText = oldText.replace(ATTRIBUTE_PATTERN, (attribute, name: string) => {
      const value = changes.get(name);
      return changes.delete(name) ? formatXmlAttributes({ [name]: value }) : attribute;
    });
    const start = element.start + 1 + element.name.length;
    this.replace(
      { start, end: start + oldText.length },
      updatedText + formatXmlAttributes(Object.fromEntries(changes)),
    );
  }

  remove(element: XmlElement): void {
    this.replace({ start: element.start - this.getLeadingSpace(element).length, end: element.end }, '');
  }

  insertAfter(element: XmlElement, lines: readonly string[]): void {
    this.replace(
      { start: element.end, end: element.end },
      this.indentLines(lines, this.getLeadingSpace(element)),
    );
  }

  /** Appends `lines` to the element at `path` below `parent`, and creates the elements of `path` that are missing. */
  append(parent: XmlElement, path: readonly string[], lines: readonly string[]): void {
    if (lines.length === 0) return;
    const container = path.length > 0 ? findElements(parent, path[0]).at(0) : undefined;
    if (container) {
      this.append(container, path.slice(1), lines);
      return;
    }
    const nestedLines = path.reduceRight(
      (inner, name) => [`<${name}>`, ...inner.map((line) => `\t${line}`), `</${name}>`],
      lines,
    );
    const lastChild = parent.children.findLast((child) => child instanceof XmlElement);
    if (lastChild) {
      this.insertAfter(lastChild, nestedLines);
      return;
    }
    const space = this.getLeadingSpace(parent);
    const content = this.indentLines(
      nestedLines.map((line) => `\t${line}`),
      space,
    );
    const { 0: startTag, 2: slash } = this.matchStartTag(parent);
    const end = parent.start + startTag.length;
    if (slash) this.replace({ start: end - 2, end }, `>${content}${space}</${parent.name}>`);
    else this.replace({ start: end, end }, content);
  }

  apply(): string {
    let offset = 0;
    const parts = this.replacements
      .toSorted((a, b) => a.start - b.start || a.end - b.end)
      .map(({ start, end, text }) => {
        const part = this.xml.slice(offset, start) + text;
        offset = end;
        return part;
      });
    return parts.join('') + this.xml.slice(offset);
  }

  private matchStartTag({ start, end }: XmlElement): readonly string[] {
    return START_TAG_PATTERN.exec(this.xml.slice(start, end)) ?? [];
  }

  /** Returns the line break and indentation before `element`, or nothing if it does not start a line. */
  private getLeadingSpace({ start }: XmlElement): string {
    let index = start;
    while (this.xml[index - 1] === ' ' || this.xml[index - 1] === '\t') index--;
    const lineStart = index - this.lineEnding.length;
    return this.xml.startsWith(this.lineEnding, lineStart) ? this.xml.slice(lineStart, start) : '';
  }

  private indentLines(lines: readonly string[], space: string): string {
    const indent = (tabs: string) => (space ? this.indentUnit.repeat(tabs.length) : '');
    return lines.map((line) => space + line.replace(/^\t*/, indent)).join('');
  }
}
