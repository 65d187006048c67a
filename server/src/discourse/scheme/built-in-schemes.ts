// The inventories of well-known corpora and theories.
import { getRelationDefinition, getSenseDefinition } from '../glossary';
import { SENSE_TYPES } from '../types';
import type { LabelScheme, SchemeLabel, SchemeRelation } from './scheme';

/** For the labels that no bundled model has, and so the glossary lacks. Senses are listed by their last level. */
const DEFINITIONS: Readonly<Partial<Record<string, string>>> = {
  conjunction: 'The parts are joined, as by “and”, and play the same role.',
  disjunction: 'The parts are alternatives.',
  'multinuclear-restatement': 'The parts say the same thing, and are equally important.',
  preparation: 'The satellite comes first, and makes the reader ready for the nucleus.',
  summary: 'The satellite says the nucleus again more briefly.',
  unconditional: 'The satellite might have affected the nucleus, which holds regardless.',
  unless: 'The nucleus holds provided that the satellite does not.',

  NegResult: 'Arg1 prevents Arg2.',
  'Condition+SpeechAct': 'One of the two is the condition on which the writer says the other.',
  'Negative-condition+SpeechAct': 'The writer says one of the two unless the other holds.',
  'Arg2-as-denier+SpeechAct': 'Arg2 goes against what saying Arg1 leads one to expect.',
  'Arg1-as-excpt': 'Arg1 is a case where Arg2 does not hold.',
  'Arg2-as-excpt': 'Arg2 is a case where Arg1 does not hold.',
  'Arg1-as-instance': 'Arg1 is an example of Arg2.',

  Synchrony: 'The two overlap in time.',
  Justification: 'Arg2 is why one should believe Arg1.',
  Condition: 'Arg1 holds if Arg2 does.',
  Hypothetical: 'Arg1 will hold if Arg2 comes true.',
  General: 'Arg1 holds whenever Arg2 does.',
  'Unreal present': 'Arg1 would hold if Arg2 did, which is unlikely.',
  'Unreal past': 'Arg1 would have held if Arg2 had, which it did not.',
  'Factual present': 'Arg1 holds given Arg2, which is taken to be true.',
  'Factual past': 'Arg1 holds given Arg2, which is taken to have happened.',
  Relevance: 'Arg2 says when Arg1 is worth knowing.',
  'Implicit assertion': 'The two are worded as a condition, but imply a claim.',
  Juxtaposition: 'The two give different values of one property, out of many possible.',
  Opposition: 'The two give opposite values of one property.',
  'Pragmatic contrast': 'One of the two differs from something that the other only implies.',
  Expectation: 'Arg1 goes against what Arg2 leads one to expect.',
  'Contra-expectation': 'Arg2 goes against what Arg1 leads one to expect.',
  'Pragmatic concession': 'One of the two goes against what saying the other leads one to expect.',
  Instantiation: 'Arg2 is an example of Arg1.',
  Specification: 'Arg2 says in more detail what Arg1 says.',
  Generalization: 'Arg2 says more briefly what Arg1 says.',
  Alternative: 'The two are alternatives.',
  Conjunctive: 'The two are alternatives, and both may hold.',
  Disjunctive: 'The two are alternatives, and only one holds.',
  'Chosen alternative': 'Arg2 holds in place of Arg1.',
  Exception: 'Arg2 is a case where Arg1 does not hold.',
  List: 'The two are members of a list that the text has announced.',
};

/** The arguments are names, separated by white space. */
function defineRelations(mononuclear: string, multinuclear: string): SchemeRelation[] {
  const define = (names: string, nuclearity: SchemeRelation['nuclearity']) =>
    names
      .split(/\s+/)
      .map((name) => ({ name, nuclearity, definition: DEFINITIONS[name] ?? getRelationDefinition(name) }));
  return [...define(mononuclear, ['NS', 'SN']), ...define(multinuclear, ['NN'])];
}

/** Each value lists the senses below its key, separated by commas. */
function defineSenses(sensesByClass: Readonly<Record<string, string>>): SchemeLabel[] {
  return Object.entries(sensesByClass).flatMap(([topLevel, senses]) =>
    senses.split(/,\s+/).map((path) => {
      const name = `${topLevel}.${path}`;
      const lastLevel = name.slice(name.lastIndexOf('.') + 1);
      return {
        name,
        definition: DEFINITIONS[lastLevel] ?? getSenseDefinition({ type: 'Implicit', sense: name }),
      };
    }),
  );
}

const SHARED_CLASSIC_RELATIONS = `antithesis attribution background circumstance concession condition elaboration
  enablement evaluation evidence interpretation justify means motivation non-volitional-cause non-volitional-result
  otherwise purpose restatement solutionhood summary volitional-cause volitional-result`;

export const BUILT_IN_SCHEMES = {
  gum: {
    name: 'GUM',
    relations: defineRelations(
      `adversative-antithesis adversative-concession attribution-negative attribution-positive causal-cause
       causal-result context-background context-circumstance contingency-condition elaboration-additional
       elaboration-attribute evaluation-comment explanation-evidence explanation-justify explanation-motivation
       mode-manner mode-means organization-heading organization-phatic organization-preparation purpose-attribute
       purpose-goal restatement-partial topic-question topic-solutionhood`,
      'adversative-contrast joint-disjunction joint-list joint-other joint-sequence restatement-repetition same-unit',
    ),
  },
  // Mann and Thompson's extended set has neither `attribution` nor `same-unit`, but the models' units need both.
  classic: {
    name: 'Classic RST',
    relations: defineRelations(
      `${SHARED_CLASSIC_RELATIONS} preparation unconditional unless`,
      'conjunction contrast disjunction joint list multinuclear-restatement same-unit sequence',
    ),
  },
  cstnews: {
    name: 'CSTNews',
    relations: defineRelations(
      `${SHARED_CLASSIC_RELATIONS} comparison conclusion explanation parenthetical`,
      'contrast joint list same-unit sequence',
    ),
  },
  pdtb2: {
    name: 'PDTB 2',
    senses: defineSenses({
      Temporal: 'Asynchronous.Precedence, Asynchronous.Succession, Synchrony',
      Contingency: `Cause.Reason, Cause.Result, Pragmatic cause.Justification, Condition, Condition.Hypothetical,
        Condition.General, Condition.Unreal present, Condition.Unreal past, Condition.Factual present,
        Condition.Factual past, Pragmatic condition.Relevance, Pragmatic condition.Implicit assertion`,
      Comparison: `Contrast, Contrast.Juxtaposition, Contrast.Opposition, Pragmatic contrast, Concession.Expectation,
        Concession.Contra-expectation, Pragmatic concession`,
      Expansion: `Conjunction, Instantiation, Restatement.Specification, Restatement.Equivalence,
        Restatement.Generalization, Alternative, Alternative.Conjunctive, Alternative.Disjunctive,
        Alternative.Chosen alternative, Exception, List`,
    }),
    senseTypes: SENSE_TYPES.filter((type) => type !== 'AltLexC' && type !== 'Hypophora'),
  },
  // The manual lists NegResult under Cause; the corpus's files have it under Negative-cause.
  pdtb3: {
    name: 'PDTB 3',
    senses: defineSenses({
      Temporal: 'Synchronous, Asynchronous.Precedence, Asynchronous.Succession',
      Contingency: `Cause.Reason, Cause.Result, Negative-cause.NegResult, Cause+Belief.Reason+Belief, Cause+Belief.Result+Belief,
        Cause+SpeechAct.Reason+SpeechAct, Cause+SpeechAct.Result+SpeechAct, Condition.Arg1-as-cond,
        Condition.Arg2-as-cond, Condition+SpeechAct, Negative-condition.Arg1-as-negcond,
        Negative-condition.Arg2-as-negcond, Negative-condition+SpeechAct, Purpose.Arg1-as-goal, Purpose.Arg2-as-goal`,
      Comparison: `Concession.Arg1-as-denier, Concession.Arg2-as-denier, Concession+SpeechAct.Arg2-as-denier+SpeechAct,
        Contrast, Similarity`,
      Expansion: `Conjunction, Disjunction, Equivalence, Exception.Arg1-as-excpt, Exception.Arg2-as-excpt,
        Instantiation.Arg1-as-instance, Instantiation.Arg2-as-instance, Level-of-detail.Arg1-as-detail,
        Level-of-detail.Arg2-as-detail, Manner.Arg1-as-manner, Manner.Arg2-as-manner, Substitution.Arg1-as-subst,
        Substitution.Arg2-as-subst`,
    }),
  },
} as const satisfies Record<string, LabelScheme>;

export const BUILT_IN_SCHEME_NAMES = Object.keys(BUILT_IN_SCHEMES) as (keyof typeof BUILT_IN_SCHEMES)[];

/** Returns undefined if `name` is none of `BUILT_IN_SCHEME_NAMES`. Case is ignored. */
export function findBuiltInScheme(name: string): LabelScheme | undefined {
  const key = BUILT_IN_SCHEME_NAMES.find((candidate) => candidate === name.toLowerCase());
  return key && BUILT_IN_SCHEMES[key];
}
