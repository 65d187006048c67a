import { describe, expect, test } from 'vitest';
import { writeHtmlPage } from '../../server/src/diagram/html-page';
import { formatOutlineLink, listOutlineRows } from '../../server/src/diagram/outline-model';
import { getPlainLabel } from '../../server/src/discourse/plain-labels';
import { parseRstLabel, SAME_UNIT } from '../../server/src/discourse/labels';
import { runToCompletion } from '../../server/src/discourse/time-slices';
import { createExportDocument } from '../../server/src/formats/export-document';
import { joinSegments } from '../../server/src/formats/rst/segments';
import {
  type OutlineSource,
  readAnalysis,
  readAnnotatedDocument,
} from '../../server/src/queries/outline/outline-source';
import { buildReverseOutline, getExportOutline } from '../../server/src/queries/outline/reverse-outline';
import { analyzeWithEngine, ENGLISH_EXAMPLE, linearEngine } from '../support/english';
import { parseBlocks } from '../support/markup';
import { buildTestTree } from '../support/trees';

/** The gist at `maxDepth` leaves the same entries bright. */
function formatOutline(source: OutlineSource, maxDepth: number): string[] {
  return listOutlineRows(runToCompletion(buildReverseOutline(source)), maxDepth).map(
    ({ entry: { text, link }, level }) =>
      '  '.repeat(level) + (link ? `${formatOutlineLink(link)}: ` : '') + text,
  );
}

const analyzeMarkdown = async (text: string) =>
  analyzeWithEngine(linearEngine, text, { blocks: await parseBlocks('markdown', text) });

const outlineMarkdown = async (text: string, maxDepth = 0) =>
  formatOutline(readAnalysis(await analyzeMarkdown(text)), maxDepth);

/** In `markedText`, `|` separates EDUs and `¶` paragraphs. Each of `boundaries` is a height and a label. */
function createGoldSource(markedText: string, boundaries: readonly string[]): OutlineSource {
  const segments = markedText.split('¶').flatMap((paragraph) =>
    paragraph.split('|').map((words, index, all) => ({
      words,
      separator: index < all.length - 1 ? (' ' as const) : ('\n\n' as const),
    })),
  );
  return readAnnotatedDocument({
    name: '',
    ...joinSegments(segments),
    relations: buildTestTree(...boundaries),
  });
}

const outlineGold = (markedText: string, ...boundaries: string[]) =>
  formatOutline(createGoldSource(markedText, boundaries), Infinity);

test('a paragraph is its most nuclear sentence, with a link to the paragraphs before it', () => {
  expect(
    outlineGold(
      'It is old.|The boat leaks.¶The pier is rotten.¶We will sell.',
      '1 SN context-background',
      '2 NN joint-list',
      '3 SN causal-cause',
    ),
  ).toEqual([
    'The boat leaks.',
    '  background: It is old.',
    'addition: The pier is rotten.',
    'result (last 2 paragraphs): We will sell.',
  ]);
});

test('the members of a list are siblings', () => {
  expect(outlineGold('We ate.|We drank.|We slept.', '2 NN joint-list', '1 NN joint-list')).toEqual([
    'We ate.',
    '  addition: We drank.',
    '  addition: We slept.',
  ]);
});

test('a file without relations, and one of 20,000 nested sentences, have an outline', () => {
  expect(outlineGold('We ate.|We drank.')).toEqual(['We ate.', '  We drank.']);
  const boundaries = Array<string>(20_000).fill('1 NS causal-cause');
  expect(formatOutline(createGoldSource(`${'No.|'.repeat(20_000)}No.`, boundaries), 1)).toHaveLength(2);
});

describe('a claim stays with its attribution, condition or negation', () => {
  test.each([
    ['Some people believe that vaccines cause autism.', ''],
    ['If the council pays, the boat can run for twenty years.', ''],
    ['The boat will run unless the river freezes.', ''],
    ['It is not true that the bridge is unsafe.', ''],
    ['The mayor denied that the ferry, which is old, will be sold.', ''],
    ['"The plant is safe. We have tested it for years," the director said.', ' Nobody came.'],
    ['Coffee stunts growth. That is a myth, and no study supports it.', ' Drink it freely.'],
    ['Remote work makes people lazy. But this is simply not true.', ' Output rose in most firms.'],
    ['Suppose that the river floods. Then the town is lost.', ''],
  ])('%s', async (claim, rest) => {
    expect(await outlineMarkdown(claim + rest, Infinity)).toContain(claim);
  });

  test('a rebutted claim gives way to its rebuttal', () => {
    expect(
      outlineGold(
        'Some say|that bats are blind.|Yet bats see well.',
        '1 SN attribution-positive',
        '2 NN adversative-contrast',
      ),
    ).toEqual(['Yet bats see well.', '  contrast: Some say that bats are blind.']);
  });

  test.each(['attribution-positive', 'attribution-negative', 'contingency-condition'])(
    'when %s crosses sentences',
    (relation) => {
      expect(
        outlineGold('Prices fall.|Rents too.|So goes the tale.', '1 NN joint-list', `2 NS ${relation}`),
      ).toEqual(['Prices fall. … So goes the tale.', '  addition: Rents too.']);
    },
  );

  test('when a lead-in introduces a list', () => {
    expect(
      outlineGold('The plan passed.|Critics claim the following:', '1 NS elaboration-additional'),
    ).toEqual(['The plan passed. Critics claim the following:']);
  });
});

describe('sections', () => {
  const [, ...paragraphs] = ENGLISH_EXAMPLE.trim().split('\n\n');
  const sections = [
    `# Bridge\n\n${paragraphs[0]}\n\n${paragraphs[1]}`,
    `# Vote\n\n${paragraphs[2]}\n\n## Shops\n\nTrade is slow. Two shops have closed.\n\nHowever, a bakery opened.`,
  ];

  test.each([0, 1, 2])('one that is added at index %i leaves the others as they were', async (index) => {
    const added = `# Costs\n\n${'A ticket costs two pounds. Children ride free.\n\n'.repeat(60)}`.trim();
    const outlines = await Promise.all([...sections, added].map((text) => outlineMarkdown(text, Infinity)));
    const expected = outlines.slice(0, 2).toSpliced(index, 0, outlines[2]).flat();
    expect(await outlineMarkdown(sections.toSpliced(index, 0, added).join('\n\n'), Infinity)).toEqual(
      expected,
    );
  });

  test('nest by heading rank, and a title without markup is a heading', async () => {
    const outline = await outlineMarkdown('# A\n\nOne ran.\n\n## B\n\nA plain title\n\nTwo ran.\n\n# C');
    expect(outline).toEqual(['A', '  One ran.', '  B', '    A plain title', '      Two ran.', 'C']);
  });
});

test('the HTML page starts with the outline, as text', async () => {
  const analysis = await analyzeMarkdown('# A \\<b> tag\n\nWe typed \\<script> because we could.');
  const metadata = { name: 'a', ...getExportOutline(analysis, 'html') };
  expect(writeHtmlPage(createExportDocument(analysis, metadata, 'html'))).toMatch(
    /Outline<\/h2>.*<strong>A &lt;b&gt; tag<\/strong>.*We typed &lt;script&gt; because we could\.<\/p><\/section>/s,
  );
});

test.each([
  ['NS causal-cause', 'reason'],
  ['SN causal-cause', 'result'],
  ['NS non-volitional-result', 'result'],
  ['NS causal', 'cause and effect'],
  ['SN contingency-condition', 'if so'],
  [`NN ${SAME_UNIT}`, undefined],
  ['NS constructor', undefined],
])('the plain label of %s is %s', (label, expected) => {
  expect(getPlainLabel(parseRstLabel(label))).toBe(expected);
});
