import type { Range } from './range';

/** Language-specific tokenisation rules. Word arguments are lower-case, with straight apostrophes. */
export interface TokenizerRules {
  toLowerCase(text: string): string;
  /** Whether the full stop after `word` belongs to its token. */
  isAbbreviation(word: string, followingText: string): boolean;
  /** Whether a hyphen after `word` stays inside the token, as in "co-operate". */
  keepsHyphen(word: string): boolean;
  /** The length of the word-final clitic that forms a separate token, or 0. */
  getCliticLength(word: string): number;
  /** The surface form of two tokens that corpora split, such as "do" for "de o"; otherwise undefined. */
  mergeTokens?(first: string, second: string): string | undefined;
}

const WORD_CHARACTER = String.raw`[\p{L}\p{N}\p{M}_\u00ad]`;
/** A full stop before 2 to 4 lower-case letters is word-internal, as in "example.org" and "package.json". */
const WORD = String.raw`${WORD_CHARACTER}+(?:(?:['’&]|\.(?=[a-z]{2,4}(?!${WORD_CHARACTER})))${WORD_CHARACTER}+){0,8}`;
const TOKEN = new RegExp(
  [
    String.raw`(?:https?://|www\.)[^\s<>"“”]*[^\s<>"“”'’.,;:!?)\]]`,
    String.raw`[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64}){1,8}`,
    String.raw`(?:\p{L}{1,2}\.){2,8}(?!\p{L})`,
    String.raw`\d{1,20}(?:[.,:/]\d{1,20}){1,8}`,
    // A clitic that was already split off, as in corpus files.
    String.raw`(?<=\s)['’](?:s|m|d|re|ve|ll)(?=\s|$)`,
    `(${WORD})`,
    String.raw`\.{2,}|[!?]+|-{2,}|={2,}|\*{2,}|#{2,}|''|\x60\x60`,
    String.raw`\S(?:[\p{M}\p{Emoji_Modifier}]|\u200d\S){0,16}`,
  ].join('|'),
  'gu',
);
const HYPHENATED_PARTS = new RegExp(`(?:-${WORD}){1,4}`, 'uy');
const INITIAL = /^(?!I$)\p{Lu}$/u;

/** Splits `text` into word and punctuation tokens that cover every non-whitespace character. */
export function tokenize(text: string, rules: TokenizerRules): Range[] {
  const tokens: Range[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const start = match.index;
    if (!match[1]) {
      tokens.push({ start, end: TOKEN.lastIndex });
      continue;
    }
    const end = (TOKEN.lastIndex = findWordEnd(text, start, TOKEN.lastIndex, rules));
    const cliticStart =
      end - rules.getCliticLength(rules.toLowerCase(text.slice(start, end)).replaceAll('’', "'"));
    if (start < cliticStart && cliticStart < end) {
      tokens.push({ start, end: cliticStart }, { start: cliticStart, end });
    } else tokens.push({ start, end });
  }
  return tokens;
}

/** Extends `end` over an abbreviation's full stop or the remainder of a hyphenated word. */
function findWordEnd(text: string, start: number, end: number, rules: TokenizerRules): number {
  if (text[end] !== '.' && text[end] !== '-') return end;
  const word = text.slice(start, end).normalize();
  if (text[end] === '.') {
    const followingText = text.slice(end + 1, end + 8).trimStart();
    const includesFullStop =
      INITIAL.test(word) || rules.isAbbreviation(rules.toLowerCase(word), followingText);
    return includesFullStop && text[end + 1] !== '.' ? end + 1 : end;
  }
  HYPHENATED_PARTS.lastIndex = end;
  const isHyphenated = rules.keepsHyphen(rules.toLowerCase(word)) && HYPHENATED_PARTS.test(text);
  return isHyphenated ? HYPHENATED_PARTS.lastIndex : end;
}
