import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NO_CONSTRAINTS } from '../../server/src/discourse/constraints';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { getTopLabel } from '../../server/src/discourse/ranking';
import { IN_SENTENCE } from '../../server/src/discourse/rst-tree';
import type { LocatedConstraint } from '../../server/src/discourse/types';
import { extractTypedWords } from '../../server/src/engines/transformer/typed-words';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import { analyzeWithEngine, ENGLISH_EXAMPLE } from '../support/english';
import { createFakeTransformer, FakeInferenceBackend } from '../support/fake-inference';
import { getPropertyTestOptions } from '../support/property-test-options';

const engine = createFakeTransformer();
const PARAGRAPH = ENGLISH_EXAMPLE.replace(/\s+/g, ' ').trim();
const createBook = (chapterCount: number) =>
  Array.from({ length: chapterCount }, (_, index) =>
    ENGLISH_EXAMPLE.replaceAll(' the ', ` no${index} `),
  ).join('\n');

function analyzeConstrained(text: string, constraints: LocatedConstraint[], target = engine, cache = {}) {
  const blocks = extractCorpusBlocks(text);
  return analyzeWithEngine(target, text, { blocks, constraints: new Map([[blocks[0], constraints]]), cache });
}

const at = (start: number) => ({ start, end: start });

describe('typed words', () => {
  const spell = (text: string, tokenised = false) =>
    extractTypedWords(text, tokenised)
      .map((word) => word.text)
      .join(' ');

  test.each([
    ['“Don’t,”\u00a0she\r\nsaid…', '"Don\'t," she said...'],
    ["``yes'' -- or - no", '"yes" — or — no'],
    ['na\u0303o co\u00adoperate ﬁne', 'não cooperate fine'],
  ])('normalises %j', (text, expected) => expect(spell(text)).toBe(expected));

  test.each([
    ['He said , " I do n\'t ( really ) know . "', 'He said, "I don\'t (really) know."'],
    ['a well - known “ fact ” costs $ 5', 'a well-known "fact" costs $5'],
    ['Apesar de_ a chuva , vou fazê# -lo', 'Apesar da chuva, vou fazê-lo'],
  ])('detokenises %j', (text, expected) => expect(spell(text, true)).toBe(expected));
});

test('typographic variants of a text get the same units and labels', async () => {
  const summarize = async (text: string) => {
    const { relations, senses } = (await analyzeWithEngine(engine, text)).flatten();
    return {
      relations,
      senses: senses.map(({ boundary, sense, confidence }) => [boundary, sense, confidence]),
    };
  };
  const expected = await summarize(`"Não," he said -- don't... ${PARAGRAPH}`);
  expect(expected.relations.length).toBeGreaterThan(10);
  expect(await summarize(`“Na\u0303o,”  he\u00a0said — don’t… ${PARAGRAPH}`)).toEqual(expected);
});

describe('constraints', () => {
  test('a split, a merge and a label override the model', async () => {
    const { units } = (await analyzeWithEngine(engine, PARAGRAPH)).flatten();
    const splitOffset =
      [...PARAGRAPH.matchAll(/(?<= )\w/g)].find(({ index }) => !units.some(({ start }) => start === index))
        ?.index ?? 0;
    const mergeOffset = units[units.length - 1].start;
    const label = { nuclearity: 'SN', relation: 'own-label' } as const;
    const analysis = await analyzeConstrained(PARAGRAPH, [
      { ...at(splitOffset), startsUnit: true, label },
      { ...at(mergeOffset), startsUnit: false },
    ]);
    const flat = analysis.flatten();
    const expectedStarts = [...units.slice(0, -1).map(({ start }) => start), splitOffset].sort(
      (a, b) => a - b,
    );
    expect(flat.units.map(({ start }) => start)).toEqual(expectedStarts);
    expect(flat.relations.filter(({ confirmed }) => confirmed)).toMatchObject([
      { ...label, boundary: expectedStarts.indexOf(splitOffset), confidence: 1 },
    ]);
  });

  test('of two boundaries at one level, the one with the greater height is never below the other', async () => {
    const { units } = (await analyzeWithEngine(engine, PARAGRAPH)).flatten();
    const heights = fc.array(fc.integer({ min: 1, max: 4 }), {
      minLength: units.length,
      maxLength: units.length,
    });
    const property = fc.property(heights, async (values) => {
      const constraints = units.map(({ start }, index) => ({
        ...at(start),
        startsUnit: true,
        height: values[index],
      }));
      for (const { node } of (await analyzeConstrained(PARAGRAPH, constraints)).getRelationNodes()) {
        const [left, right] = [node.left, node.right].map(({ relationNode: child }) =>
          child?.level === node.level ? child.constraint?.height : 0,
        );
        expect(left).toBeLessThan(node.constraint?.height ?? 0);
        expect(right).toBeLessThanOrEqual(node.constraint?.height ?? 0);
      }
    });
    await fc.assert(property, getPropertyTestOptions(20));
  });

  test('a confirmed sense has its connective, and a rejected connective loses its sense', async () => {
    const start = PARAGRAPH.indexOf('because');
    const sense = { type: 'Explicit', sense: 'Own.Sense', wording: 'because' } as const;
    const confirmed = await analyzeConstrained(PARAGRAPH, [
      { ...at(start), startsUnit: true, senses: [sense] },
    ]);
    expect(confirmed.flatten().senses.filter((found) => found.confirmed)).toMatchObject([
      {
        sense: 'Own.Sense',
        boundary: confirmed.findEduIndex(start),
        connective: [{ start, end: start + 7 }],
      },
    ]);

    const analysis = await analyzeWithEngine(engine, PARAGRAPH);
    const [{ sense: predicted, eduIndex }] = analysis
      .getSenses()
      .filter((found) => found.sense.connective.length === 1);
    const rejection = {
      type: 'NoRel',
      sense: null,
      wording: analysis.quoteRanges(predicted.connective),
    } as const;
    const rejected = await analyzeConstrained(PARAGRAPH, [
      { ...at(analysis.getEduRange(eduIndex).start), startsUnit: true, senses: [rejection] },
    ]);
    expect(rejected.flatten().senses.map(({ connective }) => connective)).not.toContainEqual(
      predicted.connective,
    );
  });
});

test('headings and lists shape the tree, and same-unit stays inside sentences', async () => {
  const list = await analyzeWithEngine(engine, '- red\n- green\n- blue');
  expect(
    list.flatten().relations.filter(({ right }) => right[1] === list.eduCount - 1 && right[0] > 0)[0],
  ).toMatchObject({ nuclearity: 'NN' });
  const analysis = await analyzeWithEngine(engine, `# Ferry\n\n${createBook(20)}`);
  expect(analysis.data.tree?.relationNode).toMatchObject({
    layout: 'heading',
    label: { relation: 'organization-heading' },
  });
  const levels = analysis
    .getRelationNodes()
    .filter(({ node }) => node.label.relation === 'same-unit')
    .map(({ node }) => node.level);
  expect(new Set(levels)).toEqual(new Set([IN_SENTENCE]));
});

describe('incremental analysis', () => {
  function createObservedEngine() {
    const backend = new FakeInferenceBackend();
    const countCalls = (name: string) => backend.calls.filter((call) => call.name === name).length;
    return { backend, countCalls, observed: createFakeTransformer('en', backend) };
  }

  test('an edit in a book encodes its own paragraph, and parses only the sections around it', async () => {
    const { backend, countCalls, observed } = createObservedEngine();
    const cache = {};
    const book = createBook(150);
    await analyzeWithEngine(observed, book, { cache });
    expect(countCalls('context')).toBeGreaterThan(40);
    backend.calls.length = 0;
    await analyzeWithEngine(observed, book.replace('no75', 'another'), { cache });
    expect(countCalls('encoder')).toBe(1);
    expect(countCalls('context')).toBeLessThan(8);
  });

  test('a correction encodes nothing', async () => {
    const { backend, countCalls, observed } = createObservedEngine();
    const cache = {};
    await analyzeWithEngine(observed, PARAGRAPH, { cache });
    backend.calls.length = 0;
    await analyzeConstrained(PARAGRAPH, [{ ...at(4), startsUnit: true }], observed, cache);
    expect([countCalls('encoder'), countCalls('context')]).toEqual([0, 1]);
  });

  test('an aborted analysis stops calling the model, and a later one reuses its work', async () => {
    const { countCalls, observed } = createObservedEngine();
    const [cache, controller, blocks] = [{}, new AbortController(), extractCorpusBlocks(createBook(10))];
    const pending = observed.analyze(blocks, NO_CONSTRAINTS, controller.signal, { cache });
    while (countCalls('pooling') < 5) await Promise.resolve();
    controller.abort(new Error('stale'));
    await expect(pending).rejects.toThrow('stale');
    expect(countCalls('encoder')).toBeLessThan(7);
    await observed.analyze(blocks, NO_CONSTRAINTS, NEVER_ABORTED, { cache });
    expect(countCalls('encoder')).toBe(new Set(blocks.map(({ text }) => text)).size);
  });

  test('a preview runs before the analysis in progress', async () => {
    const { countCalls, observed } = createObservedEngine();
    const [cache, blocks] = [{}, extractCorpusBlocks(createBook(10))];
    const complete = observed.analyze(blocks, NO_CONSTRAINTS, NEVER_ABORTED, { cache });
    await observed.analyze(blocks.slice(-3), NO_CONSTRAINTS, NEVER_ABORTED, { cache, isPreview: true });
    expect(countCalls('encoder')).toBeLessThanOrEqual(4);
    await complete;
  });
});

test.each([
  [
    'en',
    [
      'joint-list',
      'same-unit',
      'causal-cause',
      'causal-result',
      'context-background',
      'organization-heading',
    ],
  ],
  ['pt', ['elaboration', 'list']],
  ['tr', ['conjunction', 'same-unit', 'causal', 'frame', 'organization']],
])('%s has its own relation inventory', (code, expected) => {
  expect(createFakeTransformer(code).modelInfo.relationLabels.map(({ relation }) => relation)).toEqual(
    expected,
  );
});

test('a pair is encoded with its two spans marked by side and direction', async () => {
  const backend = new FakeInferenceBackend();
  const sentence = 'We left , as it hailed .';
  const pair = {
    left: { sentence, ranges: [{ start: 0, end: 7 }] },
    right: { sentence, ranges: [{ start: 10, end: 22 }] },
    sameSentence: true,
    tokensBetweenSentences: 0,
    leftIsSatellite: false,
  };
  const observed = createFakeTransformer('en', backend);
  const [relations] = await observed.classifyPairs(
    [pair],
    { task: 'relations', byClass: false },
    NEVER_ABORTED,
  );
  expect(relations.labels).toEqual(['causal-cause', 'joint-list']);
  expect(backend.calls.map(({ inputs }) => inputs)).toMatchObject([
    { roles: Int32Array.of(0, 3, 3, 0, 4, 4, 4, 4, 0, 0) },
    { counts: Int32Array.of(2, 4), distance: Int32Array.of(1) },
  ]);
  const [senses] = await observed.classifyPairs([pair], { task: 'senses', byClass: true }, NEVER_ABORTED);
  expect(getTopLabel(senses)).toBe('contrast');
});

test('cues are words of the two spans, and a confirmed relation has none', async () => {
  const analysis = await analyzeWithEngine(engine, PARAGRAPH);
  let cueCount = 0;
  for (const { boundary, left, right } of analysis.flatten().relations) {
    for (const { subject, predicate } of (await engine.explain(analysis.data, boundary, NEVER_ABORTED))
      .cues) {
      const span = analysis.quoteRanges([analysis.getSpanRange(subject === 'the first part' ? left : right)]);
      for (const [, word] of predicate.matchAll(/“(.+?)”/g)) expect(span).toContain(word);
      cueCount++;
    }
  }
  expect(cueCount).toBeGreaterThan(5);
  const label = { nuclearity: 'NS', relation: 'causal-cause' } as const;
  const confirmed = await analyzeConstrained(PARAGRAPH, [{ ...at(4), startsUnit: true, label }]);
  expect((await engine.explain(confirmed.data, 1, NEVER_ABORTED)).cues).toEqual([]);
});
