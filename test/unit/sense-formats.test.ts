import { describe, expect, test } from 'vitest';
import { createPipeRow, DATT, DATT_RAW } from '../support/corpus-files';
import { convertFirstFile, formatSenses, readFirstFile } from '../support/read-corpus-files';

const RAW_TEXT = 'We left, she said, because it snowed.\nThe road was shut.';
const EXPLICIT_SENSE = 'Explicit Contingency.Cause.Reason: We left | because | it snowed';
const IMPLICIT_SENSES = [
  'Implicit Contingency.Cause.Result: We left … it snowed | (so) | The road was shut',
  'Implicit Temporal.Synchrony: We left … it snowed | (meanwhile) | The road was shut',
];
const readSenses = (files: Record<string, string>) => readFirstFile(files).documents.flatMap(formatSenses);

describe('PDTB Annotator', () => {
  const EXPLICIT_ROW = {
    0: 'Explicit',
    1: '19..26',
    2: 'Ot',
    6: '9..17',
    8: 'Contingency.Cause.Reason',
    14: '0..7',
    20: '27..36',
  };
  const IMPLICIT_ROW = {
    0: 'Implicit',
    7: 'so',
    8: 'Contingency.Cause.Result',
    10: 'meanwhile',
    11: 'Temporal.Synchrony',
    14: '0..7;27..36',
    20: '38..55',
  };
  const createFiles = (...rows: Record<number, string>[]) => ({
    'a.pipe': rows.map(createPipeRow).join(''),
    'a.txt': RAW_TEXT,
  });

  test('each implicit connective has its own senses', () =>
    expect(readSenses(createFiles(IMPLICIT_ROW))).toEqual(IMPLICIT_SENSES));

  test('two implicit connectives are written to one row', () => {
    const json = convertFirstFile(createFiles(IMPLICIT_ROW), 'json').content;
    expect(convertFirstFile({ 'a.json': json }, 'pdtb').content).toBe(
      createPipeRow({ ...IMPLICIT_ROW, 31: '38', 32: 'DEFAULT' }),
    );
  });

  test('pdtb to pdtb keeps attributions, links, rejected rows and rows without a sense', () => {
    const files = createFiles(
      EXPLICIT_ROW,
      { ...IMPLICIT_ROW, 33: 'LINK1' },
      { ...EXPLICIT_ROW, 27: 'Rejected' },
      { ...EXPLICIT_ROW, 8: '' },
    );
    expect(convertFirstFile(files, 'pdtb')).toMatchObject({
      content: files['a.pipe'],
      rawText: RAW_TEXT,
      messages: [],
    });
    expect(convertFirstFile(files, 'json').messages).toEqual(['attributions', 'rejected rows', 'links']);
  });

  test.each([
    [{ 0: 'Explict' }, 'expected one of Explicit'],
    [{ 14: '7..0' }, '"7..0" in column 15 is not a span'],
    [{ 20: '27..360' }, 'the span that ends at 360 is not a range of the raw text'],
  ])('skips a row with %o', (cells, message) => {
    const { documents, warnings } = readFirstFile(createFiles({ ...EXPLICIT_ROW, ...cells }, EXPLICIT_ROW));
    expect([documents.flatMap(formatSenses), warnings]).toEqual([
      [EXPLICIT_SENSE],
      [expect.stringContaining(`a.pipe:1: ${message}`)],
    ]);
  });
});

describe('PDTB 2', () => {
  const createRow = (cells: Record<number, string>) =>
    `${Array.from({ length: 48 }, (_, index) => cells[index] ?? '').join('|')}\n`;
  const EXPLICIT_ROW = {
    0: 'Explicit',
    1: '02',
    2: '07',
    3: '19..26',
    5: 'because',
    8: 'because',
    11: 'Contingency.Cause.Reason',
    15: 'Ot',
    19: '9..17',
    21: 'she said',
    22: '0..7',
    24: 'We left',
    32: '27..36',
    34: 'it snowed',
  };
  const IMPLICIT_ROW = {
    0: 'Implicit',
    1: '02',
    2: '07',
    9: 'so',
    10: 'meanwhile',
    11: 'Contingency.Cause.Result',
    13: 'Temporal.Synchrony',
    22: '0..7;27..36',
    24: 'We left it snowed',
    32: '38..55',
    34: 'The road was shut',
  };
  const CONTENT = createRow(EXPLICIT_ROW) + createRow(IMPLICIT_ROW);

  test.each([
    ['its raw text', { 'a.txt': RAW_TEXT }, RAW_TEXT],
    ['its quoted spans', {}, 'We left she said because it snowed The road was shut'],
  ])('is read with %s', (_, rawFiles, text) => {
    const [document] = readFirstFile({ 'a.pipe': CONTENT, ...rawFiles }).documents;
    expect([document.text, formatSenses(document)]).toEqual([text, [EXPLICIT_SENSE, ...IMPLICIT_SENSES]]);
  });

  test('concatenated files are separate documents', () => {
    const { documents } = readFirstFile({
      'all.pipe': CONTENT + createRow({ ...EXPLICIT_ROW, 2: '08' }),
      'raw/wsj_0208': RAW_TEXT,
    });
    expect(documents.map(({ name, text }) => [name, text === RAW_TEXT])).toEqual([
      ['wsj_0207', false],
      ['wsj_0208', true],
    ]);
  });

  test('pdtb2 to pdtb2 keeps every row but a damaged one', () => {
    const files = { 'a.pipe': `Explicit|02|07\n${CONTENT}` };
    expect(readFirstFile(files).warnings).toEqual(['a.pipe:1: expected 48 columns, but found 3; skipped']);
    expect(convertFirstFile(files, 'pdtb2')).toEqual({ name: 'a.pipe', content: CONTENT, messages: [] });
  });
});

describe('CoNLL-2016', () => {
  const createSpan = (RawText: string, ...CharacterSpanList: number[][]) => ({
    CharacterSpanList,
    RawText,
    TokenList: [],
  });
  const RELATION = {
    Arg1: createSpan('We left', [0, 7]),
    Arg2: createSpan('it snowed', [27, 36]),
    Connective: createSpan('because', [19, 26]),
    DocID: 'snow',
    ID: 7,
    Sense: ['Contingency.Cause.Reason'],
    Type: 'Explicit',
  };
  const formatJsonLines = (...values: object[]) =>
    values.map((value) => `${JSON.stringify(value)}\n`).join('');

  test('each DocID is a document, with the raw text of that name', () => {
    const implicitRelation = {
      ...RELATION,
      DocID: 'road',
      Type: 'Implicit',
      Sense: ['Contingency.Cause.Result'],
      Connective: createSpan('so'),
      Arg1: createSpan('We left it snowed', [0, 7], [27, 36]),
      Arg2: createSpan('The road was shut', [38, 55]),
    };
    const { documents } = readFirstFile({
      'relations.json': formatJsonLines(RELATION, implicitRelation),
      'raw/snow': RAW_TEXT,
    });
    expect(
      documents.map((document) => [document.name, document.text === RAW_TEXT, ...formatSenses(document)]),
    ).toEqual([
      ['snow', true, EXPLICIT_SENSE],
      ['road', false, IMPLICIT_SENSES[0]],
    ]);
  });

  test('a DocID cannot name a file in another directory', () => {
    const { inputPaths } = readFirstFile({
      'dev/a.json': formatJsonLines({ ...RELATION, DocID: '../snow' }),
      'snow.txt': RAW_TEXT,
    });
    expect(inputPaths).toHaveLength(1);
  });

  test('a document whose only relation is damaged does not cost the others', () => {
    const content = formatJsonLines({ ...RELATION, DocID: 'road', Arg1: createSpan('', [0, 7]) }, RELATION);
    const { documents, warnings } = readFirstFile({ 'a.json': content });
    expect([documents.flatMap(formatSenses), warnings]).toEqual([
      [EXPLICIT_SENSE],
      [expect.stringContaining('a.json:1: 0..7 quotes no text')],
    ]);
  });

  test('reads a JSON array', () =>
    expect(readSenses({ 'a.json': JSON.stringify([RELATION], null, 2) })).toEqual([EXPLICIT_SENSE]));

  test("resolves the token indexes of a parser's output through parses.json", () => {
    const words = Array.from(RAW_TEXT.matchAll(/\w+|\S/g), ({ 0: form, index }) => [
      form,
      { CharacterOffsetBegin: index, CharacterOffsetEnd: index + form.length },
    ]);
    const output = {
      'output.json': formatJsonLines({
        ...RELATION,
        Arg1: { TokenList: [0, 1] },
        Connective: { TokenList: [6] },
        Arg2: { TokenList: [7, 8] },
      }),
    };
    expect(
      readSenses({ ...output, 'parses.json': JSON.stringify({ snow: { sentences: [{ words }] } }) }),
    ).toEqual([EXPLICIT_SENSE]);
    expect(() => readSenses(output)).toThrow('output.json:1: TokenList has no offsets');
  });

  test('offsets count code points', () => {
    const files = { 'a.json': formatJsonLines(RELATION), 'snow.txt': RAW_TEXT.replace('she', '😀😀😀') };
    const json = convertFirstFile(files, 'json').content;
    expect(readSenses({ 'a.json': json })).toEqual([EXPLICIT_SENSE]);
    expect(JSON.parse(convertFirstFile({ 'a.json': json }, 'conll16').content)).toMatchObject({
      Connective: {
        CharacterSpanList: [[19, 26]],
        TokenList: [[19, 26, expect.any(Number), 0, expect.any(Number)]],
      },
    });
  });

  test('conll16 to conll16 keeps every line but a damaged one', () => {
    const content = formatJsonLines(RELATION, { ...RELATION, DocID: 'other' });
    const files = { 'a.json': `${content}{"Arg1":\n` };
    expect(readFirstFile(files).warnings).toEqual([
      'a.json:3: expected one complete JSON object per line; skipped',
    ]);
    expect(convertFirstFile(files, 'conll16')).toEqual({ name: 'a.json', content, messages: [] });
  });
});

describe('Potsdam XML', () => {
  const STANDOFF = `<discourse>
<tokens>${'Es schneit . Wir gehen aber los .'
    .split(' ')
    .map((form, index) => `<token id="${index + 1}">${form}</token>`)
    .join('')}</tokens>
<relations>
<relation relation_id="1" pdtb3_sense="Comparison.Concession" type="explicit">
  <connective_tokens><connective_token id="6"/></connective_tokens>
  <ext_arg_tokens><ext_arg_token id="1"/><ext_arg_token id="2"/></ext_arg_tokens>
  <int_arg_tokens><int_arg_token id="4"/><int_arg_token id="5"/><int_arg_token id="7"/></int_arg_tokens>
</relation>
<relation relation_id="2" pdtb3_sense="Temporal.Asynchronous" type="implicit">
  <connective_tokens><implicit_connective>dann</implicit_connective></connective_tokens>
  <ext_arg_tokens><ext_arg_token id="2"/></ext_arg_tokens><int_arg_tokens><int_arg_token id="5"/></int_arg_tokens>
</relation>
</relations>
</discourse>`;
  const STANDOFF_SENSES = [
    'Explicit Comparison.Concession: Es schneit | aber | Wir gehen … los',
    'Implicit Temporal.Asynchronous: schneit | (dann) | gehen',
  ];

  test('reads stand-off relations', () => expect(readSenses({ 'a.xml': STANDOFF })).toEqual(STANDOFF_SENSES));

  test('reads nested inline units, and a connective in two parts', () => {
    const content = `<discourse>Titel
      <unit type="ext" id="2"><unit type="ext" id="1"><connective id="1" relation="disjunction">Entweder</connective>
        du gehst</unit> <unit type="int" id="1"><connective id="1" relation="disjunction">oder</connective> ich .</unit></unit>
      <unit type="int" id="2">Ich <connective id="2" relation="contrast">aber</connective> bleibe .</unit></discourse>`;
    expect(readSenses({ 'a.xml': content })).toEqual([
      'Explicit disjunction: du gehst | Entweder … oder | ich .',
      'Explicit contrast: Entweder du gehst oder ich . | aber | Ich … bleibe .',
    ]);
  });

  test('skips a relation with an unknown token', () => {
    const { documents, warnings } = readFirstFile({
      'a.xml': STANDOFF.replace('_token id="6"', '_token id="60"'),
    });
    expect([documents.flatMap(formatSenses), warnings]).toEqual([
      [STANDOFF_SENSES[1]],
      ['a.xml:5: no <token> has the id "60"; skipped'],
    ]);
  });

  test('is written unchanged from itself, and with the same senses from another format', () => {
    expect(convertFirstFile({ 'a.xml': STANDOFF }, 'pcc').content).toBe(STANDOFF);
    const json = convertFirstFile({ 'a.xml': STANDOFF }, 'json').content;
    expect(readSenses({ 'a.xml': convertFirstFile({ 'a.json': json }, 'pcc').content })).toEqual(
      STANDOFF_SENSES,
    );
  });
});

describe('DATT', () => {
  test('datt to datt changes nothing', () =>
    expect(convertFirstFile({ 'a.xml': DATT, 'a.txt': DATT_RAW }, 'datt')).toMatchObject({
      content: DATT,
      rawText: DATT_RAW,
    }));

  test('a copy declares UTF-8, in which it is saved', () => {
    const content = DATT.replace(/[^\0-~]/g, 'x');
    expect(convertFirstFile({ 'a.xml': content.replace('UTF-8', 'windows-1254') }, 'datt').content).toBe(
      content,
    );
  });

  test('skips a relation with a damaged span', () => {
    const files = { 'a.xml': DATT.replace('>13<', '>x<'), 'a.txt': DATT_RAW };
    const { documents, warnings } = readFirstFile(files);
    expect([documents[0].senses?.map(({ type }) => type), warnings]).toEqual([
      ['Implicit', 'Implicit'],
      [expect.stringContaining('a.xml:4: <Span> requires integer offsets')],
    ]);
    expect(convertFirstFile(files, 'datt').content).not.toContain('EXPLICIT');
  });
});
