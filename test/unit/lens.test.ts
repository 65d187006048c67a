import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { AnnotationSet } from '../../server/src/annotations/annotation-set';
import { planDraft, planEdits } from '../../server/src/annotations/editing';
import { FormatError } from '../../server/src/formats/format-error';
import { parseLens } from '../../server/src/formats/lens/parser';
import { readLens } from '../../server/src/formats/lens/reader';
import { writeLens } from '../../server/src/formats/lens/writer';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import { quoteRanges } from '../../server/src/text/range';
import { analyzer, ENGLISH_EXAMPLE } from '../support/english';
import { getPropertyTestOptions } from '../support/property-test-options';

const STORED = readFileSync('test/stored/1/annotations.lens', 'utf8');
const HEADER = '# discourse-lens 1\n';

function analyzeWithAnnotations(content: string, text = ENGLISH_EXAMPLE) {
  const blocks = extractCorpusBlocks(text);
  const set = new AnnotationSet(content);
  return {
    set,
    blocks,
    analysis: analyzer.analyze(text, { blocks, constraints: set.getConstraints(blocks) }),
  };
}

function addDraft(content: string): string {
  const { set, ...prose } = analyzeWithAnnotations(content);
  set.commit(planDraft(set, prose), 'test');
  return set.serialize(prose.blocks).content;
}

test('a file of release 0.1.0 attaches completely to its text, and keeps its labels, drafts and comments when rewritten', () => {
  const commented = STORED.replace('= It is slow', '# Check this.\n= It is slow');
  const blocks = extractCorpusBlocks(
    parseLens(STORED)
      .passages.map(({ text }) => text)
      .join('\n\n'),
  );
  const { content, state } = new AnnotationSet(commented).serialize(blocks);
  const getLines = (text: string) => text.split('\n').filter((line) => /^[=!&?]|^# Check/.test(line));
  expect([getLines(content), state.annotations]).toEqual([
    getLines(commented.replace('1; EntRel', '1 EntRel')),
    [],
  ]);
});

test('a file stored in format 1 round-trips', () => {
  const [tree, partial] = readLens(STORED, 'a');
  expect(tree.units?.map(({ start, end }) => tree.text.slice(start, end))).toEqual([
    'The ferry stays',
    'because cyclists use it. They like it.',
    'It is slow',
    'and cheap—',
    '2 | 3 coins.',
  ]);
  expect(
    tree.relations?.map(({ left, right, continuesNode }) => [...left, ...right, !!continuesNode]),
  ).toEqual([
    [0, 0, 1, 1, false],
    [0, 1, 2, 4, false],
    [2, 2, 3, 4, true],
    [3, 3, 4, 4, false],
  ]);
  expect(tree.senses?.map(({ type }) => type)).toEqual(['Explicit', 'Implicit', 'NoRel']);
  expect(partial).toMatchObject({ language: 'en', confirmations: [{ label: { relation: 'my own label' } }] });
  expect(writeLens([tree, partial])).toBe(STORED.replace(' | Hypophora', '').replace(' ? 1; EntRel', ''));
});

test('line endings, spacing, case and typographic quotes do not affect parsing', () => {
  const retyped = STORED.replaceAll('\n', ' \r\n')
    .replaceAll('| 1 NS', '|\t1  ns')
    .replace('"because"', '“because”');
  expect(readLens(retyped, 'a')).toEqual(readLens(STORED, 'a'));
});

test.each([
  ['We left', 'expected =, !, & or ?'],
  ['= a | b', 'if | is part of the text'],
  ['= a | NS', 'expected a relation'],
  ['= a | NS b; SN c', 'only one relation'],
  ['= a | Explicit Temporal', 'quotation marks'],
  ['= a | NS b, Explicit "a" Temporal', 'expected ; between'],
  ['= a | EntRel Temporal', 'has no sense'],
  ['& a | NS b', 'no labels'],
  ['=======', 'merge conflict'],
  ['# discourse-lens 3', 'update Discourse Lens'],
])('“%s” is reported with its line number and cause', (line, message) => {
  expect(parseLens(`= First\n${line}\n`).errors).toMatchObject([
    { line: 2, message: expect.stringContaining(message) as string },
  ]);
});

test('heights may start at 0', () =>
  expect(readLens('= a\n= b | 0 NS cause\n= c | 1 NN list\n', '')[0].relations).toHaveLength(2));

test('a connective is searched only near its boundary', () => {
  const content = `= So ${'on and '.repeat(500)}on\n= we go. | NS result; Explicit "so" Contingency\n`;
  expect(readLens(content, '')[0].senses).toMatchObject([{ connective: [] }]);
});

test.each([
  ['= Choveu,\n= Então saímos. | NS result; Explicit "então" Contingency', 'Então'],
  ['= Evde kaldık,\n= çünkü yağıyordu. | NS cause; Explicit "çünkü" Contingency', 'çünkü'],
  ['= Choveu e ventou,\n= é verdade. | NN joint; Explicit "e" Expansion', 'e'],
  ['= Não só choveu,\n= como ventou. | NN joint; Explicit "não só … como" Expansion', 'Não só … como'],
])('the connective of %j is found with composed and decomposed accents', (content, expected) => {
  const [composed, decomposed] = ['NFC', 'NFD'].map((form) => {
    const [{ text, senses = [] }] = readLens(content.normalize(form), '');
    const [{ connective, arg1, arg2 }] = senses;
    return [connective, arg1, arg2].map((ranges) => quoteRanges(text, ranges).normalize());
  });
  expect(composed[0]).toBe(expected);
  expect(decomposed).toEqual(composed);
});

test('any input is parsed or throws a FormatError', async () => {
  const fragment = fc.constantFrom(
    ...'= |! |& |? |=~ |\n|\n\n|---|NS |x |1 |; |"|Explicit |NoRel |… |\ud800'.split('|'),
    ' | ',
  );
  await fc.assert(
    fc.property(fc.array(fragment, { maxLength: 30 }), (fragments) => {
      try {
        const documents = readLens(fragments.join(''), 'a');
        expect(readLens(writeLens(documents), 'a').length).toBe(documents.length);
      } catch (error) {
        expect(error).toBeInstanceOf(FormatError);
      }
    }),
    getPropertyTestOptions(3000),
  );
});

test('a draft changes nothing, and once confirmed it constrains the whole analysis', () => {
  const baseline = analyzeWithAnnotations(HEADER);
  const draft = addDraft(HEADER);
  expect(analyzeWithAnnotations(draft).analysis.flatten()).toEqual(baseline.analysis.flatten());
  const asConfirmed = <T>(item: T) => ({ ...item, confidence: 1, confirmed: true });
  const { units, relations, senses } = baseline.analysis.flatten();
  expect(analyzeWithAnnotations(draft.replace(/^\?/gm, '=')).analysis.flatten()).toEqual({
    units,
    relations: relations.map(asConfirmed),
    senses: senses.map(asConfirmed),
  });
});

test('corrections in any order all apply, with or without a draft, after the text is rewrapped', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(), { maxLength: 8 }), fc.boolean(), (selections, includeDraft) => {
      const expected = new Map<string, string>();
      let content = HEADER;
      for (const [step, selection] of selections.entries()) {
        const { set, ...prose } = analyzeWithAnnotations(content);
        const boundary = 1 + (selection % (prose.analysis.eduCount - 1));
        const offset = prose.analysis.locateEdu(boundary).range.start;
        const target = { ...prose, eduIndex: boundary, offset, context: [boundary - 1, boundary] as const };
        const change = () => ({ mark: '!', label: { nuclearity: 'NS', relation: `r${step}` } }) as const;
        set.commit(planEdits(set, prose.blocks, [{ target, change }]), 'test');
        content = set.serialize(prose.blocks).content;
        expected.set(prose.analysis.quoteRanges([prose.analysis.getEduRange(boundary)]), `r${step}`);
      }
      if (includeDraft) content = addDraft(content);
      const { analysis } = analyzeWithAnnotations(content, ENGLISH_EXAMPLE.replaceAll(' the ', '\r\nthe '));
      const confirmed = analysis.flatten().relations.filter((relation) => relation.confirmed);
      expect(
        new Map(
          confirmed.map(({ boundary, relation }) => [
            analysis.quoteRanges([analysis.getEduRange(boundary)]),
            relation,
          ]),
        ),
      ).toEqual(expected);
    }),
    getPropertyTestOptions(25),
  );
});
