import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { findDeclaredEncoding } from './decoding';

const LINE_FEED = 0x0a;
const MAX_BYTE_ORDER_MARK_LENGTH = 4;
/** Bounds the memory for input without line breaks. It admits the longest text with every character escaped. */
export const MAX_LINE_BYTES = 100_000_000;

export interface StreamLine {
  /** 1-based. */
  readonly number: number;
  readonly text: string;
  /** Why `text` differs from the input. */
  readonly problem?: string;
}

/**
 * Yields the lines that each chunk completes, without waiting for more. The input is UTF-8 unless a byte-order mark
 * says otherwise. Only LF ends a line: `readline` also splits at U+2028, which a JSON string may contain.
 */
export async function* readLineChunks(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  maxLineBytes = MAX_LINE_BYTES,
): AsyncGenerator<StreamLine[]> {
  let parts: Buffer[] = [];
  let byteCount = 0;
  let number = 0;
  const append = (part: Buffer) => {
    byteCount += part.length;
    if (byteCount <= maxLineBytes) parts.push(part);
    else parts = [];
  };
  const endLine = (): StreamLine => {
    const bytes = Buffer.concat(parts);
    const isTooLong = byteCount > maxLineBytes;
    [parts, byteCount] = [[], 0];
    // Concatenated files may each start with a byte-order mark.
    const line = { number: ++number, text: bytes.toString().replace(/^\ufeff/, '') };
    if (isTooLong) return { ...line, problem: `longer than ${maxLineBytes.toLocaleString('en')} bytes` };
    return isUtf8(bytes) ? line : { ...line, problem: 'invalid UTF-8 byte sequence' };
  };
  for await (const chunk of transcodeToUtf8(chunks)) {
    const lines: StreamLine[] = [];
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      append(chunk.subarray(start, end));
      lines.push(endLine());
      start = end + 1;
    }
    append(chunk.subarray(start));
    if (lines.length > 0) yield lines;
  }
  if (byteCount > 0) yield [endLine()];
}

async function* transcodeToUtf8(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
  let prefix: Buffer | undefined = Buffer.alloc(0);
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  for await (let chunk of chunks) {
    if (prefix) {
      chunk = prefix = Buffer.concat([prefix, chunk]);
      if (prefix.length < MAX_BYTE_ORDER_MARK_LENGTH && !prefix.includes(LINE_FEED)) continue;
      const encoding = findDeclaredEncoding(prefix.subarray(0, MAX_BYTE_ORDER_MARK_LENGTH), {}) ?? 'UTF-8';
      if (encoding !== 'UTF-8') decoder = iconv.getDecoder(encoding);
      prefix = undefined;
    }
    yield decoder ? Buffer.from(decoder.write(chunk)) : chunk;
  }
  yield prefix ?? Buffer.from(decoder?.end() ?? '');
}
