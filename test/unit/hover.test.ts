import { expect, test } from 'vitest';
import { type MarkupContent, MarkupKind } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { type Engine, NEVER_ABORTED } from '../../server/src/discourse/engine';
import type { RstLabel } from '../../server/src/discourse/types';
import { getHover } from '../../server/src/lsp/providers/hover';
import { parseSettings } from '../../server/src/lsp/settings';
import { analyzeWithEngine, linearEngine } from '../support/english';
import { FakeEngine } from '../support/fake-engine';
import { parseBlocks } from '../support/markup';

/** Returns the hover's lines at the `|` in `markedText`, which is one Markdown paragraph. */
async function getHoverLines(
  engine: Engine,
  markedText: string,
  confirmedLabel?: RstLabel,
): Promise<string[]> {
  const [text, offset] = [markedText.replace('|', ''), markedText.indexOf('|')];
  const blocks = await parseBlocks('markdown', text);
  const constraints = new Map(
    confirmedLabel && [
      [blocks[0], [{ start: offset, end: offset, startsUnit: true, label: confirmedLabel }]],
    ],
  );
  const snapshot = {
    document: TextDocument.create('file:///a.md', 'markdown', 1, text),
    settings: parseSettings({}),
    analysis: await analyzeWithEngine(engine, text, { blocks, constraints }),
    analysisId: '',
    isPreview: false,
    engine,
    blocks,
    constraints,
    cache: {},
    signal: NEVER_ABORTED,
    findStale: () => [],
  };
  const hover = await getHover(snapshot, offset, MarkupKind.PlainText, NEVER_ABORTED);
  return (hover?.contents as MarkupContent).value.split('\n');
}

const findCues = (lines: readonly string[]) => lines.find((line) => line.startsWith('Cues:'));

test.each([
  ['We stayed at home |because it was raining.', '“because”'],
  ['If the river rises, |the ferry will stop.', '“if”'],
  ['He saved money |to buy a boat.', '“to”'],
  ['We stayed at home **|because** it was raining.', '“because”'],
])('the cues at %j name %s once', async (markedText, word) => {
  expect(
    findCues(await getHoverLines(linearEngine, markedText))
      ?.toLowerCase()
      .split(word),
  ).toHaveLength(2);
});

test('a confirmed relation has no cues and no alternatives', async () => {
  const lines = await getHoverLines(linearEngine, 'We stayed at home |because it was raining.', {
    nuclearity: 'NS',
    relation: 'custom',
  });
  expect(lines[0]).toBe('custom ✓ confirmed');
  expect(lines.filter((line) => /^Cues:| · or /.test(line))).toEqual([]);
});

test('a hover starts with the relation, its alternatives and the sense', async () => {
  const lines = await getHoverLines(new FakeEngine(), 'We left |because it rained.');
  expect(lines).toEqual([
    expect.stringMatching(/^causal-cause 90% · or elaboration-additional 5%, joint-list \d%$/),
    'Contingency.Cause.Reason 90%, Explicit “because”',
    'Nucleus: We left Satellite: because it rained.',
    '— The satellite is what brings the nucleus about. Arg2 is why Arg1 holds.',
    'Cues: the second span starts with “because”',
  ]);
});

test('the arguments of a sense are quoted if they are not the two spans in order', async () => {
  expect(await getHoverLines(linearEngine, 'Because it rained, |we left.')).toContainEqual(
    expect.stringMatching(/^Arg1: we left\.? Arg2: it rained/),
  );
});

test('decision paths end in the relation or sense that they explain', async () => {
  const engine = new FakeEngine();
  const steps = [
    { question: 'A', answer: true },
    { question: 'B', answer: false },
  ];
  engine.explain = () => Promise.resolve({ cues: [], relationPath: steps, sensePaths: [steps.slice(1)] });
  const lines = await getHoverLines(engine, 'We left |because it rained.');
  expect(lines.slice(-2)).toEqual([
    'Decision path: A? yes → B? no → causal-cause',
    'Decision path: B? no → Contingency.Cause.Reason',
  ]);
});
