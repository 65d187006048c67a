import { createWordSet } from '../text/word-set';
import {
  getMorphologicalFeature,
  type Language,
  type MorphologicalWord,
  NEGATIVE_POLARITY,
} from './language';

const ABBREVIATIONS = createWordSet(`
  dr prof doç yrd av sn op uzm müh alb gen org hz vb vs vd bkz örn krş çev yy sf mah cad sok apt tel no ltd şti`);

/** Suffixes that form adverbial clauses. Capitals in the keys are archiphonemes, which follow harmony. */
const CONVERB_SUFFIXES: Readonly<Record<string, RegExp>> = {
  '-ArAk': /[ae]r[ae]k$/,
  '-Ip': /[ıiuü]p$/,
  '-IncA': /[ıiuü]nc[ae]$/,
  '-ken': /ken$/,
  '-mAdAn': /m[ae](?:d[ae]n|ks[ıi]z[ıi]n)$/,
  '-mAktAnsA': /m[ae]kt[ae]ns[ae]$/,
  '-DIkçA': /[dt][ıiuü]kç[ae]$/,
  '-DIğIndA': /[dt][ıiuü](?:ğ|kl[ae]r)[ıiuü][mn](?:[ıiuü]z)?d[ae]$/,
  '-DIğIndAn': /[dt][ıiuü](?:ğ|kl[ae]r)[ıiuü][mn](?:[ıiuü]z)?d[ae]n$/,
  '-cAsInA': /[cç][ae]s[ıi]n[ae]$/,
  '-sA': /s[ae](?:yd[ıi])?(?:[mnk]|n[ıi]z|l[ae]r(?:d[ıi])?)?$/,
};

/** Conditional forms that are lexicalised as non-conditional connectives. */
const LEXICALIZED_CONDITIONALS = createWordSet('ise neyse oysa öyleyse yoksa');

function findLinkingSuffix(form: string): string | undefined {
  if (LEXICALIZED_CONDITIONALS.has(form)) return undefined;
  return Object.keys(CONVERB_SUFFIXES).find((suffix) => CONVERB_SUFFIXES[suffix].test(form));
}

const INFLECTION_NAMES: Readonly<Partial<Record<string, string>>> = {
  Part: 'participle',
  Vnoun: 'verbal noun',
  Pres: 'present tense',
  Past: 'past tense',
  Fut: 'future tense',
  [NEGATIVE_POLARITY]: 'negative',
  Acc: 'accusative',
  Dat: 'dative',
  Loc: 'locative',
  Abl: 'ablative',
  Gen: 'genitive',
  Ins: 'instrumental',
  Pred: 'with a copula',
};

function getVerbInflection(word: MorphologicalWord): string {
  const verbForm = getMorphologicalFeature(word, 'VerbForm');
  const tense = getMorphologicalFeature(word, 'Tense');
  if (verbForm === 'Part' || verbForm === 'Vnoun') return verbForm;
  if (verbForm === 'Conv' || !tense) return 'Part';
  return tense === 'Pres' || tense === 'Fut' ? tense : 'Past';
}

function getInflection(word: MorphologicalWord): string {
  const { upos, form } = word;
  const suffix = findLinkingSuffix(form);
  if (upos === 'VERB' || upos === 'AUX') {
    const label = suffix ?? getVerbInflection(word);
    return getMorphologicalFeature(word, 'Polarity') === 'Neg' ? `${label} ${NEGATIVE_POLARITY}` : label;
  }
  if (!['NOUN', 'PROPN', 'PRON', 'ADJ'].includes(upos)) return '';
  // The copula is a suffix, and gives a noun or adjective a tense.
  if (
    getMorphologicalFeature(word, 'Tense') &&
    !getMorphologicalFeature(word, 'VerbForm')?.match(/Part|Vnoun/)
  ) {
    return suffix === '-sA' || suffix === '-ken' ? suffix : 'Pred';
  }
  const grammaticalCase = getMorphologicalFeature(word, 'Case') ?? '';
  return upos !== 'ADJ' && grammaticalCase in INFLECTION_NAMES ? grammaticalCase : '';
}

/** Bound suffixes that corpora split into separate tokens. */
const SPLIT_SUFFIX =
  /^(?:l[ıiuü]k?|s[ıiuü]z|kü|[dt][ıiuü]r(?:l[ae]r)?|y?[dt][ıiuü]|y[ıiuü][mz]|ym[ıiuü]ş|y?s[ae]|y?ken)$/;

/** "ki" is a suffix after the locative, and otherwise a separate word. */
function mergeTokens(first: string, second: string): string | undefined {
  const isSuffix =
    second === 'ki' ? /.[dt][ae]$/.test(first) : /\p{L}$/u.test(first) && SPLIT_SUFFIX.test(second);
  return isSuffix ? first + second : undefined;
}

/** A word with all its suffixes is one token. */
export const turkish: Language = {
  code: 'tr',
  threeLetterCode: 'tur',
  name: 'Turkish',
  isAgglutinative: true,
  negators: createWordSet('değil değildi değildir değilim değiliz değiller yok yoktu yoktur asla hiç'),
  altLexes: {
    'Contingency.Cause.Result': [
      'bu yüzden',
      'o yüzden',
      'bu nedenle',
      'o nedenle',
      'bu sebeple',
      'bu sayede',
      'bunun sonucunda',
    ],
    'Contingency.Cause.Reason': ['bunun nedeni', 'bunun sebebi'],
    'Comparison.Concession.Arg2-as-denier': ['buna rağmen', 'buna karşın'],
    'Expansion.Conjunction': ['buna ek olarak', 'bunun yanı sıra'],
    'Expansion.Substitution.Arg2-as-subst': ['bunun yerine'],
    'Temporal.Asynchronous.Precedence': ['bunun üzerine', 'bunun ardından'],
  },
  toLowerCase: (text) => text.replaceAll('İ', 'i').replaceAll('I', 'ı').toLowerCase(),
  // An ordinal is a number with a full stop, as in "19. yüzyıl".
  isAbbreviation: (word, followingText) =>
    ABBREVIATIONS.has(word) || (/^\d+$/.test(word) && /^\p{Ll}/u.test(followingText)),
  keepsHyphen: () => true,
  getCliticLength: () => 0,
  mergeTokens,
  findLinkingSuffix,
  getInflection,
  describeInflection: (label) => (label in CONVERB_SUFFIXES ? `with ${label}` : INFLECTION_NAMES[label]),
};
