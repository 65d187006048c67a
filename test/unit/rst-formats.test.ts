import { describe, expect, test } from 'vitest';
import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { exportCorpus } from '../../server/src/formats/export';
import type { ExportFormatName } from '../../server/src/formats/format-names';
import { readLens } from '../../server/src/formats/lens/reader';
import { readDis } from '../../server/src/formats/rst/dis';
import { readRs3 } from '../../server/src/formats/rst/rs3-reader';
import { readRsd } from '../../server/src/formats/rst/rsd';
import { XML_DECLARATION } from '../../server/src/formats/xml';
import { createRs3 } from '../support/rs3-builder';

const formatRelations = ({ relations = [] }: AnnotatedDocument) =>
  relations.map(
    ({ left, right, nuclearity, relation }) =>
      `${left.join('-')} ${right.join('-')} ${nuclearity} ${relation}`,
  );
const convert = (documents: AnnotatedDocument[], formatName: ExportFormatName) =>
  exportCorpus(formatName, { documents, pairSets: [] }, 'a');

describe('the nuclei of an rs3 group', () => {
  const header = 'contrast:rst contrast:multinuc list:multinuc joint:multinuc cause:rst title body';

  test.each([
    [
      'exclude a preceding child with a relation of its own',
      'multinuc',
      'contrast list list',
      ['0-0 1-2 SN contrast', '1-1 2-2 NN list'],
    ],
    [
      'exclude a following child with a relation of its own',
      'multinuc',
      'list list joint',
      ['0-0 1-1 NN list', '0-1 2-2 NS joint'],
    ],
    [
      'exclude two satellites',
      'multinuc',
      'cause list list cause',
      ['0-0 1-3 SN cause', '1-1 2-2 NN list', '1-2 3-3 NS cause'],
    ],
    ['may have two names if neither is shared', 'multinuc', 'list joint', ['0-0 1-1 NN list']],
    ['are the span child of a mistyped span', 'multinuc', 'span contrast', ['0-0 1-1 NS contrast']],
    [
      'are the members of a mistyped multinuclear node',
      'span',
      'cause joint joint',
      ['0-0 1-2 SN cause', '1-1 2-2 NN joint'],
    ],
    ['are the most frequent relation if the type is unknown', 'other', 'cause cause', ['0-0 1-1 NN cause']],
    ['may have an undeclared relation', 'span', 'series series', ['0-0 1-1 NN series']],
    ['are never two satellites', 'span', 'cause cause', []],
    ['are the elements of a schema', 'constit', 'title body cause', ['0-1 2-2 NS cause']],
    ['are the elements of a schema that is typed as a span', 'span', 'title body', []],
  ])('%s', (_, groupType, relations, expected) => {
    const segments = relations.split(' ').map((relation, index) => `${index} g ${relation}: text`);
    expect(formatRelations(readRs3(createRs3(header, [...segments, `g - - ${groupType}`]), 'a'))).toEqual(
      expected,
    );
  });
});

test('rs3 keeps the nuclearity of a multinuclear node whose members have different relations', () => {
  const leaves = ['Contrast', 'List', 'List'].map(
    (name, index) => `( Nucleus (leaf ${index + 1}) (rel2par ${name}) (text _!a_!) )`,
  );
  const [{ content }] = convert([readDis(`( Root (span 1 3) ${leaves.join(' ')} )`, 'a')], 'rs3').files;
  expect(formatRelations(readRs3(content, 'a'))).toEqual(['0-0 1-2 NN contrast', '1-1 2-2 NN list']);
});

describe('conversion to the same format', () => {
  const rs4 = createRs3(
    'Evaluation-N:rst Cause-e:rst Unused:multinuc',
    ['7 - -: We left', '9 7 Cause-e: as it rained .'],
    '<secedges><secedge id="7-9" source="7" target="9" relname="Evaluation-N"/></secedges>' +
      '<signals><signal source="9" type="dm" subtype="dm" tokens="3"/></signals>',
  );

  test('keeps the IDs, declared labels, spelling, signals and secondary edges of rs3', () =>
    expect(convert([readRs3(rs4, 'a')], 'rs3')).toEqual({
      files: [{ name: 'a.rs3', content: `${XML_DECLARATION}\n${rs4}\n` }],
      losses: [],
    }));

  test('writes rs3 as well-formed UTF-8', () => {
    const content =
      '<?xml version="1.0" encoding="ISO-8859-1"?><rst><segment id="1">R&D &amp; caf&eacute;</segment></rst>';
    expect(convert([readRs3(content, 'a')], 'rs3').files[0].content).toBe(
      `${XML_DECLARATION}\n<rst><segment id="1">R&amp;D &amp; café</segment></rst>\n`,
    );
  });

  test.each([
    [
      'dis',
      readDis,
      '( Root (span 1 2)\n( Nucleus (leaf 1) (rel2par span) (text _!We left_!) )\n( Satellite (leaf 2) (rel2par Reason-e) (text _!as it rained._!) )\n)\n',
    ],
    [
      'rsd',
      readRsd,
      '1\tWe left\t0\t_\t_\tlen=2\t0\tROOT\t2:Result:0:0:_\t_\n2\tas it rained\t0\t_\t_\tlen=3\t1\tReason_r\t_\tdm-as-3\n',
    ],
  ] as const)('keeps the spelling and the other fields of %s', (formatName, read, content) =>
    expect(convert([read(content, 'a')], formatName)).toMatchObject({ files: [{ content }], losses: [] }),
  );

  test('another format reports the secondary edges', () =>
    expect(convert([readRs3(rs4, 'a')], 'dis').losses).toEqual([
      'dis cannot represent signals or secondary edges.',
    ]));
});

test('a damaged rsd row costs only its unit or its relation', () => {
  const rows = [
    '1 a 0 ROOT',
    '2 b 1 cause_r',
    'cut off',
    '2 c 1 cause_r',
    '5 d 99 means_r',
    '6 e 5 result_r',
  ];
  const content = rows.map((row) => row.split(' ').toSpliced(2, 0, '0', '_', '_', '_').join('\t')).join('\n');
  const errorLines: unknown[] = [];
  const document = readRsd(content, 'a', ({ line }) => errorLines.push(line));
  expect([document.text, formatRelations(document), errorLines]).toEqual([
    'a b d e',
    ['0-0 1-1 NS cause', '2-2 3-3 NS result'],
    [3, 4, 5],
  ]);
});

describe('an incomplete .lens passage', () => {
  const createLens = (thirdLine: string) =>
    `= It snowed,\n= so we stayed. | 1 SN cause\n${thirdLine}\n= and we read. | 1 NN list\n`;
  const otherRelations = ['0-0 1-1 SN cause', '2-2 3-3 NN list'];

  test('loses only the relation without a height, and its line is named', () => {
    const documents = readLens(createLens('= We cooked | NS elaboration'), 'a');
    expect(formatRelations(documents[0])).toEqual(otherRelations);
    expect(convert(documents, 'rs3').losses).toEqual(['rs3 omits each relation that has no height: line 3.']);
    expect(convert(documents, 'lens').losses).toEqual([]);
  });

  test.each(['?', '!'])('is rejected with the number of its %s line', (mark) =>
    expect(() => convert(readLens(createLens(`${mark} We cooked`), 'a'), 'rs3')).toThrow(/confirm line 3$/),
  );

  test('is skipped with its line number if another passage is complete', () =>
    expect(convert(readLens(`= Go.\n---\n${createLens('? We cooked')}`, 'a'), 'rs3').losses).toContainEqual(
      expect.stringMatching(/skips 1 document.*line 5\.$/),
    ));

  test('loses only the labels of a line where they are invalid', () => {
    const errorLines: unknown[] = [];
    const [document] = readLens(createLens('= We cooked | 2 NS'), 'a', ({ line }) => errorLines.push(line));
    expect([document.units?.length, formatRelations(document), errorLines]).toEqual([4, otherRelations, [3]]);
  });

  test('is rejected if it has a merge conflict', () =>
    expect(() => readLens(createLens('||||||| base'), 'a', () => undefined)).toThrow('merge conflict'));
});
