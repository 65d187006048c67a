import type { XmlElement } from '@rgrove/parse-xml';
import type { AnnotatedDocument, PdtbRelation } from '../../discourse/types';
import { isTokenised } from '../../text/alignment';
import type { Range } from '../../text/range';
import { FormatError } from '../format-error';
import { collapseWhitespace, createLineLocator, joinLines } from '../lines';
import { readRows, throwRowError } from '../row-errors';
import { createSourceData } from '../source-records';
import {
  escapeXml,
  findElements,
  formatXmlAttributes,
  getAttribute,
  readXml,
  copyXml,
  XML_DECLARATION,
} from '../xml';
import { type QuotedRelation, resolveRelations } from './quoted-relations';
import type { QuotedSpan } from './quoted-spans';
import type { RawTextCandidates } from './raw-text';
import { buildSenseLayers, groupByRelation, requireSenseType, TYPES_WITH_CONNECTIVE } from './senses';

const RELATION_ELEMENTS = ['Conn', 'Mod', 'Arg1', 'Arg2', 'Supp1', 'Supp2', 'Shared', 'Supp_Shared'] as const;

export function looksLikeDatt(content: string): boolean {
  return /^\s*</.test(content) && /<Relation[\s>]/.test(content) && /<(?:Conn|Arg1)[\s/>]/.test(content);
}

/** Reads the XML of the Turkish Discourse Bank's annotation tool. */
export function readDatt(
  content: string,
  name: string,
  rawTexts: RawTextCandidates,
  onRowError = throwRowError,
): AnnotatedDocument {
  const root = readXml(content);
  const elements = root.name === 'Relation' ? [root] : findElements(root, 'Relation');
  const getLine = createLineLocator(content);
  const records = readRows(elements, (element) => readRelation(element, getLine), onRowError);
  if (records.every(({ spans }) => spans.length === 0)) {
    throw new FormatError('expected at least one <Relation> with a non-empty <Span>');
  }
  const { text, isRawText, relations } = resolveRelations(records, rawTexts, onRowError);
  const validElements = new Set(relations.map(({ record }) => record.element));
  const damagedElements = elements.filter((element) => !validElements.has(element));
  const genre = elements.map((element) => getAttribute(element, 'genre')).find(Boolean);
  return {
    name,
    text,
    tokenised: isTokenised(text),
    ...(genre && { genre }),
    ...buildSenseLayers(relations.flatMap(({ entries }) => entries)),
    formatData: createSourceData('datt', copyXml(content, damagedElements), isRawText),
  };
}

function readRelation(
  element: XmlElement,
  getLine: (offset: number) => number,
): QuotedRelation & { element: XmlElement } {
  const line = getLine(element.start);
  const type = requireSenseType(getAttribute(element, 'type') || 'Explicit', line);
  const spansByPart = new Map(
    RELATION_ELEMENTS.map((part) => [
      part,
      findElements(element, part)
        .flatMap((partElement) => findElements(partElement, 'Span'))
        .map((span) => readSpan(span, getLine(span.start)))
        .filter(({ words }) => words.trim()),
    ]),
  );
  // The note of an implicit relation ends with its connective, as in "result: sonuç olarak".
  const implicitConnective = getAttribute(element, 'note')?.split(':').at(-1);
  const labels = (getAttribute(element, 'sense') ?? '').split(';').map(parseSensePath);
  return {
    element,
    line,
    type,
    spans: [...spansByPart.values()].flat(),
    connective: spansByPart.get('Conn') ?? [],
    arg1: spansByPart.get('Arg1') ?? [],
    arg2: spansByPart.get('Arg2') ?? [],
    senseGroups: [{ implicitConnective, labels }],
  };
}

function readSpan(span: XmlElement, line: number): QuotedSpan {
  const [words, ...offsets] = ['Text', 'BeginOffset', 'EndOffset'].map(
    (name) => findElements(span, name).at(0)?.text ?? '',
  );
  const [start, end] = offsets.map((offset) => (/^\s*\d{1,15}\s*$/.test(offset) ? Number(offset) : NaN));
  if (!(start <= end)) {
    throw new FormatError(
      '<Span> requires integer offsets with <BeginOffset> not greater than <EndOffset>',
      line,
    );
  }
  return { start, end, words };
}

/** Converts "Contingency: Cause: result" to "Contingency.Cause.Result". */
function parseSensePath(label: string): string {
  return collapseWhitespace(label).replace(
    / ?: ?(.?)/g,
    (_, initial: string) => initial && `.${initial.toUpperCase()}`,
  );
}

export function writeDatt({ text, senses = [] }: AnnotatedDocument): string {
  const writePart = (part: string, ranges: readonly Range[] = []) => {
    const spans = ranges.flatMap(({ start, end }) => [
      '\t\t\t<Span>',
      `\t\t\t\t<Text>${escapeXml(text.slice(start, end))}</Text>`,
      `\t\t\t\t<BeginOffset>${start}</BeginOffset>`,
      `\t\t\t\t<EndOffset>${end}</EndOffset>`,
      '\t\t\t</Span>',
    ]);
    return spans.length > 0 ? [`\t\t<${part}>`, ...spans, `\t\t</${part}>`] : [`\t\t<${part}/>`];
  };
  const relations = groupByRelation(senses).flatMap((entries) => {
    const [relation] = entries;
    const parts: Partial<Record<string, readonly Range[]>> = {
      Conn: getConnRanges(relation, text),
      Arg1: relation.arg1,
      Arg2: relation.arg2,
    };
    const attributes = {
      note: relation.implicitConnective ?? '',
      sense: entries.flatMap(({ sense }) => sense?.replaceAll('.', ': ') ?? []).join('; '),
      type: relation.type.toUpperCase(),
    };
    return [
      `\t<Relation${formatXmlAttributes(attributes)}>`,
      ...RELATION_ELEMENTS.flatMap((part) => writePart(part, parts[part])),
      '\t</Relation>',
    ];
  });
  return joinLines([XML_DECLARATION, '<Document>', ...relations, '</Document>']);
}

/** DATT indexes a relation without a connective by the first word of its second argument. */
function getConnRanges({ type, connective, arg2 }: PdtbRelation, text: string): readonly Range[] {
  if (TYPES_WITH_CONNECTIVE.has(type)) return connective;
  return arg2
    .slice(0, 1)
    .map(({ start, end }) => ({ start, end: start + text.slice(start, end).search(/(?<=\S)\s|$/) }));
}
