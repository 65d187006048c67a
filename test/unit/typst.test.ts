import { expect, test } from 'vitest';
import { createMarkupReader } from '../../server/src/text/markup/reader';
import { TYPST_PARSER } from '../../server/src/text/markup/typst';
import { expectProse, formatRoles } from '../support/expect-prose';

test.each([
  [
    'statements',
    '#import "a.typ": b\n#set text(\n  font: "A)",\n)\n#let f(x) = {\n  x\n\n  [No.]\n}\n#show: t.with(title: [No])\nIt sails.',
    'It sails.',
  ],
  [
    "a template's abstract",
    '#show: t.with(\n  // abstract: [No],\n  abstract: [A [b].],\n  c: [No],\n)\nD.',
    'A [b]. ¶ D.',
  ],
  ['a statement within a line', 'It #set text(red); sails #[#set text(blue)\non].', 'It sails on.'],
  ['control flow', 'A. #if x { 1 } else [No.] B. #for y in (1, 2) [No.] C.', 'A. B. C.'],
  ['comments', 'It sails // no\n// no\non /* no /* no */\n\nno */ daily.', 'It sails on daily.'],
  [
    'emphasis',
    'It *really* _does_, #emph[or #strong[so]] snake_case says.',
    'It really does, or so snake_case says.',
  ],
  [
    'content as an argument',
    'It #text(fill: red, [sails]) #text(red)[on] (#emph[far]).',
    'It sails on (far).',
  ],
  [
    'links',
    'See #link("https://a.org")[the map], #link("https://b.org") or https://c.org/x_y.',
    'See the map, https://b.org or https://c.org/x_y.',
  ],
  ['footnotes', 'It sails#footnote[Not [always].\n\nAsk.] daily #footnote[No].', 'It sails daily.'],
  ['citations', 'It sails @lee[p. 3] @kim. @lee agrees #cite(<kim>).', 'It sails. [lee] agrees.'],
  ['a citation as an object', 'According to @lee[p. 3], it sails.', 'According to [lee], it sails.'],
  [
    'several content arguments',
    '#list(tight: true, [A [a].], marker: [No], [B.])\n#pair[It][sails].',
    'A [a]. ¶ B. ¶ It sails.',
  ],
  ['references', '= Boats <boats>\nSee @boats and @fig:map.', 'Boats ¶ See [boats] and [fig:map].'],
  [
    'inline raw text and math',
    'Call `a // b` or ```py f(#x)``` if $x_1 *y$ holds.',
    'Call a // b or f(#x) if $x_1 *y$ holds.',
  ],
  ['a raw block', 'Run:\n````sh\n```\n\n#x\n````\nDone.', 'Run: ¶ Done.'],
  ['display math', 'So\n$ a = b\n\n  + c $ <eq>\nholds.', 'So ¶ holds.'],
  [
    'figures and tables',
    'A.\n#figure(\n  table([No.], [1)]),\n  caption: [No.],\n) <t>\n#table(columns: 2)[No][No]\nB.',
    'A. ¶ B.',
  ],
  [
    'values',
    'We ran #tool on #data.rows.len() boats in #(1 + 2) days.',
    'We ran tool on data.rows.len boats in … days.',
  ],
  ['layout calls', '#v(1em)\n#banner("x")\nIt#h(1em)sails.\n#pagebreak()\nB.', 'It sails. ¶ B.'],
  ['content blocks', 'A.\n#theorem("Lee")[\n  B.\n\n  C.\n]\n#align(center)[D.]', 'A. ¶ B. ¶ C. ¶ D.'],
  [
    'escapes and shorthands',
    'It costs \\$5 \\#1~--- caf\\u{e9}... \\\nso [sic].',
    'It costs $5 #1 — café… so [sic].',
  ],
  ['an on/off directive', 'A.\n// discourse: off\nB.\n\nC.\n// discourse: on\nD.', 'A. ¶ D.'],
  ['unclosed content', 'It #emph[sails *on.\n\nIt #footnote[no\n\nB.', 'It sails on. ¶ It ¶ B.'],
  [
    'an unclosed call',
    '#figure(\n  image("a"),\n\nIt #link("ht sails.\n\n#import "a\n\nB.',
    'It sails. ¶ B.',
  ],
  [
    'unclosed math',
    'If $x rises, $y$ falls.\n\nIt $ stops.\n\nSo $z$ does.',
    'If x rises, $y$ falls. ¶ It stops. ¶ So $z$ does.',
  ],
  ['an unclosed fence and comment', '```py\nx\n\nA.\n\n```py\ny\n```\n/* no\n\nB.', 'A. ¶ B.'],
])('%s', (_, source, expected) => {
  expectProse(createMarkupReader(TYPST_PARSER), source, expected);
});

test('headings and lists give roles', () => {
  const source = '== A\nB\n- C\n  d\n  + E\n\n  F\n/ G: h\n2. I\nJ\n#heading(level: 3)[K] L';
  expect(formatRoles(createMarkupReader(TYPST_PARSER)(source))).toEqual([
    'heading 2: A',
    'paragraph 0: B',
    'item 1: C\nd',
    'item 2#: E',
    'paragraph 1: F',
    'item 1: G: h',
    'item 1#: I',
    'paragraph 0: J',
    'heading 3: K',
    'paragraph 0: L',
  ]);
});
