import { decodeXML } from 'entities';
import type { AnnotatedDocument } from '../../discourse/types';
import { FormatError } from '../format-error';
import { normalizeRelationName } from '../label-spelling';
import { collapseWhitespace, getLineNumber, joinLines } from '../lines';
import { createSourceData } from '../source-records';
import { buildForest, groupUnrelated } from './constituents';
import { type NaryNode, SPAN_RELATION, traversePreOrder } from './nary-tree';
import { buildTreeDocument, type EduSegment, getEduSegments, PARAGRAPH_BREAK } from './segments';

const PARAGRAPH_END_TAG = '<P>';
/** Matches a node start, a text, another property, a closing parenthesis, or the RST-DT's stray `//TT_ERR`. */
const TOKEN_PATTERN =
  /\(\s*(Root|Nucleus|Satellite)\b|\(\s*text\s+_!([^]*?)_!\s*\)|\(\s*(?!text\b)(\w+)\s([^()]*)\)|(\))|\/\/TT_ERR|\s+/iy;

export function looksLikeDis(content: string): boolean {
  return /^\s*\(\s*Root\b/i.test(content);
}

interface OpenNode extends NaryNode {
  eduIndex?: number;
  relation: string;
  readonly offset: number;
}

/** Reads the bracketed trees of the RST Discourse Treebank. */
export function readDis(content: string, name: string): AnnotatedDocument {
  const segments: EduSegment[] = [];
  const roots: NaryNode[] = [];
  const openNodes: OpenNode[] = [];
  const createError = (offset: number, message: string) =>
    new FormatError(message, getLineNumber(content, offset));
  for (let offset = 0; offset < content.length; offset = TOKEN_PATTERN.lastIndex) {
    TOKEN_PATTERN.lastIndex = offset;
    const match: readonly (string | undefined)[] | null = TOKEN_PATTERN.exec(content);
    const [, role, text, property, value = '', closingParenthesis] = match ?? [];
    const node = openNodes.at(-1);
    if (!match || (!node && (text ?? property ?? closingParenthesis) !== undefined)) {
      throw createError(
        offset,
        'expected ( Root, ( Nucleus, ( Satellite, or a node property such as (text _!…_!)',
      );
    }
    if (role) {
      const child = {
        offset,
        isNucleus: role.toLowerCase() !== 'satellite',
        relation: SPAN_RELATION,
        children: [],
      };
      (node?.children ?? roots).push(child);
      openNodes.push(child);
    } else if (node && text !== undefined) {
      if (/\(text\s+_!/.test(text)) throw createError(offset, 'unterminated text: expected _!)');
      const segment = readSegment(text);
      if (!segment.words) throw createError(offset, 'empty unit text');
      node.eduIndex = segments.push(segment) - 1;
    } else if (node && property?.toLowerCase() === 'rel2par') {
      node.relation = normalizeRelationName(value) || SPAN_RELATION;
    } else if (node && closingParenthesis) {
      if (node.eduIndex === undefined && !node.children.some(({ isNucleus }) => isNucleus)) {
        throw createError(node.offset, 'node without text or a Nucleus child');
      }
      openNodes.pop();
    }
  }
  const unclosed = openNodes.at(-1);
  if (unclosed) throw createError(unclosed.offset, 'unclosed parenthesis');
  if (segments.length === 0) throw new FormatError('expected at least one unit with text');
  return {
    ...buildTreeDocument(name, segments, roots),
    formatData: createSourceData('dis', content),
  };
}

function readSegment(text: string): EduSegment {
  return {
    words: collapseWhitespace(text.replaceAll(PARAGRAPH_END_TAG, ' ')).replace(
      /&(?:amp|lt|#33);/g,
      (entity) => decodeXML(entity),
    ),
    separator: text.trimEnd().endsWith(PARAGRAPH_END_TAG) ? PARAGRAPH_BREAK : ' ',
  };
}

/** The format has no escape syntax, so its delimiters `_!` and `<P>` are written as entities. */
function writeSegment({ words, separator }: EduSegment): string {
  const escaped = words
    .replace(/&(?=(?:amp|lt|#33);)/g, '&amp;')
    .replaceAll('_!', '_&#33;')
    .replaceAll(PARAGRAPH_END_TAG, '&lt;P>');
  return `(text _!${escaped}${separator === PARAGRAPH_BREAK ? PARAGRAPH_END_TAG : ''}_!)`;
}

/** Without a limit, a deep tree's indentation would grow with the square of its size. */
const MAX_INDENT_DEPTH = 40;

export function writeDis(document: AnnotatedDocument): string {
  const segments = getEduSegments(document);
  const lines: string[] = [];
  /** The index of the last EDU of each open node. */
  const openEnds: number[] = [];
  const appendLine = (line: string) =>
    lines.push('  '.repeat(Math.min(openEnds.length, MAX_INDENT_DEPTH)) + line);
  for (const { span, children, isNucleus, relation } of traversePreOrder([
    groupUnrelated(buildForest(document).roots),
  ])) {
    const [first, last] = span;
    const role = openEnds.length === 0 ? 'Root' : isNucleus ? 'Nucleus' : 'Satellite';
    const relationProperty =
      openEnds.length === 0 ? '' : ` (rel2par ${collapseWhitespace(relation.replace(/[()]/g, ' '))})`;
    if (children.length > 0) {
      appendLine(`( ${role} (span ${first + 1} ${last + 1})${relationProperty}`);
      openEnds.push(last);
      continue;
    }
    appendLine(`( ${role} (leaf ${first + 1})${relationProperty} ${writeSegment(segments[first])} )`);
    while (openEnds.at(-1) === last) {
      openEnds.pop();
      appendLine(')');
    }
  }
  return joinLines(lines);
}
