import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { adjudicateDocuments } from '../../server/src/evaluation/agreement/adjudication';
import { measureAgreement } from '../../server/src/evaluation/agreement/agreement';
import { buildDisagreementTables } from '../../server/src/evaluation/agreement/disagreement-tables';
import { listComparedDocuments } from '../../server/src/evaluation/agreement/disagreements';
import { AgreementScores } from '../../server/src/evaluation/agreement/scores';
import { listDisputes } from '../../server/src/formats/lens/disputes';
import { parseLens } from '../../server/src/formats/lens/parser';
import { readLens } from '../../server/src/formats/lens/reader';
import { buildForest } from '../../server/src/formats/rst/constituents';
import { describeTree, settleAll, writeAdjudication } from '../support/adjudication';
import { getPropertyTestOptions } from '../support/property-test-options';

const readLines = (...lines: string[]) => readLens(lines.join('\n'), 'note')[0];
const getBodyLines = (content: string) => content.split('\n').filter((line) => line && !line.startsWith('#'));

function listDisagreements(first: AnnotatedDocument, second: AnnotatedDocument) {
  const [firstCorpus, secondCorpus] = [first, second].map((document) => ({
    documents: [document],
    pairSets: [],
  }));
  return listComparedDocuments(measureAgreement(firstCorpus, secondCorpus), () => () => ({})).flatMap(
    ({ disagreements }) => disagreements,
  );
}

describe('a difference', () => {
  function check(first: string[], second: string[], kinds: string[], expectedLines: string[]) {
    const [firstDocument, secondDocument] = [readLines(...first), readLines(...second)];
    expect(listDisagreements(firstDocument, secondDocument).map(({ kind }) => kind)).toEqual(kinds);
    expect(getBodyLines(writeAdjudication(firstDocument, secondDocument))).toEqual(expectedLines);
  }

  test('in the numbering of heights or the case of labels is no dispute', () => {
    check(
      ['= a', '= b | 1 NS cause', '= c | 2 NN list'],
      ['= a', '= b | 5 NS Cause', '= c | 9 NN list'],
      [],
      ['= a', '= b | 1 NS cause', '= c | 2 NN list'],
    );
  });

  test('in a label leaves the height and the senses confirmed', () => {
    check(
      ['= a', '= b | 1 NS cause; EntRel', '= c | 2 NS means'],
      ['= a', '= b | 1 NS reason; EntRel', '= c | 2 SN means'],
      ['relation', 'nuclearity'],
      [
        '= a',
        '= b | 1 EntRel',
        '  > 1 relation "ann1": NS cause',
        '  > 1 relation "ann2": NS reason',
        '= c | 2',
        '  > 2 relation "ann1": NS means',
        '  > 2 relation "ann2": SN means',
      ],
    );
  });

  test('in attachment is one dispute over all the boundaries that it moves', () => {
    check(
      ['= a', '= b | 1 NS cause', '= c | 2 NS means', '= d | 3 NN list'],
      ['= a', '= b | 2 NS cause', '= c | 1 NS means', '= d | 3 NN list'],
      ['attachment', 'attachment'],
      [
        '= a',
        '= b',
        '  > 1 attachment "ann1": 1 NS cause',
        '  > 1 attachment "ann2": 2 NS cause',
        '= c',
        '  > 1 attachment "ann1": 2 NS means',
        '  > 1 attachment "ann2": 1 NS means',
        '= d | 3 NN list',
      ],
    );
  });

  test('in a unit boundary leaves the relation above it confirmed', () => {
    check(
      ['= a', '= b | 1 NS cause; EntRel', '= c | 2 NS means'],
      ['= a b', '= c | 1 NS means'],
      ['unit'],
      ['= a', '? b', '  > 1 unit "ann1": = 1 NS cause; EntRel', '  > 1 unit "ann2": &', '= c | 2 NS means'],
    );
  });

  test('in senses is a dispute of its own', () => {
    check(
      ['= a', '= so b | 1 NS cause; Explicit "so" Result; Implicit Detail'],
      ['= a', '= so b | 1 NS means; Explicit "so" Result'],
      ['relation', 'sense'],
      [
        '= a',
        '= so b | 1 Explicit "so" Result',
        '  > 1 relation "ann1": NS cause',
        '  > 1 relation "ann2": NS means',
        '  > 2 sense "ann1": Implicit Detail',
        '  > 2 sense "ann2":',
      ],
    );
  });
});

test('a disagreement has its position, its text, and both labels with their spans', () => {
  const first = readLines('= We left', '= early', '= as it rained. | 2 NS cause');
  const second = readLines('= We  left early', '= as it rained. | 1 SN result');
  expect(listDisagreements(first, second).at(-1)).toMatchObject({
    document: 'note',
    offset: first.text.indexOf('as it'),
    boundary: 2,
    before: 'early',
    after: 'as it rained.',
    first: { unit: 2, left: [1, 1], right: [2, 2], nuclearity: 'NS', relation: 'cause' },
    second: { unit: 1, left: [0, 1], right: [2, 2], nuclearity: 'SN', relation: 'result' },
  });
});

test('of partial annotations, only what both confirm is listed, and nothing is adjudicated', () => {
  const first = readLines('= a', '= b | 1 NS cause', '= c | 2 NS means', '= d | 3 NN list');
  const second = readLines('? a', '! b | NS reason', '? c | NS purpose', '& d');
  expect(listDisagreements(first, second).map(({ kind, after }) => `${kind} ${after}`)).toEqual([
    'relation b',
    'unit d',
  ]);
  expect(adjudicateDocuments([[first], [second]], ['ann1', 'ann2']).skipped[0].reason).toMatch(
    /ann2 is partial/,
  );
});

test('boundaries of a copy with other punctuation and a typo are put in the first text', () => {
  const first = readLines(
    '= The ferry stays in service "because cyclists use it"',
    '= and they like it. | 1 NN list',
  );
  const second = readLines(
    '= The fery stays in service,',
    '= because cyclists use it; | 1 NS cause',
    '= and they like it | 2 NN list',
  );
  expect(getBodyLines(settleAll(writeAdjudication(first, second), () => 1))).toEqual([
    '= The ferry stays in service',
    '= "because cyclists use it" | 1 NS cause',
    '= and they like it. | 2 NN list',
  ]);
});

describe('the list of disagreements', () => {
  const readWithLinks = (...links: string[]) => readLines('= a', '= so b | 1 NS cause', ...links);
  const CONNECTIVE = ['+ 1 signal dm dm', '+ 1 words "so"'];

  test('has the signals and secondary edges that only one annotation has', () => {
    const first = readWithLinks(...CONNECTIVE);
    const second = readLines(
      ...['= a', '+ 2 edge result', '+ 2 source-end'],
      ...['= so b | 1 NS cause', '+ 2 target', '+ 2 target-end', '+ 3 signal graphical layout'],
    );
    const disagreements = listDisagreements(first, second);
    expect(disagreements).toMatchObject([
      { boundary: 0, second: { secondaryEdges: [{ source: [0, 0], target: [1, 1], relation: 'result' }] } },
      { boundary: 1, first: { signals: [{ type: 'dm', subtype: 'dm', wording: 'so' }] } },
    ]);
    const [{ rows }] = buildDisagreementTables(new AgreementScores(), [], disagreements);
    expect(rows.map((row) => row.slice(3, 6))).toEqual([
      ['edge', 'absent', 'result (1 → 2)'],
      ['signal', 'dm "so"', 'graphical layout'],
    ]);
  });

  test('has no signal that both have, and none if one annotation lacks the layer', () => {
    expect(listDisagreements(readWithLinks(...CONNECTIVE), readWithLinks(...CONNECTIVE))).toEqual([]);
    expect(listDisagreements(readWithLinks(...CONNECTIVE), readWithLinks())).toEqual([]);
  });
});

test('the signals and secondary edges that both annotators have are kept, and each other one is a dispute', () => {
  const signal = ['+ 1 signal dm dm', '+ 1 words "so"'];
  const first = readLines(
    '= a',
    '+ 2 edge result',
    '+ 2 source-end',
    '= so b | 1 NS cause',
    ...signal,
    '+ 2 target',
    '+ 2 target-end',
    '+ 3 signal graphical layout',
  );
  const second = readLines(
    '= a',
    '+ 7 edge result',
    '+ 7 source-end',
    '+ 8 target',
    '+ 8 target-end',
    '= so | 2 NS means',
    ...signal,
    '+ 7 target',
    '+ 8 edge purpose',
    '+ 8 source-end',
    '+ 9 signal orphan orphan edge 8',
    '+ 9 words "so"',
    '+ 4 signal orphan orphan edge 7',
    '+ 4 words "so"',
    '= b | 1 NN list',
    '+ 7 target-end',
    '+ 5 signal lexical indicative_word',
    '+ 5 words "b"',
  );
  const content = writeAdjudication(first, second);
  const disputes = listDisputes(parseLens(content).passages);
  expect(disputes.map(({ kind }) => kind).sort()).toEqual([
    'edge',
    'relation',
    'signal',
    'signal',
    'signal',
    'unit',
  ]);
  const getLayers = ({ signals, secondaryEdges }: AnnotatedDocument) => ({ signals, secondaryEdges });
  for (const [side, document] of [first, second].entries()) {
    expect(getLayers(readLines(settleAll(content, () => side)))).toEqual(getLayers(document));
  }
  const edgeId = disputes.find(({ kind }) => kind === 'edge')?.id;
  expect(readLines(settleAll(content, (id) => +(id === edgeId))).secondaryEdges).toHaveLength(2);
});

describe('for any two annotations', () => {
  const WORDS = ['rain', 'we', 'estação', '雨', '🙂', ',', '"', '|', '#', '>', '&'];
  const SENSES = ['EntRel', 'Implicit Cause', 'Implicit "so" Result', 'Implicit Cause; Implicit Contrast'];

  /** The line that starts at one word; null if no unit does. */
  const createLineArbitrary = (hasGaps: boolean) =>
    fc.option(
      fc.record({
        height: hasGaps ? fc.option(fc.integer({ min: 1, max: 4 })) : fc.integer({ min: 1, max: 4 }),
        label: fc.constantFrom(
          'NS cause',
          'SN cause',
          'NS koşul',
          'NN list',
          'NN list',
          'NN joint',
          ...(hasGaps ? [''] : []),
        ),
        senses: fc.constantFrom('', '', ...SENSES),
        opensParagraph: fc.boolean(),
      }),
      { freq: 4 },
    );
  /** With `hasGaps`, a tree may have several roots, and boundaries without a relation. */
  const createPairArbitrary = (hasGaps: boolean) =>
    fc
      .array(
        fc.tuple(
          fc.constantFrom(...WORDS),
          createLineArbitrary(hasGaps),
          createLineArbitrary(hasGaps),
          fc.boolean(),
        ),
        { maxLength: 14, size: 'max' },
      )
      .map((entries) =>
        [0, 1].map((side) => {
          const lines = entries.map(([word, firstLine, secondLine, isAgreed]) => {
            const line = side === 0 || isAgreed ? firstLine : secondLine;
            if (!line) return `& ${word} |`;
            const labels = line.height === null ? '' : `${line.height} ${line.label}`;
            return `${line.opensParagraph ? '\n' : ''}= ${word} | ${labels}; ${line.senses}`;
          });
          return readLines('= Start', ...lines);
        }),
      );
  const describeDocument = (document: AnnotatedDocument) => ({
    ...describeTree(document),
    senses: document.confirmations?.filter(({ startsUnit }) => startsUnit).map(({ senses }) => senses),
  });

  test.each([false, true])(
    "choosing one annotator everywhere gives that annotator's annotation (gaps: %s)",
    async (hasGaps) => {
      await fc.assert(
        fc.property(createPairArbitrary(hasGaps), (documents) => {
          const content = writeAdjudication(documents[0], documents[1]);
          documents.forEach((document, side) => {
            expect(describeDocument(readLines(settleAll(content, () => side)))).toEqual(
              describeDocument(document),
            );
          });
        }),
        getPropertyTestOptions(100),
      );
    },
  );

  test('any mixture is one tree that has every agreed relation, and only nodes that an annotator has', async () => {
    await fc.assert(
      fc.property(createPairArbitrary(false), fc.func(fc.nat(1)), (documents, chooseSide) => {
        const mixture = readLines(settleAll(writeAdjudication(documents[0], documents[1]), chooseSide));
        expect(buildForest(mixture)).toMatchObject({ roots: { length: 1 }, crossingCount: 0 });
        expect(mixture.relations ?? []).toHaveLength((mixture.units?.length ?? 0) - 1);
        const [first, second, mixed] = [...documents, mixture].map(
          (document) => describeTree(document).relations,
        );
        expect([...first, ...second]).toEqual(expect.arrayContaining(mixed));
        expect(mixed).toEqual(expect.arrayContaining(first.filter((relation) => second.includes(relation))));
      }),
      getPropertyTestOptions(100),
    );
  });

  test('the trees are disputed exactly if a disagreement in them is listed', async () => {
    await fc.assert(
      fc.property(createPairArbitrary(false), ([first, second]) => {
        const isDisputed = /^ {2}> \d+ (?!sense)/m.test(writeAdjudication(first, second));
        expect(listDisagreements(first, second).some(({ kind }) => kind !== 'sense')).toBe(isDisputed);
      }),
      getPropertyTestOptions(100),
    );
  });
});
