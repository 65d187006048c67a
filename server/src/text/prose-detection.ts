import type { ProseBlock } from './prose-block';

const SAMPLE_BLOCK_COUNT = 20;
const SAMPLE_LENGTH_PER_BLOCK = 300;
/** A sample below both minimums is classified as prose, so that a new document is analysed immediately. */
const MIN_TOKEN_COUNT = 12;
const MIN_LINE_COUNT = 3;
const WORD = /^[\p{Pi}\p{Ps}"'*_]*\p{L}[\p{L}\p{M}'’—–-]*[\p{P}]*$/u;
const LOG_LINE =
  /^\W?(?:\d{2,4}[-/:.]\d\d[-/:.]\d\d|\w{3} +\d+ \d\d:|(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\b)/;

/** Distinguishes prose from logs, tables and source code saved as plain text. */
export function isLikelyProse(blocks: readonly ProseBlock[]): boolean {
  const stride = Math.ceil(blocks.length / SAMPLE_BLOCK_COUNT);
  const lines = blocks
    .filter((_, index) => index % stride === 0)
    .flatMap(({ text }) => text.slice(0, SAMPLE_LENGTH_PER_BLOCK).split(/[\r\n]+/));
  const tokens = lines.flatMap((line) => line.match(/\S+/g) ?? []);
  const isLog =
    lines.length >= MIN_LINE_COUNT && lines.filter((line) => LOG_LINE.test(line)).length > lines.length / 2;
  const isData =
    (tokens.length >= MIN_TOKEN_COUNT || lines.length >= MIN_LINE_COUNT) &&
    tokens.filter((token) => WORD.test(token)).length < tokens.length / 2;
  return !isLog && !isData;
}
