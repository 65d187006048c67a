import { expect, test } from 'vitest';
import { parseRstLabel } from '../../server/src/discourse/labels';
import { getLayoutMasks } from '../../server/src/discourse/label-masks';
import { groupBlocks } from '../../server/src/discourse/outline';
import type { EduSpan } from '../../server/src/discourse/types';
import type { MarkupName } from '../../server/src/text/markup/registry';
import { BODY_TEXT_ROLE } from '../../server/src/text/prose-block';
import { analyzeMarkup, parseBlocks } from '../support/markup';

/** Brackets the first word of each EDU. `>` joins a heading to its section, `+` two items. */
async function formatTree(markup: MarkupName, text: string): Promise<string> {
  const analysis = await analyzeMarkup(markup, text);
  const { units, relations } = analysis.flatten();
  const formatSpan = ([first, last]: EduSpan): string => {
    const node = relations.find(({ left, right }) => left[0] === first && right[1] === last);
    if (!node) return /\p{L}+/u.exec(analysis.quoteRanges([units[first]]))?.[0] ?? '';
    const isHeading = node.nuclearity === 'SN' && node.class === 'organization';
    const isList =
      node.nuclearity === 'NN' &&
      /bullets|numbers/.test(analysis.getRelationNodes()[node.boundary - 1].node.layout ?? '');
    return `(${formatSpan(node.left)} ${isHeading ? '> ' : isList ? '+ ' : ''}${formatSpan(node.right)})`;
  };
  return formatSpan([0, units.length - 1]);
}

const SECTIONS =
  '# Boats\n\n## Ferries\n\nThey are slow.\n\n### Fares\n\nTickets are cheap.\n\n# Is it far?\n\nNobody knows.';
const LIST = '# Kit\n\nWe have these:\n\n- Coats\n  - Red ones\n  - Blue ones\n- Maps\n- Tickets\n';

test.each([
  ['plain', SECTIONS],
  ['plain', SECTIONS.replace('# Boats', 'Boats\n=====').replace('## Ferries', 'Ferries\n---')],
  ['markdown', SECTIONS],
  [
    'latex',
    SECTIONS.replace(
      /(#+) (.*)/g,
      (_, marks: string, title: string) => `\\${'sub'.repeat(marks.length - 1)}section{${title}}`,
    ),
  ],
] as const)('in %s a heading is the satellite of its section', async (markup, text) =>
  expect(await formatTree(markup, text)).toBe(
    '((Boats > (Ferries > (They (Fares > Tickets)))) (Is > Nobody))',
  ),
);

test.each([
  ['plain', LIST],
  ['plain', LIST.replaceAll('- ', '• ')],
  ['markdown', LIST],
  ['markdown', LIST.replace('- Maps', '- ![](map.png)\n\n  Maps')],
  [
    'latex',
    String.raw`\section{Kit} We have these: \begin{itemize} \item Coats
      \begin{enumerate} \item Red ones \item Blue ones \end{enumerate} \item Maps \item Tickets \end{itemize}`,
  ],
] as const)('in %s items form a subtree, and none is labelled as a heading', async (markup, text) =>
  expect((await formatTree(markup, text)).replace('We > ', 'We ')).toBe(
    '(Kit > (We ((Coats (Red + Blue)) + (Maps + Tickets))))',
  ),
);

test('a list is not labelled as the heading of the next paragraph', async () =>
  expect(await formatTree('plain', '- Coats\n- Maps\n\nThe ferry leaves at noon.')).toBe(
    '((Coats + Maps) The)',
  ));

test.each([
  [
    'heading',
    ['SN organization-heading', 'SN context-background', 'NS organization-phatic'],
    ['SN organization-heading'],
  ],
  ['heading', ['SN context-background', 'SN mine', 'NN mine'], ['SN context-background']],
  ['heading', ['SN mine', 'NS mine'], ['SN mine']],
  ['bullets', ['NN joint-list', 'NN joint-sequence', 'NN restatement-repetition'], ['NN joint-list']],
  ['numbers', ['NN joint-sequence', 'NN restatement-repetition'], ['NN joint-sequence']],
  ['bullets', ['NS mine', 'NN same-unit'], ['NS mine']],
] as const)('for the layout %s, the preferred labels of %j are %j', (layout, labels, expected) => {
  const { preferred } = getLayoutMasks(layout, labels.map(parseRstLabel));
  expect(labels.filter((_, index) => preferred[index])).toEqual(expected);
});

test('groupBlocks nests block indices by their roles alone', async () => {
  const roles = (await parseBlocks('markdown', LIST)).map(({ role = BODY_TEXT_ROLE }) => role);
  const firstItem = { layout: 'sublist', children: [2, { layout: 'bullets', children: [3, 4] }] };
  const list = { layout: 'bullets', children: [firstItem, 5, 6] };
  expect(groupBlocks(roles, (index) => index === 1)).toEqual({
    layout: 'heading',
    children: [0, { children: [1, list] }],
  });
});
