import { greatest } from 'd3-array';
import type { ConnectiveLexicon } from '../../../server/src/engines/linear/connective-lexicon';
import type { DimlexEntry } from '../../../server/src/formats/dimlex';
import type { Language } from '../../../server/src/languages/language';
import { normalizeTokens } from '../../../server/src/text/normalization';
import { tokenize } from '../../../server/src/text/tokenizer';
import { resolvePdtb3Sense } from './pdtb3-senses';

const GAP = /\s*(?:\.{3,}|…)\.?\s*/;

/** The frequency of each sense of each connective, merged from lexicons and tables. */
export class ConnectiveSenseCounts {
  private readonly counts = new Map<string, Map<string, number>>();

  constructor(private readonly language: Language) {
    for (const [sense, phrases] of Object.entries(language.altLexes)) {
      for (const phrase of phrases) this.addCount(phrase, sense, 1);
    }
  }

  addLexicon(entries: readonly DimlexEntry[]): this {
    for (const { word, spellings, senses } of entries) {
      const phrases = GAP.test(word) ? [word] : spellings.map((parts) => parts.join(' … '));
      for (const phrase of new Set(phrases.flatMap((text) => this.normalizePhrase(text) ?? []))) {
        for (const { sense, count = 1 } of senses) this.addCount(phrase, sense, count);
      }
    }
    return this;
  }

  /** Each line of `table` has the form `so, thus: result 9, conjunction 1`. */
  addTable(table: string): this {
    for (const line of table.trim().split(/\s*\n\s*/)) {
      const [phrases, senses] = line.split(': ').map((list) => list.split(', '));
      for (const [sense, count] of senses.map((item) => item.split(' '))) {
        if (!resolvePdtb3Sense(sense)) {
          throw new Error(`Unknown PDTB 3 sense "${sense}" in table line "${line}".`);
        }
        for (const phrase of phrases) this.addCount(phrase, sense, Number(count));
      }
    }
    return this;
  }

  /**
   * Removes comma-separated phrases whose discourse usage is too rare for the syntactic rules to identify.
   */
  removePhrases(phraseList: string): this {
    for (const phrase of phraseList.split(', ')) this.counts.delete(phrase);
    return this;
  }

  getSenseCounts(phrase: string): [sense: string, count: number][] {
    return [...(this.counts.get(phrase) ?? [])];
  }

  get lexicon(): ConnectiveLexicon {
    const entries = [...this.counts.keys()].map((phrase) => ({
      parts: phrase.split(GAP),
      usualSense: greatest(this.getSenseCounts(phrase), ([, count]) => count)?.[0] ?? '',
    }));
    const [single, paired] = [1, 2].map((length) => entries.filter(({ parts }) => parts.length === length));
    // If a part of a paired connective is also a connective on its own, that entry's sense takes precedence.
    const senses = new Map(
      [...paired, ...single].flatMap(({ parts, usualSense }) => parts.map((part) => [part, usualSense])),
    );
    return {
      phrases: [...senses].map(([phrase, usualSense]) => ({ phrase, usualSense })),
      pairs: paired.map(({ parts: [first, second] }) => ({ first, second, arg2IsFirst: false })),
    };
  }

  private addCount(phrase: string, senseName: string, count: number): void {
    const sense = resolvePdtb3Sense(senseName);
    if (!sense || !phrase) return;
    const counts = this.counts.get(phrase) ?? new Map<string, number>();
    this.counts.set(phrase, counts.set(sense, (counts.get(sense) ?? 0) + count));
  }

  /** Returns undefined for a suffix that `Language.findLinkingSuffix` does not recognise. */
  private normalizePhrase(phrase: string): string | undefined {
    const { language } = this;
    const normalizeWords = (text: string) =>
      language.toLowerCase(normalizeTokens(text, tokenize(text, language), true).join(' '));
    const suffixMatch = /^-(\S+)(.*)/.exec(phrase);
    if (!suffixMatch) return phrase.split(GAP).map(normalizeWords).join(' … ');
    const suffix = language.findLinkingSuffix?.(suffixMatch[1]);
    return suffix && `${suffix} ${normalizeWords(suffixMatch[2])}`.trim();
  }
}
