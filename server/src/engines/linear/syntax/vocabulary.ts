import { bisectLeft } from 'd3-array';
import type { Language } from '../../../languages/language';
import { createTerm, hashText, type Term } from '../../../ml/features/term';

/**
 * Cluster and capitalisation classes of frequent words, induced from unlabelled text. The keys are stored in
 * model files.
 */
export interface WordClasses {
  /** Hashes of lower-case words, sorted. */
  readonly words: Int32Array;
  /** For each word, `packWordClass` of its cluster and its capitalisation. */
  readonly classes: Uint16Array;
}

/**
 * `capitalisation` ranges from 1 (rarely capitalised inside a sentence) to 3 (almost always); 0 is unknown.
 */
export function packWordClass(cluster: number, capitalisation: number): number {
  return (cluster << 2) | capitalisation;
}

/** The context-independent attributes of a word form. */
export interface Lexeme {
  /** The lower-case form. */
  readonly word: Term;
  /** The lemma or, in a language with no lemmatiser, the first five letters. */
  readonly stem: Term;
  /** Hashes of the letters after the stem, and of the first two and four of those. */
  readonly ending: number;
  readonly endingPrefix2: number;
  readonly endingPrefix4: number;
  /** The hash of `Language.findLinkingSuffix`, which ignores the part of speech; the tagger disambiguates. */
  readonly linkingSuffixHash: number;
  /** Letter case and digits, as in "Xx" or "0.0". */
  readonly shape: Term;
  /** Hashes of the first or last N letters. */
  readonly prefix1: number;
  readonly prefix3: number;
  readonly suffix1: number;
  readonly suffix2: number;
  readonly suffix3: number;
  readonly suffix4: number;
  /** `text` is the word and `hash` is its cluster id, or -1 if it has none. */
  readonly cluster: Term;
  readonly capitalisation: number;
  readonly isPunctuation: boolean;
  readonly isLowerCase: boolean;
  readonly isNegator: boolean;
}

const MAX_CACHED_LEXEMES = 30_000;

/** Creates and caches lexemes. The cache is cleared at `MAX_CACHED_LEXEMES` entries. */
export class Vocabulary {
  private readonly lexemes = new Map<string, Lexeme>();

  constructor(
    readonly language: Language,
    private readonly wordClasses: WordClasses,
    private readonly lemmatise = (word: string) => word.slice(0, 5),
  ) {}

  getLexeme(form: string): Lexeme {
    let lexeme = this.lexemes.get(form);
    if (!lexeme) {
      if (this.lexemes.size >= MAX_CACHED_LEXEMES) this.lexemes.clear();
      // Copied, because a V8 sliced string would retain the whole document.
      const copy = Array.from(form).join('');
      this.lexemes.set(copy, (lexeme = this.createLexeme(copy)));
    }
    return lexeme;
  }

  private createLexeme(form: string): Lexeme {
    const word = createTerm(this.language.toLowerCase(form));
    const { words, classes } = this.wordClasses;
    const index = bisectLeft(words, word.hash);
    const wordClass = words[index] === word.hash ? classes[index] : 0;
    const shape = form.replace(/(\p{Lu}{2,})|(\p{Lu})|(\p{L}+)|0+/gu, (_, capitals, capital, letters) =>
      capitals ? 'XX' : capital ? 'X' : letters ? 'x' : '0',
    );
    const stem = this.lemmatise(word.text);
    const ending = word.text.slice(stem.length);
    return {
      word,
      stem: stem === word.text ? word : createTerm(stem),
      ending: hashText(ending),
      endingPrefix2: hashText(ending.slice(0, 2)),
      endingPrefix4: hashText(ending.slice(0, 4)),
      linkingSuffixHash: hashText(this.language.findLinkingSuffix?.(word.text) ?? ''),
      shape: createTerm(shape),
      prefix1: hashText(word.text.slice(0, 1)),
      prefix3: hashText(word.text.slice(0, 3)),
      suffix1: hashText(word.text.slice(-1)),
      suffix2: hashText(word.text.slice(-2)),
      suffix3: hashText(word.text.slice(-3)),
      suffix4: hashText(word.text.slice(-4)),
      cluster: { text: word.text, hash: wordClass ? wordClass >> 2 : -1 },
      capitalisation: wordClass & 3,
      isPunctuation: !/[Xx0]/.test(shape),
      isLowerCase: shape.startsWith('x'),
      isNegator: this.language.negators.has(word.text),
    };
  }
}
