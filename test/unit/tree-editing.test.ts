import { diffLines } from 'diff';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listAllSignals } from '../../server/src/discourse/enhanced-rst';
import type { AnnotatedDocument, EduSpan, Nuclearity } from '../../server/src/discourse/types';
import { catchInputError, InputError } from '../../server/src/errors/input-error';
import { buildForest } from '../../server/src/formats/rst/constituents';
import { traversePreOrder } from '../../server/src/formats/rst/nary-tree';
import { patchRs3 } from '../../server/src/formats/rst/rs3-patcher';
import { readRs3 } from '../../server/src/formats/rst/rs3-reader';
import { writeRs4 } from '../../server/src/formats/rst/rs4-writer';
import { joinSegments } from '../../server/src/formats/rst/segments';
import {
  applyEnhancedCorrection,
  mergeEdus,
  planAttachment,
  setLabel,
  splitEdu,
} from '../../server/src/lsp/commands/tree-editing/tree-edits';
import { quoteRanges } from '../../server/src/text/range';
import { getPropertyTestOptions } from '../support/property-test-options';
import { createRs3 } from '../support/rs3-builder';
import { ANY_TREE } from '../support/trees';

type Edit = (document: AnnotatedDocument) => AnnotatedDocument;

const HEADER = 'Cause:rst Reason:rst List:multinuc Sequence:multinuc';
const createFile = (nodes: string[], trailingXml = '') =>
  createRs3(HEADER, nodes, trailingXml).replaceAll('><', '>\n<');
const parseLabel = (label: string) => ({
  nuclearity: label.slice(0, 2) as Nuclearity,
  relation: label.slice(3),
});
const relabel =
  (boundary: number, label: string): Edit =>
  (document) =>
    setLabel(document, boundary, parseLabel(label));
const attach =
  (span: EduSpan, target: EduSpan, label = ''): Edit =>
  (document) => {
    const attachment = planAttachment(document, span, target);
    return attachment.apply(attachment.label ?? parseLabel(label));
  };

function editFile(content: string, edit: Edit): string {
  const document = readRs3(content, 'a');
  return patchRs3(content, document, edit(document));
}

/** Returns the lines that the edit adds, and with a `-` those that it removes and does not replace. */
function listChanges(content: string, edit: Edit): string[] {
  return diffLines(content, editFile(content, edit)).flatMap(({ added, removed, value }, index, changes) => {
    const lines = value.trim().split(/\s*\n\s*/);
    return added ? lines : removed && !changes.at(index + 1)?.added ? lines.map((line) => `-${line}`) : [];
  });
}

/** Formats the tree in brackets, with `*` for a nucleus. */
function formatTree(content: string): string {
  const format = ({ children, head }: ReturnType<typeof buildForest>['roots'][number]): string =>
    children.length === 0
      ? String(head + 1)
      : `(${children.find(({ relation }) => relation !== 'span')?.relation ?? ''} ${children.map((child) => format(child) + (child.isNucleus ? '*' : '')).join(' ')})`;
  return buildForest(readRs3(content, 'a')).roots.map(format).join(' ');
}

const LIST = createFile(
  [
    '1 20 List: We packed',
    '2 20 List: we ate',
    '3 21 span: and we left',
    '4 3 Cause-e: as it rained',
    '20 - - multinuc',
    '21 20 List span',
  ],
  '<secedges><secedge id="4-2" source="4" target="2" relname="Reason"/></secedges>' +
    '<signals><signal source="4" type="dm" subtype="dm" tokens="8" note="x"/><signal source="21" type="dm" subtype="dm" tokens="5"/><signal source="99" type="dm" tokens="1"/></signals>',
);

describe('an edit changes only its own lines', () => {
  test.each<[string, Edit, string[]]>([
    [
      'a relation',
      relabel(3, 'NS reason'),
      ['<segment id="4" parent="3" relname="Reason">as it rained</segment>'],
    ],
    [
      'a relation that the header lacks',
      relabel(3, 'NS excuse'),
      [
        '<rel name="excuse" type="rst"/>',
        '<segment id="4" parent="3" relname="excuse">as it rained</segment>',
      ],
    ],
    [
      'the nuclearity',
      relabel(3, 'SN cause'),
      [
        '<segment id="3" parent="4" relname="Cause">and we left</segment>',
        '<segment id="4" parent="21" relname="span">as it rained</segment>',
        '<signal source="3" type="dm" subtype="dm" tokens="8" note="x"/>',
      ],
    ],
    [
      'a split',
      (document) => splitEdu(document, document.text.indexOf('ate'), parseLabel('NS cause')),
      [
        '<segment id="2" parent="22" relname="span">we</segment>',
        '<segment id="23" parent="2" relname="Cause">ate</segment>',
        '<group id="22" type="span" parent="20" relname="List"/>',
        '<secedge id="4-22" source="4" target="22" relname="Reason"/>',
      ],
    ],
    [
      'a removed edge',
      (document) =>
        applyEnhancedCorrection(document, {
          kind: 'edge',
          source: [3, 3],
          target: [1, 1],
          relation: null,
          signals: [],
        }),
      ['-<secedge id="4-2" source="4" target="2" relname="Reason"/>'],
    ],
  ])('%s', (_, edit, expected) => expect(listChanges(LIST, edit)).toEqual(expected));

  test('two satellites of one nucleus get no span group', () => {
    const content = createFile(['1 2 Cause: It rained', '2 - -: we left', '3 2 Cause: as it was late']);
    expect(listChanges(content, relabel(2, 'NS reason'))).toHaveLength(1);
  });

  test('line endings, comments, emoji and unescaped ampersands stay', () => {
    const content = createFile(
      ['1 - -: R&D 🙂 ended', '2 1 Cause: as caf&eacute;s shut'],
      '<!-- note -->',
    ).replaceAll('\n', '\r\n');
    expect(editFile(content, relabel(1, 'NS excuse'))).toBe(
      content
        .replace('relname="Cause"', 'relname="excuse"')
        .replace('</relations>', '<rel name="excuse" type="rst"/>\r\n$&'),
    );
  });
});

test.each<[string, Edit, string]>([
  [
    'a multinuclear relation applies to all members',
    relabel(1, 'NN sequence'),
    '(sequence 1* 2* (cause 3* 4)*)',
  ],
  [
    'a nucleus among members takes only its neighbour',
    relabel(1, 'NS reason'),
    '(list (reason 1* 2)* (cause 3* 4)*)',
  ],
  [
    'a member is attached to the next',
    attach([1, 1], [2, 2], 'SN reason'),
    '(list 1* (cause (reason 2 3*)* 4)*)',
  ],
  ['a span joins a node with the same relation', attach([3, 3], [2, 2], 'NN list'), '(list 1* 2* 3* 4*)'],
  ['a merged satellite leaves the tree', (document) => mergeEdus(document, 3), '(list 1* 2* 3*)'],
  ['a merged member leaves its node', (document) => mergeEdus(document, 2), '(list 1* (cause 2* 3)*)'],
])('%s', (_, edit, expected) => expect(formatTree(editFile(LIST, edit))).toBe(expected));

test('a tree is built from unattached segments', () => {
  const edits = [
    attach([1, 1], [0, 0], 'NS cause'),
    attach([2, 2], [0, 0], 'NN list'),
    attach([3, 3], [0, 2], 'NN list'),
  ];
  const content = createFile(['1 - -: a', '2 - -: b', '3 - -: c', '4 - -: d', '5 - -: e']);
  expect(formatTree(edits.reduce(editFile, content))).toBe('(list (cause 1* 2)* 3* 4*) 5');
});

test('an edit that would lose a link between distant spans is refused', () => {
  const content = createFile(['1 - -: a', '2 - -: b', '3 1 Cause: c']);
  expect(() => editFile(content, attach([1, 1], [0, 0], 'NS reason'))).toThrow(
    /node 1 at line \d+ has links between spans that are not adjacent/,
  );
});

test('any sequence of edits gives a file with the edited tree, signals and edges', async () => {
  const anyStep = fc.tuple(
    fc.nat(3),
    fc.nat(),
    fc.nat(),
    fc.constantFrom('NS cause', 'SN joint-list', 'NN joint-list', 'NN cause'),
  );
  const serializeLayers = ({ text, signals = [], secondaryEdges = [] }: AnnotatedDocument) =>
    [
      ...signals.map(({ boundary, ranges }) => [boundary, quoteRanges(text, ranges)]),
      ...secondaryEdges.map(({ source, target, signals: edgeSignals }) => [
        source,
        target,
        edgeSignals.length,
      ]),
    ]
      .map(String)
      .sort();
  await fc.assert(
    fc.property(ANY_TREE, fc.array(anyStep, { minLength: 1, maxLength: 6 }), (relations, steps) => {
      const { text, units } = joinSegments(
        [0, ...relations].map((_, index) => ({ words: `a${index} b c`, separator: ' ' })),
      );
      const signals = relations.map(({ boundary }) => ({
        boundary,
        type: 'dm',
        subtype: 'dm',
        ranges: [units[boundary]],
      }));
      const secondaryEdges = [
        { source: relations[0].left, target: relations[0].right, relation: 'cause', signals: [signals[0]] },
      ];
      let content = writeRs4({ name: 'a', text, units, relations, signals, secondaryEdges });
      for (const [kind, first, second, label] of steps) {
        const document = readRs3(content, 'a');
        const { units: edus = [] } = document;
        if (edus.length < 2) return;
        const spans = traversePreOrder(buildForest(document).roots).map(({ span }) => span);
        const boundary = 1 + (first % (edus.length - 1));
        const spaceOffset = document.text.indexOf(' ', edus[boundary].start);
        const edits: Edit[] = [
          relabel(boundary, label),
          attach(spans[first % spans.length], spans[second % spans.length], label),
          (original) => mergeEdus(original, boundary),
          (original) =>
            spaceOffset > 0 && spaceOffset < edus[boundary].end
              ? splitEdu(original, spaceOffset + 1, parseLabel(label))
              : original,
        ];
        const edited = catchInputError(() => edits[kind](document));
        if (edited instanceof InputError) continue;
        const patched = catchInputError(() => patchRs3(content, document, edited));
        // A relation that becomes both mononuclear and multinuclear can make another link ambiguous.
        if (patched instanceof InputError && label === 'NN cause') continue;
        if (patched instanceof InputError) throw patched;
        content = patched;
        expect(serializeLayers(readRs3(content, 'a'))).toEqual(serializeLayers(edited));
        if (kind === 0 || kind === 3) {
          expect(listAllSignals(edited)).toHaveLength(listAllSignals(document).length);
        }
      }
    }),
    getPropertyTestOptions(40),
  );
});
