import { sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { AnnotatedDocument, RstRelation } from '../../server/src/discourse/types';
import { mergeCopies } from '../../server/src/formats/merge';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { createTempDirectory } from '../support/command';
import { createPipeRow } from '../support/corpus-files';

const TEXT = 'The oven cooled because the fuse blew. We ate bread.';

describe('PDTB relations in several files', () => {
  const createExplicitRow = (sense: string) =>
    createPipeRow({ 0: 'Explicit', 1: '16..23', 8: sense, 14: '0..15', 20: '24..37' });
  const createImplicitRow = (sense: string, arg1 = '0..37') =>
    createPipeRow({ 0: 'Implicit', 8: sense, 14: arg1, 20: '39..51' });
  const [REASON, RESULT, CONTRAST] = [
    'Contingency.Cause.Reason',
    'Contingency.Cause.Result',
    'Comparison.Contrast',
  ];

  /** Each argument is the rows of one file, named a.pipe, b.pipe and so on. */
  function readFiles(...files: string[][]) {
    const entries = files.flatMap((rows, index) => [
      [`${'abc'[index]}.pipe`, rows.join('\n')],
      [`${'abc'[index]}.txt`, TEXT],
    ]);
    const directory = createTempDirectory(Object.fromEntries(entries) as Record<string, string>);
    const { documents, warnings } = readCorpus([directory]);
    return {
      senses: documents.map(({ senses }) => senses?.map(({ sense }) => sense)),
      connectives: documents[0].connectives,
      warnings: warnings.map((message) => message.replaceAll(directory + sep, '')),
    };
  }

  test('are merged if complementary, and deduplicated if identical', () =>
    expect(
      readFiles([createExplicitRow(REASON)], [createExplicitRow(REASON), createImplicitRow(RESULT)]),
    ).toEqual({
      senses: [[REASON, RESULT]],
      warnings: [],
    }));

  test('name the two files that conflict, and keep the rest of both', () =>
    expect(
      readFiles([], [createImplicitRow(RESULT)], [createImplicitRow(CONTRAST), createExplicitRow(REASON)]),
    ).toEqual({
      senses: [[RESULT, REASON]],
      warnings: [
        'b.pipe and c.pipe annotate the same text and differ in 1 of its PDTB relations; those of b.pipe are used',
      ],
    }));

  test('conflict, and are not duplicated, if only an argument differs', () =>
    expect(readFiles([createImplicitRow(RESULT)], [createImplicitRow(RESULT, '24..37')])).toMatchObject({
      senses: [[RESULT]],
      warnings: [expect.stringContaining('differ in 1')],
    }));

  test('keep every connective when one file has a connective without a sense', () => {
    const unlabelled = createPipeRow({ 0: 'Explicit', 1: '39..41', 14: '0..37', 20: '42..51' });
    expect(
      readFiles([createExplicitRow(REASON)], [createImplicitRow(RESULT), unlabelled]).connectives,
    ).toEqual([
      { start: 16, end: 23 },
      { start: 39, end: 41 },
    ]);
  });
});

describe('trees of one text', () => {
  const EDUS = [
    { start: 0, end: 15 },
    { start: 16, end: 38 },
    { start: 39, end: 52 },
  ];
  const CAUSE: RstRelation = {
    boundary: 1,
    left: [0, 0],
    right: [1, 1],
    nuclearity: 'NS',
    relation: 'cause',
  };
  const RESULT: RstRelation = {
    boundary: 2,
    left: [0, 1],
    right: [2, 2],
    nuclearity: 'NS',
    relation: 'result',
  };

  function mergeTrees(...layers: Partial<AnnotatedDocument>[]) {
    const conflicts: string[] = [];
    const [{ relations }] = mergeCopies(
      layers.map((layer, index) => ({ name: 'abc'[index], text: TEXT, units: EDUS, ...layer })),
      ({ layer, count, kept, dropped }) =>
        conflicts.push(`${count} ${layer}: ${kept.name} over ${dropped.name}`),
    );
    return { relations, conflicts };
  }

  test('are merged if they are parts of one tree', () =>
    expect(
      mergeTrees({ relations: [RESULT] }, { relations: [CAUSE] }, { relations: [CAUSE, RESULT] }),
    ).toEqual({
      relations: [CAUSE, RESULT],
      conflicts: [],
    }));

  test.each<[string, Partial<AnnotatedDocument>, string]>([
    ['a label', { relations: [{ ...CAUSE, relation: 'reason' }, RESULT] }, '1 relations: a over b'],
    ['crossing spans', { relations: [{ ...RESULT, left: [1, 1] }] }, '1 relations: a over b'],
    ['segmentation', { units: [{ start: 0, end: 38 }, EDUS[2]] }, '1 units: a over b'],
  ])('conflict in %s', (_, other, conflict) =>
    expect(mergeTrees({ relations: [CAUSE] }, other)).toEqual({ relations: [CAUSE], conflicts: [conflict] }),
  );

  test('take precedence over an earlier segmentation without a tree', () =>
    expect(mergeTrees({ units: [{ start: 0, end: 52 }] }, { relations: [CAUSE] })).toEqual({
      relations: [CAUSE],
      conflicts: ['2 units: b over a'],
    }));
});
