import { getLanguage } from '../../languages';
import { COHESION_WORDS, type CohesionWords, type ConnectiveMeaning } from '../../languages/cohesion-words';
import type { Language } from '../../languages/language';

/** A connective at the start of a sentence. Offsets are in the sentence. */
export interface Opener {
  /** As the lexicon spells it, without a comma. */
  readonly phrase: string;
  /** Undefined for an ambiguous connective. */
  readonly meaning: ConnectiveMeaning | undefined;
  /** The end of its last word. */
  readonly end: number;
  /** The start of the text after it and its comma. */
  readonly clauseStart: number;
  readonly hasComma: boolean;
}

export interface ContentWords {
  readonly stems: ReadonlySet<string>;
  /** The stems of the capitalised words after the first. */
  readonly nameStems: ReadonlySet<string>;
}

/** Truncation needs no morphology, and joins derivations such as "govern" and "government" too. */
const STEM_LENGTH = 5;
const CONTENT_WORD = /[\p{L}\p{M}]{3,}/gu;
const REPLACEMENTS_PER_MEANING = 2;

/** Finds the connectives and content words of one language's sentences. */
export class WritingLexicon {
  private static readonly instances = new Map<string, WritingLexicon>();
  private readonly entries: { phrase: string; meaning: ConnectiveMeaning | undefined; pattern: string }[];
  private readonly openerPattern: RegExp;

  /** Returns undefined if the language `code` has no word lists. */
  static forLanguage(code: string): WritingLexicon | undefined {
    const words = COHESION_WORDS.get(code);
    if (words && !this.instances.has(code)) this.instances.set(code, new this(getLanguage(code), words));
    return this.instances.get(code);
  }

  private constructor(
    readonly language: Language,
    private readonly words: CohesionWords,
  ) {
    const lists = [...Object.entries(words.connectives), [undefined, words.ambiguousConnectives] as const];
    this.entries = lists.flatMap(([meaning, list]) =>
      list.split(/\|\s*/).map((entry) => ({
        phrase: entry.replace(',', ''),
        meaning: meaning as ConnectiveMeaning | undefined,
        pattern: entry.replaceAll(' ', String.raw`\s+`).replace(',', '(?=,)'),
      })),
    );
    const alternatives = this.entries.map(({ pattern }) => `(${pattern})`).join('|');
    this.openerPattern = new RegExp(String.raw`^(?:${alternatives}),?\s+`, 'u');
  }

  findOpener(sentence: string): Opener | undefined {
    const match = this.openerPattern.exec(sentence);
    if (!match) return undefined;
    const index = match.slice(1).findIndex(Boolean);
    const { phrase, meaning } = this.entries[index];
    const end = match[index + 1].length;
    return { phrase, meaning, end, clauseStart: match[0].length, hasComma: sentence[end] === ',' };
  }

  /** Returns the usual connectives of `meaning`, each of which takes a comma. */
  listReplacements(meaning: ConnectiveMeaning): string[] {
    return this.entries
      .filter((entry) => entry.meaning === meaning)
      .slice(0, REPLACEMENTS_PER_MEANING)
      .map(({ phrase }) => phrase);
  }

  extractContentWords(sentence: string): ContentWords {
    const stems = new Set<string>();
    const nameStems = new Set<string>();
    for (const { 0: word, index } of sentence.normalize().matchAll(CONTENT_WORD)) {
      const lowerCase = this.language.toLowerCase(word);
      if (this.words.stopWords?.has(lowerCase)) continue;
      const stem = lowerCase.replace(/s$/, '').slice(0, STEM_LENGTH);
      stems.add(stem);
      if (index > 1 && lowerCase !== word) nameStems.add(stem);
    }
    return { stems, nameStems };
  }

  /** Leaves a word with an inner capital, such as "iPhone", unchanged. */
  capitalize(clause: string): string {
    return clause.replace(/^\p{Ll}(?!\p{L}*\p{Lu})/u, (letter) =>
      letter.toLocaleUpperCase(this.language.code),
    );
  }
}
