import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { AnnotatedDocument, PairSet } from '../../server/src/discourse/types';
import { getAnnotatedRanges } from '../../server/src/formats/annotated-ranges';
import { exportCorpus } from '../../server/src/formats/export';
import type { OutputFile } from '../../server/src/formats/format';
import { FormatError } from '../../server/src/formats/format-error';
import { CORPUS_FORMAT_NAMES, type CorpusFormatName } from '../../server/src/formats/format-names';
import { extractDocumentPairs } from '../../server/src/formats/pairs/document-pairs';
import { getExplicitConnectives } from '../../server/src/formats/pdtb/senses';
import { CORPUS_FORMATS, detectFormat } from '../../server/src/formats/registry';
import { throwRowError } from '../../server/src/formats/row-errors';
import { removeWhitespace } from '../../server/src/text/alignment';
import { quoteRanges, type Range } from '../../server/src/text/range';
import { documentArbitrary, type FullyAnnotatedDocument } from '../support/document-arbitrary';
import { getPropertyTestOptions } from '../support/property-test-options';

function exportFile(formatName: CorpusFormatName, document: AnnotatedDocument): OutputFile {
  const [file] = exportCorpus(formatName, { documents: [document], pairSets: [] }, 'note').files;
  // Decoding drops the byte-order mark.
  return { ...file, content: file.content.replace(/^\ufeff/, '') };
}

/** Passes no extension, so that the format is detected from the content. */
function importFile({ content, rawText }: OutputFile) {
  return (
    detectFormat('', content)?.read(content, 'note', rawText === undefined ? [] : [rawText], throwRowError) ??
    []
  );
}

const roundTrip = (formatName: CorpusFormatName, document: AnnotatedDocument) =>
  importFile(exportFile(formatName, document))[0] as FullyAnnotatedDocument;
const assertForAllDocuments = (check: (document: FullyAnnotatedDocument) => void) =>
  fc.assert(fc.property(documentArbitrary, check), getPropertyTestOptions(150));
const quoteEach = (text: string, ranges: readonly Range[]) =>
  ranges.map((range) => quoteRanges(text, [range]));

describe('export then import', () => {
  test.each(['rs3', 'dis', 'json'] as const)(
    '%s preserves the text, the EDUs and the n-ary tree',
    (formatName) =>
      assertForAllDocuments(({ name, text, units, relations }) => {
        const document = { name, text, units, relations };
        expect({ ...roundTrip(formatName, document), tokenised: undefined, formatData: undefined }).toEqual(
          document,
        );
      }),
  );

  test('rsd preserves the EDUs and the n-ary tree', () =>
    assertForAllDocuments((document) => {
      const { text, units, relations } = roundTrip('rsd', document);
      expect([quoteEach(text, units), relations]).toEqual([
        quoteEach(document.text, document.units),
        document.relations,
      ]);
    }));

  test.each(['rs3', 'dis', 'rsd'] as const)('%s preserves a tree that lacks some relations', (formatName) =>
    fc.assert(
      fc.property(
        documentArbitrary,
        fc.iterator(fc.boolean(), { minLength: Infinity }),
        (document, keepFlags) => {
          const relations = document.relations
            .filter(() => keepFlags.next().value as boolean)
            .map((relation) => ({ ...relation, continuesNode: undefined }));
          expect(roundTrip(formatName, { ...document, relations }).relations).toEqual(relations);
        },
      ),
      getPropertyTestOptions(150),
    ),
  );

  test('tok preserves the text, the EDUs and the connectives', () =>
    assertForAllDocuments((document) => {
      const { text, units, senses } = document;
      expect(roundTrip('tok', document)).toMatchObject({
        text,
        units,
        connectives: getExplicitConnectives(senses),
      });
    }));

  test.each(['pdtb', 'pdtb2', 'conll16', 'datt', 'json'] as const)('%s preserves the senses', (formatName) =>
    assertForAllDocuments((document) => {
      const { text, senses } = roundTrip(formatName, document);
      expect([text, senses]).toEqual([document.text, document.senses]);
    }),
  );

  test('datt preserves the words of each sense without its raw text', () =>
    assertForAllDocuments((document) => {
      const quoteSenses = ({ text, senses }: FullyAnnotatedDocument) =>
        quoteEach(text, getAnnotatedRanges({ senses }));
      const [imported] = importFile({ ...exportFile('datt', document), rawText: undefined });
      expect(quoteSenses(imported as FullyAnnotatedDocument)).toEqual(quoteSenses(document));
    }));

  test.each([
    ['csv', 'relations'],
    ['rels', 'relations'],
  ] as const)('%s preserves the words, direction and label of each pair', (formatName, task) =>
    assertForAllDocuments((document) => {
      const [{ rows, ...set }] = importFile(exportFile(formatName, document)) as PairSet[];
      const getVisibleText = (text: string, ranges: readonly Range[]) =>
        removeWhitespace(quoteEach(text, ranges).join(''));
      expect(set.task).toBe(task);
      expect(
        rows.map(({ pair: { left, right, leftIsSatellite }, label, ownLabel = label }) => [
          ...[left, right].map(({ sentence, ranges }) => getVisibleText(sentence, ranges)),
          leftIsSatellite,
          ownLabel,
        ]),
      ).toEqual(
        extractDocumentPairs(document)
          .filter((pair) => pair.task === task)
          .map(({ left, right, leftIsSatellite, label }) => [
            ...[left, right].map((ranges) => getVisibleText(document.text, ranges)),
            leftIsSatellite,
            label,
          ]),
      );
    }),
  );

  test('pdtb-rels preserves the label of each sense, and its units contain the arguments', () =>
    assertForAllDocuments((document) => {
      const [{ rows }] = importFile(exportFile('pdtb-rels', document)) as PairSet[];
      const senses = document.senses.filter(({ type }) => type !== 'EntRel');
      expect(rows.map(({ ownLabel }) => ownLabel)).toEqual(
        senses.map(({ sense, type }) => (sense ?? type).toLowerCase()),
      );
      rows.forEach(({ pair: { left, right } }, index) => {
        const unitText = removeWhitespace(
          [left, right].flatMap(({ sentence, ranges }) => quoteEach(sentence, ranges)).join(),
        );
        const { arg1, arg2, connective } = senses[index];
        for (const words of quoteEach(document.text, [...arg1, ...arg2, ...connective])) {
          expect(unitText).toContain(removeWhitespace(words));
        }
      });
    }));
});

const mutationArbitrary = fc.record({
  position: fc.nat(),
  removedLength: fc.constantFrom(0, 1, 1, 3, 40, Infinity),
  insertedText: fc.constantFrom(
    '',
    '0',
    '1',
    '2',
    '-',
    '99999999999',
    '\t',
    '\n',
    ' ',
    '_',
    '"',
    ',',
    '|',
    '..',
    '(',
    ')',
    '<',
    '\0',
    '\ud800',
  ),
});

function expectValidAnnotations(item: AnnotatedDocument | PairSet): void {
  const excerpts =
    'rows' in item
      ? item.rows.flatMap(({ pair }) => [pair.left, pair.right])
      : [{ sentence: item.text, ranges: getAnnotatedRanges(item) }];
  for (const { sentence, ranges } of excerpts) {
    expect(
      ranges.filter(
        ({ start, end }) => !(start >= 0 && end <= sentence.length && sentence.slice(start, end).trim()),
      ),
    ).toEqual([]);
  }
  if ('rows' in item) return;
  const { units = [], relations = [] } = item;
  expect(new Set(relations.map(({ boundary }) => boundary)).size).toBe(relations.length);
  for (const { boundary, left, right } of relations) {
    expect([left[1] + 1, right[0], right[1] < units.length]).toEqual([boundary, boundary, true]);
  }
}

/** Returns the result of `action`, or an empty array if it throws a `FormatError`. */
function ignoreFormatError<T>(action: () => readonly T[]): readonly T[] {
  try {
    return action();
  } catch (error) {
    if (error instanceof FormatError) return [];
    throw error;
  }
}

test.each(CORPUS_FORMAT_NAMES)(
  'a corrupted %s file is rejected, or yields valid annotations that can be converted',
  (source) =>
    fc.assert(
      fc.property(
        documentArbitrary,
        fc.array(mutationArbitrary, { minLength: 1, maxLength: 3 }),
        fc.constantFrom(...CORPUS_FORMAT_NAMES),
        (document, mutations, formatName) => {
          const { content, rawText = '' } = exportFile(source, document);
          const corrupted = mutations.reduce((text, { position, removedLength, insertedText }) => {
            const offset = position % (text.length + 1);
            return text.slice(0, offset) + insertedText + text.slice(offset + removedLength);
          }, content);
          const items = ignoreFormatError(() =>
            CORPUS_FORMATS[source].read(corrupted, 'note', [rawText], () => undefined),
          );
          items.forEach(expectValidAnnotations);
          const annotations = {
            documents: items.filter((item) => 'text' in item),
            pairSets: items.filter((item) => 'rows' in item),
          };
          ignoreFormatError(() => exportCorpus(formatName, annotations, 'note').files);
        },
      ),
      getPropertyTestOptions(150),
    ),
);

test.each(['rs3', 'dis', 'rsd'] as const)('%s round-trips a tree of depth 20,000', (formatName) => {
  const lastIndex = 20_000;
  const units = Array.from({ length: lastIndex + 1 }, (_, eduIndex) => ({
    start: 2 * eduIndex,
    end: 2 * eduIndex + 1,
  }));
  const relations = units.slice(1).map(
    (_, eduIndex) =>
      ({
        boundary: eduIndex + 1,
        left: [eduIndex, eduIndex],
        right: [eduIndex + 1, lastIndex],
        nuclearity: 'NS',
        relation: 'cause',
      }) as const,
  );
  expect(
    roundTrip(formatName, { name: 'chain', text: 'a '.repeat(lastIndex + 1), units, relations }).relations,
  ).toEqual(relations);
});
