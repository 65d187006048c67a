// The encoder was trained on text as people type it, so typographic variants and corpus tokenisation are undone.
import type { Range } from '../../text/range';

/** A normalised whitespace-delimited word. */
export interface TypedWord {
  text: string;
  /** For each code unit of `text`, the range of the input that it came from. */
  sources: Range[];
}

const DOUBLE_QUOTE = /^(?:[“”„«»]|''|``)$/;
const SINGLE_QUOTE = /^[‘’`]$/;
const LONG_DASH = /^(?:-{2,3}|―)$/;
const SPACED_DASH = /^[-–]$/;
/** A character sequence that stands for one mark, or a character with its combining marks. */
const CHARACTER = /''|``|-{2,3}|\.{3}|\P{M}\p{M}*|\p{M}+/gu;
const INVISIBLE = /[\s\p{Cc}\p{Cf}▁]/gu;

function normalizeCharacter(character: string): string {
  if (character.length === 1 && character >= '!' && character <= '~' && character !== '`') return character;
  if (DOUBLE_QUOTE.test(character)) return '"';
  if (SINGLE_QUOTE.test(character)) return "'";
  if (LONG_DASH.test(character)) return '—';
  return character.normalize('NFKC').replace(INVISIBLE, '').replace('‐', '-');
}

function normalizeWord(word: string, offset: number): TypedWord {
  const result: TypedWord = { text: '', sources: [] };
  for (const { 0: character, index } of word.matchAll(CHARACTER)) {
    const source = { start: offset + index, end: offset + index + character.length };
    result.text += normalizeCharacter(character);
    while (result.sources.length < result.text.length) result.sources.push(source);
  }
  return result;
}

/** If `text` is `tokenised`, its punctuation, clitics and contractions are joined to their words again. */
export function extractTypedWords(text: string, tokenised = false): TypedWord[] {
  const words = Array.from(text.matchAll(/\S+/g), (match) => normalizeWord(match[0], match.index)).filter(
    (word) => word.text !== '',
  );
  if (tokenised) return detokenize(words, text);
  return words.map((word) => (SPACED_DASH.test(word.text) ? { ...word, text: '—' } : word));
}

const ATTACHES_LEFT = /^(?:[,.;:!?)\]}%]+|n't|'(?:s|re|ve|ll|d|m)|-[\p{L}\p{N}]*|\/)$/iu;
const ATTACHES_RIGHT = /^[([{$#/-]$/;
/** Portuguese corpora write "da" as `de_ a`. */
const CONTRACTION_STEMS = new Map([
  ['de_', 'd'],
  ['em_', 'n'],
  ['por_', 'pel'],
  ['a_', 'a'],
]);

function detokenize(tokens: readonly TypedWord[], text: string): TypedWord[] {
  const words: TypedWord[] = [];
  let attachesToNext = false;
  let isInsideQuote = false;
  let contraction: Range | undefined;
  for (const token of tokens) {
    const range = { start: token.sources[0].start, end: token.sources[token.sources.length - 1].end };
    let attachesToPrevious = attachesToNext || ATTACHES_LEFT.test(token.text);
    attachesToNext = ATTACHES_RIGHT.test(token.text);
    if (/^["']$/.test(token.text)) {
      const mark = text[range.start];
      if (mark === '"') isInsideQuote = !isInsideQuote;
      attachesToNext = mark === '"' ? isInsideQuote : '“‘„«`'.includes(mark);
      attachesToPrevious ||= !attachesToNext && mark !== "'";
    }
    const stem = CONTRACTION_STEMS.get(token.text.toLowerCase());
    const spelling = stem ? matchCase(stem, token.text) : token.text.replace(/(?<=.)#$/, '');
    // A contraction maps to its preposition, since that is where corpora end a connective.
    const source = stem ? range : contraction;
    const sources = token.sources.slice(0, spelling.length).map((own) => source ?? own);
    contraction = stem ? range : undefined;
    attachesToNext ||= stem !== undefined;
    const previous = attachesToPrevious ? words.at(-1) : undefined;
    if (previous) {
      previous.text += spelling;
      for (const own of sources) previous.sources.push(own);
    } else {
      words.push({ text: spelling, sources });
    }
  }
  return words;
}

function matchCase(word: string, model: string): string {
  return /^\p{Lu}/u.test(model) ? word[0].toUpperCase() + word.slice(1) : word;
}
