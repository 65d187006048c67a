import { mapPacked } from './packed-array';
import type { Range } from './range';

const DOUBLE_QUOTE = /^(?:["“”„«»]|''|``)$/;
const SINGLE_QUOTE = /^['‘’`]$/;
const DASH = /^(?:[-‐‑–—―]|-{2,3})$/;
const WHITESPACE_OR_EMPTY = /^\s?$/;
const BEFORE_OPENING_QUOTE = /^[\s([{—–-]?$/;
const AFTER_CLOSING_QUOTE = /^[\s.,;:!?)\]}—–-]?$/;
const ASCII_WORD = /^[A-Za-z]{1,40}$/;
const MAX_FORM_LENGTH = 40;

/**
 * Returns each token's form without typographic variation: accents are NFC-composed, quotation marks are
 * reduced to opening or closing, dashes to hyphen or em dash, and digits to 0. If `isTokenised`, all
 * punctuation is surrounded by spaces, so spacing is not used as evidence.
 */
export function normalizeTokens(text: string, tokens: readonly Range[], isTokenised: boolean): string[] {
  let isInsideQuote = false;
  return mapPacked(tokens, ({ start, end }) => {
    const form = text.slice(start, end);
    if (ASCII_WORD.test(form)) return form;
    const before = text.charAt(start - 1);
    const after = text.charAt(end);
    if (DOUBLE_QUOTE.test(form)) {
      isInsideQuote = isOpeningQuote(form, before, after) ?? !isInsideQuote;
      return isInsideQuote ? '“' : '”';
    }
    if (SINGLE_QUOTE.test(form)) return isOpeningQuote(form, before, after) ? '‘' : "'";
    if (DASH.test(form)) return isHyphen(form, before, after, isTokenised) ? '-' : '—';
    if (/^(?:…|\.{2,})$/.test(form)) return '…';
    if (/^(?:https?:|www\.)|.@./.test(form)) return '<address>';
    const composed = form.slice(0, MAX_FORM_LENGTH * 3).normalize();
    return composed
      .slice(0, MAX_FORM_LENGTH)
      .replaceAll('’', "'")
      .replaceAll('\u00ad', '')
      .replace(/\d/g, '0');
  });
}

/** Returns undefined if the adjacent characters `before` and `after` are inconclusive. */
function isOpeningQuote(quote: string, before: string, after: string): boolean | undefined {
  if (!before || !after) return !before;
  const hasOpeningContext = BEFORE_OPENING_QUOTE.test(before);
  if (hasOpeningContext !== AFTER_CLOSING_QUOTE.test(after)) return hasOpeningContext;
  if (!WHITESPACE_OR_EMPTY.test(before) || /^["']$/.test(quote)) return undefined;
  return '“„«``‘'.includes(quote);
}

function isHyphen(dash: string, before: string, after: string, isTokenised: boolean): boolean {
  if (dash.length > 1 || dash === '—' || dash === '―') return false;
  return isTokenised ? dash !== '–' : !WHITESPACE_OR_EMPTY.test(before) && !WHITESPACE_OR_EMPTY.test(after);
}

/** Removes non-letters, case and diacritics, for comparing words regardless of spelling variants. */
export function foldToLetters(text: string): string {
  return text.normalize('NFD').replace(/\P{L}/gu, '').toLowerCase().replaceAll('ı', 'i');
}
