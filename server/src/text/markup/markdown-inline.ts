import {
  type Element,
  type InlineParser,
  type MarkdownParser,
  parser as commonMark,
  Strikethrough,
} from '@lezer/markdown';
import { group } from 'd3-array';
import { decodeHTMLStrict } from 'entities/decode';
import { MAX_BLOCK_LENGTH } from '../prose-block';
import type { Range } from '../range';
import { BLOCK_TAG, findExpressionEnd, findTagEnd, UNCLOSED } from './markdown-jsx';
import type { ProseBuilder } from './prose-builder';
import type { MarkupParser } from './reader';
import { findMatchEnd } from './regex';

/** A syntax extension to CommonMark, which is tried at occurrences of its `firstCharacter`. */
interface Extension {
  readonly name: string;
  readonly firstCharacter: string;
  /** A sticky pattern, or a function that returns the end offset of a match. */
  readonly pattern: RegExp | ((text: string, offset: number) => number | undefined);
  /** For a `Span`, the length of each of the two delimiters around its prose. */
  readonly delimiterLength?: number;
}

const EXTENSIONS: readonly Extension[] = [
  // Pandoc's rule, under which "$5 or $10" is not math.
  { name: 'Math', firstCharacter: '$', pattern: /\$\$[^$]+\$\$|\$(?!\s)[^$]+(?<![\s\\])\$(?!\d)/y },
  { name: 'Math', firstCharacter: '\\', pattern: /\\\((?:(?!\\\()[^])+?\\\)/y },
  { name: 'Address', firstCharacter: 'h', pattern: /https?:\/\/[^\s<\]]*[\w/](?<!_)/y },
  { name: 'Address', firstCharacter: 'w', pattern: /www\.[^\s<\]]*[\w/](?<!_)/y },
  { name: 'LineEnd', firstCharacter: '\\', pattern: /\\ ?(?=\n)/y },
  // As in Obsidian and Foam: `[[page]]`, `[[page|text]]`, and `![[picture]]`.
  { name: 'WikiLink', firstCharacter: '[', pattern: /\[\[[^[\]\n]+\]\](?![([])/y },
  { name: 'Note', firstCharacter: '!', pattern: /!\[\[[^[\]\n]+\]\]/y },
  { name: 'Note', firstCharacter: '[', pattern: /\[\^[^[\]\s]+\]|\[(?:[^[\]@]*\s)?-?@\w[^[\]]*\](?![([])/y },
  // Lezer would parse these as a link and then discard the enclosing link.
  { name: 'Brackets', firstCharacter: '[', pattern: /\[[\p{L}\d ,.]+\](?![([{])/uy },
  { name: 'Note', firstCharacter: '^', pattern: /\^\[(?:[^[\]]|\[[^[\]]*\])*\]/y },
  // Citations and cross-references that are part of the sentence: Pandoc's, bookdown's and raw LaTeX.
  { name: 'Reference', firstCharacter: '@', pattern: /(?<![^\s([*_])@\w+(?:[-:./]\w+)*/y },
  {
    name: 'Reference',
    firstCharacter: '\\',
    pattern: /\\@ref\([^()\s]+\)|\\(?:(?:eq|auto|[cC])?ref|citet)\{[^{}]*\}/y,
  },
  { name: 'Note', firstCharacter: '\\', pattern: /\\(?:citep?|label|index|footnote)\{[^{}]*\}/y },
  { name: 'Attributes', firstCharacter: '`', pattern: /`[^`]+`\{=\w+\}/y },
  // The tags of a paired shortcode enclose prose. A single one stands for a value.
  {
    name: 'Attributes',
    firstCharacter: '{',
    pattern: /\{\{[<%] *(?:\/[^{}]*\}\}|([\w-]+)(?![\w-])[^{}]*\}\}(?=[^{]*\{\{[<%] *\/\1))/y,
  },
  { name: 'Template', firstCharacter: '{', pattern: /\{\{[^{}]*\}\}/y },
  { name: 'Note', firstCharacter: '{', pattern: /\{%-? *comment *-?%\}[^{}]*\{%-? *endcomment *-?%\}/y },
  { name: 'Comment', firstCharacter: '{', pattern: /\{ *\/\*(?:[^*{]|\*(?!\/)|\{(?! *\/\*))*\*\/\s*\}/y },
  // CriticMarkup is read as if its changes were accepted.
  { name: 'Note', firstCharacter: '{', pattern: /\{--[^{}]*--\}|\{>>[^{}]*<<\}/y },
  { name: 'Span', firstCharacter: '{', pattern: /\{(\+\+|==)[^{}]+\1\}/y, delimiterLength: 3 },
  { name: 'Attributes', firstCharacter: '{', pattern: /\{(?: *(?:[#.:]|[a-z][\w-]*=)[^{}]*|-|%[^{}]*%)\}/y },
  // Highlighted and inserted text, subscripts and superscripts.
  { name: 'Span', firstCharacter: '=', pattern: /(?<![\w=])==(?!\s)[^=]+(?<!\s)==/y, delimiterLength: 2 },
  { name: 'Span', firstCharacter: '^', pattern: /\^\^(?!\s)[^^]+(?<!\s)\^\^/y, delimiterLength: 2 },
  { name: 'Span', firstCharacter: '^', pattern: /\^[\w+-]+\^/y, delimiterLength: 1 },
  { name: 'Span', firstCharacter: '~', pattern: /(?<!~)~[\w+-]+~(?!~)/y, delimiterLength: 1 },
  { name: 'Keys', firstCharacter: '+', pattern: /(?<![\w+])\+\+[\w-]+(?:\+[\w-]+)*\+\+/y },
  // Emoji and icon codes.
  { name: 'Note', firstCharacter: ':', pattern: /(?<![\w:])(?::(?:[a-z][\w+-]*|[+-]1|100):)+(?![\w:])/y },
  { name: 'HTMLCode', firstCharacter: '<', pattern: /<(code|kbd|samp|var)>[^<]*<\/\1>/y },
  { name: 'HTMLTag', firstCharacter: '<', pattern: findTagEnd },
];

const MDX_EXTENSIONS: readonly Extension[] = [
  { name: 'Space', firstCharacter: '{', pattern: /\{(['"]) \1\}/y },
  { name: 'Template', firstCharacter: '{', pattern: findExpressionEnd },
];

/** Lezer calls every inline parser at every character, so all extensions share one. */
function configureParser(extensions: readonly Extension[]): MarkdownParser {
  const extensionsByFirstCharacter = group(extensions, ({ firstCharacter }) => firstCharacter.charCodeAt(0));
  const parse: InlineParser['parse'] = (context, characterCode, from) => {
    const candidates = extensionsByFirstCharacter.get(characterCode);
    if (!candidates) return -1;
    const { text, offset } = context;
    for (const { name, pattern, delimiterLength } of candidates) {
      const end =
        pattern instanceof RegExp ? findMatchEnd(pattern, text, from - offset) : pattern(text, from - offset);
      if (end === undefined || end === UNCLOSED) continue;
      const to = offset + end;
      if (!delimiterLength) return context.addElement(context.elt(name, from, to));
      const [contentStart, contentEnd] = [from + delimiterLength, to - delimiterLength];
      return context.addElement(
        context.elt(name, from, to, [
          context.elt('EmphasisMark', from, contentStart),
          ...context.parser.parseInline(context.slice(contentStart, contentEnd), contentStart),
          context.elt('EmphasisMark', contentEnd, to),
        ]),
      );
    }
    return -1;
  };
  return commonMark.configure([
    Strikethrough,
    { defineNodes: NODE_NAMES, parseInline: [{ name: 'Extensions', before: 'Escape', parse }] },
  ]);
}

/** Both parsers define every node, so that their node ids agree. */
const NODE_NAMES = [...new Set([...EXTENSIONS, ...MDX_EXTENSIONS].map(({ name }) => name))];
const INLINE_PARSER = configureParser(EXTENSIONS);

/** A link target that contains a template, whose spaces CommonMark does not allow there. */
const TEMPLATED_LINK_TARGET = /(?<=\]\()[^\s(){]*(?:\{[{%][^{}]*[}%]\}[^\s(){]*)+/g;

/** The opening delimiter of unclosed emphasis, strikethrough or code. */
const UNCLOSED_DELIMITER = /(?<![^\s(])(?:\*{1,3}|_{1,3}|`|~~)(?=\p{L})/gu;

/** Lezer's type declarations omit `Element.children`. */
type ParentElement = Element & { readonly children?: readonly Element[] };

const getNodeName = ({ type }: Element) => INLINE_PARSER.nodeSet.types[type].name;

/** Returns the comments and the tags of block elements, outside code. */
export function findInlineBreaks(source: string): Range[] {
  if (source.length > MAX_BLOCK_LENGTH || !(/<!--|\/\*/.test(source) || BLOCK_TAG.test(source))) return [];
  return INLINE_PARSER.parseInline(source, 0)
    .filter(
      (element) =>
        getNodeName(element) === 'Comment' ||
        (getNodeName(element) === 'HTMLTag' &&
          source.slice(element.from, element.to).search(BLOCK_TAG) === 0),
    )
    .map(({ from, to }) => ({ start: from, end: to }));
}

/** Handlers for leaf elements, by node name. Elements without a handler, such as delimiters, are omitted. */
const LEAF_HANDLERS: Partial<
  Record<string, (prose: ProseBuilder, range: Range, sourceText: string) => void>
> = {
  URL: (prose, range) => prose.appendSource(range),
  Address: (prose, range) => prose.appendSource(range),
  Brackets: (prose, range) => prose.appendSource(range),
  WikiLink: (prose, { start, end }, sourceText) =>
    prose.appendSource({
      start: start + Math.max('[['.length, sourceText.indexOf('|') + 1),
      end: end - ']]'.length,
    }),
  Escape: (prose, range, sourceText) => prose.appendReplacement(range, sourceText.slice(1)),
  Entity: (prose, range, sourceText) => prose.appendReplacement(range, decodeHTMLStrict(sourceText)),
  HardBreak: (prose, range) => prose.appendReplacement(range, '\n'),
  HTMLTag: (prose, range, sourceText) =>
    prose.appendReplacement(range, /^<br\b/i.test(sourceText) ? ' ' : ''),
  InlineCode: (prose, range, sourceText) =>
    prose.appendPlaceholder(range, sourceText.replace(/^(`+) ?([^]*?) ?\1$/, '$2')),
  HTMLCode: (prose, range, sourceText) => prose.appendPlaceholder(range, sourceText.replace(/<.*?>/g, '')),
  Math: (prose, range) => prose.appendPlaceholder(range),
  Template: (prose, range) => prose.appendPlaceholder(range),
  Reference: (prose, range) => prose.appendPlaceholder(range),
  Keys: (prose, range, sourceText) => prose.appendPlaceholder(range, sourceText.slice(2, -2)),
  Space: (prose, range) => prose.appendReplacement(range, ' '),
  Note: (prose, { end }) => prose.skipNote(end),
  Image: (prose, { end }) => prose.skipNote(end),
};

/** A text range and its child elements. */
interface InlineContent extends Range {
  readonly elements: readonly Element[];
}

export function createInlineParser(isMdx: boolean): MarkupParser['parseInline'] {
  const parser = isMdx ? configureParser([...EXTENSIONS, ...MDX_EXTENSIONS]) : INLINE_PARSER;
  return (source, prose) => {
    const maskedSource = source.replace(TEMPLATED_LINK_TARGET, (target) => 'x'.repeat(target.length));
    appendElements(parser.parseInline(maskedSource, 0), source, prose);
  };
}

function appendElements(rootElements: readonly Element[], source: string, prose: ProseBuilder): void {
  const appendText = (start: number, end: number) => {
    let textStart = start;
    for (const { 0: delimiter, index } of source.slice(start, end).matchAll(UNCLOSED_DELIMITER)) {
      prose.appendSource({ start: textStart, end: start + index });
      textStart = start + index + delimiter.length;
    }
    prose.appendSource({ start: textStart, end });
  };
  const appendContent = ({ start, end, elements }: InlineContent) => {
    let offset = start;
    for (const element of elements) {
      const { from, to } = element;
      appendText(offset, from);
      const content = getInlineContent(element, source);
      if (content) appendContent(content);
      else LEAF_HANDLERS[getNodeName(element)]?.(prose, { start: from, end: to }, source.slice(from, to));
      offset = to;
    }
    appendText(offset, end);
  };
  appendContent({ start: 0, end: source.length, elements: rootElements });
}

/** The content of emphasis or a link; undefined for a leaf element. */
function getInlineContent(element: ParentElement, source: string): InlineContent | undefined {
  const { from: start, to: end, children = [] } = element;
  if (/Emphasis$|^Strikethrough$|^Span$|^Autolink$/.test(getNodeName(element))) {
    return { start, end, elements: children };
  }
  if (getNodeName(element) !== 'Link') return undefined;
  const closingIndex = children.findIndex((child, index) => index > 0 && getNodeName(child) === 'LinkMark');
  const elements = children.slice(1, closingIndex);
  // Brackets without a link target are literal text, as in "[sic]", unless they are a span with attributes.
  const hasTarget = children[closingIndex].to < end || source[end] === '{';
  return hasTarget
    ? { start: start + 1, end: children[closingIndex].from, elements }
    : { start, end, elements };
}
