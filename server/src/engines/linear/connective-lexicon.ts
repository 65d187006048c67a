import { group } from 'd3-array';
import { createTerm, hashText, type Term } from '../../ml/features/term';
import type { Token } from './syntax/token';

/**
 * The candidate connectives. A phrase is space-separated `getConnectiveForm` values. The keys are stored in
 * model files.
 */
export interface ConnectiveLexicon {
  /** `usualSense` is a back-off feature for phrases that do not occur in the training data. */
  readonly phrases: readonly { readonly phrase: string; readonly usualSense: string }[];
  /** Paired connectives, such as "either … or". `arg2IsFirst` is true if `first` is the part in Arg2. */
  readonly pairs: readonly {
    readonly first: string;
    readonly second: string;
    readonly arg2IsFirst: boolean;
  }[];
}

/**
 * The form by which `token` is matched against the lexicon: its linking suffix, or else its lower-case word.
 */
export function getConnectiveForm({ tag, lexeme }: Token): string {
  return (tag.linkingSuffix ?? lexeme.word).text;
}

export interface LexiconEntry {
  readonly phrase: Term;
  readonly words: readonly string[];
  readonly usualSense: Term;
}

const NO_ENTRIES: readonly never[] = [];

export class LexiconIndex {
  private readonly byFirstWord: ReadonlyMap<string, readonly (LexiconEntry & { readonly cue: Term })[]>;

  constructor({ phrases }: ConnectiveLexicon) {
    const entries = phrases
      .map(({ phrase, usualSense }) => ({
        phrase: createTerm(phrase),
        words: phrase.split(' '),
        usualSense: createTerm(usualSense),
        cue: { text: phrase, hash: hashText(usualSense) },
      }))
      .sort((a, b) => b.words.length - a.words.length);
    this.byFirstWord = new Map(group(entries, ({ words }) => words[0]));
  }

  /** Returns the entries that match at `index`, longest first. */
  findEntriesAt(tokens: readonly Token[], index: number): readonly LexiconEntry[] {
    const entries = this.byFirstWord.get(getConnectiveForm(tokens[index]));
    return entries?.filter((entry) => matchesRemainingWords(entry, tokens, index)) ?? NO_ENTRIES;
  }

  /**
   * Returns the longest match at `index` as a term whose `text` is the phrase and whose `hash` is its usual
   * sense.
   */
  findCueAt(tokens: readonly Token[], index: number): Term | undefined {
    for (const entry of this.byFirstWord.get(getConnectiveForm(tokens[index])) ?? NO_ENTRIES) {
      if (matchesRemainingWords(entry, tokens, index)) return entry.cue;
    }
    return undefined;
  }
}

/** Whether the entry's words, from the second on, match the tokens after `index`. */
function matchesRemainingWords({ words }: LexiconEntry, tokens: readonly Token[], index: number): boolean {
  if (index + words.length > tokens.length) return false;
  for (let offset = 1; offset < words.length; offset++) {
    if (getConnectiveForm(tokens[index + offset]) !== words[offset]) return false;
  }
  return true;
}
