import { describe, expect, test } from 'vitest';
import { getDisrptClass } from '../../server/src/discourse/labels';
import { quoteRanges } from '../../server/src/text/range';
import { analyzeEnglish, analyzer } from '../support/english';

/** `|` marks each sentence break. */
test.each([
  'Dr. Lee met Mrs. Ng at 3.30 on Monday. |They left early.',
  'Is it late? |"Not yet," she said. |"Sit down." |He sat.',
  'It runs in the browser and on node.js. |See package.json for more.',
  'Read www.example.org/a.html first, e.g. the summary. |Then stop.',
])('sentences: %s', (marked) => {
  const text = marked.replaceAll('|', '');
  const sentences = analyzer.syntax
    .analyze(text)
    .map((tokens) => text.slice(tokens[0].start, tokens.at(-1)?.end));
  expect(sentences).toEqual(marked.split('|').map((sentence) => sentence.trim()));
});

/** `[NS class]` marks each boundary with its nuclearity and class. */
test.each([
  'We stayed at home [NS causal] because it was raining.',
  'If the river rises, [SN condition] the ferry will stop.',
  'You may stay, [NS condition] provided that you help.',
  'She said [SN attribution] that the shop was closed.',
  'He saved money [NS purpose] to buy a boat.',
  'The ferry, [NS elaboration] which was built in 1962, [NN same-unit] needs a new engine.',
  'The walls are blue and green.',
])('EDUs and relations: %s', (marked) => {
  const text = marked.replace(/\[.*?\] /g, '');
  const { units, relations } = analyzeEnglish(text);
  const marks = ['', ...relations.map((relation) => `[${relation.nuclearity} ${relation.class ?? ''}] `)];
  expect(units.map((unit, index) => marks[index] + quoteRanges(text, [unit])).join(' ')).toBe(marked);
});

describe('senses', () => {
  /** Each expected sense is its type, connective, sense, Arg1 and Arg2. */
  function expectSenses(text: string, ...expected: string[]): void {
    const senses = analyzeEnglish(text).senses.map(
      ({ type, connective, implicitConnective, sense, arg1, arg2 }) =>
        [
          type,
          quoteRanges(text, connective) || implicitConnective,
          sense,
          quoteRanges(text, arg1),
          quoteRanges(text, arg2),
        ]
          .filter(Boolean)
          .join(' / '),
    );
    expect(senses).toEqual(expected);
  }

  test('a non-discourse usage has no sense', () => expectSenses('The walls are blue and green.'));

  test('Arg2 is the side with the connective, even when it comes first', () =>
    expectSenses(
      'Because it rained, we left.',
      'Explicit / Because / Contingency.Cause.Reason / we left. / it rained,',
    ));

  test('a paired connective has one sense', () =>
    expectSenses(
      'If it rains, then we will leave.',
      'Explicit / If … then / Contingency.Condition.Arg2-as-cond / we will leave. / it rains,',
    ));

  test('Arg1 can be in the previous paragraph', () =>
    expectSenses(
      'Some birds swim.\n\nFor example, ducks dive well.',
      'Explicit / For example / Expansion.Instantiation.Arg2-as-instance / Some birds swim. / ducks dive well.',
    ));

  test('a wording that states the relation is an AltLex', () =>
    expectSenses(
      'The road was flooded. That is why we were late.',
      'AltLex / That is why / Contingency.Cause.Result / The road was flooded. / we were late.',
    ));

  test('a repeated paragraph is linked to the first, not to itself', () => {
    const [{ arg1, arg2 }] = analyzeEnglish('It rained.\n\nIt rained.').senses;
    expect([arg1, arg2]).toEqual([[{ start: 0, end: 10 }], [{ start: 12, end: 22 }]]);
  });

  test('an implicit sense has an implicit connective', () =>
    expectSenses(
      'He saved money to buy a boat.',
      'Implicit / in order / Contingency.Purpose.Arg2-as-goal / He saved money / to buy a boat.',
    ));

  test('a question and its answer have a type but no sense', () =>
    expectSenses('Did you like the film? Yes, I did.', 'Hypophora / Did you like the film? / Yes, I did.'));
});

test.each([
  ['joint-sequence', 'temporal'],
  ['joint-list', 'conjunction'],
  ['Contingency.Cause.Reason', 'causal'],
  ['Contingency.Negative-condition.Arg2-as-negcond', 'condition'],
  ['same-unit', 'same-unit'],
  ['my-own-label', null],
])('the class of %s is %s', (label, expected) => expect(getDisrptClass(label)).toBe(expected));
