import { expect, test } from 'vitest';
import { computeLayout } from '../../server/src/diagram/layout';
import { buildDiagramModel } from '../../server/src/diagram/model';
import type { LabelScheme } from '../../server/src/discourse/scheme/scheme';
import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { exportCorpus } from '../../server/src/formats/export';
import type { ExportFormatName } from '../../server/src/formats/format-names';
import { readJson } from '../../server/src/formats/json';
import { mergeCopies } from '../../server/src/formats/merge';
import { readRs3 } from '../../server/src/formats/rst/rs3-reader';
import { quoteRanges } from '../../server/src/text/range';
import { createRs3 } from '../support/rs3-builder';

const createRs4 = (signals: string) =>
  createRs3(
    'cause:rst list:multinuc',
    [
      '1 9 list: We packed ,',
      '2 8 span: and we left ,',
      '3 2 cause: as &lt;b&gt; it rained .',
      '8 9 list span',
      '9 - - multinuc',
    ],
    `<secedges><secedge id="3-1" source="3" target="1" relname="cause"/></secedges><signals>${signals}</signals>`,
  );
const DOCUMENT = readRs3(
  createRs4(
    '<signal source="3" type="dm" subtype="dm" tokens="9,8" status="gold"/>' +
      '<signal source="1" type="graphical" subtype="layout" tokens=""/>' +
      '<signal source="8" type="semantic" subtype="repetition" tokens="1,5"/>' +
      '<signal source="3-1" type="lexical" subtype="weather" tokens="11"/>',
  ),
  'a',
);
const convert = (document: AnnotatedDocument, format: ExportFormatName, scheme?: LabelScheme) => {
  const { files, losses } = exportCorpus(format, { documents: [document], pairSets: [], scheme }, 'a');
  return { content: files[0].content, losses };
};
const quoteSignals = ({ text, signals = [] }: AnnotatedDocument) =>
  signals.map(({ boundary, ranges }) => `${boundary} ${quoteRanges(text, ranges)}`);

test('signals belong to a boundary or to a secondary edge', () => {
  expect(quoteSignals(DOCUMENT)).toEqual(['1 ', '1 We … we', '2 as <b>']);
  expect(DOCUMENT.secondaryEdges).toMatchObject([
    { source: [2, 2], target: [0, 0], relation: 'cause', signals: [{ subtype: 'weather' }] },
  ]);
});

test('both layers survive JSON and rs4, whose header declares their types', () => {
  const [fromJson] = readJson(convert(DOCUMENT, 'json').content) as AnnotatedDocument[];
  const { content, losses } = convert(fromJson, 'rs4');
  expect({ ...readRs3(content, 'a'), formatData: undefined }).toEqual(fromJson);
  expect(content).toMatch(/<sig type="lexical" subtypes="[^"]*;weather"/);
  expect(losses).toEqual([]);
});

test('merged onto untokenised text, a signal keeps its words', () => {
  const [merged] = mergeCopies([{ name: 'a', text: 'We packed, and we left, as <b>it rained.' }, DOCUMENT]);
  const { content, losses } = convert(merged, 'rs4');
  expect(quoteSignals(readRs3(content, 'a'))).toEqual(quoteSignals(DOCUMENT));
  expect(losses).toEqual(['rs4 marks signals on whole tokens, so 2 space(s) were inserted in the text.']);
});

test.each([
  'source="77" type="dm"',
  'source="3" type="dm" tokens="99"',
  'source="3" type="dm" tokens="x"',
  'source="3"',
])('the invalid signal %s is copied to rs4, and otherwise reported', (attributes) => {
  const document = readRs3(createRs4(`<signal ${attributes}/>`), 'a');
  expect(convert(document, 'rs4')).toEqual({
    content: expect.stringContaining(attributes) as unknown,
    losses: [],
  });
  expect(convert(document, 'json').losses).toEqual(['json omits 1 invalid signal(s) or secondary edge(s).']);
});

test("the header declares the scheme's relations, in its spelling", () => {
  const scheme: LabelScheme = {
    relations: [
      { name: 'Cause', nuclearity: ['NS'] },
      { name: 'Contrast', nuclearity: ['SN', 'NN'] },
    ],
  };
  const { content } = convert({ ...DOCUMENT, formatData: undefined }, 'rs4', scheme);
  expect(content.match(/(?<=<rel name=")\w+" type="\w+/g)).toEqual([
    'Cause" type="rst',
    'Contrast" type="rst',
    'Contrast" type="multinuc',
    'list" type="multinuc',
  ]);
  expect(content).not.toContain('"cause"');
});

test.each(['svg', 'html'] as const)('%s draws both layers, and escapes their words', (format) => {
  const { content, losses } = convert(DOCUMENT, format);
  expect(content).toContain(
    '<tspan class="signal connective" data-signals="relation-2">as &lt;b&gt;</tspan>',
  );
  expect(content).toContain('Secondary edge from 3 to 1: cause. Signals: lexical: weather “rained”.');
  expect(content).not.toContain('<b>');
  expect(losses).toEqual([]);
});

test('an edge is drawn to a folded span, but not within one', () => {
  const countEdges = (firstFolded: number) =>
    computeLayout(buildDiagramModel(DOCUMENT), ([first]) => first === firstFolded).edges.length;
  expect([countEdges(1), countEdges(0)]).toEqual([1, 0]);
});
