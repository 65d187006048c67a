import type { SyntaxNode } from '@lezer/common';
import type { MarkdownParser } from '@lezer/markdown';
import { GenerationalCache } from '../generational-cache';
import { type BlockRole, BODY_TEXT_ROLE, getContinuationRole } from '../prose-block';
import { createBlockParser } from './markdown-blocks';
import { createInlineParser, findInlineBreaks } from './markdown-inline';
import { type BlockEvent, type BlockScanner, type MarkupParser, parseEnableDirective } from './reader';
import { findMatchEnd } from './regex';

const YAML_LINE = String.raw`(?:[ \t#-].*|[^\s:][^:\n]*:.*)?\n`;
const FRONT_MATTER = new RegExp(
  [
    String.raw`^ ?--- *\n(?! *\n)(?:${YAML_LINE})*?(?:---|\.\.\.) *(?:\n|$)`,
    String.raw`^ ?\+\+\+ *\n[^]*?\n\+\+\+ *(?:\n|$)`,
    // Unclosed front matter.
    String.raw`^ ?--- *\n(?:[\w-]+:.*\n?)+`,
  ].join('|'),
);
const COMMENT = /^(?:<!--([^]*)-->|\{ *\/\*([^]*)\*\/\s*\})$/;
/** Lezer rejects a table whose delimiter row has trailing spaces, so they are moved before the last pipe. */
const PADDED_TABLE_DELIMITER_ROW = /\|(?<=[-:] ?\|)( +)$/gm;
/** After a blank line, unindented text that is no list item ends every block that has no closing delimiter. */
const CHUNK_BREAK = /\n *\n(?=[^\s*+\d-])/g;
const HEADING_TAG = /^<h([1-6])/;
const TASK_LIST_MARKER = /^\[[ xX]\]\s/;
/** Each unclosed block costs another parse of the rest of the document. */
const MAX_UNCLOSED_BLOCKS = 8;

/** The parse of one chunk of a document. Offsets are relative to the chunk. */
interface Chunk {
  readonly events: readonly BlockEvent[];
  /** The offset of the first blank line in an unclosed code fence, comment or element at the end of the chunk. */
  readonly recoveryOffset: number | undefined;
}

/** Parses a document in chunks, which are cached by their text. */
function createBlockScanner(blockParser: MarkdownParser): BlockScanner {
  const chunkCache = new GenerationalCache<Chunk>();
  return function* (text) {
    let start = FRONT_MATTER.exec(text)?.[0].length ?? 0;
    let unclosedCount = 0;
    while (start < text.length && unclosedCount <= MAX_UNCLOSED_BLOCKS) {
      let end = start;
      let chunk: Chunk;
      do {
        end = findMatchEnd(CHUNK_BREAK, text, end + (end - start)) ?? text.length;
        chunk = chunkCache.getOrCompute(text.slice(start, end), (source) => parseChunk(blockParser, source));
      } while (chunk.recoveryOffset !== undefined && end < text.length);
      for (const event of chunk.events) {
        yield 'comment' in event ? event : { start: start + event.start, text: event.text, role: event.role };
      }
      // Error recovery: an unclosed block ends at its first blank line.
      if (chunk.recoveryOffset !== undefined) unclosedCount++;
      start += chunk.recoveryOffset ?? end - start;
    }
    chunkCache.evictUnused();
  };
}

function parseChunk(blockParser: MarkdownParser, text: string): Chunk {
  const { topNode } = blockParser.parse(text.replace(PADDED_TABLE_DELIMITER_ROW, '$1|'));
  const unclosedNode = findUnclosedNode(topNode);
  const blankLineOffset = unclosedNode ? text.slice(unclosedNode.from).search(/\n[ \t]*\n/) : -1;
  return {
    events: [...scanChildren(topNode, text, BODY_TEXT_ROLE)],
    recoveryOffset: unclosedNode && blankLineOffset >= 0 ? unclosedNode.from + blankLineOffset : undefined,
  };
}

/** A nested code fence is not returned, since it ends with its container. */
function findUnclosedNode({ lastChild }: SyntaxNode): SyntaxNode | null {
  if (lastChild?.name === 'FencedCode') {
    return lastChild.getChildren('CodeMark').length < 2 ? lastChild : null;
  }
  let node = lastChild;
  while (node && node.name !== 'Unclosed') node = node.lastChild;
  return node;
}

function* scanChildren(parent: SyntaxNode, text: string, parentRole: BlockRole): Generator<BlockEvent> {
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    const { name } = node;
    if (name === 'Paragraph') {
      yield* scanLeaf(node, text, parentRole);
    } else if (name.includes('Heading')) {
      yield* scanLeaf(
        node,
        text,
        parentRole.level > 0 ? parentRole : { kind: 'heading', level: Number(name.at(-1)) },
      );
    } else if (name === 'ListItem') {
      const itemRole: BlockRole = {
        kind: 'item',
        level: parentRole.level + 1,
        numbered: parent.name === 'OrderedList',
      };
      yield { start: node.from, text: '', role: itemRole };
      yield* scanChildren(node, text, getContinuationRole(itemRole));
    } else if (name === 'Blockquote' || name === 'IndentedContent' || name.endsWith('List')) {
      yield* scanChildren(node, text, parentRole);
    } else if (name === 'Skipped') {
      const comment = parseComment(text.slice(node.from, node.to));
      if (comment !== undefined) yield { comment };
    }
  }
}

function parseComment(markup: string): string | undefined {
  return COMMENT.exec(markup)?.slice(1).join('');
}

/** Splits a leaf block at its on/off directives and at the tags of HTML's block elements. */
function* scanLeaf(node: SyntaxNode, text: string, leafRole: BlockRole): Generator<BlockEvent> {
  const source = maskChildMarkers(node, text);
  let role = leafRole;
  let start = role.level > 0 ? (TASK_LIST_MARKER.exec(source)?.[0].length ?? 0) : 0;
  const createSourceBlock = (end?: number) => ({
    start: node.from + start,
    text: source.slice(start, end),
    role,
  });
  for (const range of findInlineBreaks(source)) {
    const markup = source.slice(range.start, range.end);
    const comment = parseComment(markup);
    if (comment !== undefined && parseEnableDirective(comment) === undefined) continue;
    yield createSourceBlock(range.start);
    start = range.end;
    if (comment !== undefined) yield { comment };
    else {
      const headingLevel = HEADING_TAG.exec(markup)?.[1];
      role =
        headingLevel && leafRole.level === 0 ? { kind: 'heading', level: Number(headingLevel) } : leafRole;
    }
  }
  yield createSourceBlock();
}

/** The source of a leaf block, with its child nodes (heading and block quote markers) replaced by spaces. */
function maskChildMarkers(node: SyntaxNode, text: string): string {
  let source = '';
  let offset = node.from;
  for (let marker = node.firstChild; marker; marker = marker.nextSibling) {
    source += text.slice(offset, marker.from).padEnd(marker.to - offset);
    offset = marker.to;
  }
  return source + text.slice(offset, node.to);
}

function createMarkdownParser({ isMdx }: { isMdx: boolean }): MarkupParser {
  const blockParser = createBlockParser(isMdx);
  return {
    createBlockScanner: () => createBlockScanner(blockParser),
    parseInline: createInlineParser(isMdx),
  };
}

/**
 * CommonMark with the extensions of GitHub, Pandoc, Quarto, R Markdown, MkDocs and site generators. They share
 * one parser, since a `.md` file does not say which it is written for.
 */
export const MARKDOWN_PARSER = createMarkdownParser({ isMdx: false });

/** As Markdown, except that all braces enclose JavaScript and that indentation never marks code. */
export const MDX_PARSER = createMarkdownParser({ isMdx: true });
