import * as z from 'zod';
import { listAllSignals } from '../discourse/enhanced-rst';
import { type AnnotatedDocument, NUCLEARITIES, type PairSet, SENSE_TYPES } from '../discourse/types';
import type { Range } from '../text/range';
import type { CorpusContent } from './format';
import { parseJsonLine, validateJson } from './json-lines';
import { joinLines, type NumberedLine, splitNumberedLines } from './lines';
import { readRows, throwRowError } from './row-errors';

const INDEX_SCHEMA = z.int().nonnegative();
const RANGES_SCHEMA = z.array(z.object({ start: INDEX_SCHEMA, end: INDEX_SCHEMA }));
const SPAN_SCHEMA = z.tuple([INDEX_SCHEMA, INDEX_SCHEMA]);
const NUCLEARITY_SCHEMA = z.enum(NUCLEARITIES);
const SIGNAL_SCHEMA = z.object({
  type: z.string(),
  subtype: z.string(),
  ranges: RANGES_SCHEMA,
  status: z.string().optional(),
});

const areValidRanges = (text: string, list: readonly Range[]) =>
  list.every(
    ({ start, end }, index) =>
      start >= (index > 0 ? list[index - 1].start : 0) && end <= text.length && text.slice(start, end).trim(),
  );

const DOCUMENT_SCHEMA = z
  .object({
    name: z.string(),
    text: z.string(),
    tokenised: z.boolean().optional(),
    language: z.string().optional(),
    // The output of `analyze` states its unit, and any other would be misread.
    offsets: z.literal('utf16').optional(),
    genre: z.string().optional(),
    units: RANGES_SCHEMA.optional(),
    relations: z
      .array(
        z.object({
          boundary: INDEX_SCHEMA,
          left: SPAN_SCHEMA,
          right: SPAN_SCHEMA,
          nuclearity: NUCLEARITY_SCHEMA,
          relation: z.string().min(1),
          continuesNode: z.boolean().optional(),
        }),
      )
      .optional(),
    senses: z
      .array(
        z.object({
          type: z.enum(SENSE_TYPES),
          sense: z.string().nullable(),
          connective: RANGES_SCHEMA,
          implicitConnective: z.string().optional(),
          arg1: RANGES_SCHEMA,
          arg2: RANGES_SCHEMA,
        }),
      )
      .optional(),
    connectives: RANGES_SCHEMA.optional(),
    signals: z
      .array(SIGNAL_SCHEMA.extend({ boundary: INDEX_SCHEMA, onNucleus: z.boolean().optional() }))
      .optional(),
    secondaryEdges: z
      .array(
        z.object({
          source: SPAN_SCHEMA,
          target: SPAN_SCHEMA,
          relation: z.string().min(1),
          signals: z.array(SIGNAL_SCHEMA),
        }),
      )
      .optional(),
  })
  .refine(
    (document) => listAllSignals(document).every(({ ranges }) => areValidRanges(document.text, ranges)),
    'the ranges of a signal must be in order, and each must cover non-blank text',
  )
  .refine(
    ({ units = [], signals = [], secondaryEdges = [] }) =>
      signals.every(({ boundary }) => boundary > 0 && boundary < units.length) &&
      secondaryEdges
        .flatMap(({ source, target }) => [source, target])
        .every(([first, last]) => first <= last && last < units.length),
    'the boundary of a signal, and the source and target of a secondary edge, must refer to units',
  )
  .refine(
    ({ text, units = [], connectives = [], senses = [] }) =>
      [units, connectives, ...senses.flatMap(({ connective, arg1, arg2 }) => [connective, arg1, arg2])].every(
        (list) => areValidRanges(text, list),
      ),
    'ranges must be in order, and each must cover non-blank text',
  )
  .refine(
    ({ units = [], relations = [] }) =>
      relations.every(
        ({ boundary, left, right }) =>
          left[0] <= left[1] &&
          left[1] + 1 === boundary &&
          boundary === right[0] &&
          right[0] <= right[1] &&
          right[1] < units.length,
      ),
    'left and right must be valid spans of units that are adjacent at boundary',
  );

const EXCERPT_SCHEMA = z
  .object({ sentence: z.string(), ranges: RANGES_SCHEMA.min(1) })
  .refine(
    ({ sentence, ranges }) => areValidRanges(sentence, ranges),
    'each range must cover non-blank text of the sentence',
  );

const PAIR_SET_SCHEMA = z.object({
  task: z.enum(['relations', 'senses']),
  byClass: z.boolean(),
  rows: z.array(
    z.object({
      document: z.string(),
      pair: z
        .object({
          left: EXCERPT_SCHEMA,
          right: EXCERPT_SCHEMA,
          sameSentence: z.boolean(),
          tokensBetweenSentences: INDEX_SCHEMA,
          leftIsSatellite: z.boolean().optional(),
        })
        .transform((pair) => ({ ...pair, leftIsSatellite: pair.leftIsSatellite })),
      label: z.string().min(1),
      ownLabel: z.string().optional(),
      type: z.enum(SENSE_TYPES).optional(),
      nuclearity: NUCLEARITY_SCHEMA.optional(),
    }),
  ),
});

/** A directory may contain unrelated JSON files, so the first keys must be those that `writeJson` writes. */
export function looksLikeJson(content: string): boolean {
  return /^\s*\{\s*"(?:name": ?"(?:[^"\\]|\\.)*",\s*"text"|task": ?"\w+",\s*"byClass"):/.test(content);
}

export function readJson(content: string, onRowError = throwRowError): (AnnotatedDocument | PairSet)[] {
  const readLine = (line: NumberedLine) => {
    const value = parseJsonLine(line);
    return Object.hasOwn(Object(value) as object, 'rows')
      ? validateJson(PAIR_SET_SCHEMA, value, line.number)
      : validateJson(DOCUMENT_SCHEMA, value, line.number);
  };
  return readRows(
    splitNumberedLines(content).filter(({ text }) => text.trim()),
    readLine,
    onRowError,
  );
}

/** Writes JSON Lines: one line per document or pair set. */
export function writeJson({ documents, pairSets }: CorpusContent): string {
  const values = [
    ...documents.map(({ name, text, ...layers }) => ({ name, text, ...layers, formatData: undefined })),
    ...pairSets.map((set) => PAIR_SET_SCHEMA.parse(set)),
  ];
  return joinLines(values.map((value) => JSON.stringify(value)));
}
