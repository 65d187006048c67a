import { symlinkSync, truncateSync } from 'node:fs';
import { join, sep } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { readCorpus } from '../../server/src/storage/corpora/corpus';
import { quoteRanges } from '../../server/src/text/range';
import { createTempDirectory } from '../support/command';
import {
  createPipeRow,
  createRelsFile,
  createTokenFile,
  DATT,
  DATT_RAW,
  DIS,
  PDTB_PIPE,
  PDTB_RAW,
  RS3,
  RSD,
} from '../support/corpus-files';

type Files = Record<string, string | Buffer>;

function readFiles(files: Files, options?: { merge: boolean }) {
  // Raw texts are also searched two levels up, which must not reach other temporary directories.
  const entries = Object.entries(files).map(
    ([path, content]) => [`project/corpus/${path}`, content] as const,
  );
  const directory = join(createTempDirectory(Object.fromEntries(entries)), 'project', 'corpus');
  const { documents, pairSets, problems, maskedMessages: masked } = readCorpus([directory], options);
  const stripDirectory = (messages: readonly string[]) =>
    messages.map((message) => message.replace(directory + sep, ''));
  return { documents, pairSets, problems: stripDirectory(problems), masked: stripDirectory(masked) };
}

const TSV =
  'We stayed at home\tbecause it rained.\tcause\nIf the river rises,\tthe ferry stops.\tcondition\n';

describe('a directory', () => {
  test('has its formats detected by content, regardless of file names', () => {
    const { documents, pairSets, problems } = readFiles(
      {
        'a.xml': RS3,
        'b.txt': DIS,
        c: RSD,
        'd.txt': createTokenFile('Go/Seg=B-seg', 'd'),
        'e.xml': DATT,
        'gold/00/f': PDTB_PIPE,
        'raw/00/f': PDTB_RAW,
        'g.tsv': createRelsFile(['We ran', 'as it rained', '1<2', 'causal']),
        'h.txt': TSV,
      },
      { merge: false },
    );
    expect([
      documents.map(({ name }) => name).join(' '),
      pairSets.map(({ byClass }) => byClass),
      problems,
    ]).toEqual(['a b c d e f', [true, false], []]);
  });

  test('may contain unrelated files, including those that quote a format', () =>
    expect(
      readFiles({
        'README.md': `# Notes\n\nRows look like this:\n\n${createTokenFile('Go')}\n${RSD}`,
        'essay.txt': 'First, second, and third.\nWe came, we saw, we left.\n',
        'package.json': '{"name":"a","version":"1"}',
        'logo.png': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 1, 2, 3]),
      }),
    ).toEqual({ documents: [], pairSets: [], problems: [], masked: [] }));

  test('yields one document for copies of a text, unless merge is false', () => {
    const files = { 'ann/a.rs3': RS3, 'bob/a.rs3': RS3 };
    expect([readFiles(files).documents.length, readFiles(files, { merge: false }).documents.length]).toEqual([
      1, 2,
    ]);
  });

  test('reads a file once despite symbolic links to it', () => {
    const directory = createTempDirectory({ 'a.tsv': TSV });
    symlinkSync('a.tsv', join(directory, 'latest.tsv'));
    expect(readCorpus([directory]).pairSets).toHaveLength(1);
  });

  test('excludes and reports masked documents', () => {
    const { documents, pairSets, masked } = readFiles({
      'a.tok':
        createTokenFile('__/Seg=B-seg ___ .', 'hidden') + createTokenFile('snake_case/Seg=B-seg', 'open'),
      'b.rels': createRelsFile(['__ ___', '____ .', '1<2', 'causal']),
    });
    expect([documents.map(({ name }) => name), pairSets]).toEqual([['open'], []]);
    expect(masked).toEqual([
      'a.tok: left out hidden, whose text is replaced by underscores',
      'b.rels: left out note, whose text is replaced by underscores',
    ]);
  });

  test.each<[string, string | Buffer, string]>([
    ['b.rs3', '', ': this file is empty'],
    ['b.rs3', Buffer.from([0, 1, 2, 0xff, 0, 0, 7, 0x80]), ': this is not a text file'],
    ['b.rs3', '<a>'.repeat(101) + '</a>'.repeat(101), ': the XML nesting depth exceeds 100'],
    ['b.rs3', '<a>'.repeat(100_000), ': the XML nesting depth exceeds 100'],
    [
      'b.rs3',
      `<!DOCTYPE rst [\n<!ENTITY a "b"><!ENTITY c "&a;&a;">]>${RS3}`,
      ':2: <!ENTITY> declarations are not supported',
    ],
    ['b.rs3', RS3.replace('parent="4"', 'parent="2"'), ':6: cycle in the parent attributes'],
    ['b.rs3', RS3.replace('id="2"', 'id="1"'), ':7: <segment> has the duplicate id "1"'],
    ['b.dis', DIS.trimEnd().slice(0, -1), ':1: unclosed parenthesis'],
    ['b.dis', DIS.replace('home_!', 'home'), ':3: unterminated text: expected _!)'],
    ['b.rsd', RSD.replace('0\tROOT', '2\tcause_r'), ':1: cycle in the head column'],
    ['b.tok', '1 Go Seg=B-seg\n2 on', ':1: expected 10 tab-separated columns'],
    ['b.pipe', PDTB_PIPE, ': raw text not found'],
    ['b.xml', DATT.replaceAll('<BeginOffset>', '<BeginOffset>x'), ':4: <Span> requires integer offsets'],
    ['b.csv', 'text1,text2,label\nWe ran,"as it rained,cause\n', ':2: unclosed quotation mark'],
    ['b.csv', 'text1,text2,label\nIf so, then,we run,cause\n', ':2: expected 3 columns, but found 4'],
    ['b.csv', 'text1,text2,label,nuclearity\nWe ran,as it rained,cause,up\n', ':2: the nuclearity "up"'],
    ['b.csv', 'text1,text2,label\nWe ran,,cause\n', ':2: the second text is empty'],
    [
      'b.csv',
      'Nucleus,Satellite,Relation\nwe run,If it rains,condition\n',
      ':1: "Nucleus" and "Satellite" do not specify the text order',
    ],
    ['b.tsv', TSV.replaceAll('\n', '\tsure\n'), ':1: columns 3 and 4 could each be the label'],
  ])('reports the error in %s, and reads the other files (%#)', (name, content, message) => {
    const { documents, problems } = readFiles({ 'a.rs3': RS3, [name]: content });
    expect([documents.length, problems]).toEqual([1, [expect.stringContaining(name + message)]]);
  });
});

test('an unknown head in an .rsd file is a warning', () => {
  const corpus = readCorpus([createTempDirectory({ 'b.rsd': RSD.replace('1\tcausal', '9\tcausal') })]);
  expect([corpus.documents.length, corpus.problems]).toEqual([1, []]);
  expect(corpus.warnings).toEqual([expect.stringMatching(/b\.rsd:2: .*head 9 is not a unit ID/)]);
});

test('a file above the size limit is rejected', () => {
  const file = join(createTempDirectory({ 'a.rs3': RS3 }), 'a.rs3');
  truncateSync(file, 201e6);
  expect(readCorpus([file]).problems).toEqual([expect.stringContaining('larger than 200 MB')]);
});

test('an .xlsx workbook is rejected with a hint to save it as CSV', () =>
  expect(readCorpus([join(createTempDirectory({ 'a.xlsx': 'PK' }), 'a.xlsx')]).problems).toEqual([
    expect.stringContaining('save the sheet as CSV'),
  ]));

describe('trees', () => {
  test.each<[string, string | Buffer]>([
    ['a.dis', DIS],
    ['a.dis', DIS.replace('causal-cause', 'Causal-Cause-e').replaceAll('\n', '\r\n')],
    ['a.rsd', RSD],
    ['a.RS3', iconv.encode(RS3.replaceAll('\n', '\r\n'), 'windows-1252')],
    ['a.rs3', iconv.encode(RS3, 'utf-16le', { addBOM: true })],
    ['a.rs3', `\n<?xml version="1.0"?>${RS3}`],
    ['a.rs3', RS3.replace('é &amp;', '&eacute; &')],
    ['a.rs3', RS3.replace('é &amp;', '&#233; <![CDATA[&]]>')],
    ['a.rs3', RS3.replace('<rel name="joint-list" type="multinuc"/>', '')],
    ['a.rs4', RS3.replace('</body>', '<signals><signal source="2" tokens="5"/></signals></body>')],
  ])('%s yields the same document (%#)', (name, content) => {
    const [expected] = readFiles({ 'a.rs3': RS3 }).documents;
    expect(readFiles({ [name]: content }).documents).toEqual([
      { ...expected, formatData: expect.any(Object) as unknown },
    ]);
  });

  test('one segment is a document', () =>
    expect(
      readFiles({ 'a.rs3': '<rst><body><segment id="1">Grüße</segment></body></rst>' }).documents,
    ).toMatchObject([{ text: 'Grüße', units: [{ start: 0, end: 5 }], relations: [] }]));

  test('the suffix -s is preserved, since it distinguishes relations', () =>
    expect(
      readFiles({ 'a.dis': DIS.replace('causal-cause', 'Evaluation-S-e') }).documents[0].relations?.[0]
        .relation,
    ).toBe('evaluation-s'));
});

describe('senses', () => {
  test.each<[string, Files]>([
    ['in the same directory', { 'a.txt': DATT_RAW }],
    ['in Windows-1254', { 'raw/a.txt': iconv.encode(DATT_RAW, 'windows-1254') }],
    ['missing', {}],
  ])('DATT is read with its raw text %s', (_, raw) => {
    const [{ text, senses = [] }] = readFiles({ 'a.xml': DATT, ...raw }).documents;
    expect(text.endsWith('ısındı.')).toBe(Object.keys(raw).length > 0);
    expect(
      senses.map(({ type, sense, connective, arg1, arg2 }) => [
        type,
        sense,
        quoteRanges(text, [...arg1, ...connective, ...arg2]),
      ]),
    ).toEqual([
      ['Explicit', 'Contingency.Cause.Reason', 'Evde kaldık … çünkü … yağmur yağıyordu'],
      ['Implicit', 'Temporal.Asynchronous', 'yağmur yağıyordu … Sonra güneş … çıktı'],
      ['Implicit', 'Comparison.Contrast', 'yağmur yağıyordu … Sonra güneş … çıktı'],
    ]);
  });

  test('a connective with no sense is still a connective', () => {
    const [{ senses, connectives }] = readFiles({
      'a.pipe': createPipeRow({ 0: 'Explicit', 1: '18..25', 14: '0..17', 20: '26..42' }),
      'a.txt': PDTB_RAW,
    }).documents;
    expect([senses, connectives]).toEqual([undefined, [{ start: 18, end: 25 }]]);
  });

  test('an empty pipe file is a text without senses', () =>
    expect(readFiles({ 'a.pipe': '', 'a.txt': 'Go.' }).documents).toMatchObject([
      { text: 'Go.', senses: [] },
    ]));

  test('a mismatched raw text is rejected, although another file with its name would match', () =>
    expect(
      readFiles({
        'one/a.pipe': PDTB_PIPE,
        'one/a.txt': 'Uncharacteristically incomprehensible '.repeat(3),
        'two/a.txt': 'I a '.repeat(30),
      }).problems,
    ).toEqual([expect.stringContaining('raw text mismatch')]));
});

describe('a spreadsheet', () => {
  const ROWS = [
    ['Ficámos em casa', 'porque a estação não abriu.', 'causa'],
    ['Se o rio subir,', 'o barco "Inês" não sai.', 'condição'],
    ['Não há pão', 'porque já é tarde; é só isso.', 'causa'],
  ];
  const HEADER = ['text1', 'text2', 'label'];
  const formatSheet = (rows: readonly string[][], separator = ',') =>
    rows
      .map((cells) => cells.map((cell) => (/[",;\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)))
      .map((cells) => `${cells.join(separator)}\r\n`)
      .join('');
  const readRows = (content: string | Buffer) =>
    readFiles({ 'a.csv': content }).pairSets.flatMap(({ rows }) =>
      rows.map(({ pair, label }) => [
        ...[pair.left, pair.right].map(({ sentence, ranges }) => quoteRanges(sentence, ranges)),
        label,
      ]),
    );

  test.each<[string, string | Buffer]>([
    ['with a byte-order mark', `\ufeff${formatSheet([HEADER, ...ROWS])}`],
    [
      'with semicolons, in Windows-1252',
      iconv.encode(`sep=;\r\n${formatSheet([HEADER, ...ROWS], ';')}`, 'windows-1252'),
    ],
    ['as Unicode text', iconv.encode(formatSheet([HEADER, ...ROWS], '\t'), 'utf-16le', { addBOM: true })],
    ['with tabs and no quoting', ROWS.map((cells) => cells.join('\t')).join('\n')],
    ['with decomposed accents', formatSheet([HEADER, ...ROWS]).normalize('NFD')],
    ['without a header', formatSheet(ROWS)],
    ['with unknown column names', formatSheet([['antes', 'depois', 'tipo'], ...ROWS])],
    [
      'with a title and empty rows',
      formatSheet([['Pares', '', ''], ['', '', ''], HEADER, ...ROWS, ['', '', '']]),
    ],
    [
      'with other columns, in another order',
      formatSheet([
        ['Relação', 'Nota', 'Texto 2', 'Texto 1'],
        ...ROWS.map((cells) => [cells[2], 'ok', cells[1], cells[0]]),
      ]),
    ],
    ['with a row that has no label yet', formatSheet([HEADER, ...ROWS, ['Chove', 'e faz frio.', '']])],
    ['with a line break in a cell', formatSheet([HEADER, ...ROWS]).replace('Se o rio', 'Se o\nrio')],
    [
      'with a spelling variant of a label',
      formatSheet([HEADER, ...ROWS]).replace(/causa\r\n$/, ' CAUSA.\r\n'),
    ],
  ])('is read %s', (_, content) => expect(readRows(content)).toEqual(ROWS));

  test('with tabs and no quoting preserves quotation marks after the sampled prefix', () => {
    const quotedRows = [
      ['"We go', 'because it is late.', 'cause'],
      ['It rains,"', 'he said.', 'attribution'],
    ];
    const content = TSV.repeat(1000) + quotedRows.map((cells) => cells.join('\t')).join('\n');
    expect(readRows(content).slice(-2)).toEqual(quotedRows);
  });

  test('without a header keeps a row whose label is also a column name', () => {
    const rows = [...ROWS, ['É um barco pequeno,', 'dos que levam carros.', 'classe'], ...ROWS];
    expect(readRows(formatSheet(rows))).toEqual(rows);
  });

  test('has a case-insensitive task column', () =>
    expect(
      readFiles({ 'a.csv': 'text1,text2,label,task\nWe go,so we run.,mine,Senses' }).pairSets,
    ).toMatchObject([{ task: 'senses' }]));

  test('is rejected for an unknown nuclearity symbol', () =>
    expect(readFiles({ 'a.csv': 'text1,text2,label,dir\nWe go,so we run.,result,→' }).problems).toEqual([
      'a.csv:2: the nuclearity "→" is not NS, SN or NN',
    ]));

  test('may have document, nuclearity and sense columns', () => {
    const content =
      'file,arg1,arg2,sense,nuclearity\nx,If so,we run.,Contingency.Condition,Satellite-Nucleus\n';
    expect(readFiles({ 'a.csv': content }).pairSets).toMatchObject([
      {
        task: 'senses',
        rows: [{ document: 'x', nuclearity: 'SN', pair: { leftIsSatellite: true, sameSentence: true } }],
      },
    ]);
  });
});
