import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Engine } from '../../server/src/discourse/engine';
import { toPredictedRelation } from '../../server/src/discourse/rst-tree';
import type { FlatAnalysis } from '../../server/src/discourse/types';
import { removeWhitespace } from '../../server/src/text/alignment';
import { MARKUPS } from '../../server/src/text/markup/registry';
import { quoteRanges } from '../../server/src/text/range';
import { analyzeWithEngine, ENGLISH_EXAMPLE, linearEngine } from '../support/english';
import { FakeEngine } from '../support/fake-engine';
import { createFakeTransformer } from '../support/fake-inference';
import { parseBlocks } from '../support/markup';
import { getPropertyTestOptions } from '../support/property-test-options';

const PIECES = [
  ...ENGLISH_EXAMPLE.split(/(?<= )/),
  '\n',
  '\n\n',
  '\r\n',
  '"',
  '(',
  '...',
  '😀',
  '\ud800',
  '\0',
  '\u00a0',
  '1.',
  '\n- ',
  '\n# ',
  '\n===\n',
];
const ANY_TEXT = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 120, size: 'max' })
  .map((pieces) => pieces.join(''));

const fakeEngine = new FakeEngine();

const transformerEngine = createFakeTransformer();
const ENGINES = [
  ['linear', linearEngine],
  ['transformer', transformerEngine],
] as const;

async function expectWellFormed(engine: Engine, text: string): Promise<void> {
  const analysis = (await analyzeWithEngine(engine, text)).flatten();
  const { units } = analysis;
  expect(
    removeWhitespace(units.map(({ start, end }) => text.slice(start, end)).join('')) ===
      removeWhitespace(text),
  ).toBe(true);
  expectSingleTree(text, analysis);
}

function expectSingleTree(text: string, { units, relations, senses }: FlatAnalysis): void {
  expect(relations.map(({ boundary }) => boundary)).toEqual([...units.keys()].slice(1));
  // The spans form one tree if each is an EDU or another node, and only the root is no node's child.
  const nodes = new Set(relations.map(({ left, right }) => `${left[0]}-${right[1]}`));
  const children = relations
    .flatMap(({ left, right }) => [left, right])
    .filter(([first, last]) => first < last);
  expect(children.every((span) => nodes.delete(span.join('-')))).toBe(true);
  expect([...nodes]).toEqual(units.length > 1 ? [`0-${units.length - 1}`] : []);
  expect([...relations, ...senses].filter(({ confidence }) => !(confidence > 0 && confidence < 1))).toEqual(
    [],
  );
  const invalidSenses = senses.filter(
    ({ boundary, arg1, arg2 }) =>
      boundary < 1 ||
      boundary >= units.length ||
      !quoteRanges(text, arg1).trim() ||
      !quoteRanges(text, arg2).trim(),
  );
  expect(invalidSenses).toEqual([]);
}

describe.each(ENGINES)('the %s engine’s EDUs cover the text and form one tree', (_, engine) => {
  test('for any text', () =>
    fc.assert(
      fc.property(ANY_TEXT, (text) => expectWellFormed(engine, text)),
      getPropertyTestOptions(300),
    ));

  test.each([
    ['an empty text', ''],
    ['spaces', ' \n\t '],
    ['one word', 'Hello'],
    ['one mark', '.'],
    ['a line of 50,000 words', ENGLISH_EXAMPLE.replace(/\s+/g, ' ').repeat(390)],
    ['50,000 words with no full stop', 'and then it rained, '.repeat(12_500)],
    ['a word of 300,000 letters', 'a'.repeat(300_000)],
    ['5,000 paragraphs', 'Word\n\n'.repeat(5000)],
  ])('for %s', (_, text) => expectWellFormed(engine, text));
});

test.each(ENGINES)(
  'after any edits, the %s engine’s cached analysis equals an uncached one',
  async (_, engine) => {
    const edit = fc.record({
      position: fc.nat(),
      removedLength: fc.nat(40),
      inserted: fc.constantFrom('', ...PIECES),
    });
    const book = Array.from({ length: 14 }, (_, chapter) =>
      ENGLISH_EXAMPLE.replaceAll('ferry', PIECES[chapter * 7].trim()),
    ).join('\n');
    const property = fc.property(fc.array(edit, { minLength: 3, maxLength: 6 }), async (edits) => {
      const cache = {};
      let text = book;
      for (const { position, removedLength, inserted } of edits) {
        const offset = position % text.length;
        await analyzeWithEngine(engine, text, { cache });
        await analyzeWithEngine(engine, text.slice(offset, offset + 1000), { cache, isPreview: true });
        text = text.slice(0, offset) + inserted + text.slice(offset + removedLength);
      }
      const cached = await analyzeWithEngine(engine, text, { cache });
      expect(cached.flatten()).toEqual((await analyzeWithEngine(engine, text)).flatten());
    });
    await fc.assert(property, getPropertyTestOptions(12));
  },
);

test('a query for a range of boundaries returns that part of the complete result', async () => {
  const analysis = await analyzeWithEngine(fakeEngine, ENGLISH_EXAMPLE);
  const { relations, senses } = analysis.flatten();
  for (let from = 0; from < analysis.eduCount; from++) {
    const isInRange = ({ boundary }: { boundary: number }) => boundary >= from && boundary <= from + 2;
    expect(analysis.getRelationNodes(from, from + 2).map(toPredictedRelation)).toEqual(
      relations.filter(isInRange),
    );
    expect(analysis.getSenses(from, from + 2).map(({ sense }) => sense)).toEqual(senses.filter(isInRange));
  }
});

describe.each([
  [
    'markdown',
    [
      '*',
      '_',
      '[',
      '](',
      ')',
      '`',
      '```',
      '$',
      '$$',
      '# ',
      '- ',
      '  ',
      '> ',
      '<!--',
      '-->',
      '&amp;',
      '\\',
      '|',
      '---',
    ],
  ],
  [
    'latex',
    [
      '{',
      '}',
      '$',
      '%',
      '~',
      '\\',
      '\\[',
      '\\]',
      "\\'",
      '\\emph{',
      '\\cite{',
      '\\footnote{',
      '\\section{',
      '\\item ',
      '\\verb|',
      '\\begin{itemize}',
      '\\end{itemize}',
      '\\begin{table}',
      '\\end{table}',
      '\\begin{',
    ],
  ],
] as const)('in %s', (markup, marks) => {
  const piece = fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom(...marks, '\n', '\n\n'));

  // The fake engine tests the incremental reader and the source maps; the linear engine adds its cache of roles.
  test.each([
    ['fake', fakeEngine, 150],
    ['linear', linearEngine, 25],
    ['transformer', transformerEngine, 25],
  ])(
    'any markup, typed incrementally, gives ordered EDUs and one tree with the %s engine',
    async (_, engine, runCount) => {
      const property = fc.property(
        fc.array(fc.tuple(fc.nat(), piece), { maxLength: 60, size: 'max' }),
        async (edits) => {
          const [readBlocks, cache] = [await MARKUPS[markup].createReader(), {}];
          let text = '';
          let analysis = await analyzeWithEngine(engine, text);
          for (const [position, inserted] of edits) {
            const offset = position % 2 ? text.length : position % (text.length + 1);
            text = text.slice(0, offset) + inserted + text.slice(offset);
            analysis = await analyzeWithEngine(engine, text, { blocks: readBlocks(text), cache });
          }
          const actual = analysis.flatten();
          const expected = await analyzeWithEngine(engine, text, { blocks: await parseBlocks(markup, text) });
          expect(actual).toEqual(expected.flatten());
          expectSingleTree(text, actual);
          const offsets = [0, ...actual.units.flatMap(({ start, end }) => [start, end]), text.length];
          expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
        },
      );
      await fc.assert(property, getPropertyTestOptions(runCount));
    },
  );

  test.each(marks)('prose is found after 20,000 of %j', async (mark) => {
    const blocks = await parseBlocks(markup, `${mark.repeat(20_000)}\n\nIt sails.`);
    expect(blocks.at(-1)?.text).toBe('It sails.');
  });
});
