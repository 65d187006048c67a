import type { BoundaryConstraint } from '../../discourse/types';
import type { Term } from '../../ml/features/term';
import { findOverlapping, type Range } from '../../text/range';
import type { LexiconIndex } from './connective-lexicon';
import { buildPhrases, type Phrase } from './syntax/phrase';
import type { Sentence, Token } from './syntax/token';

/** Sorted hashes of the stems of content words. */
export type KeywordHashes = Int32Array;

export function collectKeywords(sentences: readonly Sentence[]): KeywordHashes {
  const stems: number[] = [];
  for (const tokens of sentences) {
    for (const { tag, lexeme } of tokens) if (tag.isContent) stems.push(lexeme.stem.hash);
  }
  return new Int32Array(stems).sort();
}

/** The size of the multiset intersection of `a` and `b`. */
export function countSharedKeywords(a: KeywordHashes, b: KeywordHashes): number {
  let sharedCount = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const difference = a[i] - b[j];
    if (difference <= 0) i++;
    if (difference >= 0) j++;
    if (difference === 0) sharedCount++;
  }
  return sharedCount;
}

/** A parsed sentence with the derived data that the discourse stages read repeatedly. */
export class ParsedSentence {
  readonly phrases: readonly Phrase[];
  readonly keywords: KeywordHashes;
  readonly fullSpan: TokenSpan;
  /** The sentence-final punctuation, ignoring closing quotation marks and brackets. */
  readonly finalPunctuation: Token | undefined;

  constructor(
    readonly tokens: Sentence,
    private readonly lexicon?: LexiconIndex,
    /** User constraints, keyed by the token after the boundary. */
    readonly constraints?: ReadonlyMap<Token, BoundaryConstraint>,
  ) {
    this.phrases = buildPhrases(tokens);
    this.keywords = collectKeywords([tokens]);
    this.fullSpan = new TokenSpan(this, tokens);
    const last = tokens.findLast(({ lexeme }) => !"”')]".includes(lexeme.word.text));
    this.finalPunctuation = last?.lexeme.isPunctuation ? last : undefined;
  }

  /** Returns the candidate connective that starts at `token`. See `LexiconIndex.findCueAt`. */
  findCueAt(token: Token | undefined): Term | undefined {
    return token && this.lexicon?.findCueAt(this.tokens, token.index);
  }
}

/** An ordered, possibly discontinuous token sequence of one sentence: an EDU, a nucleus or an argument. */
export class TokenSpan {
  /** The phrase headed by the span's highest word in the dependency tree. */
  readonly headPhrase: Phrase;
  /** The index in `tokens` of the first token that is not punctuation. */
  private readonly firstWordIndex: number;

  constructor(
    readonly sentence: ParsedSentence,
    readonly tokens: readonly Token[],
  ) {
    this.firstWordIndex = Math.max(0, tokens.findIndex(isWord));
    let headPhrase = sentence.phrases[tokens[this.firstWordIndex].index];
    for (const token of tokens) {
      const phrase = sentence.phrases[token.index];
      if (phrase.depth < headPhrase.depth && isWord(token)) headPhrase = phrase;
    }
    this.headPhrase = headPhrase;
  }

  get firstToken(): Token {
    return this.tokens[0];
  }

  get lastToken(): Token {
    return this.tokens[this.tokens.length - 1];
  }

  /** Returns the token `offset` positions after the first word. */
  getTokenFromFirstWord(offset: number): Token | undefined {
    return this.tokens.at(this.firstWordIndex + offset);
  }

  has(token: Token | undefined): boolean {
    return token !== undefined && this.tokens.includes(token);
  }

  /**
   * Returns the span without its initial candidate connective, or itself if it has none or no word would
   * remain.
   */
  dropInitialCue(): TokenSpan {
    const { sentence, tokens, firstWordIndex } = this;
    const cue = sentence.findCueAt(tokens[firstWordIndex]);
    const cueEnd = cue && firstWordIndex + cue.text.split(' ').length;
    const nextWordIndex = cueEnd ? tokens.findIndex((token, index) => index >= cueEnd && isWord(token)) : -1;
    return nextWordIndex < 0 ? this : new TokenSpan(sentence, tokens.slice(nextWordIndex));
  }

  /** Returns the union with `other`, a disjoint span of the same sentence. */
  merge(other: TokenSpan): TokenSpan {
    return new TokenSpan(
      this.sentence,
      [...this.tokens, ...other.tokens].sort((a, b) => a.index - b.index),
    );
  }
}

export function isWord(token: Token): boolean {
  return !token.lexeme.isPunctuation;
}

/** Returns the span of the tokens that overlap `ranges`, or undefined if they include no word. */
export function createSpanFromRanges(
  sentence: ParsedSentence,
  ranges: readonly Range[],
): TokenSpan | undefined {
  const tokens = ranges.flatMap((range) => findOverlapping(sentence.tokens, range));
  return tokens.some(isWord) ? new TokenSpan(sentence, [...new Set(tokens)]) : undefined;
}

/** Returns one character range per run of adjacent tokens, shifted by `offset`. */
export function getTokenRanges(tokens: readonly Token[], offset = 0): Range[] {
  const ranges: Range[] = [];
  let runStart = 0;
  tokens.forEach((token, i) => {
    if (tokens.at(i + 1)?.index === token.index + 1) return;
    ranges.push({ start: offset + tokens[runStart].start, end: offset + token.end });
    runStart = i + 1;
  });
  return ranges;
}

/**
 * Selects the span that represents a multi-sentence first argument: its last question, or else its last span.
 */
export function selectRepresentativeSpan(spans: readonly TokenSpan[]): TokenSpan | undefined {
  return (
    spans.findLast(({ sentence }) => sentence.finalPunctuation?.lexeme.word.text === '?') ?? spans.at(-1)
  );
}
