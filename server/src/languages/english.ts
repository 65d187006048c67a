import { createWordSet } from '../text/word-set';
import type { Language } from './language';

const ABBREVIATIONS = createWordSet(`
  mr mrs ms messrs dr prof rev hon st mt ft sr jr gen col lt sgt capt gov sen rep pres
  inc ltd co corp bros dept univ ave blvd rd approx est etc vs cf al ca viz ibid eds
  jan feb apr aug sept oct nov dec tsp tbsp oz lbs`);
/** Abbreviations only before a number; otherwise ordinary words. */
const ABBREVIATIONS_BEFORE_NUMBER = createWordSet(
  'no nos fig figs eq vol ch sec art p pp c b d mar jun jul sep',
);
const PREFIXES = createWordSet(`
  anti co counter cross de e ex inter intra macro micro mid mini multi neo non over pan post pre pro
  proto pseudo quasi re semi sub super trans ultra un under vice`);
const CLITIC = /(?:n't|'(?:s|m|d|re|ve|ll)|(?<=^can)not|(?<=^gon|^wan)na|(?<=^got)ta)$/;
const INFLECTION_NAMES: Readonly<Partial<Record<string, string>>> = {
  VB: 'base form',
  VBD: 'past tense',
  VBG: '-ing form',
  VBN: 'past participle',
  VBP: 'present tense',
  VBZ: 'present tense',
  MD: 'modal',
  WDT: 'relative or question word',
  WP: 'relative or question word',
  WRB: 'relative or question word',
  TO: 'infinitive marker',
  JJR: 'comparative',
  RBR: 'comparative',
};

const ALT_LEXES = {
  'Contingency.Cause.Result': [
    "that 's why",
    'that is why',
    'this is why',
    'which is why',
    'for this reason',
    'for that reason',
    'this means',
    'that means',
    'which means',
    'this led to',
    'resulting in',
    'the result is',
    'the result was',
  ],
  'Contingency.Cause.Reason': ['the reason is', 'the reason was', 'one reason is'],
  'Expansion.Instantiation.Arg2-as-instance': ['one example is', 'an example is', 'examples include'],
};

/** Tokens follow the conventions of the GUM and EWT treebanks. */
export const english: Language = {
  code: 'en',
  threeLetterCode: 'eng',
  name: 'English',
  negators: createWordSet("not n't no never nobody nothing none neither nor hardly"),
  altLexes: ALT_LEXES,
  toLowerCase: (text) => text.toLowerCase(),
  isAbbreviation: (word, followingText) =>
    ABBREVIATIONS.has(word) || (ABBREVIATIONS_BEFORE_NUMBER.has(word) && /^\d/.test(followingText)),
  keepsHyphen: (word) => PREFIXES.has(word),
  getCliticLength: (word) => CLITIC.exec(word)?.[0].length ?? 0,
  getInflection: ({ xpos }) => xpos,
  describeInflection: (label) => INFLECTION_NAMES[label],
};
