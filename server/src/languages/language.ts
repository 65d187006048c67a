import type { TokenizerRules } from '../text/tokenizer';

/** A word with its Universal Dependencies annotation. */
export interface MorphologicalWord {
  /** In lower case. */
  readonly form: string;
  readonly upos: string;
  readonly xpos: string;
  readonly features: string;
}

/** The inflection label of a word that is negated by an affix. */
export const NEGATIVE_POLARITY = 'Neg';

/** The language-specific rules of the pipeline. Everything else is learnt from data. */
export interface Language extends TokenizerRules {
  /** ISO 639-1. */
  readonly code: string;
  /** ISO 639-3. */
  readonly threeLetterCode?: string;
  readonly name: string;
  /** Lower-case words that negate a clause. */
  readonly negators: ReadonlySet<string>;
  /**
   * Alternative lexicalisations, keyed by default sense: phrases that always signal a relation at the start
   * of an EDU, as space-separated lower-case tokens. They are too rare in the corpora to be learnt.
   */
  readonly altLexes: Readonly<Record<string, readonly string[]>>;
  /** If true, the model build trains a lemmatiser for the language. */
  readonly isAgglutinative?: boolean;
  /** The clause-linking (converb) suffix of a lower-case word, determined from its spelling alone. */
  findLinkingSuffix?(word: string): string | undefined;
  /**
   * The space-separated inflection labels that the tagger predicts in addition to the UPOS tag. They may
   * include the result of `findLinkingSuffix`.
   */
  getInflection(word: MorphologicalWord): string;
  /** The display name of an inflection label, such as "past tense". */
  describeInflection(label: string): string | undefined;
}

/** The value of a Universal Dependencies feature, such as `Past` for `Tense`. */
export function getMorphologicalFeature({ features }: MorphologicalWord, name: string): string | undefined {
  return features
    .split('|')
    .find((feature) => feature.startsWith(`${name}=`))
    ?.slice(name.length + 1);
}
