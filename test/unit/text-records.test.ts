import { expect, test } from 'vitest';
import { formatRecordLine, parseTextRecord } from '../../server/src/formats/text-records';
import { readLineChunks, type StreamLine } from '../../server/src/storage/files/line-stream';

const parseRecord = (line: string) => parseTextRecord(line, { textField: 'text', idField: 'id' });

async function readLines(bytes: Buffer, chunkLength: number, maxLineBytes?: number): Promise<StreamLine[]> {
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkLength) }, (_, index) =>
    bytes.subarray(index * chunkLength, (index + 1) * chunkLength),
  );
  const lines: StreamLine[] = [];
  for await (const chunk of readLineChunks(chunks, maxLineBytes)) lines.push(...chunk);
  return lines;
}

test.each(['12345678901234567890', '1.0', '1e400', '"0\\"7"', 'null', '{"id": [9007199254740993]}'])(
  'the id %s is kept as written',
  (id) => {
    const line = `{"meta": {"id": 1}, "id": 2, "id": ${id}, "text": "A"}`;
    expect(parseRecord(line)).toEqual({ id, text: 'A' });
  },
);

test.each([
  ['{"id": 1, "text": null}', '1', '"text": expected a string, got null'],
  ['{"id": 1, "body": "A"}', '1', 'no field "text" among ["id","body"]'],
  ['["A"]', 'null', 'got an array'],
  ['{"id": 1, "text": "A', 'null', 'got invalid JSON'],
  ['[', 'null', 'the start of an array'],
  ['{}\r{}', 'null', 'CR instead of LF'],
  ['\r', 'null', 'got a blank line'],
])('%s is an error', (line, id, message) => {
  expect(parseRecord(line)).toEqual({ id, error: expect.stringContaining(message) as string });
});

test('an output line has no character that any reader takes for a line break', () => {
  const text = 'a\u2028b\u2029c\u0085d\n';
  const line = formatRecordLine('1', { text });
  expect(line).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(line)).toEqual({ id: 1, text });
});

test.each([
  ['UTF-8', (text: string) => Buffer.from(text)],
  ['UTF-8 with a byte-order mark', (text: string) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('lines in %s do not depend on the chunks', async (_, encodeText) => {
  const expected = ['é😀\u2028a\r', '', 'last'];
  for (const chunkLength of [1, 3, 1000]) {
    expect(await readLines(encodeText(expected.join('\n')), chunkLength)).toEqual(
      expected.map((text, index) => ({ number: index + 1, text })),
    );
  }
});

test('an undecodable or overlong line affects no other', async () => {
  expect(await readLines(Buffer.from('café\n123456789\nok\n', 'latin1'), 2, 8)).toMatchObject([
    { problem: 'invalid UTF-8 byte sequence' },
    { problem: 'longer than 8 bytes', text: '' },
    { number: 3, text: 'ok' },
  ]);
});
