import { isUtf8 } from 'node:buffer';
import sniffEncoding from 'html-encoding-sniffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { FormatError } from '../../formats/format-error';

export interface DecodeOptions {
  /** The encoding of input that has no byte-order mark and declares none. By default it is detected. */
  readonly encoding?: string;
  /** The charset that the transport declares, as in `Content-Type`. Only a byte-order mark overrides it. */
  readonly charset?: string;
  /** Whether `<meta charset>` counts as a declaration. An XML declaration always does. */
  readonly isHtml?: boolean;
  /** Receives a message that names the source and the lines with undecodable bytes. */
  readonly onWarning?: (message: string) => void;
}

const REPLACEMENT_CHARACTER = 0xfffd;
const MAX_REPORTED_LINES = 10;

export function isSupportedEncoding(encoding: string): boolean {
  return iconv.encodingExists(encoding);
}

/**
 * Decodes `bytes` and strips the byte-order mark. Each invalid sequence becomes one U+FFFD and affects no other
 * character. Throws a `FormatError` for binary data. `sourceName` is for the warning.
 */
export function decodeText(bytes: Buffer, sourceName: string, options: DecodeOptions = {}): string {
  const encoding = findDeclaredEncoding(bytes, options) ?? options.encoding ?? detectEncoding(bytes);
  if (!isSupportedEncoding(encoding)) throw new FormatError(`unsupported encoding "${encoding}"`);
  const text = iconv.decode(bytes, encoding);
  // Valid UTF-8 may contain U+FFFD literally.
  const lineNumbers = options.onWarning && !isUtf8(bytes) ? findReplacementLines(text) : [];
  if (lineNumbers.length > 0) options.onWarning?.(formatWarning(sourceName, encoding, lineNumbers));
  return text;
}

export function findDeclaredEncoding(
  bytes: Buffer,
  { charset, isHtml = false }: DecodeOptions,
): string | null {
  const encoding = sniffEncoding(bytes, {
    xml: !isHtml,
    transportLayerEncodingLabel: charset,
    defaultEncoding: null,
  });
  // The web's standards have no UTF-32, whose little-endian byte-order mark starts like that of UTF-16.
  return encoding === 'UTF-16LE' && bytes[2] === 0 && bytes[3] === 0 ? 'UTF-32LE' : encoding;
}

function detectEncoding(bytes: Buffer): string {
  if (isMostlyUtf8(bytes)) return 'UTF-8';
  // jschardet matches leading capitals against file signatures, so a text that starts with "BM" would be a bitmap.
  const sample = bytes.subarray(/^[A-Z]{2}/.test(bytes.toString('latin1', 0, 2)) ? 2 : 0);
  const { encoding } = chardet.detect(sample, {
    maxBytes: bytes.length + 1,
    // With rarer encodings as candidates, a short Portuguese text can be detected as Baltic.
    encodingEra: chardet.EncodingEra.MODERN_WEB,
    compatNames: true,
    preferSuperset: true,
  });
  if (encoding === null) throw new FormatError('this is not a text file');
  return encoding;
}

/**
 * Whether valid multi-byte sequences are at least as many as invalid ones. jschardet, chardet and chardetng all rule
 * out UTF-8 for one invalid byte, and then garble every other non-ASCII character. NUL means UTF-16 or binary data.
 */
function isMostlyUtf8(bytes: Buffer): boolean {
  if (bytes.includes(0)) return false;
  if (isUtf8(bytes)) return true;
  const text = bytes.toString();
  let validSurplus = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x7f) validSurplus += code === REPLACEMENT_CHARACTER ? -1 : 1;
  }
  return validSurplus >= 0;
}

/** The 1-based numbers of the lines that contain U+FFFD. */
function findReplacementLines(text: string): number[] {
  const replacement = String.fromCharCode(REPLACEMENT_CHARACTER);
  if (!text.includes(replacement)) return [];
  return text.split(/\r\n?|\n/).flatMap((line, index) => (line.includes(replacement) ? index + 1 : []));
}

function formatWarning(sourceName: string, encoding: string, [first, ...others]: readonly number[]): string {
  const listed = others.slice(0, MAX_REPORTED_LINES).join(', ');
  const unlistedCount = others.length - MAX_REPORTED_LINES;
  return [
    `${sourceName}:${first}: invalid ${encoding} byte sequence, read as U+FFFD`,
    others.length > 0 ? `; also on ${others.length > 1 ? 'lines' : 'line'} ${listed}` : '',
    unlistedCount > 0 ? ` and ${unlistedCount} more` : '',
  ].join('');
}
