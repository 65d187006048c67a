import { describe, expect, test } from 'vitest';
import { readCsv } from '../../server/src/formats/pairs/csv-reader';
import { writeCsv } from '../../server/src/formats/pairs/csv-writer';
import { quoteRanges } from '../../server/src/text/range';

function readLines(...lines: string[]) {
  const rowErrors: string[] = [];
  const pairSets = readCsv(`${lines.join('\n')}\n`, 'sheet', ({ line, message }) =>
    rowErrors.push(`${line}: ${message}`),
  );
  const { task, rows } = pairSets[0];
  const texts = rows.map(({ pair }) =>
    [pair.left, pair.right].map(({ sentence, ranges }) => quoteRanges(sentence, ranges)),
  );
  return { pairSets, task, rows, texts, labels: rows.map(({ label }) => label), rowErrors };
}

const TEXTS = 'The oven was cold.,The bread stayed flat.';
const readLabels = (columnName: string, ...labels: string[]) =>
  readLines(`text1,text2,${columnName}`, ...labels.map((label) => `${TEXTS},${label}`));

describe('a column of PDTB relation types', () => {
  test.each([
    'Relation,SemClass',
    'relation,sense',
    'label,ConnHeadSemClass1',
    'Relation,majority',
    'kind,majority',
  ])('is not the label under the names %s', (names) => {
    const { task, rows } = readLines(
      `${names},genre,Arg1_RawText,Arg2_RawText`,
      `implicit,result,recipe,${TEXTS}`,
      `Éxplicit.,conjunction,blog,${TEXTS}`,
      `EntRel,,blog,${TEXTS}`,
    );
    expect([task, rows.map(({ type, label }) => `${type} ${label}`)]).toEqual([
      'senses',
      ['Implicit Contingency.Cause.Result', 'Explicit Expansion.Conjunction', 'EntRel EntRel'],
    ]);
  });

  test('is the label if it is named so and stands alone', () =>
    expect(readLabels('label', 'implicit', 'explicit').labels).toEqual(['implicit', 'explicit']));

  test('is named in the error if there is no label column', () =>
    expect(() => readLabels('relation', 'implicit')).toThrow('column 3 holds PDTB relation types'));

  test('does not turn RST relations into senses', () =>
    expect(readLines('text1,text2,rel_type,label', `${TEXTS},implicit,causal-result`).task).toBe(
      'relations',
    ));

  test('survives conversion to CSV', () => {
    const { pairSets } = readLines('text1,text2,type,sense', `${TEXTS},AltLex,result`);
    expect(readLines(writeCsv({ documents: [], pairSets }).slice(1)).rows).toEqual(pairSets[0].rows);
  });
});

describe('senses without their class', () => {
  test.each([
    ['arg2-as-detail', 'Expansion.Level-of-detail.Arg2-as-detail'],
    ['Arg1_as_excpt', 'Expansion.Exception.Arg1-as-except'],
    ['Cause.Reason', 'Contingency.Cause.Reason'],
    ['ASYNCHRONOUS', 'Temporal.Asynchronous'],
    ['specification', 'Expansion.Restatement.Specification'],
    ['norel', 'NoRel'],
  ])('expand %s to %s', (label, expected) =>
    expect(readLabels('label', label)).toMatchObject({ task: 'senses', labels: [expected] }),
  );

  test('that RST has too are senses only under a sense column', () => {
    expect(readLabels('label', 'result', 'contrast')).toMatchObject({
      task: 'relations',
      labels: ['result', 'contrast'],
    });
    expect(readLabels('sense', 'result', 'contrast')).toMatchObject({
      task: 'senses',
      labels: ['Contingency.Cause.Result', 'Comparison.Contrast'],
    });
  });
});

describe('sentence columns', () => {
  const SENTENCE = 'On Monday we baked because guests were due.';

  test.each(['sent1,sent2', 'arg1_sentence,arg2_sentence', 'Context 1,Context 2'])(
    'named %s are context',
    (names) => {
      const { texts, rows } = readLines(
        `${names},arg1,arg2,label`,
        `${SENTENCE},${SENTENCE},we baked,guests were due,cause`,
      );
      expect(texts).toEqual([['we baked', 'guests were due']]);
      expect(rows[0].pair).toMatchObject({
        left: { sentence: SENTENCE },
        right: { sentence: SENTENCE },
        sameSentence: true,
      });
    },
  );

  test('separate two texts that have no final punctuation', () =>
    expect(
      readLines('arg1,arg2,s1,s2,label', 'we baked,they ate,First we baked.,Then they ate.,sequence').rows[0]
        .pair,
    ).toMatchObject({
      right: { sentence: 'Then they ate.', ranges: [{ start: 5, end: 13 }] },
      sameSentence: false,
    }));

  test('leave a text whole if it is longer than its sentence', () =>
    expect(
      readLines(
        'arg1,arg2,sent1,sent2,label',
        'It was late. We baked.,They ate.,We baked.,They ate.,sequence',
      ).texts,
    ).toEqual([['It was late. We baked.', 'They ate.']]));

  test('are the texts if no column names an argument', () =>
    expect(readLines('sentence1,sentence2,label', `${TEXTS},result`).texts).toEqual([TEXTS.split(',')]));
});

describe('a damaged row', () => {
  test.each([
    ['We baked,"so they ate,result', 'unclosed quotation mark'],
    ['If so, then,we bake,condition', 'expected 3 columns, but found 4'],
    ['We baked,so they ate', 'expected 3 columns, but found 2'],
    ['We baked,,result', 'the second text is empty'],
  ])('costs only itself: %s', (row, message) => {
    for (const lastRow of [`${TEXTS},contrast`, '"If it is cold,","we wait, then bake",contrast']) {
      const { labels, rowErrors } = readLines(
        'text1,text2,label',
        '"We knead,\nand wait",it rises,cause',
        row,
        lastRow,
      );
      expect([labels, rowErrors]).toEqual([
        ['cause', 'contrast'],
        [expect.stringContaining(`4: ${message}`)],
      ]);
    }
  });

  test('does not set the width of a sheet without a header', () => {
    const { labels, rowErrors } = readLines(
      'If so, then,we bake,condition',
      `${TEXTS},result`,
      `${TEXTS},result`,
    );
    expect([labels.length, rowErrors]).toEqual([2, [expect.stringContaining('1: expected 3 columns')]]);
  });
});
