// Text width is estimated from Arial's metrics, so that exported files and the webview get the same layout.
import { sum } from 'd3-array';

const CHARACTER_WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/\p{M}/u, 0],
  [/[ijlıíI.,;:!|'’‘ tfİ]/, 0.27],
  [/[r()[\]"“”-]/, 0.34],
  [/[mwMW%@—…]/, 0.88],
  [/[\u{2e80}-\u{10ffff}]/u, 1.1],
  [/\p{Lu}/u, 0.71],
];
const DEFAULT_CHARACTER_WIDTH = 0.56;
const widthCache = new Map<string, number>();

function getCharacterWidth(character: string): number {
  let width = widthCache.get(character);
  if (width === undefined) {
    widthCache.set(
      character,
      (width = CHARACTER_WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? DEFAULT_CHARACTER_WIDTH),
    );
  }
  return width;
}

export function measureText(text: string, fontSize: number): number {
  return fontSize * sum(text, getCharacterWidth);
}

/** Splits after each space, and after each hyphen that follows a letter. */
export function splitAtBreakPoints(text: string): string[] {
  return text.split(/(?<= |\p{L}-)/u);
}

/** Returns lines no wider than `width`. A word is split only if it alone exceeds `width`. */
export function wrapText(text: string, width: number, fontSize: number): string[] {
  const lines = [''];
  let lineWidth = 0;
  for (const piece of splitAtBreakPoints(text)) {
    const fitsOnLine = measureText(piece.trimEnd(), fontSize) <= width;
    for (const part of fitsOnLine ? [piece] : (piece.match(/\P{M}\p{M}*/gu) ?? [])) {
      if (lineWidth > 0 && lineWidth + measureText(part.trimEnd(), fontSize) > width) {
        lines.push('');
        lineWidth = 0;
      }
      lines[lines.length - 1] += part;
      lineWidth += measureText(part, fontSize);
    }
  }
  return lines.map((line) => line.trimEnd());
}
