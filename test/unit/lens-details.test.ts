import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AnnotationSet } from '../../server/src/annotations/annotation-set';
import { planCompletion, planDraft, planEdits } from '../../server/src/annotations/editing';
import { getEnhancedLayers } from '../../server/src/annotations/enhanced-layers';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { listAllSignals } from '../../server/src/discourse/enhanced-rst';
import { chooseOption, listDisputes } from '../../server/src/formats/lens/disputes';
import { findBrokenLinks } from '../../server/src/formats/lens/enhanced-layers';
import { formatLensEntry } from '../../server/src/formats/lens/entry';
import { describeUnconfirmedLines } from '../../server/src/formats/lens/incomplete-lines';
import { parseLens } from '../../server/src/formats/lens/parser';
import { readLens } from '../../server/src/formats/lens/reader';
import { writeLens } from '../../server/src/formats/lens/writer';
import { type Correction, createCorrectionEdits } from '../../server/src/lsp/commands/corrections/correction';
import type { Snapshot } from '../../server/src/lsp/documents/snapshot';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import { quoteRanges } from '../../server/src/text/range';
import { analyzer, linearEngine } from '../support/english';

const STORED = readFileSync('test/stored/2/annotations.lens', 'utf8');
const [LINKED, DISPUTED] = STORED.split('---\n');
const [TEXT, DISPUTED_TEXT] = parseLens(STORED).passages.map(({ text }) => text);

function analyze(set: AnnotationSet, text: string) {
  const blocks = extractCorpusBlocks(text);
  const constraints = set.getConstraints(blocks);
  return { blocks, constraints, analysis: analyzer.analyze(text, { blocks, constraints }) };
}

/** Returns the content of the annotation file after `corrections`. */
async function correct(content: string, ...corrections: Correction[]): Promise<string> {
  const set = new AnnotationSet(content);
  for (const correction of corrections) {
    const snapshot = { ...analyze(set, TEXT), engine: linearEngine, signal: NEVER_ABORTED };
    const edits = await createCorrectionEdits(snapshot as unknown as Snapshot, correction);
    set.commit(planEdits(set, snapshot.blocks, edits), 'test');
  }
  return set.serialize(extractCorpusBlocks(TEXT)).content;
}

const getLayers = (content: string, text = TEXT) =>
  getEnhancedLayers(analyze(new AnnotationSet(content), text));
const findRange = (words: string) => ({
  start: TEXT.indexOf(words),
  end: TEXT.indexOf(words) + words.length,
});

test('a stored file of format 2 has its signals and secondary edge, and is rewritten unchanged', () => {
  const [document] = readLens(STORED, 'a');
  const { signals, secondaryEdges } = document;
  expect(signals).toEqual([
    { boundary: 1, type: 'dm', subtype: 'dm', status: 'gold', ranges: [findRange('because')] },
    {
      boundary: 1,
      type: 'reference',
      subtype: 'personal_reference',
      onNucleus: true,
      ranges: [findRange('ferry'), { start: TEXT.indexOf('it isn'), end: TEXT.indexOf(' isn') }],
    },
  ]);
  expect(secondaryEdges).toEqual([
    {
      source: [2, 2],
      target: [0, 0],
      relation: 'adversative-concession',
      signals: [
        { type: 'semantic', subtype: 'negation, of a kind', ranges: ["n't", 'Still,'].map(findRange) },
      ],
    },
  ]);
  expect(writeLens([document])).toBe(`${LINKED.trimEnd()}\n`);
  expect(writeLens([{ ...document, confirmations: undefined }])).toBe(`${LINKED.trimEnd()}\n`);
  expect(getLayers(LINKED)).toEqual({ signals, secondaryEdges });
  expect(parseLens(STORED).passages.flatMap(findBrokenLinks)).toEqual([]);
});

test.each([
  ['because cyclists use it, and it', 'because it seems cyclists use it, and it', 'it isn'],
  ['cyclists use it, and', 'cyclists use bikes, and', 'it isn'],
  ['The ferry', 'Some say so. The old ferry', 'it isn'],
])('a signal stays on its word when “%s” becomes “%s”', (before, after, expectedContext) => {
  const text = TEXT.replace(before, after);
  const rewritten = new AnnotationSet(LINKED).serialize(extractCorpusBlocks(text)).content;
  for (const content of [LINKED, rewritten]) {
    const ranges = getLayers(content, text).signals?.[1].ranges ?? [];
    expect([quoteRanges(text, ranges), ranges[1].start]).toEqual([
      'ferry … it',
      text.indexOf(expectedContext),
    ]);
  }
});

test('a quote matches curled quotation marks', () => {
  expect(readLens(LINKED.replace("isn't", 'isn’t'), 'a')[0].secondaryEdges).toEqual(
    readLens(LINKED, 'a')[0].secondaryEdges,
  );
});

test('a signal loses a deleted word instead of moving to another occurrence', () => {
  const text = TEXT.replace("and it isn't dear", "and isn't dear. People like it");
  expect(quoteRanges(text, getLayers(LINKED, text).signals?.[1].ranges ?? [])).toBe('ferry');
});

test('corrections add, replace and remove signals and edges', async () => {
  const signals = [{ type: 'dm', subtype: 'dm', ranges: [findRange('Still'), findRange('slow')] }];
  const edge = { source: [1, 2], target: [0, 0], relation: 'joint-other', signals } as const;
  const added = await correct(LINKED, { kind: 'signals', boundary: 1, signals }, { kind: 'edge', ...edge });
  expect(getLayers(added)).toEqual({
    signals: [{ boundary: 1, ...signals[0] }],
    secondaryEdges: [edge, ...(getLayers(LINKED).secondaryEdges ?? [])],
  });
  const removed = await correct(
    added,
    { kind: 'signals', boundary: 1, signals: [] },
    { kind: 'edge', ...edge, relation: null },
    { kind: 'edge', source: [2, 2], target: [0, 0], relation: null, signals: [] },
  );
  expect(removed).toMatch(/^[^+]*$/);
  await expect(correct(LINKED, { kind: 'edge', ...edge, target: [2, 3] })).rejects.toThrow('no span');
});

test.each<Correction>([
  { kind: 'merge', boundary: 1 },
  { kind: 'split', offset: TEXT.indexOf('and it') },
  { kind: 'withdraw', offset: TEXT.indexOf('Still') },
])('a secondary edge keeps its signal after a $kind', async (correction) => {
  const { secondaryEdges } = getLayers(await correct(LINKED, correction));
  expect(listAllSignals({ secondaryEdges })).toEqual(getLayers(LINKED).secondaryEdges?.[0].signals);
});

test.each([
  ['+ 1 words "nothing"\n+ 1 signal dm dm', 'no occurrence 1 of "nothing"'],
  ['+ 1 words "two"', 'there is no signal 1'],
  ['+ 1 signal dm dm\n+ 1 signal dm dm', 'used twice'],
  ['+ 1 signal dm dm edge 2', 'there is no edge 2'],
  ['+ 1 edge cause\n+ 1 source-end', 'expected source-end, target and target-end'],
])('the link “%s” is reported as broken', (links, message) => {
  expect(parseLens(`= one\n= two\n${links}`).passages.flatMap(findBrokenLinks)).toEqual([
    { number: 2, message: expect.stringContaining(message) as string },
  ]);
});

test.each([
  ['> relation "a": NS cause', 'expected an option'],
  ['> 1 label "a": NS cause', 'expected unit, attachment'],
  ['> 1 unit "a": & 2', 'no labels'],
  ['>>>>>>> main', 'merge conflict'],
  ['+ 1 signal dm', 'expected + ID signal TYPE SUBTYPE'],
  ['+ 1 words "a" 0', 'expected + ID words'],
  ['+ 1 words "\\x"', 'invalid escape'],
  ['+', 'one of signal, words'],
])('“%s” is reported with its line number', (line, message) => {
  expect(parseLens(`= First\n${line}\n`).errors).toMatchObject([
    { line: 2, message: expect.stringContaining(message) as string },
  ]);
});

test('a passage is a draft until an option of each dispute is chosen', () => {
  const [passage] = parseLens(DISPUTED).passages;
  expect(listDisputes([passage]).map(({ id, kind, annotators }) => [id, kind, ...annotators])).toEqual([
    [1, 'unit', 'Annotator A', 'b'],
    [2, 'relation', 'Annotator A', 'b'],
    [3, 'sense', 'Annotator A', 'b'],
  ]);
  const choose = (...annotators: string[]) =>
    passage.lines
      .map((line) => annotators.reduce((result, name, index) => chooseOption(result, index + 1, name), line))
      .map(formatLensEntry)
      .join('\n');
  expect(readLens(choose('b', 'b'), 'a')[0].units).toBeUndefined();
  expect(choose('b', 'b', 'Annotator A').split('\n')).toEqual([
    '= The bridge is closed',
    '& and repairs take a year,',
    '= so buses go round. | 2 SN causal-cause; Explicit "so" Contingency.Cause.Result',
  ]);
  expect(readLens(choose('Annotator A', 'b', 'b'), 'a')[0].relations).toHaveLength(2);
});

test('a message about an incomplete passage names its disputed lines', () => {
  expect(describeUnconfirmedLines(readLens(DISPUTED, 'a'))).toContain('choose an option at lines 3, 6');
});

test('a connective is found in the rest of an interrupted sentence, but not in another sentence', () => {
  const findConnective = (ending: string) =>
    readLens(
      `= Tea\n= (hot), | 1 NS elaboration; Explicit "or" Expansion.Disjunction\n= ${ending} | 2 NN same-unit`,
      'a',
    )[0].senses?.[0].connective;
  expect(findConnective('or milk.')).toEqual([{ start: 11, end: 13 }]);
  expect(findConnective('please. Milk or none.')).toEqual([]);
});

test('disputes survive a draft, and prevent completion', () => {
  const set = new AnnotationSet(DISPUTED);
  const prose = analyze(set, DISPUTED_TEXT);
  set.commit(planDraft(set, prose), 'test');
  const getOptions = (content: string) => content.split('\n').filter((line) => line.startsWith('  >'));
  expect(getOptions(set.serialize(prose.blocks).content)).toEqual(getOptions(DISPUTED));
  expect(() => planCompletion(set, prose)).toThrow('dispute');
});

test('completion confirms the whole analysis, until it is undone or text is added', () => {
  const set = new AnnotationSet("= The ferry stays\n= because cyclists use it,\n& and it isn't dear.");
  const prose = analyze(set, TEXT);
  set.commit(planCompletion(set, prose), 'test', { isComplete: true });
  const { content } = set.serialize(prose.blocks);
  const [document] = readLens(content, 'a');
  const { units, relations } = prose.analysis.flatten();
  expect(content).toMatch(/^# discourse-lens 2\n/);
  expect([document.formatData?.isMarkedComplete, document.units]).toEqual([true, units]);
  expect(relations).toMatchObject(document.relations ?? []);

  const reloaded = new AnnotationSet(content);
  expect(reloaded.serialize(prose.blocks).content).toBe(content);
  for (const addition of ['\n\nA new paragraph.', ' A new sentence.']) {
    const { content: extended } = new AnnotationSet(content).serialize(extractCorpusBlocks(TEXT + addition));
    expect(extended).not.toContain('# status');
  }
  expect([set.undo('test'), set.isComplete]).toEqual(['undone', false]);
});
