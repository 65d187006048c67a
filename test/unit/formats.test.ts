import { describe, expect, test } from 'vitest';
import { readConllu } from '../../server/src/formats/conllu';
import { readDimlex } from '../../server/src/formats/dimlex';
import { readRels } from '../../server/src/formats/disrpt/rels-reader';
import { decodeTokenTags } from '../../server/src/formats/disrpt/token-tags';
import { mergeCopies } from '../../server/src/formats/merge';
import { readPdtbPipe } from '../../server/src/formats/pdtb/pipe';
import { readRs3 } from '../../server/src/formats/rst/rs3-reader';
import { quoteRanges } from '../../server/src/text/range';
import {
  createPipeRow,
  createRelsFile,
  createTokenFile,
  PDTB_PIPE,
  PDTB_RAW,
  RS3,
} from '../support/corpus-files';

describe('rs3', () => {
  /** Each node is `id parent relation`, followed by its type for a group. */
  function readRelations(...nodes: string[]): string[] {
    const body = nodes.map((node) => {
      const [id, parent, relname, type] = node.split(' ');
      const link = parent === '-' ? `id="${id}"` : `id="${id}" parent="${parent}" relname="${relname}"`;
      return type ? `<group ${link} type="${type}"/>` : `<segment ${link}>text</segment>`;
    });
    const { relations = [] } = readRs3(`<rst><rel name="list" type="multinuc"/>${body.join('')}</rst>`, 'a');
    return relations.map(
      ({ left, right, nuclearity, relation }) =>
        `${left.join('-')} ${right.join('-')} ${nuclearity} ${relation}`,
    );
  }

  test('three nuclei are binarised as right-branching', () =>
    expect(readRelations('a g list', 'b g list', 'c g List', 'g - - multinuc')).toEqual([
      '0-0 1-2 NN list',
      '1-1 2-2 NN list',
    ]));

  test('two satellites share a nucleus without a span node', () =>
    expect(readRelations('a b cause', 'b -', 'c b means')).toEqual(['0-0 1-2 SN cause', '1-1 2-2 NS means']));

  test('an unattached segment has no relation at its boundary', () =>
    expect(readRelations('a -', 'b -', 'c b means')).toEqual(['1-1 2-2 NS means']));

  test('a duplicate group is ignored, and the embedding suffix is stripped', () =>
    expect(readRelations('a g span', 'b a Cause-e', 'g - - span', 'g - - span')).toEqual([
      '0-0 1-1 NS cause',
    ]));

  test.each([
    [
      'preserved in the segments',
      ['It rained', ', so we left. ', '\nThen ', 'we ate.'],
      'It rained, so we left.\n\nThen we ate.',
    ],
    ['trimmed', ['It rained ,', 'so we left .'], 'It rained , so we left .'],
    ['indented', ['\n  It rained,\n', '\n  so we left.\n'], 'It rained, so we left.'],
  ])('reconstructs white space that is %s', (_, segments, text) => {
    const body = segments.map((segment, id) => `<segment id="${id}">${segment}</segment>`).join('');
    expect(readRs3(`<rst>${body}</rst>`, 'a')).toMatchObject({ text, tokenised: text.includes(' ,') });
  });

  test('a cycle is rejected', () => expect(() => readRelations('a b cause', 'b a cause')).toThrow('cycle'));
});

test('token tags are decoded to EDUs and connectives', () => {
  const [document] = readConllu(
    createTokenFile('Go/Seg=B-seg|Conn=O so/Seg=B-seg|Conn=B-conn that/Conn=I-conn we win'),
  );
  const { text, units = [], connectives = [], tokenised } = decodeTokenTags(document, 'file');
  expect([quoteRanges(text, units), quoteRanges(text, connectives), tokenised]).toEqual([
    'Go … so that we win',
    'so that',
    true,
  ]);
});

test('an entity named like a connective tag makes no connective layer', () => {
  const [document] = readConllu(createTokenFile('In/Seg=B-seg Hartford/Entity=(1-place-Connecticut)'));
  expect(decodeTokenTags(document, 'file').connectives).toBeUndefined();
});

const createConlluRow = (id: string, form: string, misc = '_') =>
  `${id}\t${form}${'\t_'.repeat(7)}\t${misc}\n`;

test('the words of a multiword token get subranges, or else share its range', () => {
  const rows = ['1-2 Trata-se', '1 Trata', '2 se', '3-4 do', '3 de', '4 o', '5 barco'];
  const [{ text, sentences }] = readConllu(
    rows.map((line) => createConlluRow(...(line.split(' ') as [string, string]))).join(''),
  );
  expect([text, quoteRanges(text, sentences[0])]).toEqual([
    'Trata-se do barco',
    'Trata … -se … do … do … barco',
  ]);
});

test('CoNLL-U restores the original spacing and paragraphs', () => {
  const content = `# newpar\n${createConlluRow('1', 'No')}\n# newpar\n${createConlluRow('1-2', "Don't", 'SpaceAfter=No')}${createConlluRow('1', 'Do')}${createConlluRow('2', "n't")}${createConlluRow('2.1', 'go')}${createConlluRow('3', '!')}`;
  expect(readConllu(content)).toMatchObject([{ text: "No\n\nDon't!", tokenised: false }]);
});

test('a discontinuous argument with repeated words is located in its sentence', () => {
  const content = createRelsFile(['we ran', 'as we ran far', '1<2', 'temporal']).replace(
    '\tas we ran far\t',
    '\tas <*> ran far\t',
  );
  const [{ pair, label }] = readRels(content).rows;
  expect([pair.right.ranges, pair.sameSentence, label]).toEqual([
    [
      { start: 7, end: 9 },
      { start: 13, end: 20 },
    ],
    true,
    'temporal',
  ]);
});

describe('PDTB pipe', () => {
  test('returns an entry for each sense and none for a rejected row', () => {
    const row = { 0: 'Implicit', 7: 'so', 8: 'A.B', 9: 'C.D', 14: '0..2', 20: '3..9;13..17' };
    const { senses = [] } = readPdtbPipe(
      createPipeRow(row) + createPipeRow({ ...row, 27: 'Rejected' }),
      'a',
      [PDTB_RAW],
    );
    expect(senses.map(({ sense, arg2 }) => `${sense ?? ''} ${quoteRanges(PDTB_RAW, arg2)}`)).toEqual([
      'A.B stayed … home',
      'C.D stayed … home',
    ]);
  });

  test.each([
    ['line ends as one character', 'Notes\r\n\r\nWe left because it rained', 15],
    ['line ends as two', 'Notes\n\nWe left because it rained', 17],
    ['a byte-order mark', 'Notes\n\nWe left because it rained', 16],
  ])('selects the raw text variant when the offsets count %s', (_, raw, offset) => {
    const columns = {
      0: 'Explicit',
      1: `${offset}..${offset + 7}`,
      8: 'A',
      14: `${offset - 8}..${offset - 1}`,
      20: `${offset + 8}..${offset + 17}`,
    };
    const { text, senses = [] } = readPdtbPipe(createPipeRow(columns), 'a', [raw]);
    expect(
      senses.map(({ arg1, connective, arg2 }) => quoteRanges(text, [...arg1, ...connective, ...arg2])),
    ).toEqual(['We left … because … it rained']);
  });

  test('rejects offsets beyond the end of the raw text', () =>
    expect(() => readPdtbPipe(PDTB_PIPE, 'a', ['Short.'])).toThrow('not a range of the raw text'));
});

test('tokenised layers are aligned to the raw copy of their text', () => {
  const raw = {
    name: 'a',
    text: 'We stayed at home because it was raining.\n\nThe café & bar were closed.',
    tokenised: false,
  };
  const [{ text, units = [], senses = [] }, ...others] = mergeCopies([
    readRs3(RS3, 'b'),
    readPdtbPipe(PDTB_PIPE, 'c', [PDTB_RAW]),
    raw,
  ]);
  expect([others, text]).toEqual([[], raw.text]);
  expect([quoteRanges(text, [units[1]]), quoteRanges(text, senses[1].arg2)]).toEqual([
    'because it was raining.',
    'The café & bar were closed.',
  ]);
});

test('a lexicon entry has its spellings and the counts of its senses', () => {
  const spellings =
    '<orth><part>either</part><part>or</part></orth><orth><part type="suffixal">ken</part></orth>';
  const senses = '<pdtb2_relation sense="A" pdtb_freq="9"/><pdtb3_relation sense="B"/>';
  expect(readDimlex(`<dimlex><entry word="w">${spellings}<sem>${senses}</sem></entry></dimlex>`)).toEqual([
    {
      word: 'w',
      spellings: [['either', 'or'], ['-ken']],
      senses: [{ sense: 'A', count: 9 }, { sense: 'B' }],
    },
  ]);
});

test('texts that differ in a word are not merged, but long texts that differ in one letter are', () => {
  const countMerged = (repeats: number, ...endings: string[]) =>
    mergeCopies(endings.map((name) => ({ name, text: 'The tea stands there. '.repeat(repeats) + name })))
      .length;
  expect([
    countMerged(15, 'cold', 'warm'),
    countMerged(15, 'cold', 'bold'),
    countMerged(300, 'cold', 'warm'),
  ]).toEqual([2, 2, 2]);
  expect(countMerged(300, 'cold', 'bold')).toBe(1);
});
