import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AnnotationSet } from '../../server/src/annotations/annotation-set';
import { planCompletion, planEdits } from '../../server/src/annotations/editing';
import { createBlindEngine } from '../../server/src/discourse/blind-engine';
import { type Engine, NEVER_ABORTED } from '../../server/src/discourse/engine';
import type { RstRelation } from '../../server/src/discourse/types';
import { decodeHeights } from '../../server/src/formats/lens/heights';
import { readLens } from '../../server/src/formats/lens/reader';
import { writeLens } from '../../server/src/formats/lens/writer';
import { createAttachmentPicker } from '../../server/src/lsp/commands/corrections/attachment-picker';
import { type Correction, createCorrectionEdits } from '../../server/src/lsp/commands/corrections/correction';
import { planSpanMove } from '../../server/src/lsp/commands/corrections/span-move';
import type { Snapshot } from '../../server/src/lsp/documents/snapshot';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import { analyzeWithEngine, linearEngine } from '../support/english';
import { FakeEngine } from '../support/fake-engine';
import { createFakeTransformer } from '../support/fake-inference';
import { getPropertyTestOptions } from '../support/property-test-options';

/** What precedes an EDU that starts a clause, a sentence, a paragraph, a list item or a heading. */
const SEPARATORS = [', because ', '. Then ', '.\n\nLater ', ':\n\n- Also ', '.\n\n# Part '];
const LABEL = { nuclearity: 'NN', relation: 'joint-list' } as const;

const createBoundaries = (minLength: number, maxLength: number) =>
  fc.array(fc.record({ separator: fc.constantFrom(...SEPARATORS), height: fc.nat(9) }), {
    minLength,
    maxLength,
    size: 'max',
  });

function createDocument(boundaries: readonly { separator: string; height: number }[]) {
  const text = `We met${boundaries.map(({ separator }, index) => `${separator}guest ${index} came`).join('')}.`;
  const units = [...text.matchAll(/(?:^|(?<=[,.:]\s+))\S[^,.:]*[,.:]/g)].map(({ index, 0: { length } }) => ({
    start: index,
    end: index + length,
  }));
  const relations = decodeHeights(
    [{ height: 0 }, ...boundaries].map(({ height }) => ({ startsUnit: true, height, label: LABEL })),
  );
  return { name: 'a', text, units, relations };
}

const getSpans = (relations: readonly RstRelation[] = []) =>
  relations.map(({ left, right }) => [left, right].join());

function openDocument(engine: Engine, text: string, content = '') {
  const set = new AnnotationSet(content);
  const [blocks, cache] = [extractCorpusBlocks(text), {}];
  const getSnapshot = async () => {
    const constraints = set.getConstraints(blocks);
    const analysis = await analyzeWithEngine(engine, text, { blocks, constraints, cache });
    return { engine, blocks, constraints, cache, analysis, signal: NEVER_ABORTED } as unknown as Snapshot;
  };
  return { set, blocks, getSnapshot };
}

describe.each([
  ['linear', linearEngine],
  ['transformer', createFakeTransformer()],
  ['fake', new FakeEngine()],
])('the %s engine', (_, engine) => {
  test.each([
    { minLength: 1, maxLength: 25, runCount: 25 },
    { minLength: 300, maxLength: 400, runCount: 1 },
  ])(
    'builds any tree of up to $maxLength boundaries from a .lens file, and stores it unchanged',
    async (size) => {
      const property = fc.property(createBoundaries(size.minLength, size.maxLength), async (boundaries) => {
        const gold = createDocument(boundaries);
        const { set, blocks, getSnapshot } = openDocument(engine, gold.text, writeLens([gold]));
        const { analysis } = await getSnapshot();
        const { units, relations } = analysis.flatten();
        expect([units, getSpans(relations)]).toEqual([gold.units, getSpans(gold.relations)]);
        set.commit(planCompletion(set, { blocks, analysis }), 'test', { isComplete: true });
        expect(readLens(set.serialize(blocks).content, 'a')).toMatchObject([{ relations: gold.relations }]);
      });
      await fc.assert(property, getPropertyTestOptions(size.runCount));
    },
  );

  test('makes every move that the attachment picker offers, and changes nothing else', async () => {
    const choices = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1, maxLength: 6 });
    const property = fc.property(createBoundaries(4, 25), choices, async (boundaries, indexes) => {
      const { set, blocks, getSnapshot } = openDocument(engine, createDocument(boundaries).text);
      for (const [eduIndex, itemIndex] of indexes) {
        const snapshot = await getSnapshot();
        const { units, relations } = snapshot.analysis.flatten();
        // An inner EDU always has a neighbour that is not its sibling.
        fc.pre(units.length > 2);
        const { items } = createAttachmentPicker(snapshot, units[1 + (eduIndex % (units.length - 2))]);
        const correction = items[itemIndex % items.length].value;
        if (correction.kind !== 'attach') throw new Error(`expected an attachment, got ${correction.kind}`);
        set.commit(planEdits(set, blocks, await createCorrectionEdits(snapshot, correction)), 'test');
        expect(getSpans((await getSnapshot()).analysis.flatten().relations)).toEqual(
          getSpans(planSpanMove(relations, correction.span, correction.to).relations),
        );
      }
    });
    await fc.assert(property, getPropertyTestOptions(15));
  });

  describe('with a version 1 file whose levels are numbered separately', () => {
    const text = 'We met, because it rained.\n\nWe left.\n\nWe slept.';
    const content =
      '# discourse-lens 1\n= We met,\n= because it rained. | 5\n\n= We left. | 2\n\n= We slept. | 1';
    const nestedSpans = ['0,0,1,1', '0,1,2,3', '2,2,3,3'];
    const readSpans = async (stored: string, reader: Engine = engine) =>
      getSpans((await openDocument(reader, text, stored).getSnapshot()).analysis.flatten().relations);

    test('keeps each level whole, also in blind mode, where version 2 crosses them', async () => {
      for (const reader of [engine, createBlindEngine(engine)]) {
        expect(await readSpans(content, reader)).toEqual(nestedSpans);
        expect((await readSpans(content.replace('lens 1', 'lens 2'), reader))[0]).toBe('0,0,1,3');
      }
    });

    test.each<[Correction, number, string[]]>([
      [{ kind: 'relation', boundary: 1, ...LABEL }, 1, nestedSpans],
      [{ kind: 'signals', boundary: 3, signals: [{ type: 'a', subtype: 'b', ranges: [] }] }, 2, nestedSpans],
      [{ kind: 'attach', span: [2, 2], to: [0, 1] }, 2, ['0,0,1,1', '0,1,2,2', '0,2,3,3']],
    ])('stores and undoes %j with no other change of the tree', async (correction, version, spans) => {
      const { set, blocks, getSnapshot } = openDocument(engine, text, content);
      set.commit(
        planEdits(set, blocks, await createCorrectionEdits(await getSnapshot(), correction)),
        'test',
      );
      const { content: stored, state } = set.serialize(blocks);
      expect([stored.split('\n')[0], await readSpans(stored)]).toEqual([
        `# discourse-lens ${version}`,
        spans,
      ]);
      const reloaded = new AnnotationSet(stored, state);
      expect(reloaded.undo('test')).toBe('undone');
      const undone = reloaded.serialize(blocks).content;
      expect([undone.split('\n')[0], await readSpans(undone)]).toEqual(['# discourse-lens 1', nestedSpans]);
    });
  });

  test('splits no paragraph where a boundary without a height can separate the heights', async () => {
    const text = 'We met, because it rained.\n\nWe left.\n\nWe slept.';
    const content =
      '# discourse-lens 2\n= We met,\n= because it rained. | 5\n\n= We left.\n\n= We slept. | 1';
    const { analysis } = await openDocument(engine, text, content).getSnapshot();
    expect(getSpans(analysis.flatten().relations)[0]).toBe('0,0,1,1');
  });
});

test('removing a signal keeps its boundary confirmed only if the user made that boundary', async () => {
  const text = 'We stayed in the old house because it was raining.';
  const { set, blocks, getSnapshot } = openDocument(linearEngine, text);
  const corrections: Correction[] = [
    { kind: 'split', offset: text.indexOf('in the') },
    ...[[{ type: 'a', subtype: 'b', ranges: [] }], []].flatMap((signals) =>
      [1, 2].map((boundary) => ({ kind: 'signals', boundary, signals }) as const),
    ),
  ];
  for (const correction of corrections) {
    set.commit(planEdits(set, blocks, await createCorrectionEdits(await getSnapshot(), correction)), 'test');
  }
  expect(set.serialize(blocks).content.match(/^!.*/gm)).toEqual([
    expect.stringContaining('! in the old house'),
  ]);
});
