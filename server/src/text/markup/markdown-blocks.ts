// Lezer's parsers for the block syntax that Pandoc, Quarto, R Markdown, MkDocs, MDX and site generators add to CommonMark.
import type { Input } from '@lezer/common';
import {
  type BlockContext,
  type BlockParser,
  type Line,
  type MarkdownConfig,
  type MarkdownParser,
  parser as commonMark,
  Table,
} from '@lezer/markdown';
import { MAX_BLOCK_LENGTH } from '../prose-block';
import { findTagEnd, UNCLOSED } from './markdown-jsx';
import {
  isAtLineEnd,
  MDX_SKIPPED_SYNTAXES,
  SKIPPED_SYNTAXES,
  type SkippedSyntax,
} from './markdown-skipped-syntax';
import { findMatchEnd } from './regex';

/** Lezer's type declarations omit `BlockContext.input`. Reading all of a string input copies nothing. */
function getInputText(context: BlockContext): string {
  const { input } = context as BlockContext & { readonly input: Input };
  return input.read(0, input.length);
}

/** Advances to `end`. Returns Lezer's `BlockResult`: true after a whole line, null if the line continues. */
function skipTo(context: BlockContext, line: Line, end: number): true | null {
  while (context.lineStart + line.text.length < end) if (!context.nextLine()) return true;
  const nextPosition = line.skipSpace(end - context.lineStart);
  if (nextPosition < line.text.length) {
    line.moveBase(nextPosition);
    return null;
  }
  context.nextLine();
  return true;
}

/** Adds a `Skipped` or `Unclosed` node from the current position to `end`, and advances past it. */
function skipMarkup(context: BlockContext, line: Line, end: number): true | null {
  const [name, nodeEnd] = end === UNCLOSED ? ['Unclosed', getInputText(context).length] : ['Skipped', end];
  context.addElement(context.elt(name, context.lineStart + line.pos, nodeEnd));
  return skipTo(context, line, end);
}

function createSkippingParser(syntaxes: readonly SkippedSyntax[]): BlockParser {
  const interruptingSyntaxes = syntaxes.filter(({ interruptsParagraph }) => interruptsParagraph);
  const findEnd = (candidates: readonly SkippedSyntax[], context: BlockContext, line: Line) => {
    const firstCharacter = line.text[line.pos];
    for (const syntax of candidates) {
      if (syntax.firstCharacters?.includes(firstCharacter) === false) continue;
      const end = syntax.findEnd(getInputText(context), context.lineStart + line.pos);
      if (end !== undefined) return end;
    }
    return undefined;
  };
  return {
    name: 'Skipped',
    before: 'FencedCode',
    endLeaf: (context, line) => findEnd(interruptingSyntaxes, context, line) !== undefined,
    parse(context, line) {
      const end = findEnd(syntaxes, context, line);
      return end !== undefined && skipMarkup(context, line, end);
    },
  };
}

/** For each parse, the line that may start indented content, and how many of its columns are not code. */
const contentStarts = new WeakMap<BlockContext, { lineStart: number; maxIndent: number }>();

/** Call on the line after the opening of a container. */
function expectContent(
  context: BlockContext,
  line: Line,
  { maxIndent = Infinity, skipsBlankLines = true },
): void {
  while (skipsBlankLines && line.pos === line.text.length && context.nextLine());
  contentStarts.set(context, { lineStart: context.lineStart, maxIndent });
}

function startIndentedContent(context: BlockContext, line: Line, indent: number): null {
  context.startComposite('IndentedContent', line.basePos, indent);
  line.moveBaseColumn(line.baseIndent + indent);
  return null;
}

/** Parses the indented content of a container as blocks, where CommonMark would see code. MDX has no indented code. */
function createIndentedContentParser(isMdx: boolean): BlockParser {
  return {
    name: 'IndentedContent',
    before: 'IndentedCode',
    parse(context, line) {
      const contentStart = contentStarts.get(context);
      contentStarts.delete(context);
      const indent = line.indent - line.baseIndent;
      if (isMdx && indent >= CODE_INDENT) return startIndentedContent(context, line, indent);
      if (indent === 0 || contentStart?.lineStart !== context.lineStart) return false;
      return startIndentedContent(context, line, Math.min(indent, contentStart.maxIndent));
    },
  };
}

const CODE_INDENT = 4;
/** MkDocs' admonitions, collapsible blocks and content tabs. */
const ADMONITION = /^(?:(?:!!!|\?\?\?\+?) *[\w"]|===[!+]* +")/;
const isAdmonition = (line: Line) => ADMONITION.test(line.text.slice(line.pos));

const ADMONITION_PARSER: BlockParser = {
  name: 'Admonition',
  before: 'FencedCode',
  endLeaf: (_, line) => isAdmonition(line),
  parse(context, line) {
    if (!isAdmonition(line)) return false;
    context.nextLine();
    expectContent(context, line, { maxIndent: CODE_INDENT });
    return true;
  },
};

const DEFINITION_MARKER = /:[ \t]+(?=\S)/y;

/** The definition of a term in a definition list. Its further paragraphs are indented. */
const DEFINITION_PARSER: BlockParser = {
  name: 'Definition',
  before: 'FencedCode',
  endLeaf: (_, line) => findMatchEnd(DEFINITION_MARKER, line.text, line.pos) !== undefined,
  parse(context, line) {
    const markerEnd = findMatchEnd(DEFINITION_MARKER, line.text, line.pos);
    return (
      markerEnd !== undefined &&
      startIndentedContent(context, line, line.countIndent(markerEnd) - line.baseIndent)
    );
  },
};

const COMPONENT_TAG = /^<\/?[A-Z>]/;
/** A component's tag whose `>` is not typed yet. */
const INCOMPLETE_TAG = /<\/?[A-Z][\w.]*(?: +[\w-]+=[^<>\n]*)? *$/my;
const SPACES = /[ \t]*/y;

/** Returns the end of the tags that fill the rest of the line, and may continue on further lines. */
function findTagLineEnd(context: BlockContext, line: Line): number | undefined {
  if (line.text[line.pos] !== '<') return undefined;
  const text = getInputText(context);
  for (let offset = context.lineStart + line.pos; ;) {
    const end = findTagEnd(text, offset) ?? findMatchEnd(INCOMPLETE_TAG, text, offset);
    if (end === undefined || end === UNCLOSED || isAtLineEnd(text, end)) return end;
    offset = findMatchEnd(SPACES, text, end) ?? end;
  }
}

/** Skips a line of tags. Unlike in CommonMark, the lines after it are Markdown. */
const TAG_LINE_PARSER: BlockParser = {
  name: 'TagLine',
  before: 'FencedCode',
  endLeaf: (context, line) =>
    COMPONENT_TAG.test(line.text.slice(line.pos)) && findTagLineEnd(context, line) !== undefined,
  parse(context, line) {
    const end = findTagLineEnd(context, line);
    if (end === undefined) return false;
    const tags = line.text.slice(line.pos);
    skipMarkup(context, line, end);
    // A blank line ends an HTML block, so indented text after it is code.
    const isOpeningComponent = COMPONENT_TAG.test(tags) && !/^<\/|\/> *$/.test(tags);
    expectContent(context, line, { skipsBlankLines: isOpeningComponent });
    return true;
  },
};

const MAX_NESTING_DEPTH = 40;

/** Limits block length and nesting depth, which would otherwise cause quadratic time or a stack overflow. */
const LIMITS_PARSER: BlockParser = {
  name: 'Limits',
  before: 'LinkReference',
  endLeaf: (_context, _line, leaf) => leaf.content.length > 2 * MAX_BLOCK_LENGTH,
  parse(context) {
    if (context.depth < MAX_NESTING_DEPTH) return false;
    context.nextLine();
    return true;
  },
};

const BLOCK_NODES: MarkdownConfig['defineNodes'] = [
  { name: 'Skipped', block: true },
  { name: 'Unclosed', block: true },
  {
    name: 'IndentedContent',
    block: true,
    composite(_, line, indent) {
      if (line.pos < line.text.length && line.indent < line.baseIndent + indent) return false;
      line.moveBaseColumn(line.baseIndent + indent);
      return true;
    },
  },
];

/** Creates a parser of the block structure alone: inline parsing is deferred, and runs only on changed blocks. */
export function createBlockParser(isMdx: boolean): MarkdownParser {
  const parseBlock = [
    LIMITS_PARSER,
    createIndentedContentParser(isMdx),
    createSkippingParser([...SKIPPED_SYNTAXES, ...(isMdx ? MDX_SKIPPED_SYNTAXES : [])]),
    ADMONITION_PARSER,
    DEFINITION_PARSER,
    TAG_LINE_PARSER,
  ];
  const parser = commonMark.configure([
    Table,
    { defineNodes: BLOCK_NODES, remove: ['HTMLBlock'], parseBlock },
  ]);
  return Object.assign(parser, { parseInline: () => [] });
}
