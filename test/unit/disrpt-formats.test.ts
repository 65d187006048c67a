import { describe, expect, test } from 'vitest';
import { readConllu } from '../../server/src/formats/conllu';
import { createTagUpdates, detectTagSet } from '../../server/src/formats/disrpt/token-tags';
import { updateRows } from '../../server/src/formats/lines';
import { quoteRanges } from '../../server/src/text/range';
import { convertRelsTo2023, createRelsFile, createTokenFile } from '../support/corpus-files';
import { convertFirstFile, readFirstFile } from '../support/read-corpus-files';

/** Each row is `id form misc`. An empty string is a blank line. */
const createRows = (...rows: string[]) =>
  rows
    .map((row) => {
      const [id, form, misc = '_'] = row.split(' ');
      return row ? `${id}\t${form}${'\t_'.repeat(7)}\t${misc}\n` : '\n';
    })
    .join('');

function quoteLayer(content: string, layer: 'units' | 'connectives') {
  const { documents, warnings } = readFirstFile({ 'a.tok': content });
  expect(warnings).toEqual([]);
  return documents.map((document) => document[layer] && quoteRanges(document.text, document[layer]));
}

describe('token files', () => {
  test.each([
    ['the row of a multiword token', ['2-3 no BeginSeg=Yes', '2 em', '3 o', '4 rio']],
    ['its first word', ['2-3 no', '2 em BeginSeg=Yes', '3 o', '4 rio']],
    ['its second word', ['2-3 no', '2 em', '3 o BeginSeg=Yes', '4 rio']],
    ['all three', ['2-3 no BeginSeg=Yes', '2 em BeginSeg=Yes', '3 o BeginSeg=Yes', '4 rio']],
    ['a byte-order mark', ['2 \ufeff BeginSeg=Yes', '3 no', '4 rio']],
    ['a no-break space and the next word', ['2 \u00a0 BeginSeg=Yes', '3 no BeginSeg=Yes', '4 rio']],
  ])('a unit starts at a tag on %s', (_, rows) =>
    expect(quoteLayer(createRows('1 Nadou BeginSeg=Yes', ...rows), 'units')).toEqual(['Nadou … no rio']),
  );

  test('a connective continues through a tagged multiword token', () => {
    const rows = createRows('1 Saiu', '2 apesar Seg=B-Conn', '3-4 da Seg=I-Conn', '3 de', '4 a', '5 neve');
    expect(quoteLayer(rows, 'connectives')).toEqual(['apesar da']);
  });

  test('with the tags of 2023, a document without a tag has no connectives', () =>
    expect(
      quoteLayer(createTokenFile('So/Seg=B-Conn go', 'a') + createTokenFile('Stay', 'b'), 'connectives'),
    ).toEqual(['So', '']));

  test.each([
    ['nine columns', `2\trun${'\t_'.repeat(6)}\tSeg=B-seg`],
    ['a trailing tab', `2\trun${'\t_'.repeat(7)}\tSeg=B-seg\t`],
    ['empty cells', `2\trun${'\t'.repeat(7)}\tSeg=B-seg`],
  ])('reads a row with %s', (_, row) =>
    expect(quoteLayer(`${createRows('1 Go Seg=B-seg')}${row}\n`, 'units')).toEqual(['Go … run']),
  );

  test('skips a damaged row, and names its line', () => {
    const { documents, warnings } = readFirstFile({
      'a.tok': `${createRows('1 Go Seg=B-seg')}2 on\n${createRows('3 home')}`,
    });
    expect([documents[0].text, warnings]).toEqual([
      'Go home',
      ['a.tok:2: expected 10 tab-separated columns, starting with a token ID and a form; skipped'],
    ]);
  });

  test('tok to tok keeps comments, multiword tokens, tags and masked documents', () => {
    const rows = createRows('1 Veio BeginSeg=Yes', '2-3 do', '2 de', '3 o', '4 mar Typo=Yes', '');
    const content = `# corpus = x\n# newdoc_id = a\n${rows}${createTokenFile('___/BeginSeg=Yes', 'b')}`;
    expect(convertFirstFile({ 'a.tok': content }, 'tok')).toMatchObject({ content, messages: [] });
  });

  test('conllu to tok numbers the words through the document', () => {
    const rows = createRows('1 Sim Seg=B-seg', '', '1-2 Do', '1 De Seg=B-seg', '2 o', '2.1 é', '3 mar', '');
    expect(convertFirstFile({ 'a.conllu': `# newdoc id = a\n# text = Sim\n${rows}` }, 'tok').content).toBe(
      `# newdoc id = a\n${createRows('1 Sim Seg=B-seg', '2-3 Do', '2 De Seg=B-seg', '3 o', '4 mar', '')}`,
    );
  });

  test('predicted tags replace those of multiword tokens, and keep other fields', () => {
    const content = createRows('1-2 Do BeginSeg=Yes', '1 De', '2 o', '3 mar BeginSeg=Yes|Typo=Yes');
    const [{ text, sentences }] = readConllu(content);
    const units = [{ start: 0, end: text.length }];
    const updates = createTagUpdates(sentences.flat(), 'units', units, detectTagSet(content));
    expect(updateRows(content, new Map(updates))).toBe(
      createRows('1-2 Do', '1 De BeginSeg=Yes', '2 o', '3 mar Typo=Yes'),
    );
  });
});

describe('.rels', () => {
  const VALID_ROW: Parameters<typeof createRelsFile>[0] = ['We ran', 'as it snowed', '1<2', 'causal'];
  const readRows = (content: string) => readFirstFile({ 'a.rels': content }).pairSets[0].rows;

  test.each(['_', ''])('the direction "%s" is unknown', (direction) =>
    expect(readRows(createRelsFile(['We ran', 'as it snowed', direction, 'causal']))).toMatchObject([
      { pair: { leftIsSatellite: undefined } },
    ]),
  );

  test.each<[string, (cells: string[]) => string[]]>([
    ['unit1_txt is empty', (cells) => cells.with(1, '_').with(3, '_')],
    ['unit2_txt is empty', (cells) => cells.with(4, '')],
    ['label is empty', (cells) => cells.with(-1, '_')],
    ['expected 15 columns, but found 4', (cells) => cells.slice(0, 4)],
    ['unit1_toks is "2-Jan", not token numbers such as 4-9,12', (cells) => cells.with(1, '2-Jan')],
  ])('skips a row where %s', (message, damageRow) => {
    const [header, row] = createRelsFile(VALID_ROW).split('\n');
    const content = [header, damageRow(row.split('\t')).join('\t'), row].join('\n');
    const { pairSets, warnings } = readFirstFile({ 'a.rels': content });
    expect([pairSets[0].rows.length, warnings]).toEqual([1, [`a.rels:2: ${message}; skipped`]]);
  });

  test('lists only the lines after the twentieth damaged row', () => {
    const { warnings } = readFirstFile({ 'a.rels': createRelsFile(VALID_ROW) + 'x\n'.repeat(22) });
    expect(warnings.slice(20)).toEqual(['a.rels: skipped 2 more damaged row(s), at lines 23, 24']);
  });

  test.each([
    ['cells with quotation marks', /[^\t\n]*"[^\t\n]*/g],
    ['every cell', /[^\t\n]+/g],
  ])('reads a file that a spreadsheet program saved with a title row, quoting %s', (_, quotedCells) => {
    const content = createRelsFile(['" Run "', 'she said', '1<2', 'attribution']);
    const resavedContent = content.replace(quotedCells, (cell) => `"${cell.replaceAll('"', '""')}"`);
    expect(readRows(`Pairs\t\t\n\n${resavedContent}`)).toEqual(readRows(content));
    expect(readRows(content)[0].pair.left.ranges).toEqual([{ start: 0, end: 7 }]);
  });

  test('finds the columns by name', () => {
    const content = createRelsFile(VALID_ROW);
    expect(readRows(content.replace(/.+/g, (row) => row.split('\t').reverse().join('\t')))).toEqual(
      readRows(content),
    );
  });

  test.each([
    ['joint-list', 'joint', 'conjunction'],
    ['joint-sequence', 'joint', 'temporal'],
    ['concession', 'contrast', 'concession'],
    ['_', 'contingency.cause', 'causal'],
    ['Expansion.Conjunction;Temporal.Synchronous', 'temporal.synchronous', 'temporal'],
    ['aside', 'aside', 'aside'],
  ])('in 2023, orig_label %s with label %s has the class %s', (ownLabel, label, expectedClass) => {
    const content = convertRelsTo2023(createRelsFile(VALID_ROW)).replace(
      'causal\tcausal',
      `${ownLabel}\t${label}`,
    );
    expect(readRows(content)[0].label).toBe(expectedClass);
  });

  test.each([
    [
      '2025',
      createRelsFile(VALID_ROW, ['__ ___', '__', '_', 'frame']).replace('\t1-2\t3-5', '\t41-42\t43-45'),
    ],
    ['2023', convertRelsTo2023(createRelsFile(['We ran', 'and hid', '1<2', 'joint']))],
  ])('rels to rels keeps the columns, numbers and labels of %s', (_, content) =>
    expect(convertFirstFile({ 'a.rels': content }, 'rels')).toMatchObject({ content, messages: [] }),
  );
});
