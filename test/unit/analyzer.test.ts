import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TextAnalyzer } from '../../server/src/api/analyzer';
import {
  type AnalysisResult,
  createAnalyzer,
  EXPORT_FORMAT_NAMES,
  formatCorpus,
  InputError,
  type Range,
  readCorpus,
  writeCorpus,
} from '../../server/src/api/library';
import { createTempDirectory } from '../support/command';
import { FakeRegistry } from '../support/fake-engine';

const SENTENCE = 'We stayed at home because it was raining.';
const MARKDOWN = `# A *wet* day\n\n${SENTENCE} Nobody **minded**.\n\n- One item.\n`;
const createFakeAnalyzer = (delayMs = 0) =>
  new TextAnalyzer(new FakeRegistry('server/models', delayMs), { language: 'en' });
const analyzer = createFakeAnalyzer();

async function collectItems<T>(items: AsyncIterable<T>): Promise<T[]> {
  const collected: T[] = [];
  for await (const item of items) collected.push(item);
  return collected;
}

describe('analyze', () => {
  test('gives the prose of each unit, and the sentences, paragraphs and headings', async () => {
    const { units, sentences, paragraphs, headings } = await analyzer.analyze(MARKDOWN, {
      markup: 'markdown',
    });
    expect(units.map(({ text }) => text)).toEqual([
      'A wet day',
      'We stayed at home',
      'because it was raining.',
      'Nobody minded.',
      'One item.',
    ]);
    expect(sentences.map(({ start, end, units }) => [MARKDOWN.slice(start, end), ...units])).toEqual([
      ['A *wet* day', 0, 0],
      [SENTENCE, 1, 2],
      ['Nobody **minded**.', 3, 3],
      ['One item.', 4, 4],
    ]);
    expect(paragraphs).toMatchObject([
      { units: [1, 3], kind: 'paragraph', level: 0 },
      { units: [4, 4], kind: 'item', level: 1 },
    ]);
    expect(headings).toEqual([{ start: 2, end: 13, units: [0, 0], level: 1, text: 'A wet day' }]);
  });

  test('an empty text has empty lists', async () => {
    expect(await analyzer.analyze(' \n')).toMatchObject({ units: [], sentences: [], paragraphs: [] });
  });

  test('every range selects the same text in each offset unit', async () => {
    const text = `# 𝒳 é\r\n\r\nWe 👩‍👩‍👧 left \ud800 the café because 雨 fell.\r\n\r\nNobody 😀 minded, but it was late.`;
    const quoteRanges = (result: AnalysisResult, slice: (range: Range) => string) =>
      [
        ...[result.units, result.sentences, result.paragraphs, result.headings].flat(),
        ...result.senses.flatMap(({ connective, arg1, arg2 }) => [...connective, ...arg1, ...arg2]),
      ].map((range) => slice(range).toWellFormed());
    const utf16 = await analyzer.analyze(text);
    const expected = quoteRanges(utf16, ({ start, end }) => text.slice(start, end));
    expect(expected).toContain('because');
    expect(utf16.units.map((unit) => unit.text.toWellFormed())).toEqual(
      expected.slice(0, utf16.units.length),
    );
    expect(
      quoteRanges(await analyzer.analyze(text, { offsets: 'codepoints' }), ({ start, end }) =>
        Array.from(text).slice(start, end).join(''),
      ),
    ).toEqual(expected);
    expect(
      quoteRanges(await analyzer.analyze(text, { offsets: 'bytes' }), ({ start, end }) =>
        Buffer.from(text).toString('utf8', start, end),
      ),
    ).toEqual(expected);
  });

  test.each([
    [() => analyzer.analyze(5 as never), 'text: expected a string, got 5'],
    [() => analyzer.analyze('', { markup: 'html' as never }), 'markup: expected one of plain, markdown'],
    [() => analyzer.analyze('', { offset: 'bytes' } as never), "got 'offset'"],
    [() => analyzer.analyze('', 'en' as never), "options: expected an object, got 'en'"],
    [() => analyzer.analyze('', { language: 'xx' }), 'there is no model for "xx"'],
    [() => analyzer.analyzeStream(SENTENCE).next(), 'texts: expected an iterable of texts'],
    [() => analyzer.analyzeStream([''], { language: 'xx' }).next(), 'there is no model for "xx"'],
    [() => createAnalyzer({ language: 'xx' }), 'there is no model for "xx"'],
    [() => createAnalyzer({ engine: 'fast' as never }), 'engine: expected one of auto, transformer, linear'],
    [() => createAnalyzer({ scheme: 'clasic' }), 'did you mean "classic"'],
    [() => createAnalyzer({ threadCount: 0 }), 'threadCount: expected an integer of at least 1, got 0'],
    [() => createAnalyzer({ model: 'nowhere' }), 'nowhere: no such file or directory'],
  ])('invalid input %# rejects with an InputError', async (call, message) => {
    const result = call();
    await expect(result).rejects.toThrow(message);
    await expect(result).rejects.toBeInstanceOf(InputError);
  });

  test('a signal aborts its own call only', async () => {
    const slowAnalyzer = createFakeAnalyzer(20);
    const aborted = slowAnalyzer.analyze(MARKDOWN, { signal: AbortSignal.timeout(1) });
    const other = slowAnalyzer.analyze(SENTENCE);
    await expect(aborted).rejects.toHaveProperty('name', 'TimeoutError');
    expect((await other).units).toHaveLength(2);
  });

  test('dispose rejects the calls in progress and later ones, and can be repeated', async () => {
    const slowAnalyzer = createFakeAnalyzer(20);
    const pending = collectItems(slowAnalyzer.analyzeStream([MARKDOWN]));
    await Promise.all([slowAnalyzer.dispose(), slowAnalyzer.dispose()]);
    await expect(pending).rejects.toThrow('the analyzer is disposed');
    await expect(slowAnalyzer.analyze('')).rejects.toThrow('the analyzer is disposed');
  });
});

describe('analyzeStream', () => {
  test('keeps the order and the ids, and continues after a text that fails', async () => {
    const records = [
      SENTENCE,
      { id: 2n ** 70n, text: SENTENCE, language: 'xx' },
      null as never,
      { id: 0n, text: '*Olá*', language: 'pt', markup: 'markdown' as const },
    ];
    expect(await collectItems(analyzer.analyzeStream(records))).toEqual([
      { id: null, ...(await analyzer.analyze(SENTENCE)) },
      { id: 2n ** 70n, error: expect.stringContaining('no model for "xx"') as string },
      { id: null, error: 'text: expected a string, got undefined' },
      expect.objectContaining({ id: 0n, language: 'pt', units: [{ start: 1, end: 4, text: 'Olá' }] }),
    ]);
  });

  test('reads no text ahead, and closes an endless source when a timer aborts it', async () => {
    let readCount = 0;
    let isClosed = false;
    function* generateTexts() {
      try {
        for (;;) yield `Text ${++readCount}.`;
      } finally {
        isClosed = true;
      }
    }
    const controller = new AbortController();
    const results = analyzer.analyzeStream(generateTexts(), { signal: controller.signal });
    await results.next();
    expect(readCount).toBe(1);
    setTimeout(() => controller.abort(), 5);
    await expect(collectItems(results)).rejects.toHaveProperty('name', 'AbortError');
    expect(isClosed).toBe(true);
  });
});

describe('corpora', () => {
  const annotate = () => analyzer.annotate(MARKDOWN, { markup: 'markdown', name: 'day' });

  test('an annotated text is written without markup, and read back', async () => {
    const path = join(createTempDirectory({}), 'day.rs3');
    const { paths, losses } = await writeCorpus({ documents: [await annotate()] }, path, { format: 'rs3' });
    expect([paths, losses]).toEqual([[path], [expect.stringContaining('cannot represent PDTB senses')]]);
    const [{ text, units = [], relations }] = (await readCorpus(path)).documents;
    expect(units.map(({ start, end }) => text.slice(start, end))).toContain('Nobody minded.');
    expect(relations).toHaveLength(4);
  });

  test.each(EXPORT_FORMAT_NAMES)('%s takes an annotated text', async (format) => {
    const { files } = await formatCorpus({ documents: [await annotate()] }, { format });
    expect(files[0].content + (files[0].rawText ?? '')).toContain('raining');
  });

  test('an existing file is replaced only by force, and an input never', async () => {
    const directory = createTempDirectory({ 'old.dis': 'old' });
    const [input, output] = [join(directory, 'day.rs3'), join(directory, 'old.dis')];
    await writeCorpus({ documents: [await annotate()] }, input, { format: 'rs3' });
    const corpus = await readCorpus([input]);
    await expect(writeCorpus(corpus, output, { format: 'dis' })).rejects.toThrow('file exists');
    await expect(writeCorpus(corpus, input, { format: 'rs3', force: true })).rejects.toThrow('is an input');
    await writeCorpus(corpus, output, { format: 'dis', force: true });
    expect(readFileSync(output, 'utf8')).toContain('( Root');
  });

  test('an unreadable file rejects, unless onError takes it', async () => {
    const path = join(createTempDirectory({ 'a.rs3': '<rst><body>' }), 'a.rs3');
    await expect(readCorpus(path)).rejects.toThrow('a.rs3');
    const messages: string[] = [];
    const { documents } = await readCorpus(path, { onError: (message) => messages.push(message) });
    expect([documents, messages]).toEqual([[], [expect.stringContaining('a.rs3')]]);
  });

  test('offsets in another unit are refused, from a program and from a file', async () => {
    const document = {
      name: 'a',
      text: SENTENCE,
      ...(await analyzer.analyze(SENTENCE, { offsets: 'bytes' })),
    };
    await expect(formatCorpus({ documents: [document] }, { format: 'rs3' })).rejects.toThrow(
      "documents[0].offsets: expected utf16, got 'bytes'",
    );
    const directory = createTempDirectory({ 'a.json': JSON.stringify(document) });
    await expect(readCorpus(join(directory, 'a.json'))).rejects.toThrow('offsets');
  });
});
