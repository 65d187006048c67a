import { getDisrptClass } from '../../discourse/labels';
import { areMostlyPdtbSenses, parseSenseType } from '../pdtb/senses';

const createRoleVariants = (sense: string, role: string) =>
  [1, 2].map((index) => `${sense}.Arg${index}-as-${role}`);

/** The senses of PDTB 3, then those that only PDTB 2 has. A name that several contain resolves to the first. */
const SENSES = [
  'Temporal.Synchronous',
  'Temporal.Asynchronous.Precedence',
  'Temporal.Asynchronous.Succession',
  'Contingency.Cause.Reason',
  'Contingency.Cause.Result',
  'Contingency.Cause.NegResult',
  'Contingency.Cause+Belief.Reason+Belief',
  'Contingency.Cause+Belief.Result+Belief',
  'Contingency.Cause+SpeechAct.Reason+SpeechAct',
  'Contingency.Cause+SpeechAct.Result+SpeechAct',
  ...createRoleVariants('Contingency.Condition', 'cond'),
  'Contingency.Condition+SpeechAct',
  ...createRoleVariants('Contingency.Negative-condition', 'negcond'),
  'Contingency.Negative-condition+SpeechAct',
  ...createRoleVariants('Contingency.Purpose', 'goal'),
  ...createRoleVariants('Comparison.Concession', 'denier'),
  'Comparison.Concession+SpeechAct.Arg2-as-denier+SpeechAct',
  'Comparison.Contrast',
  'Comparison.Similarity',
  'Expansion.Conjunction',
  'Expansion.Disjunction',
  'Expansion.Equivalence',
  'Expansion.Correction',
  ...createRoleVariants('Expansion.Exception', 'except'),
  ...createRoleVariants('Expansion.Instantiation', 'instance'),
  ...createRoleVariants('Expansion.Level-of-detail', 'detail'),
  ...createRoleVariants('Expansion.Manner', 'manner'),
  ...createRoleVariants('Expansion.Substitution', 'subst'),
  'Temporal.Synchrony',
  'Contingency.Pragmatic cause.Justification',
  'Comparison.Contrast.Juxtaposition',
  'Comparison.Contrast.Opposition',
  'Comparison.Concession.Expectation',
  'Comparison.Concession.Contra-expectation',
  'Expansion.Restatement.Specification',
  'Expansion.Restatement.Generalization',
  'Expansion.Alternative.Chosen alternative',
  'Expansion.List',
];

/** Names of senses that an RST inventory has too. */
const SHARED_NAMES = new Set(
  `temporal contingency comparison cause reason result condition purpose concession contrast conjunction disjunction
   manner restatement alternative list`.split(/\s+/),
);

function normalizeName(label: string): string {
  return label
    .toLowerCase()
    .replace(/[\s_-]/g, '')
    .replace(/excpt$/, 'except');
}

/** Maps each run of levels, such as `reason`, `cause` or `cause.reason`, to its path from the top level. */
const SENSE_BY_NAME = new Map(
  SENSES.toReversed().flatMap((sense) => {
    const levels = sense.split('.');
    return levels.flatMap((_, lastIndex) => {
      const path = levels.slice(0, lastIndex + 1);
      return path.map(
        (__, firstIndex) => [normalizeName(path.slice(firstIndex).join('.')), path.join('.')] as const,
      );
    });
  }),
);

/** Returns the full name of a sense, such as `Contingency.Cause.Reason` for `reason`. Other labels are unchanged. */
export function expandSenseName(label: string): string {
  if (areMostlyPdtbSenses([label])) return parseSenseType(label) ?? label;
  return SENSE_BY_NAME.get(normalizeName(label)) ?? label;
}

const isSenseName = (label: string) => areMostlyPdtbSenses([expandSenseName(label)]);

export function areMostlySenseNames(labels: readonly string[]): boolean {
  return labels.filter(isSenseName).length > (2 / 3) * labels.length;
}

/** Whether `labels` are senses and not RST relations. `hasPdtbColumn` decides where the names do not. */
export function areSenseLabels(labels: readonly string[], hasPdtbColumn: boolean): boolean {
  if (areMostlyPdtbSenses(labels)) return true;
  if (hasPdtbColumn) {
    return labels.filter((label) => !isSenseName(label) && getDisrptClass(label)).length < labels.length / 3;
  }
  return (
    areMostlySenseNames(labels) &&
    labels.some((label) => isSenseName(label) && !SHARED_NAMES.has(label.toLowerCase()))
  );
}
