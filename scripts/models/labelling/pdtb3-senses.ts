/** The senses of PDTB 3 and the Turkish Discourse Bank, with their aliases in PDTB 2 and the lexicons. */
const SENSE_ALIASES = {
  'Temporal.Synchronous': 'synchrony',
  'Temporal.Asynchronous.Precedence': '',
  'Temporal.Asynchronous.Succession': '',
  'Contingency.Cause.Reason': '',
  'Contingency.Cause.Result': '',
  'Contingency.Cause+Belief.Reason+Belief': 'justification',
  'Contingency.Cause+Belief.Result+Belief': 'pragmatic-cause',
  'Contingency.Cause+SpeechAct.Reason+SpeechAct': '',
  'Contingency.Cause+SpeechAct.Result+SpeechAct': '',
  'Contingency.Condition.Arg2-as-cond':
    'condition condition+speechact arg2-as-condition general hypothetical',
  'Contingency.Negative-condition.Arg1-as-negcond': '',
  'Contingency.Negative-condition.Arg2-as-negcond': '',
  'Contingency.Purpose.Arg1-as-goal': '',
  'Contingency.Purpose.Arg2-as-goal': 'purpose',
  'Comparison.Contrast': 'juxtaposition opposition',
  'Comparison.Similarity': '',
  'Comparison.Degree': '',
  'Comparison.Concession.Arg1-as-denier': 'expectation',
  'Comparison.Concession.Arg2-as-denier':
    'concession pragmatic-contrast contra-expectation arg2-as-denier+speechact',
  'Expansion.Conjunction': 'list conjunctive',
  'Expansion.Disjunction': 'disjunctive alternative',
  'Expansion.Equivalence': '',
  'Expansion.Correction': '',
  'Expansion.Exception.Arg2-as-except': 'exception arg2-as-excpt',
  'Expansion.Instantiation.Arg2-as-instance': 'instantiation',
  'Expansion.Level-of-detail.Arg1-as-detail': 'generalization',
  'Expansion.Level-of-detail.Arg2-as-detail': 'specification',
  'Expansion.Manner.Arg2-as-manner': 'manner',
  'Expansion.Substitution.Arg1-as-subst': '',
  'Expansion.Substitution.Arg2-as-subst': 'chosen-alternative',
};

function normalizeLastLevel(sense: string): string {
  return sense.split(/[.:]/).at(-1)?.trim().toLowerCase().replaceAll(' ', '-') ?? '';
}

const SENSES_BY_ALIAS = new Map(
  Object.entries(SENSE_ALIASES).flatMap(([sense, aliases]) =>
    `${normalizeLastLevel(sense)} ${aliases}`
      .trim()
      .split(' ')
      .map((name) => [name, sense]),
  ),
);

/**
 * Resolves a sense name or alias to its full path. Returns undefined if `name` is unknown or underspecified.
 */
export function resolvePdtb3Sense(name: string): string | undefined {
  return SENSES_BY_ALIAS.get(normalizeLastLevel(name));
}
