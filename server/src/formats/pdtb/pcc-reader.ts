// The connective XML of the Potsdam Commentary Corpus: inline up to version 2.0, and stand-off in later ones.
import { XmlElement, XmlText } from '@rgrove/parse-xml';
import { group } from 'd3-array';
import type { AnnotatedDocument } from '../../discourse/types';
import { isTokenised } from '../../text/alignment';
import { findOverlapping, type Range } from '../../text/range';
import { FormatError } from '../format-error';
import { collapseWhitespace, createLineLocator } from '../lines';
import { readRows, type RowErrorListener, throwRowError } from '../row-errors';
import { createSourceData } from '../source-records';
import { findElements, getAttribute, readXml, copyXml } from '../xml';
import {
  buildSenseLayers,
  expandSenseGroups,
  type MultiSenseRelation,
  requireSenseType,
  TYPES_WITH_CONNECTIVE,
} from './senses';

interface PccContent {
  readonly text: string;
  readonly relations: readonly MultiSenseRelation[];
  readonly damagedElements: readonly XmlElement[];
}

interface IndexedToken extends Range {
  readonly index: number;
}

export function looksLikePcc(content: string): boolean {
  return (
    /^\s*</.test(content) &&
    /<discourse[\s>]/.test(content) &&
    /<(?:tokens|connective|unit)[\s>]/.test(content)
  );
}

export function readPcc(content: string, name: string, onRowError = throwRowError): AnnotatedDocument {
  const root = readXml(content);
  const { text, relations, damagedElements } =
    findElements(root, 'tokens').length > 0
      ? readStandoff(root, createLineLocator(content), onRowError)
      : readInline(root);
  if (!text) throw new FormatError('expected <discourse> to contain text or <token> elements');
  return {
    name,
    text,
    tokenised: isTokenised(text),
    ...buildSenseLayers(relations),
    formatData: createSourceData('pcc', copyXml(content, damagedElements)),
  };
}

function getSenses(element: XmlElement): string[] {
  const senses = getAttribute(element, 'pdtb3_sense') ?? getAttribute(element, 'relation') ?? '';
  return senses.split(/[;|]/).map(collapseWhitespace);
}

/** Joins consecutive tokens into one range, and omits those in `excludedTokens`. */
function joinTokens(tokens: readonly IndexedToken[], excludedTokens: readonly IndexedToken[] = []): Range[] {
  const ranges: Range[] = [];
  let previousIndex = NaN;
  const includedTokens = new Set(tokens).difference(new Set(excludedTokens));
  for (const { index, start, end } of [...includedTokens].sort((a, b) => a.index - b.index)) {
    ranges.push({ start: (index === previousIndex + 1 ? ranges.pop()?.start : undefined) ?? start, end });
    previousIndex = index;
  }
  return ranges;
}

/** The external argument is Arg1, and the internal one, to which the connective belongs, is Arg2. */
function createSpans(
  connective: readonly IndexedToken[],
  external: readonly IndexedToken[],
  internal: readonly IndexedToken[],
): Record<'connective' | 'arg1' | 'arg2', Range[]> {
  return {
    connective: joinTokens(connective),
    arg1: joinTokens(external, connective),
    arg2: joinTokens(internal, connective),
  };
}

function readStandoff(
  root: XmlElement,
  getLine: (offset: number) => number,
  onRowError: RowErrorListener,
): PccContent {
  let text = '';
  const tokensById = new Map<string | undefined, IndexedToken[]>();
  let tokenCount = 0;
  for (const element of findElements(root, 'token')) {
    const form = collapseWhitespace(element.text);
    if (text && form) text += ' ';
    const token = { index: tokenCount, start: text.length, end: text.length + form.length };
    tokensById.set(getAttribute(element, 'id'), form ? [token] : []);
    if (form) tokenCount++;
    text += form;
  }
  const readRelation = (element: XmlElement) => {
    const type = requireSenseType(getAttribute(element, 'type') || 'Explicit', getLine(element.start));
    const getTokens = (tag: string) =>
      findElements(element, tag).flatMap((reference) => {
        const id = getAttribute(reference, 'id');
        const tokens = tokensById.get(id);
        if (!tokens) throw new FormatError(`no <token> has the id "${id ?? ''}"`, getLine(reference.start));
        return tokens;
      });
    const connective = TYPES_WITH_CONNECTIVE.has(type) ? getTokens('connective_token') : [];
    const spans = createSpans(connective, getTokens('ext_arg_token'), getTokens('int_arg_token'));
    const implicitConnective = findElements(element, 'implicit_connective').at(0)?.text;
    return {
      element,
      entries: expandSenseGroups({ type, ...spans }, [{ implicitConnective, labels: getSenses(element) }]),
    };
  };
  const elements = findElements(root, 'relation');
  const relations = readRows(elements, readRelation, onRowError);
  const validElements = new Set(relations.map(({ element }) => element));
  return {
    text,
    relations: relations.flatMap(({ entries }) => entries),
    damagedElements: elements.filter((element) => !validElements.has(element)),
  };
}

/** A `<connective>` and its `<unit>` elements share an `id`. Each may have several parts, and units nest. */
function readInline(root: XmlElement): PccContent {
  let text = '';
  let separator = '';
  const tokens: IndexedToken[] = [];
  const markables: (Range & { element: XmlElement })[] = [];
  const appendText = (content: string) => {
    for (const [piece] of content.matchAll(/\s+|\S+/g)) {
      if (piece.trim()) {
        const start = text.length + separator.length;
        text += separator + piece;
        tokens.push({ index: tokens.length, start, end: text.length });
      }
      separator = piece.trim() || !text ? '' : ' ';
    }
  };
  const visitElement = (element: XmlElement) => {
    const start = text.length;
    for (const child of element.children) {
      if (child instanceof XmlElement) visitElement(child);
      else if (child instanceof XmlText) appendText(child.text);
    }
    if (text.length > start) markables.push({ element, start, end: text.length });
  };
  visitElement(root);
  const markablesByKey = group(markables, ({ element }) =>
    [
      element.name === 'unit' ? getAttribute(element, 'type') : element.name,
      getAttribute(element, 'id'),
    ].join(' '),
  );
  const getTokens = (role: string, id = '') =>
    (markablesByKey.get(`${role} ${id}`) ?? []).flatMap((range) => findOverlapping(tokens, range));
  const relations = [...markablesByKey.values()]
    .filter(([{ element }]) => element.name === 'connective')
    .map((parts) => {
      const id = getAttribute(parts[0].element, 'id');
      const spans = createSpans(getTokens('connective', id), getTokens('ext', id), getTokens('int', id));
      const labels = [...new Set(parts.flatMap(({ element }) => getSenses(element)))];
      return { relation: { type: 'Explicit' as const, ...spans }, labels };
    });
  return { text, relations, damagedElements: [] };
}
