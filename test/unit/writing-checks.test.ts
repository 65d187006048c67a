import { describe, expect, test, vi } from 'vitest';
import { NO_CONSTRAINTS } from '../../server/src/discourse/constraints';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { getLanguage } from '../../server/src/languages';
import {
  type CheckParameters,
  checkWriting,
  listAvailableChecks,
} from '../../server/src/queries/writing/check-writing';
import type { CheckName } from '../../server/src/queries/writing/finding';
import fittedParameters from '../../server/src/queries/writing/parameters.json';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { type MarkupName, MARKUPS } from '../../server/src/text/markup/registry';
import { parsePlainText } from '../../server/src/text/plain-text';
import { linearEngine } from '../support/english';
import { FakeEngine } from '../support/fake-engine';
import { BAKERY_SENTENCES, STRAY_SENTENCE } from '../support/writing-samples';

interface RunOptions {
  markup?: MarkupName;
  language?: string;
  parameters?: CheckParameters;
}

/** Returns each finding's text and message, and the document after each of its fixes. */
async function runCheck(check: CheckName, text: string, options: RunOptions = {}) {
  const { markup = 'plain', language = 'en', parameters } = options;
  const engine = new FakeEngine(getLanguage(language));
  const blocks = (await MARKUPS[markup].createReader())(text);
  const prose = await engine.analyze(blocks, NO_CONSTRAINTS, NEVER_ABORTED);
  const findings = await checkWriting(text, prose, engine, NEVER_ABORTED, { checks: [check], parameters });
  return findings.map(({ start, end, message, fixes }) => ({
    text: text.slice(start, end),
    message,
    fixed: fixes.map((fix) => text.slice(0, fix.start) + fix.newText + text.slice(fix.end)),
  }));
}

describe('repeated-connective', () => {
  const findRepeats = (text: string, options?: RunOptions) => runCheck('repeated-connective', text, options);

  test('offers synonyms, with a comma, and the removal', async () => {
    expect(await findRepeats('But we ran. But it rained.')).toEqual([
      {
        text: 'But',
        message: '“But” also opens the previous sentence.',
        fixed: [
          'But we ran. However, it rained.',
          'But we ran. Nevertheless, it rained.',
          'But we ran. It rained.',
        ],
      },
    ]);
  });

  test.each([
    ['three sentences', 'Then we ate. Then, we ran. Then we slept.', ['Then', 'Then']],
    ['two paragraphs', 'Also, we ate.\n\nAlso, we ran.', ['Also']],
    ['a wrapped connective', 'For example, we ate. For\nexample, we ran.', ['For\nexample']],
    ['a sentence in between', 'But we ate. We ran. But we slept.', []],
    ['a use that is no connective', 'However, we ate. However small it was, we ran.', []],
    ['a longer word', 'But we ate. Butter was scarce.', []],
    ['a heading in between', 'But we ate.\n\n# Later\n\nBut we ran.', []],
    ['list items', '- Then we ate.\n- Then we ran.', []],
    ['code', '```\nBut we ate. But we ran.\n```', []],
    ['an empty text', '', []],
  ])('%s', async (_, text, expected) => {
    expect((await findRepeats(text, { markup: 'markdown' })).map((finding) => finding.text)).toEqual(
      expected,
    );
  });

  test.each([
    ['markdown', 'And we ate. And *we* ran.', []],
    ['markdown', 'And we ate. And `make` ran.', []],
    ['latex', 'And we ate. And \\emph{we} ran.', []],
    ['plain', 'And we ate. And iPhones rang.', ['And we ate. iPhones rang.']],
    ['markdown', 'Instead, we ate. *Instead*, we ran.', ['Instead, we ate. *Rather*, we ran.']],
  ] as const)('a fix keeps markup and spelling: %s, %s', async (markup, text, expected) => {
    expect((await findRepeats(text, { markup }))[0].fixed).toEqual(expected);
  });

  test('capitalises by the rules of the language', async () => {
    const [{ fixed }] = await findRepeats('Ve yedik. Ve içtik.', { language: 'tr' });
    expect(fixed).toEqual(['Ve yedik. İçtik.']);
  });

  test.each([
    ['markdown', '<!-- discourse-lens-ignore -->\n'],
    ['latex', '% discourse-lens-ignore\n'],
    ['typst', '// discourse-lens-ignore\n'],
    ['restructuredtext', '.. discourse-lens-ignore\n\n'],
  ] as const)('a %s comment silences only its paragraph', async (markup, comment) => {
    const findings = await findRepeats(`${comment}But we ate. But we ran.\n\nSo we sat. So we slept.`, {
      markup,
    });
    expect(findings.map(({ text }) => text)).toEqual(['So']);
  });
});

describe('connective-mismatch', () => {
  // The fake engine labels a pair by the first word of its second sentence, and "because" signals a cause.
  const parameters: CheckParameters = {
    'connective-mismatch': {
      relations: ['causal-cause'],
      meanings: [
        { meaning: 'contrast', prior: 0.5, weights: [-2, -1] },
        { meaning: 'result', prior: 0.5, weights: [2, 1] },
      ],
      threshold: -1,
    },
  };
  const findMismatches = (text: string) => runCheck('connective-mismatch', text, { parameters });

  test('scores the pair without its connective, and offers the meanings that fit', async () => {
    expect(await findMismatches('We ate. However, because of it we ran.')).toEqual([
      {
        text: 'However',
        message:
          '“However” announces a contrast, but the sentence does not read like one. “Therefore” may fit better.',
        fixed: ['We ate. Therefore, because of it we ran.', 'We ate. Because of it we ran.'],
      },
    ]);
  });

  test.each([
    ['a connective that fits', 'We ate. Therefore, because of it we ran.'],
    ['an ambiguous connective', 'We ate. And we ran.'],
    ['a first sentence', 'Therefore, we ran.'],
  ])('accepts %s', async (_, text) => {
    expect(await findMismatches(text)).toEqual([]);
  });

  test('after an edit, classifies only the pairs with a changed sentence', async () => {
    const cache = {};
    const classifyPairs = vi.spyOn(linearEngine, 'classifyPairs');
    const countPairs = async (paragraphs: string[]) => {
      const text = paragraphs.join('\n\n');
      const prose = await linearEngine.analyze(parsePlainText(text), NO_CONSTRAINTS, NEVER_ABORTED, {
        cache,
      });
      classifyPairs.mockClear();
      await checkWriting(text, prose, linearEngine, NEVER_ABORTED);
      return classifyPairs.mock.calls.flatMap(([pairs]) => pairs).length;
    };
    const paragraphs = Array.from(
      { length: 20 },
      (_, index) => `We had ${index} loaves. However, we sold few.`,
    );
    expect(await countPairs(paragraphs)).toBe(20);
    expect(await countPairs(paragraphs.with(9, 'We had rolls. However, we sold few.'))).toBeLessThanOrEqual(
      2,
    );
    classifyPairs.mockRestore();
  });

  test.each(Object.entries(fittedParameters))(
    'the %s weights are for the bundled relations',
    async (code, fitted) => {
      const { relationLabels } = (await new ModelRegistry('server/models').getEngine(code)).modelInfo;
      const { relations = [] } = (fitted as CheckParameters)['connective-mismatch'] ?? {};
      expect(relationLabels.map(({ relation }) => relation)).toEqual(expect.arrayContaining([...relations]));
    },
  );
});

describe('unlinked-sentence', () => {
  const findUnlinked = async (text: string) =>
    (await runCheck('unlinked-sentence', text)).map((finding) => finding.text);

  test('reports a sentence on another topic, and nothing without it', async () => {
    expect(await findUnlinked(BAKERY_SENTENCES.join(' '))).toEqual([]);
    expect(await findUnlinked(BAKERY_SENTENCES.toSpliced(4, 0, STRAY_SENTENCE).join(' '))).toEqual([
      STRAY_SENTENCE,
    ]);
  });

  test('does not judge a paragraph of one sentence, or a short text', async () => {
    expect(await findUnlinked(`${BAKERY_SENTENCES.join(' ')}\n\n${STRAY_SENTENCE}`)).toEqual([]);
    expect(await findUnlinked(`${BAKERY_SENTENCES[0]} ${STRAY_SENTENCE}`)).toEqual([]);
  });

  test('an edit of a neighbouring paragraph updates the finding', async () => {
    const cache = {};
    const countFindings = async (lastParagraph: string) => {
      const text = `${BAKERY_SENTENCES.join(' ')} ${STRAY_SENTENCE}\n\nThe bakery sells bread.\n\n${lastParagraph}`;
      const prose = await linearEngine.analyze(parsePlainText(text), NO_CONSTRAINTS, NEVER_ABORTED, {
        cache,
      });
      return (await checkWriting(text, prose, linearEngine, NEVER_ABORTED, { checks: ['unlinked-sentence'] }))
        .length;
    };
    expect(await countFindings('The bread is good.')).toBe(1);
    expect(await countFindings('The astronomers like the bread.')).toBe(0);
  });
});

test('a language without measurements has no checks', async () => {
  expect(listAvailableChecks('de')).toEqual([]);
  expect(await runCheck('repeated-connective', 'But we ate. But we ran.', { language: 'de' })).toEqual([]);
});

test('an aborted check rejects', async () => {
  const engine = new FakeEngine(getLanguage('en'));
  const prose = await engine.analyze(parsePlainText('We ate.'), NO_CONSTRAINTS, NEVER_ABORTED);
  await expect(
    checkWriting('We ate.', prose, engine, AbortSignal.abort(new Error('edited'))),
  ).rejects.toThrow('edited');
});
