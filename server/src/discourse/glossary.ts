import { findSchemeLabel, type LabelScheme } from './scheme/scheme';
import type { Nuclearity, PdtbRelation } from './types';

/** Definitions of GUM's relations, for hovers and pickers. */
const GUM_DEFINITIONS = {
  'adversative-antithesis':
    'The satellite is an option or claim that the writer sets aside in favour of the nucleus.',
  'adversative-concession': 'The satellite is granted, yet the nucleus holds in spite of it.',
  'adversative-contrast': 'The two parts are set side by side to show how they differ.',
  'attribution-negative': 'The satellite says who does not say, think or know the nucleus.',
  'attribution-positive': 'The satellite says who says or thinks the nucleus.',
  'causal-cause': 'The satellite is what brings the nucleus about.',
  'causal-result': 'The satellite is what the nucleus brings about.',
  'context-background': 'The satellite gives what a reader must know to follow the nucleus.',
  'context-circumstance': 'The satellite gives the time or setting of the nucleus.',
  'contingency-condition': 'The nucleus holds only if the satellite does.',
  'elaboration-additional': 'The satellite adds detail to the nucleus as a whole.',
  'elaboration-attribute': 'The satellite describes one thing that the nucleus mentions.',
  'evaluation-comment': 'The satellite gives an opinion of the nucleus.',
  'explanation-evidence': 'The satellite gives grounds to believe the nucleus.',
  'explanation-justify': 'The satellite shows why the writer is entitled to say the nucleus.',
  'explanation-motivation': 'The satellite gives the reader a reason to do what the nucleus asks.',
  'joint-disjunction': 'The parts are alternatives.',
  'joint-list': 'The parts are like items of one list.',
  'joint-other': 'The parts stand side by side with no closer tie.',
  'joint-sequence': 'The parts happen one after the other.',
  'mode-manner': 'The satellite says in what way the nucleus happens.',
  'mode-means': 'The satellite is the method by which the nucleus is done.',
  'organization-heading': 'The satellite is a title for the nucleus.',
  'organization-phatic': 'The satellite keeps the talk going and adds no content.',
  'organization-preparation': 'The satellite announces the nucleus.',
  'purpose-attribute': 'The satellite says what one thing in the nucleus is for.',
  'purpose-goal': 'The satellite is the aim of the nucleus.',
  'restatement-partial': 'The satellite says part of the nucleus again.',
  'restatement-repetition': 'The parts say the same thing.',
  'same-unit': 'The parts are one unit, which another interrupts.',
  'topic-question': 'The satellite asks what the nucleus answers.',
  'topic-solutionhood': 'The satellite is a problem that the nucleus solves.',
};

/** Adds CSTNews's relations, and the DISRPT classes, which are the Turkish model's relations. */
const RELATION_DEFINITIONS: Readonly<Partial<Record<string, string>>> = {
  ...GUM_DEFINITIONS,
  alternation: GUM_DEFINITIONS['joint-disjunction'],
  antithesis: GUM_DEFINITIONS['adversative-antithesis'],
  attribution: GUM_DEFINITIONS['attribution-positive'],
  background: GUM_DEFINITIONS['context-background'],
  causal: 'One part brings the other about.',
  circumstance: GUM_DEFINITIONS['context-circumstance'],
  comment: GUM_DEFINITIONS['evaluation-comment'],
  comparison: 'The satellite is something that the nucleus is measured against.',
  concession: GUM_DEFINITIONS['adversative-concession'],
  conclusion: 'The satellite is the closing judgement that the nucleus leads to.',
  condition: GUM_DEFINITIONS['contingency-condition'],
  conjunction: 'The parts are like items of one list, or simply stand side by side.',
  contrast: GUM_DEFINITIONS['adversative-contrast'],
  elaboration: 'The satellite adds detail to the nucleus.',
  enablement: 'The satellite helps the reader to do what the nucleus says.',
  evaluation: GUM_DEFINITIONS['evaluation-comment'],
  evidence: GUM_DEFINITIONS['explanation-evidence'],
  explanation: 'The satellite explains why the nucleus holds.',
  frame: GUM_DEFINITIONS['context-background'],
  interpretation: 'The satellite says what the nucleus means, by ideas from outside it.',
  joint: GUM_DEFINITIONS['joint-other'],
  justify: GUM_DEFINITIONS['explanation-justify'],
  list: GUM_DEFINITIONS['joint-list'],
  means: GUM_DEFINITIONS['mode-means'],
  mode: 'The satellite says how the nucleus happens, or what it is like.',
  motivation: GUM_DEFINITIONS['explanation-motivation'],
  'non-volitional-cause': 'The satellite brings the nucleus about, without anyone choosing so.',
  'non-volitional-result': 'The satellite comes of the nucleus, without anyone choosing so.',
  organization: 'The satellite is a title or an announcement for the nucleus.',
  otherwise: 'The satellite is what happens if the nucleus does not.',
  parenthetical: 'The satellite is an aside to the nucleus.',
  purpose: GUM_DEFINITIONS['purpose-goal'],
  query: 'The satellite is a question or problem that the nucleus answers.',
  reformulation: 'One part says the other again in other words.',
  restatement: 'The satellite says the nucleus again in other words.',
  sequence: GUM_DEFINITIONS['joint-sequence'],
  solutionhood: GUM_DEFINITIONS['topic-solutionhood'],
  temporal: 'The parts follow each other or overlap in time.',
  'volitional-cause': 'The satellite is why someone chose to do the nucleus.',
  'volitional-result': 'The satellite is what someone chose to do because of the nucleus.',
};

/** Relations whose last word alone would be ambiguous. */
const SHORT_RELATION_NAMES: Readonly<Partial<Record<string, string>>> = {
  'attribution-negative': 'attribution',
  'attribution-positive': 'attribution',
  'elaboration-additional': 'elaboration',
  'joint-other': 'joint',
  'purpose-attribute': 'purpose',
  'purpose-goal': 'purpose',
  'restatement-partial': 'restatement',
  'same-unit': 'same unit',
};

/** The short name and the definition of each sense, by the last level of its path in lower case. */
const SENSE_ENTRIES: Readonly<Partial<Record<string, readonly [string, string]>>> = {
  synchronous: ['Same time', 'The two overlap in time.'],
  temporal: ['Temporal', 'The two are related in time.'],
  contingency: ['Contingency', 'One of the two is a cause, condition or purpose of the other.'],
  comparison: ['Comparison', 'The two are set against each other.'],
  expansion: ['Expansion', 'Arg2 carries on what Arg1 says.'],
  asynchronous: ['Sequence', 'One of the two happens before the other.'],
  precedence: ['Then', 'Arg1 happens before Arg2.'],
  succession: ['Earlier', 'Arg1 happens after Arg2.'],
  reason: ['Reason', 'Arg2 is why Arg1 holds.'],
  result: ['Result', 'Arg2 follows from Arg1.'],
  'reason+belief': ['Grounds', 'Arg2 is why one should believe Arg1.'],
  'result+belief': ['Inference', 'Arg1 is why one should believe Arg2.'],
  'reason+speechact': ['Grounds', 'Arg2 is why the writer says Arg1.'],
  'result+speechact': ['Prompted', 'Arg1 is why the writer says Arg2.'],
  'arg1-as-negcond': ['Otherwise', 'Arg2 holds unless Arg1 does.'],
  'arg1-as-cond': ['Condition', 'Arg2 holds if Arg1 does.'],
  'arg2-as-cond': ['Condition', 'Arg1 holds if Arg2 does.'],
  'arg2-as-negcond': ['Unless', 'Arg1 holds unless Arg2 does.'],
  'arg1-as-goal': ['Purpose', 'Arg1 is the aim of Arg2.'],
  'arg2-as-goal': ['Purpose', 'Arg2 is the aim of Arg1.'],
  contrast: ['Contrast', 'The two differ in some respect.'],
  similarity: ['Similarity', 'The two are alike in some respect.'],
  degree: ['Degree', 'Arg2 says to what extent Arg1 holds.'],
  'arg1-as-denier': ['Concession', 'Arg1 goes against what Arg2 leads one to expect.'],
  'arg2-as-denier': ['Concession', 'Arg2 goes against what Arg1 leads one to expect.'],
  conjunction: ['Conjunction', 'Arg2 adds a further point of the same kind.'],
  disjunction: ['Disjunction', 'The two are alternatives.'],
  equivalence: ['Equivalence', 'The two say the same thing in other words.'],
  correction: ['Correction', 'Arg1 is denied, and Arg2 says what holds instead.'],
  'arg2-as-except': ['Exception', 'Arg2 is a case where Arg1 does not hold.'],
  'arg2-as-instance': ['Example', 'Arg2 is an example of Arg1.'],
  'arg1-as-detail': ['Summary', 'Arg2 says more briefly what Arg1 says.'],
  'arg2-as-detail': ['Detail', 'Arg2 says in more detail what Arg1 says.'],
  'arg1-as-manner': ['Manner', 'Arg1 says how Arg2 is done.'],
  'arg2-as-manner': ['Manner', 'Arg2 says how Arg1 is done.'],
  'arg1-as-subst': ['Substitution', 'Arg1 holds in place of Arg2.'],
  'arg2-as-subst': ['Substitution', 'Arg2 holds in place of Arg1.'],
  entrel: ['EntRel', 'The two are tied only by speaking of the same thing.'],
  hypophora: ['Hypophora', 'Arg1 asks a question and Arg2 answers it.'],
  norel: ['NoRel', 'The two sentences are not directly related.'],
};

/** The definition in `scheme` takes precedence over the bundled one. */
export function getRelationDefinition(relation: string, scheme?: LabelScheme): string | undefined {
  return findSchemeLabel(scheme?.relations, relation)?.definition ?? getEntry(RELATION_DEFINITIONS, relation);
}

/** A scheme's names are not shortened, since annotators must tell them apart. */
export function getShortRelationName(relation: string, scheme?: LabelScheme): string {
  if (scheme?.relations || !Object.hasOwn(RELATION_DEFINITIONS, relation)) return relation;
  return SHORT_RELATION_NAMES[relation] ?? relation.slice(relation.lastIndexOf('-') + 1);
}

/** Users name labels, and a name such as `constructor` is a property of every object. */
function getEntry<Entry>(entries: Readonly<Partial<Record<string, Entry>>>, name: string): Entry | undefined {
  return Object.hasOwn(entries, name) ? entries[name] : undefined;
}

function getSenseEntry({ sense, type }: Pick<PdtbRelation, 'sense' | 'type'>): readonly [string, string?] {
  const last = (sense ?? type).split('.').at(-1) ?? '';
  return getEntry(SENSE_ENTRIES, last.toLowerCase()) ?? [last];
}

export function getSenseDefinition(
  sense: Pick<PdtbRelation, 'sense' | 'type'>,
  scheme?: LabelScheme,
): string | undefined {
  return findSchemeLabel(scheme?.senses, sense.sense ?? sense.type)?.definition ?? getSenseEntry(sense)[1];
}

export function getShortSenseName(sense: Pick<PdtbRelation, 'sense' | 'type'>, scheme?: LabelScheme): string {
  if (!scheme?.senses || sense.sense === null) return getSenseEntry(sense)[0];
  // A level such as `Arg2-as-denier` only gives the direction of the level above it.
  return sense.sense.split('.').findLast((level) => !/^arg[12]-/i.test(level)) ?? sense.sense;
}

/** As in an RST diagram, the arrow points at the nucleus. */
export const NUCLEARITY_ARROWS: Readonly<Record<Nuclearity, string>> = { NS: '←', SN: '→', NN: '↔' };
