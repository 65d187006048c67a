import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { type DecodeOptions, decodeText } from '../../server/src/storage/files/decoding';
import { readTextFile } from '../../server/src/storage/files/read-files';
import { createTempDirectory } from '../support/command';

const ENGLISH = 'The café was closed, so we didn’t stay.';
const PORTUGUESE = 'Não saímos de casa porque a estação não abriu.';
const TURKISH = 'Yağmur yağdığı için çocuklar dışarı çıkamadı.';

/** Strings are encoded as UTF-8, and numbers are single bytes. */
const joinBytes = (...parts: (string | number)[]) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : Buffer.of(part))));

function decode(bytes: Buffer, options?: DecodeOptions) {
  const warnings: string[] = [];
  const text = decodeText(bytes, 'a.txt', { ...options, onWarning: (message) => warnings.push(message) });
  return { text, warnings };
}

describe('UTF-8', () => {
  test.each([ENGLISH, PORTUGUESE, TURKISH, 'Só.'])('keeps "%s" intact around any invalid byte', (text) => {
    for (let byte = 0x80; byte <= 0xff; byte++) {
      expect(decode(joinBytes(`${text}\r\n\r\n1 `, byte, ' 2'))).toEqual({
        text: `${text}\r\n\r\n1 \ufffd 2`,
        warnings: ['a.txt:3: invalid UTF-8 byte sequence, read as U+FFFD'],
      });
    }
  });

  test('reports a character that is truncated at the end', () =>
    expect(decode(Buffer.from('Não há').subarray(0, -1)).text).toBe('Não h\ufffd'));

  test('gives one warning for many invalid lines', () => {
    const bytes = Buffer.concat(Array.from({ length: 14 }, () => joinBytes(PORTUGUESE, 0x96, '\n')));
    expect(decode(bytes).warnings).toEqual([
      expect.stringMatching(/^a\.txt:1: .*; also on lines 2, 3, .*, 11 and 3 more$/),
    ]);
  });

  test.each([
    ['a tar signature', `${'a'.repeat(255)} custar caro.`],
    ['a bitmap signature', 'BMW closed a plant.'],
    ['an executable signature', 'MZ'],
    ['an MP3 signature', 'ID3 grows a tree.'],
    ['a literal U+FFFD', 'It shows \ufffd here.'],
    ['a quoted charset', `Write <meta charset="koi8-r"> first. ${PORTUGUESE}`],
    ['nothing', ''],
  ])('with %s is text', (_, text) => expect(decode(Buffer.from(text))).toEqual({ text, warnings: [] }));
});

test.each([
  ['windows-1252', ENGLISH, false],
  ['windows-1252', PORTUGUESE, false],
  ['windows-1254', TURKISH, false],
  ['windows-1254', `BM sözcüsü konuştu. ${TURKISH}`, false],
  ['utf-8', TURKISH, true],
  ['utf-16le', TURKISH, true],
  ['utf-16be', TURKISH, true],
  ['utf-16le', ENGLISH, false],
  ['utf-32le', TURKISH, true],
  ['utf-32be', TURKISH, true],
])('undeclared %s is detected (%#)', (encoding, text, addBOM) =>
  expect(decode(iconv.encode(text, encoding, { addBOM }))).toEqual({ text, warnings: [] }),
);

test('binary data is rejected', () =>
  expect(() => decode(readFileSync('media/icon.png'))).toThrow('not a text file'));

describe('precedence', () => {
  // Detection takes these bytes for Windows-1252.
  const AMBIGUOUS = 'The sign says ı and nothing more.';
  const createXml = (encoding: string) => `<?xml version="1.0" encoding="${encoding}"?><a>${AMBIGUOUS}</a>`;

  test.each<[string, string, DecodeOptions]>([
    ['the option over detection', AMBIGUOUS, { encoding: 'windows-1254' }],
    ['the transport over the option', AMBIGUOUS, { charset: 'iso-8859-9', encoding: 'koi8-r' }],
    ['the transport over the XML declaration', createXml('UTF-8'), { charset: 'iso-8859-9' }],
    ['the XML declaration over the option', createXml('ISO-8859-9'), { encoding: 'koi8-r' }],
    ['the XML declaration over an unknown charset', createXml('ISO-8859-9'), { charset: 'none' }],
    ['a meta element in HTML', `<meta charset=windows-1254>${AMBIGUOUS}`, { isHtml: true }],
  ])('%s', (_, text, options) => expect(decode(iconv.encode(text, 'windows-1254'), options).text).toBe(text));

  test('a byte-order mark over all else', () =>
    expect(decode(Buffer.from(`\ufeff${TURKISH}`), { charset: 'koi8-r', encoding: 'koi8-r' }).text).toBe(
      TURKISH,
    ));

  test('a .lens file is UTF-8, whatever its bytes or the option suggest', () => {
    const directory = createTempDirectory({ 'a.lens': joinBytes('= Não ', 0x93, 'sei', 0x94) });
    expect(readTextFile(join(directory, 'a.lens'), { encoding: 'windows-1252' })).toBe(
      '= Não \ufffdsei\ufffd',
    );
  });
});
