import { pairs } from 'd3-array';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FoldingState } from '../../server/src/diagram/folding';
import { writeHtmlPage } from '../../server/src/diagram/html-page';
import { buildLabelProfile } from '../../server/src/diagram/label-profile';
import { buildDiagramRoots, computeLayout } from '../../server/src/diagram/layout';
import { buildDiagramModel, type DiagramModel } from '../../server/src/diagram/model';
import { writeSvg } from '../../server/src/diagram/svg';
import { measureText, wrapText } from '../../server/src/diagram/text-wrapping';
import type { RstRelation } from '../../server/src/discourse/types';
import { findElements, readXml } from '../../server/src/formats/xml';
import { analyzeEnglish, ENGLISH_EXAMPLE } from '../support/english';
import { getPropertyTestOptions } from '../support/property-test-options';
import { ANY_TREE, buildTestTree } from '../support/trees';

function createModel(relations: readonly RstRelation[]): DiagramModel {
  const units = Array.from({ length: relations.length + 1 }, (_, eduIndex) => ({
    text: `Unit ${eduIndex}.`,
  }));
  return { firstEduIndex: 0, units, relations };
}

describe('the layout', () => {
  test('has the EDUs in order, each span above its children, and one label for each boundary', async () => {
    await fc.assert(
      fc.property(ANY_TREE, (relations) => {
        const { boxes, columns } = computeLayout(createModel(relations));
        expect(columns.map(({ node }) => node.head)).toEqual([
          0,
          ...relations.map(({ boundary }) => boundary),
        ]);
        expect(pairs(columns).filter(([a, b]) => a.right >= b.left)).toEqual([]);
        expect(boxes.filter(({ parent, y }) => parent && parent.y >= y)).toEqual([]);
        const labelled = boxes.flatMap(({ caption }) => caption?.relation ?? []);
        expect(labelled.sort((a, b) => a.boundary - b.boundary)).toEqual(relations);
      }),
      getPropertyTestOptions(100),
    );
  });

  test('handles a tree of depth 20,000', () => {
    const model = createModel(buildTestTree(...Array<string>(20_000).fill('1 NS cause')));
    expect(computeLayout(model).columns).toHaveLength(20_001);
  });

  test('wraps any text within the width, and loses none of it', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'grapheme', maxLength: 80 }), (text) => {
        const lines = wrapText(text, 80, 12);
        expect(lines.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
        expect(lines.filter((line) => measureText(line, 12) > 80.01)).toEqual([]);
      }),
      getPropertyTestOptions(100),
    );
  });
});

describe('folding', () => {
  const getColumnSpans = (model: DiagramModel, folding: FoldingState) =>
    computeLayout(model, folding.createFoldPredicate()).columns.map(({ node }) => node.span.join('-'));

  test('a long text starts as an overview, and unfolds a few columns at a time', () => {
    const model = createModel(buildTestTree(...Array<string>(99).fill('1 NS cause')));
    const folding = new FoldingState();
    folding.update(model, buildDiagramRoots(model));
    expect(getColumnSpans(model, folding).slice(-2)).toEqual(['6-6', '7-99']);
    folding.unfold(
      computeLayout(model, folding.createFoldPredicate())
        .columns.slice(-1)
        .map(({ node }) => node),
    );
    expect(getColumnSpans(model, folding).at(-1)).toBe('14-99');
  });

  test('a fold is preserved when an EDU is inserted before it', () => {
    const before = createModel(buildTestTree('2 NS cause', '1 NS cause'));
    const after = {
      ...createModel(buildTestTree('3 NS cause', '2 NS cause', '1 NS cause')),
      units: [{ text: 'New.' }, ...before.units],
    };
    const folding = new FoldingState();
    folding.update(before, buildDiagramRoots(before));
    folding.fold([1, 2]);
    expect(folding.update(after, buildDiagramRoots(after))).toBe(true);
    expect(getColumnSpans(after, folding)).toEqual(['0-0', '1-1', '2-3']);
  });
});

describe('files', () => {
  const text =
    'We wrote <b>bold</b> &amp; </style><script>x()</script> because [x](command:y) \u0007 failed.';
  const documentWithMarkup = { name: '"><i>', text, ...analyzeEnglish(text) };

  test('the SVG is well-formed and escapes markup in the text', () => {
    const words = findElements(readXml(writeSvg(documentWithMarkup)), 'text').filter(
      (element) => element.attributes.class === 'words',
    );
    const removeInvisible = (content: string) => content.replace(/[\s\p{Cc}\ufffd]/gu, '');
    expect(removeInvisible(words.map((line) => line.text).join(''))).toBe(removeInvisible(text));
  });

  test('the page escapes markup in the text, and loads nothing', () => {
    const page = writeHtmlPage(documentWithMarkup);
    // The segmentation of this text is arbitrary, so EDU numbers and spaces are removed.
    const unsegmented = page.replace(/<sup>\d+<\/sup>&nbsp;| /g, '');
    expect(unsegmented).toContain('&lt;b&gt;bold&lt;/b&gt;&amp;amp;');
    expect(page).toContain("default-src 'none'");
    expect(page).not.toMatch(/<(?:b|i|script|link|img)\b|\b(?:src|href)=/);
  });

  test('the page draws each relation once: in its paragraph, or in the overview', () => {
    const document = { name: 'ferry', text: ENGLISH_EXAMPLE, ...analyzeEnglish(ENGLISH_EXAMPLE) };
    const labels = writeHtmlPage(document).match(/<rect class="area"[^>]*><\/rect><text class="label"/g);
    expect(labels).toHaveLength(document.relations.length);
  });

  test('the page lists senses of a document without EDUs', () => {
    const { senses } = analyzeEnglish(ENGLISH_EXAMPLE);
    expect(writeHtmlPage({ name: 'ferry', text: ENGLISH_EXAMPLE, senses })).toContain('<td>because</td>');
  });

  test('a relation below the threshold is marked as low-confidence', () => {
    const collectMarks = (confidenceThreshold: number) =>
      new Set(
        buildDiagramModel({ ...documentWithMarkup, confidenceThreshold }).relations.map(({ mark }) => mark),
      );
    expect([collectMarks(0), collectMarks(1)]).toEqual([new Set([undefined]), new Set(['doubtful'])]);
  });
});

test('the profile counts every relation and sense once', () => {
  const analysis = analyzeEnglish(ENGLISH_EXAMPLE);
  const counts = buildLabelProfile(analysis).map(
    ({ frequencies }) => frequencies.flatMap(({ occurrences }) => occurrences).length,
  );
  const { relations, senses } = analysis;
  expect(counts).toEqual([senses.length, relations.length, senses.filter(({ sense }) => sense).length]);
});
