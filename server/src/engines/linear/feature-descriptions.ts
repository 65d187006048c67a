import type { Cue } from '../../discourse/engine';
import { getShortRelationName } from '../../discourse/glossary';
import { parseRstLabel } from '../../discourse/labels';
import type { Language } from '../../languages/language';
import type { FeatureObservation } from '../../ml/features/feature-set';

const SUBJECT_DESCRIPTIONS: Readonly<Partial<Record<string, string>>> = {
  left: 'the first part',
  leftHead: 'the first part',
  right: 'the second part',
  rightHead: 'the second part',
  before: 'the unit before the boundary',
  after: 'the unit after the boundary',
  leftSpan: 'the first span',
  rightSpan: 'the second span',
  pair: 'the parts',
  boundary: 'the parts',
};

const POS_DESCRIPTIONS: Readonly<Partial<Record<string, string>>> = {
  ADJ: 'an adjective',
  ADP: 'an adposition',
  ADV: 'an adverb',
  AUX: 'an auxiliary',
  CCONJ: 'a coordinator',
  DET: 'a determiner',
  INTJ: 'an interjection',
  NOUN: 'a noun',
  NUM: 'a number',
  PART: 'a particle',
  PRON: 'a pronoun',
  PROPN: 'a name',
  SCONJ: 'a subordinator',
  VERB: 'a verb',
};

const DEPREL_DESCRIPTIONS: Readonly<Partial<Record<string, string>>> = {
  acl: 'a clause that modifies a noun',
  'acl:relcl': 'a relative clause',
  advcl: 'an adverbial clause',
  'advcl:relcl': 'a relative clause about a whole clause',
  appos: 'an apposition',
  ccomp: 'a complement clause',
  conj: 'a conjunct',
  discourse: 'a discourse particle',
  obl: 'an oblique phrase',
  parataxis: 'a juxtaposed clause',
  root: 'the main clause',
  xcomp: 'an open complement',
};

const ATTACHMENT_DESCRIPTIONS: Readonly<Partial<Record<string, string>>> = {
  'left governs': 'are linked, the second depending on the first',
  'right governs': 'are linked, the first depending on the second',
  sisters: 'depend on the same word',
};

/** An observed value in each of the forms that a formatter may need. */
interface FormattedValue {
  readonly text: string;
  readonly quoted: string;
  readonly number: number;
  readonly tag: string | undefined;
}

type PredicateFormatter = (value: FormattedValue) => string | false | undefined;

const createSizeFormatter =
  (maxShortBucket: number, minLongBucket: number): PredicateFormatter =>
  ({ number }) =>
    number <= maxShortBucket ? 'is short' : number >= minLongBucket && 'is long';

/** Keyed by feature property name. Only properties that a reader can verify in the text are described. */
const PREDICATE_FORMATTERS: Readonly<Partial<Record<string, PredicateFormatter>>> = {
  firstToken: ({ quoted }) => `begins with ${quoted}`,
  firstWord: ({ quoted }) => `begins with ${quoted}`,
  openingCue: ({ quoted }) => `begins with ${quoted}`,
  closingCue: ({ quoted }) => `ends with ${quoted}`,
  adverbCues: ({ quoted }) => `contains ${quoted}`,
  secondWord: ({ quoted }) => `goes on with ${quoted}`,
  firstTag: ({ tag }) => tag && `begins with ${tag}`,
  lastToken: ({ quoted }) => `ends with ${quoted}`,
  lastWord: ({ quoted }) => `ends with ${quoted}`,
  lastTag: ({ tag }) => tag && `ends with ${tag}`,
  finalMark: ({ text }) => text === '?' && 'is a question',
  length: createSizeFormatter(4, 9),
  size: createSizeFormatter(0, 4),
  hasNumber: ({ number }) => number === 1 && 'has a number',
  words: ({ quoted }) => `contains ${quoted}`,
  openingWords: ({ quoted }) => `contains ${quoted}`,
  wordsBefore: ({ quoted }) => `comes after ${quoted}`,
  coordinator: ({ quoted }) => `is introduced by ${quoted}`,
  hasVerb: ({ number }) => number === 0 && 'has no verb',
  echoOfLeft: ({ number }) => number > 1 && 'repeat content words',
  echoedTags: ({ number }) => number > 2 && 'have a parallel structure',
  modifiers: ({ quoted }) => `contains ${quoted}`,
  clusters: ({ quoted }) => `contains a word like ${quoted}`,
  cluster: ({ quoted }) => `is headed by a word like ${quoted}`,
  governorCluster: ({ quoted }) => `depends on a word like ${quoted}`,
  tag: ({ tag }) => tag && `is headed by ${tag}`,
  tense: ({ tag }) => tag && `is headed by ${tag}`,
  subject: ({ quoted, text, tag }) =>
    `has ${/^[A-Z]+$/.test(text) ? (tag ?? 'a word') : quoted} as its subject`,
  auxiliary: ({ quoted }) => `has the auxiliary ${quoted}`,
  marker: ({ quoted }) => `is introduced by ${quoted}`,
  negated: ({ number }) => number === 1 && 'is negated',
  role: ({ text }) => DEPREL_DESCRIPTIONS[text] && `is ${DEPREL_DESCRIPTIONS[text]}`,
  label: ({ text }) => `is itself joined by ${getShortRelationName(parseRstLabel(text).relation)}`,
  attachment: ({ text }) => ATTACHMENT_DESCRIPTIONS[text],
  sharedWords: ({ number }) =>
    number === 0 ? 'share no content word' : number > 1 && 'repeat content words',
  parallelTags: ({ number }) => number > 1 && 'open with the same structure',
  sameSubject: ({ number }) => (number === 1 ? 'have the same subject' : 'have different subjects'),
  sameHead: ({ number }) => number === 1 && 'have the same head word',
  sameOpening: ({ number }) => number === 1 && 'begin with the same word',
};

/**
 * Describes an observation in English, or returns undefined if its subject, property or value has no
 * description.
 */
export function describeObservation(
  { subject, property, value }: FeatureObservation,
  language: Language,
): Cue | undefined {
  const subjectDescription = SUBJECT_DESCRIPTIONS[subject];
  if (subjectDescription && property === 'finalMark' && value === undefined) {
    return { subject: subjectDescription, predicate: 'has no closing punctuation' };
  }
  if (!subjectDescription || value === undefined) return undefined;
  const text = typeof value === 'object' ? value.text : '';
  const [pos, ...inflections] = text.split(' ');
  const inflectionText = inflections
    .flatMap((inflection) => language.describeInflection(inflection) ?? [])
    .join(', ');
  const tag =
    POS_DESCRIPTIONS[pos] && `${POS_DESCRIPTIONS[pos]}${inflectionText ? ` (${inflectionText})` : ''}`;
  const quoted = /^[“”]$/.test(text) ? 'a quotation mark' : /^[0.,]*0$/.test(text) ? 'a number' : `“${text}”`;
  const predicate = PREDICATE_FORMATTERS[property]?.({ text, quoted, number: Number(value), tag });
  return predicate ? { subject: subjectDescription, predicate } : undefined;
}
