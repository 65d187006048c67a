import { describe, expect, test } from 'vitest';
import { measureAgreement } from '../../server/src/evaluation/agreement/agreement';
import { computeCohensKappa } from '../../server/src/evaluation/agreement/scores';
import { ConfusionMatrix } from '../../server/src/evaluation/metrics';
import type { CorpusContent } from '../../server/src/formats/format';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { createTempDirectory } from '../support/command';
import { createPipeRow, createRelsFile, PDTB_PIPE, PDTB_RAW, RS3 } from '../support/corpus-files';
import { getTableRows } from '../support/tables';

type Files = Record<string, string>;

function readFiles(files: Files): CorpusContent {
  const corpus = readCorpus([createTempDirectory(files)], { merge: false });
  expect(corpus.problems).toEqual([]);
  return corpus;
}

/** Returns the table rows by measure name, the notes and the disagreements. */
function compareFiles(first: Files, second: Files) {
  const { tables, notes } = measureAgreement(readFiles(first), readFiles(second));
  const rows = ['found', 'labels'].flatMap((name) => getTableRows(tables, name));
  const measures = new Map(rows.map(([name, ...values]) => [name, values]));
  return { measures, notes: notes.join('\n'), disagreements: getTableRows(tables, 'disagreements') };
}

const createLensFile = (...lines: string[]) => `# discourse-lens 1\n\n${lines.join('\n')}\n`;
const createPdtbFiles = (pipe: string) => ({ 'a.pipe': pipe, 'a.txt': PDTB_RAW });
const createBecauseRow = (...senses: string[]) =>
  createPipeRow({ 0: 'Explicit', 1: '18..25', 8: senses[0], 9: senses[1], 14: '0..17', 20: '26..42' });

test('kappa corrects for chance, and is undefined for a single label', () => {
  const matrix = new ConfusionMatrix();
  matrix.add('y', 'y');
  expect(computeCohensKappa(matrix)).toBeUndefined();
  for (const [labels, count] of Object.entries({ yy: 19, yn: 5, ny: 10, nn: 15 })) {
    for (let i = 0; i < count; i++) matrix.add(labels[0], labels[1]);
  }
  expect(computeCohensKappa(matrix)).toBeCloseTo(0.4);
});

describe('trees', () => {
  test('are paired by content, regardless of names, spacing and punctuation', () => {
    const other = RS3.replaceAll(' .<', '!<').replaceAll('causal-cause', 'causal-result');
    const { measures, disagreements } = compareFiles({ 'a.rs3': RS3 }, { 'z.rs3': other });
    expect(measures.get('unit boundaries')).toEqual([2, 2, 2, 1]);
    expect(measures.get('Parseval nuclearity')).toEqual([2, 2, 2, 1]);
    expect(measures.get('Parseval relation')).toEqual([2, 2, 2, 1]);
    expect(measures.get('relation at shared boundaries')).toEqual([2, 0.5, 0.333]);
    expect(measures.get('coarse relation at shared boundaries')).toEqual([2, 1, 1]);
    expect(disagreements).toEqual([['relation at shared boundaries', 'causal-cause', 'causal-result', 1]]);
  });

  test('may have different segmentations', () => {
    const other = RS3.replace('home<', 'home because<').replace('>because it', '>it');
    const { measures } = compareFiles({ 'a.rs3': RS3 }, { 'a.rs3': other });
    expect(measures.get('unit boundaries')).toEqual([2, 2, 1, 0.5]);
    expect(measures.get('relation at shared boundaries')?.[0]).toBe(1);
    expect(measures.get('relation of shared spans')?.[0]).toBe(2);
  });

  test('may differ by a corrected word, which is reported', () => {
    const { measures, notes } = compareFiles({ 'a.rs3': RS3 }, { 'b.rs3': RS3.replace('stayed', 'staid') });
    expect(measures.get('Parseval full')).toEqual([2, 2, 2, 1]);
    expect(notes).toContain('differ, so only shared words are compared: a.');
  });

  test('without a counterpart are reported, and a duplicate is not compared twice', () => {
    const other = RS3.replace('We stayed at home', 'The match was called off').replace('raining', 'snowing');
    const { measures, notes } = compareFiles(
      { 'a.rs3': RS3, 'b.rs3': other },
      { 'copy.rs3': RS3, 'a.rs3': RS3 },
    );
    expect(measures.get('unit boundaries')).toEqual([2, 2, 2, 1]);
    expect(notes).toMatch(/first annotation that have no counterpart: b\./);
    expect(notes).toMatch(/second annotation that have no counterpart: copy\./);
  });

  test('are compared with a partially annotated excerpt only at its annotated positions', () => {
    const partial = createLensFile(
      '? We stayed',
      '& at home',
      '! because it was raining. | NS causal-result',
    );
    const { measures, notes } = compareFiles({ 'a.rs3': RS3 }, { 'a.lens': partial });
    expect(measures.get('boundary or none, between words')).toEqual([2, 1, 1]);
    expect(measures.get('relation at shared boundaries')).toEqual([1, 0, 0]);
    expect(measures.has('Parseval span')).toBe(false);
    expect(notes).toContain('partially annotated');
  });
});

describe('senses', () => {
  test('are compared at each level, and an unmatched relation affects only F1', () => {
    const { measures, notes } = compareFiles(
      createPdtbFiles(PDTB_PIPE),
      createPdtbFiles(createBecauseRow('Contingency.Cause.Result')),
    );
    expect(notes).toContain('Skipped 1 label(s) of the first annotation');
    expect(measures.get('PDTB-style relations')).toEqual([2, 1, 1, 0.667]);
    expect(measures.get('Arg1 of shared relations')).toEqual([1, 1, 1, 1]);
    expect([1, 2, 3].map((level) => measures.get(`sense level ${level}, Explicit`)?.[1])).toEqual([1, 1, 0]);
  });

  test('of a multi-sense relation agree only if all are equal', () => {
    const twoSenses = createBecauseRow('Contingency.Cause.Reason', 'Temporal.Synchronous');
    expect(
      compareFiles(createPdtbFiles(PDTB_PIPE), createPdtbFiles(twoSenses)).measures.get('sense level 1'),
    ).toEqual([1, 0, 0]);
    expect(
      compareFiles(createPdtbFiles(twoSenses), createPdtbFiles(twoSenses)).measures.get('sense level 3'),
    ).toEqual([1, 1, undefined]);
  });

  test('of different types at one boundary are matched', () => {
    const implicit = createPipeRow({ 0: 'Implicit', 8: 'Expansion.Conjunction', 14: '0..42', 20: '43..71' });
    const { measures } = compareFiles(createPdtbFiles(PDTB_PIPE), createPdtbFiles(implicit));
    expect(measures.get('type')).toEqual([1, 0, 0]);
    expect(measures.has('sense level 1')).toBe(false);
  });

  test('in a .lens file are compared with those in a pipe file', () => {
    const partial = createLensFile(
      '? We stayed at home',
      '! because it was raining. | Explicit "because" Contingency.Cause.Reason',
    );
    expect(
      compareFiles(createPdtbFiles(PDTB_PIPE), { 'a.lens': partial }).measures.get('sense level 3')?.[1],
    ).toBe(1);
  });
});

test('pairs are matched by their words, with other pairs or with the relations of a tree', () => {
  const createRelsFiles = (label: string, right = 'because it was raining .') => ({
    'a.rels': createRelsFile(['We stayed at home', right, '1<2', label], ['Run', 'or stay', '1<2', 'joint']),
  });
  expect(
    compareFiles(createRelsFiles('cause'), createRelsFiles('result')).measures.get('relation of pairs'),
  ).toEqual([2, 0.5, 0.333]);
  expect(compareFiles(createRelsFiles('cause'), createRelsFiles('cause', 'all day')).notes).toContain(
    'Skipped 1 of 2 pair(s)',
  );
  const { measures } = compareFiles({ 'a.rs3': RS3 }, createRelsFiles('causal-cause'));
  expect(measures.get('relation of pairs')).toEqual([1, 1, undefined]);
});

test('excerpts with other names are each compared with their part of a long text', () => {
  const createPassage = (day: string, relation = 'causal-cause') => [
    `= On ${day} the small ferry stayed in the harbour`,
    `= because the wind of that ${day} was strong. | 1 NS ${relation}`,
  ];
  const days = ['Monday', 'Tuesday', 'Wednesday', 'Thursday'];
  const { measures, notes } = compareFiles(
    {
      'week.lens': createLensFile(
        ...days.flatMap((day, index) =>
          createPassage(day).map((line, lineIndex) =>
            index > 0 && lineIndex === 0 ? `${line} | ${index + 1} NN joint-list` : line,
          ),
        ),
      ),
    },
    {
      'a.lens': createLensFile(...createPassage('Thursday')),
      'b.lens': createLensFile(...createPassage('Tuesday', 'causal-result')),
    },
  );
  expect(measures.get('Parseval span')).toEqual([2, 2, 2, 1]);
  expect(measures.get('relation at shared boundaries')?.slice(0, 2)).toEqual([2, 0.5]);
  expect(notes).not.toContain('no counterpart');
});
