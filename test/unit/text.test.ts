import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { english } from '../../server/src/languages/english';
import { createRangeAligner, removeWhitespace } from '../../server/src/text/alignment';
import { normalizeTokens } from '../../server/src/text/normalization';
import { parsePlainText } from '../../server/src/text/plain-text';
import { isLikelyProse } from '../../server/src/text/prose-detection';
import { tokenize } from '../../server/src/text/tokenizer';
import { getPropertyTestOptions } from '../support/property-test-options';

const getTokenTexts = (text: string) =>
  tokenize(text, english).map(({ start, end }) => text.slice(start, end));

describe('tokenize', () => {
  test.each([
    ["I can't go, she's late.", "I ca n't go , she 's late ."],
    ['Dr. Lee paid $3.50 at 10:30 p.m. in the U.S.', 'Dr. Lee paid $ 3.50 at 10:30 p.m. in the U.S.'],
    [
      'See (https://example.org/a?b=1), or mail jo@example.org.',
      'See ( https://example.org/a?b=1 ) , or mail jo@example.org .',
    ],
    ['A well-known co-author said no. See no. 5.', 'A well - known co-author said no . See no. 5 .'],
    ['Wait... what?! 👩‍🔬 Yes', 'Wait ... what ?! 👩‍🔬 Yes'],
    ["do n't , Ann 's", "do n't , Ann 's"],
  ])('%s', (text, expected) => expect(getTokenTexts(text).join(' ')).toBe(expected));

  test('covers every non-whitespace character once, in order', async () => {
    const arbitraryText = fc.string({
      unit: fc.oneof(
        fc.constantFrom(...`an't. -@:/"1\n`.split('')),
        fc.string({ unit: 'binary', maxLength: 1 }),
      ),
    });
    await fc.assert(
      fc.property(arbitraryText, (text) => getTokenTexts(text).join('') === removeWhitespace(text)),
      getPropertyTestOptions(2000),
    );
  });

  test('normalizeTokens removes typographic variation', () => {
    const getNormalizedForms = (text: string) => normalizeTokens(text, tokenize(text, english), false);
    expect(getNormalizedForms('He said "it\'s cafe\u0301-like" -- twice...')).toEqual(
      getNormalizedForms('He said “it’s café-like” — twice…'),
    );
  });
});

describe('parsePlainText', () => {
  /** `¶` marks each line break that ends a paragraph. */
  test.each([
    ['blank lines', 'One thing.¶\nAnother thing.'],
    ['one paragraph per line', 'A title¶It begins here.¶It goes on here.'],
    [
      'hard wraps',
      'The ferry crossed the river twice\nan hour, whatever the weather was.\nNobody minded the wait, said Ann\nSmith.¶\nThe end.',
    ],
    [
      'a heading over wrapped text',
      'Ferries¶The ferry crossed the river twice\nan hour, whatever the weather was.',
    ],
    [
      'indented paragraphs',
      'The ferry crossed the river twice\nan hour, whatever the weather was.¶  Nobody minded.',
    ],
    ['list items', 'Bring these:¶- a coat that keeps out the rain and\n  the wind¶- a map¶2. a ticket'],
  ])('%s', (_, annotatedText) => {
    const blocks = parsePlainText(annotatedText.replaceAll('¶', '\n'));
    expect(blocks.map(({ text }) => text)).toEqual(annotatedText.split('¶').map((text) => text.trim()));
  });

  test('splits an overlong line into chunks without losing text', () => {
    const text = 'word '.repeat(50_000);
    const blocks = parsePlainText(text);
    expect(Math.max(...blocks.map((block) => block.text.length))).toBeLessThanOrEqual(6000);
    expect(blocks.map((block) => block.text).join('')).toBe(text.trim());
  });
});

test.each([
  [true, ''],
  [true, 'Hello'],
  [true, 'In 1962 the town bought a ferry (the "Heron"), which still runs twice an hour.'],
  [false, '2026-01-02 10:00:01 the server has started\n'.repeat(5)],
  [false, 'numpy==1.26\nscipy>=1.11\nrequests[socks]==2.31'],
  [false, 'id;x;y\n1;0.5;0.7\n2;0.1;0.9'],
])('isLikelyProse returns %s for %j', (expected, text) =>
  expect(isLikelyProse(parsePlainText(text))).toBe(expected),
);

test('createRangeAligner maps a range from tokenised to raw text', () => {
  expect(createRangeAligner("I do n't , no", "I don't,\n\nno")({ start: 5, end: 13 })).toEqual({
    start: 4,
    end: 12,
  });
});
