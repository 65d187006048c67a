// What the bundled models' labels are called in other inventories. An entry lists alternatives, best first and
// separated by commas. Names that are separated by `|` divide the label between them.
import { truncateSense } from '../labels';

const CAUSE = 'volitional-cause|non-volitional-cause|nonvolitional-cause';
const RESULT = 'volitional-result|non-volitional-result|nonvolitional-result';

const RELATION_COUNTERPARTS: Readonly<Record<string, string>> = {
  // English
  'adversative-antithesis': 'antithesis, contrast, adversative',
  'adversative-concession': 'concession, adversative',
  'adversative-contrast': 'contrast, adversative',
  'attribution-negative': 'attribution-n, attribution',
  'attribution-positive': 'attribution',
  'causal-cause': `cause, ${CAUSE}, causal`,
  'causal-result': `result, ${RESULT}, consequence, causal`,
  'context-background': 'background, context',
  'context-circumstance': 'circumstance, context',
  'contingency-condition': 'condition, contingency',
  'elaboration-additional': 'elaboration',
  'elaboration-attribute': 'e-elaboration, elaboration-object-attribute, elaboration',
  'evaluation-comment': 'evaluation, evaluation-s, comment',
  'explanation-evidence': 'evidence, explanation',
  'explanation-justify': 'justify, reason, explanation',
  'explanation-motivation': 'motivation, explanation',
  'joint-disjunction': 'disjunction, alternation, joint',
  'joint-list': 'list, conjunction, joint',
  'joint-other': 'joint, conjunction',
  'joint-sequence': 'sequence, temporal, joint',
  'mode-manner': 'manner, manner-means, mode, means, circumstance',
  'mode-means': 'means, manner-means, mode, manner, circumstance',
  'organization-heading': 'heading, title, preparation, organization, background',
  'organization-phatic': 'phatic, preparation, organization, background',
  'organization-preparation': 'preparation, organization, background',
  'purpose-attribute': 'purpose',
  'purpose-goal': 'purpose, goal',
  'restatement-partial': 'restatement',
  'restatement-repetition': 'repetition, multinuclear-restatement, restatement-mn, restatement',
  'topic-question': 'question, question-answer, solutionhood',
  'topic-solutionhood': 'solutionhood, problem-solution',
  // Portuguese
  antithesis: 'adversative-antithesis',
  attribution: 'attribution-positive',
  comparison: 'analogy, contrast, antithesis, adversative-antithesis',
  conclusion: 'summary, restatement-partial, restatement',
  elaboration: 'elaboration-additional',
  enablement: 'purpose-goal, purpose',
  evaluation: 'evaluation-comment, evaluation-s',
  evidence: 'explanation-evidence',
  explanation: 'reason, explanation-evidence, evidence',
  interpretation: 'evaluation-comment, evaluation, evaluation-s',
  joint: 'joint-other',
  justify: 'explanation-justify',
  list: 'joint-list, conjunction',
  means: 'mode-means',
  motivation: 'explanation-motivation',
  'non-volitional-cause': 'nonvolitional-cause, causal-cause, cause',
  'non-volitional-result': 'nonvolitional-result, causal-result, result',
  parenthetical: 'elaboration-additional, e-elaboration, elaboration',
  purpose: 'purpose-goal',
  solutionhood: 'topic-solutionhood',
  'volitional-cause': 'causal-cause, cause',
  'volitional-result': 'causal-result, result',
  // Turkish, whose other relations are mapped by their DISRPT class
  alternation: 'joint-disjunction, disjunction, joint',
  comment: 'evaluation, evaluation-s',
  condition: 'contingency-condition',
  conjunction: 'joint-list, list',
  contrast: 'adversative-contrast, adversative-antithesis, antithesis',
  organization: 'organization-preparation, preparation, background',
  reformulation: 'restatement, restatement-partial, multinuclear-restatement, restatement-repetition',
};

/** PDTB 2's names for PDTB 3's senses. An entry applies to its subsenses too. */
const SENSE_COUNTERPARTS: Readonly<Record<string, string>> = {
  'Temporal.Synchronous': 'Temporal.Synchrony',
  'Contingency.Cause+Belief.Reason+Belief':
    'Contingency.Pragmatic cause.Justification, Contingency.Cause.Reason',
  'Contingency.Cause+Belief.Result+Belief': 'Contingency.Cause.Result',
  'Contingency.Negative-condition': 'Expansion.Alternative.Disjunctive, Contingency.Condition',
  'Contingency.Purpose.Arg1-as-goal': 'Contingency.Cause.Reason',
  'Contingency.Purpose.Arg2-as-goal': 'Contingency.Cause.Result',
  'Comparison.Concession.Arg1-as-denier': 'Comparison.Concession.Expectation',
  'Comparison.Concession.Arg2-as-denier': 'Comparison.Concession.Contra-expectation',
  'Comparison.Degree': 'Contingency.Cause.Result',
  'Comparison.Similarity': 'Expansion.Conjunction',
  'Expansion.Correction': 'Expansion.Substitution.Arg2-as-subst, Expansion.Alternative.Chosen alternative',
  'Expansion.Disjunction': 'Expansion.Alternative',
  'Expansion.Equivalence': 'Expansion.Restatement.Equivalence',
  'Expansion.Exception.Arg2-as-except': 'Expansion.Exception.Arg2-as-excpt',
  'Expansion.Level-of-detail.Arg1-as-detail': 'Expansion.Restatement.Generalization',
  'Expansion.Level-of-detail.Arg2-as-detail': 'Expansion.Restatement.Specification',
  'Expansion.Manner.Arg1-as-manner': 'Contingency.Cause.Result',
  'Expansion.Manner.Arg2-as-manner': 'Expansion.Restatement.Specification',
  'Expansion.Substitution': 'Expansion.Alternative.Chosen alternative',
};

const COUNTERPARTS_BY_LABEL = new Map(
  Object.entries({ ...RELATION_COUNTERPARTS, ...SENSE_COUNTERPARTS }).map(([label, entry]) => [
    label.toLowerCase(),
    entry.split(', ').map((alternative) => alternative.toLowerCase().split('|')),
  ]),
);

/** Returns the alternatives for `label`, best first. All names are in lower case. */
export function getCounterparts(label: string): readonly (readonly string[])[] {
  return COUNTERPARTS_BY_LABEL.get(label) ?? COUNTERPARTS_BY_LABEL.get(truncateSense(label, 2)) ?? [];
}
