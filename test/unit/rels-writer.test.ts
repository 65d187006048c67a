import { describe, expect, test } from 'vitest';
import type { AnnotatedDocument, PdtbRelation } from '../../server/src/discourse/types';
import { writeRels } from '../../server/src/formats/disrpt/rels-writer';
import { readRs3 } from '../../server/src/formats/rst/rs3-reader';
import { readRsd } from '../../server/src/formats/rst/rsd';
import { createRs3 } from '../support/rs3-builder';

/** Returns the `columns` of each exported row, separated by ` | `. */
function exportColumns(document: AnnotatedDocument, columns: string): string[] {
  const content = writeRels(
    { documents: [document], pairSets: [] },
    document.senses ? 'senses' : 'relations',
  );
  const [header, ...rows] = content
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));
  return rows.map((cells) =>
    columns
      .split(' ')
      .map((name) => cells[header.indexOf(name)])
      .join(' | '),
  );
}

describe('relations', () => {
  const header = 'list:multinuc same-unit:multinuc sameunit:multinuc condition:rst cause:rst';
  const readNodes = (nodes: string[], trailingXml?: string) =>
    readRs3(createRs3(header, nodes, trailingXml), 'a');
  const list = ['1 g list: We cooked .', '2 g list: We ate .', '3 g list: So we slept .', 'g - - multinuc'];

  test('each later nucleus is paired with the first', () =>
    expect(exportColumns(readNodes(list), 'unit1_toks unit2_toks dir rel_type label')).toEqual([
      '1-3 | 4-6 | 1<2 | none | conjunction',
      '1-3 | 7-10 | 1<2 | none | conjunction',
    ]));

  test.each(['same-unit', 'sameunit'])('a unit that %s joins around its satellite is unit 1', (sameUnit) => {
    const nodes = [
      `1 g ${sameUnit}: The shop ,`,
      '2 3 condition: if it snows ,',
      '3 s span: shuts .',
      `s g ${sameUnit} span`,
      'g - - multinuc',
    ];
    expect(exportColumns(readNodes(nodes), 'unit1_toks unit2_toks unit1_txt dir')).toEqual([
      '1-3,8-9 | 4-7 | The shop , <*> shuts . | 1<2',
    ]);
  });

  test('signals give the type, and secondary edges add rows for new pairs', () => {
    const enhancedXml =
      '<secedge source="2" target="3" relname="cause"/><secedge source="2" target="1" relname="cause"/>' +
      '<signal source="2-3" type="orphan"/><signal source="2" type="semantic"/><signal source="3" type="dm"/>';
    const rsd = [
      '1|We cooked .|0|ROOT|_|_',
      '2|We ate .|1|list_m|3:cause:0:0:orphan-so-7|semantic-repetition-4',
      '3|So we slept .|1|list_m|_|dm-so-7',
    ]
      .map((row) => row.split('|').toSpliced(2, 0, '0', '_', '_', '_').join('\t'))
      .join('\n');
    for (const document of [readNodes(list, enhancedXml), readRsd(rsd, 'a')]) {
      expect(exportColumns(document, 'unit1_toks unit2_toks dir rel_type orig_label')).toEqual([
        '1-3 | 4-6 | 1<2 | implicit | list',
        '4-6 | 7-10 | 1>2 | explicit | cause',
        '1-3 | 7-10 | 1<2 | explicit | list',
      ]);
    }
  });

  test('a heading is a sentence, and an abbreviation inside a unit ends none', () =>
    expect(
      exportColumns(
        readNodes(['1 2 organization-heading: Visit', '2 - -: We met Dr. Kaya , too .']),
        'unit1_sent unit2_sent',
      ),
    ).toEqual(['Visit | We met Dr. Kaya , too .']));
});

test.each([
  ['[c If] [2 it snows], [1 we stay].', 'Contingency.Condition.Arg2-as-cond', 'If it snows | we stay | 1<2'],
  [
    '[c Although] [2 it snows], [1 we go].',
    'Comparison.Concession.Arg1-as-denier',
    'Although it snows | we go | 1>2',
  ],
  ['[1 It snows]. [c However], [2 we go].', 'Comparison.Contrast', 'It snows | However , we go | 1<2'],
  [
    '[1 It snows]. [2 We] [c therefore] [2 stay].',
    'Contingency.Cause.Result',
    'It snows | We therefore stay | 1<2',
  ],
  ['[1 It snows]. [2 It hails] [c too].', 'Expansion.Conjunction', 'It snows | It hails too | 1<2'],
  ['[c Either] [1 we go] [c or] [2 we stay].', 'Expansion.Disjunction', 'Either we go | or we stay | 1<2'],
])('the units of %s include the connective', (markedText, sense, expected) => {
  const ranges: Record<string, { start: number; end: number }[]> = { 1: [], 2: [], c: [] };
  let markupLength = 0;
  const text = markedText.replace(/\[(.) (.*?)\]/g, (_, role: string, words: string, offset: number) => {
    ranges[role].push({ start: offset - markupLength, end: offset - markupLength + words.length });
    markupLength += '[1 ]'.length;
    return words;
  });
  const relation: PdtbRelation = {
    type: 'Explicit',
    sense,
    connective: ranges.c,
    arg1: ranges[1],
    arg2: ranges[2],
  };
  expect(
    exportColumns({ name: 'a', text, senses: [relation] }, 'unit1_txt unit2_txt dir orig_label'),
  ).toEqual([`${expected} | ${sense.toLowerCase()}`]);
});
