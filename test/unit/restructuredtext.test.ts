import { expect, test } from 'vitest';
import { createMarkupReader } from '../../server/src/text/markup/reader';
import { RESTRUCTUREDTEXT_PARSER } from '../../server/src/text/markup/restructuredtext';
import { expectProse, formatRoles } from '../support/expect-prose';

test.each([
  ['emphasis', 'It *really* **does** ("*so*"), at 2 * 3 or a*b.', 'It really does ("so"), at 2 * 3 or a*b.'],
  [
    'literals and roles',
    'Call ``a *b*``, :func:`~m.f` or `g`:code: if :math:`x_1` holds.',
    'Call a *b*, m.f or g if x_1 holds.',
  ],
  [
    'text roles',
    'See :ref:`the plan <plan>`, a :term:`ferry` or :abbr:`EDU (a unit)`.',
    'See the plan, a ferry or EDU.',
  ],
  [
    'links',
    'See `the\nmap <https://a.org>`_, `this`__, Docs_, __init__ or https://a.org/x_.',
    'See the map, this, Docs, __init__ or https://a.org/x_.',
  ],
  [
    'footnotes and citations',
    'It sails [#a]_ daily :cite:p:`kim`. [Lee20]_ agrees [1]_.\n\n.. [#a] Not\n   always.',
    'It sails daily. [Lee20] agrees.',
  ],
  [
    'substitutions and escapes',
    '|name| has \\*two\\* *boat*\\ s.\n\n.. |name| replace:: No',
    'name has *two* boats.',
  ],
  ['literal blocks', 'Run::\n\n  a\n\n  b\n\nOr ::\n\n> c\n> d\n\n::\n\n\te\n\nDone.', 'Run: ¶ Or ¶ Done.'],
  ['a literal block in an item', '- Run::\n\n    a\n\n  Done.', 'Run: ¶ Done.'],
  [
    'code, math and unknown directives',
    'One.\n\n.. code-block:: sh\n   :linenos:\n\n   ls\n\n.. math:: x\n.. plot::\n\n   No.\n\nTwo.',
    'One. ¶ Two.',
  ],
  [
    'admonitions',
    '.. note:: It sails\n   on.\n\n   Two.\n\n.. WARNING::\n   :class: x\n\n   Three.\n.. tip::\n   Four.',
    'It sails on. ¶ Two. ¶ Three. ¶ Four.',
  ],
  [
    'a literal block in an admonition',
    '.. note:: Run::\n\n      ls\n\n   Done.\n\n.. tip:: Or::\n\n   ls\n\nTwo.',
    'Run: ¶ Done. ¶ Or: ¶ Two.',
  ],
  [
    'directives with arguments',
    '.. admonition:: No\n   :class: x\n\n   One.\n\n.. versionadded:: 2.1 Two.\n\n.. py:function:: f(a,\n   b)\n\n   Three.\n\n   :param a: No.',
    'One. ¶ Two. ¶ Three.',
  ],
  ['comments and targets', '.. no\n   no\n\n   no\n.. _a: b.html\n__ c.html\n\n..\n\n   One.', 'One.'],
  ['fields and options', ':Author: Lee\n  Kim\n:orphan:\n\n-a, --all  No.\n\n:ref:`a` sails.', 'a sails.'],
  ['a numbered document', 'See :RFC:`9309`.', 'See RFC 9309.'],
  ['a doctest', 'One.\n\n>>> f()\nNo.\n\nTwo.', 'One. ¶ Two.'],
  ['tables', '+---+\n| a |\n+---+\n\n== ==\na  b\n== ==\nc  d\n\ne  f\n== ==\n\nOne.', 'One.'],
  ['a line block, a quote and a transition', '| It sails\n|   on.\n\n----\n\n   Two.', 'It sails on. ¶ Two.'],
  ['a definition list', 'ferry\n   A boat.', 'ferry ¶ A boat.'],
  ['an initial that is no enumerator', 'A. Lee sails\nto town.', 'A. Lee sails to town.'],
  ['an on/off directive', 'One.\n\n.. discourse: off\n\nTwo.\n\n.. discourse: on\n\nThree.', 'One. ¶ Three.'],
  ['unclosed inline markup', 'It *sails ``on, as ``b`` :ref:`does.', 'It sails on, as b does.'],
  ['an unclosed table', '== ==\na  b\n\nIt sails.\n\n== ==\nc  d\n== ==', 'It sails.'],
])('%s', (_, source, expected) => {
  expectProse(createMarkupReader(RESTRUCTUREDTEXT_PARSER), source, expected);
});

test('headings and lists give roles', () => {
  const source = '===\n A\n===\nB\n===\n\nC\n\n- D\n  e\n\n  #. F\n  #. G\n\n  H\n-\n  I\n\nJ\n---\n\nK\n===';
  expect(formatRoles(createMarkupReader(RESTRUCTUREDTEXT_PARSER)(source))).toEqual([
    'heading 1: A',
    'heading 2: B',
    'paragraph 0: C',
    'item 1: D\ne',
    'item 2#: F',
    'item 2#: G',
    'paragraph 1: H',
    'item 1: I',
    'heading 3: J',
    'heading 2: K',
  ]);
});
