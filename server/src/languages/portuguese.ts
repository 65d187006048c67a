import { createWordSet } from '../text/word-set';
import { getMorphologicalFeature, type Language, type MorphologicalWord } from './language';

const ABBREVIATIONS = createWordSet(`
  sr sra srs sras srta dr dra drs prof profa eng arq exmo exma ilmo gen cel ten cap sto sta pe
  av lda ltda cia tel etc ex cf vs obs aprox pág págs séc`);
/** Abbreviations only before a number; otherwise ordinary words. */
const ABBREVIATIONS_BEFORE_NUMBER = createWordSet('art arts fig n no nº p pp vol ed');
const CLITIC = /-(?:[mts]e|[nv]os|lhes?|[ln]?[oa]s?)$/;

/** The form of each preposition in a contraction. */
const CONTRACTION_PREFIXES: Readonly<Partial<Record<string, string>>> = {
  de: 'd',
  em: 'n',
  por: 'pel',
  a: 'a',
};
const ARTICLE = /^[oa]s?$/;
const PRONOUN = /^(?:(?:el|est|ess|aquel)[ea]s?|ist?s?o|aquilo)$/;

/** Corpora write "do" as "de o" or "de_ o", and "fazê-lo" as "fazê# -lo". */
function mergeTokens(first: string, second: string): string | undefined {
  if (second === '#') return first;
  if (first === '-') return CLITIC.test(`-${second}`) ? `-${second}` : undefined;
  const preposition = first.replace(/_$/, '');
  const prefix = Object.hasOwn(CONTRACTION_PREFIXES, preposition)
    ? CONTRACTION_PREFIXES[preposition]
    : undefined;
  const isContraction =
    first.endsWith('_') ||
    ARTICLE.test(second) ||
    (prefix?.length === 1 && prefix !== 'a' && PRONOUN.test(second));
  return prefix && isContraction ? (prefix + second).replace(/^aa/, 'à') : undefined;
}

const INFLECTION_NAMES: Readonly<Partial<Record<string, string>>> = {
  Inf: 'infinitive',
  Ger: 'gerund',
  Part: 'participle',
  Sub: 'subjunctive',
  Cnd: 'conditional',
  Pres: 'present tense',
  Past: 'past tense',
  Imp: 'imperfect',
  Fut: 'future tense',
  Rel: 'relative',
};

function getInflection(word: MorphologicalWord): string {
  if (word.upos !== 'VERB' && word.upos !== 'AUX') {
    return getMorphologicalFeature(word, 'PronType') === 'Rel' ? 'Rel' : '';
  }
  const labels = ['VerbForm', 'Mood', 'Tense'].map((name) => getMorphologicalFeature(word, name) ?? '');
  // As a mood, `Imp` is the imperative, which shares the present tense's forms.
  if (labels[1] === 'Imp') return 'Pres';
  return labels.find((label) => label in INFLECTION_NAMES) ?? 'Past';
}

/** Brazilian and European. A contraction is one token, and a hyphenated clitic is a token of its own. */
export const portuguese: Language = {
  code: 'pt',
  threeLetterCode: 'por',
  name: 'Portuguese',
  negators: createWordSet('não nunca jamais nem nada ninguém nenhum nenhuma'),
  altLexes: {
    'Contingency.Cause.Result': [
      'é por isso que',
      'foi por isso que',
      'isso significa',
      'isto significa',
      'o que significa',
      'o resultado é',
      'o resultado foi',
    ],
    'Contingency.Cause.Reason': ['o motivo é', 'o motivo foi', 'isso se deve', 'isto deve -se'],
    'Expansion.Instantiation.Arg2-as-instance': ['um exemplo é', 'outro exemplo é'],
  },
  toLowerCase: (text) => text.toLowerCase(),
  isAbbreviation: (word, followingText) =>
    ABBREVIATIONS.has(word) || (ABBREVIATIONS_BEFORE_NUMBER.has(word) && /^\d/.test(followingText)),
  keepsHyphen: () => true,
  getCliticLength: (word) => CLITIC.exec(word)?.[0].length ?? 0,
  mergeTokens,
  getInflection,
  describeInflection: (label) => INFLECTION_NAMES[label],
};
