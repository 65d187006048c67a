// The JSON Lines of the CoNLL shared tasks of 2015 and 2016 on shallow discourse parsing: one relation per line.
import { groups } from 'd3-array';
import * as z from 'zod';
import type { AnnotatedDocument } from '../../discourse/types';
import { isTokenised } from '../../text/alignment';
import { FormatError } from '../format-error';
import { parseJsonLine, validateJson } from '../json-lines';
import { joinLines, type NumberedLine, splitNumberedLines } from '../lines';
import { readRows, throwRowError } from '../row-errors';
import { createSourceData } from '../source-records';
import { createCodePointDecoder } from './code-points';
import { createTokenSpanReader, type TokenSpanReader } from './conll16-parses';
import { type QuotedRelation, resolveRelations } from './quoted-relations';
import { type QuotedSpan, splitQuote } from './quoted-spans';
import type { RawTextCandidates } from './raw-text';
import { buildSenseLayers, requireSenseType } from './senses';

const INDEX_SCHEMA = z.int().nonnegative();
const SPAN_SCHEMA = z.object({
  CharacterSpanList: z
    .array(
      z
        .tuple([INDEX_SCHEMA, INDEX_SCHEMA])
        .refine(([start, end]) => start <= end, 'the start exceeds the end'),
    )
    .default([]),
  RawText: z.string().default(''),
  /** A parser's output has only the tokens' indexes in the document. Gold has five numbers, of which that is the third. */
  TokenList: z
    .array(
      z.union([
        INDEX_SCHEMA,
        z
          .array(INDEX_SCHEMA)
          .min(3)
          .transform((token) => token[2]),
      ]),
    )
    .default([]),
});
const RELATION_SCHEMA = z.object({
  DocID: z.union([z.string(), z.number().transform(String)]),
  Type: z.string(),
  Sense: z.union([z.array(z.string()), z.string().transform((sense) => [sense])]).nullish(),
  Connective: SPAN_SCHEMA.prefault({}),
  Arg1: SPAN_SCHEMA,
  Arg2: SPAN_SCHEMA,
});

interface Conll16Relation extends QuotedRelation {
  readonly documentName: string;
  readonly json: string;
}

export function looksLikeConll16(content: string): boolean {
  return (
    /^\s*[[{]/.test(content) && /"Arg[12]"\s*:\s*\{\s*"(?:CharacterSpanList|RawText|TokenList)"/.test(content)
  );
}

/** Returns one document for each `DocID`, which also names its raw text. */
export function readConll16(
  content: string,
  rawTexts: RawTextCandidates,
  onRowError = throwRowError,
): AnnotatedDocument[] {
  const readTokenSpans = createTokenSpanReader(rawTexts);
  const records = readRows(splitRecords(content), (line) => readRelation(line, readTokenSpans), onRowError);
  const recordsByDocument = groups(records, ({ documentName }) => documentName);
  const createDocument = ([name, documentRecords]: [string, Conll16Relation[]]): AnnotatedDocument => {
    function* listRawTexts() {
      yield* rawTexts.findByName?.(name) ?? [];
      if (recordsByDocument.length === 1) yield* rawTexts;
    }
    const { text, isRawText, relations } = resolveRelations(
      documentRecords,
      listRawTexts(),
      onRowError,
      createCodePointDecoder,
    );
    return {
      name,
      text,
      tokenised: isTokenised(text),
      ...buildSenseLayers(relations.flatMap(({ entries }) => entries)),
      formatData: createSourceData(
        'conll16',
        joinLines(relations.map(({ record }) => record.json)),
        isRawText,
      ),
    };
  };
  return readRows(recordsByDocument, createDocument, onRowError);
}

/** Some parsers write one JSON array. Its elements are numbered as if each were a line. */
function splitRecords(content: string): NumberedLine[] {
  if (!content.trimStart().startsWith('[')) {
    return splitNumberedLines(content).filter(({ text }) => text.trim());
  }
  return validateJson(z.array(z.unknown()), parseJsonLine({ number: 1, text: content })).map(
    (value, index) => ({
      number: index + 1,
      text: JSON.stringify(value),
    }),
  );
}

function readRelation(line: NumberedLine, readTokenSpans: TokenSpanReader): Conll16Relation {
  const relation = validateJson(RELATION_SCHEMA, parseJsonLine(line), line.number);
  const readSpans = ({
    CharacterSpanList,
    RawText,
    TokenList,
  }: z.output<typeof SPAN_SCHEMA>): QuotedSpan[] =>
    CharacterSpanList.length > 0 || TokenList.length === 0
      ? splitQuote(
          CharacterSpanList.map(([start, end]) => ({ start, end })),
          RawText,
        )
      : readTokenSpans(relation.DocID, TokenList, line.number);
  const [connective, arg1, arg2] = [relation.Connective, relation.Arg1, relation.Arg2].map(readSpans);
  const spans = [...connective, ...arg1, ...arg2];
  if (spans.length === 0) throw new FormatError('expected a CharacterSpanList or a TokenList', line.number);
  const labels = relation.Sense ?? [];
  return {
    documentName: relation.DocID,
    json: line.text,
    line: line.number,
    // Parsers write the type Implicit for every non-explicit relation.
    type: requireSenseType(
      labels.length === 1 && labels[0] === 'EntRel' ? labels[0] : relation.Type,
      line.number,
    ),
    spans,
    connective,
    arg1,
    arg2,
    senseGroups: [{ implicitConnective: relation.Connective.RawText, labels }],
  };
}
