import { sum } from 'd3-array';
import { hashText, type Term } from '../ml/features/term';
import { LABELS_BY_DISRPT_CLASS } from './disrpt-classes';
import type { LabelDistribution } from './ranking';
import { type Nuclearity, type RstLabel, SENSELESS_TYPES } from './types';

/** The pseudo-relation between the two parts of an interrupted EDU. */
export const SAME_UNIT = 'same-unit';
/** The only relation or sense of a model that was trained on none. */
export const UNLABELLED = 'unlabelled';
/** The sense classifier's label for two clauses of a sentence that PDTB does not relate. */
export const UNRELATED_LABEL = 'None';

/** Whether a sense classifier's `label` is a sense, as opposed to a senseless type or `UNRELATED_LABEL`. */
export function isSenseLabel(label: string): boolean {
  return label !== UNRELATED_LABEL && !SENSELESS_TYPES.has(label);
}

/** Truncates `sense` to at most `level` levels of the PDTB hierarchy. */
export function truncateSense(sense: string, level: number): string {
  return sense.split('.', level).join('.');
}

/** Returns the probability of all senses that agree with `sense` in their first two levels. */
export function sumSecondLevel({ labels, probabilities }: LabelDistribution, sense: string): number {
  const prefix = truncateSense(sense, 2);
  return sum(labels, (label, index) =>
    label === prefix || label.startsWith(`${prefix}.`) ? probabilities[index] : 0,
  );
}

/** Folds case and Unicode variants, including Turkish dotted and dotless i. */
export function foldLabelCase(label: string): string {
  return label.trim().normalize('NFKC').replace(/[İı]/g, 'i').toLowerCase();
}

/** An RST label whose DISRPT class need not follow from its name, because a label scheme declares it. */
export interface ClassifiedLabel extends RstLabel {
  readonly disrptClass?: string | null;
}

export function getLabelClass({ relation, disrptClass }: ClassifiedLabel): string | null {
  return disrptClass ?? getDisrptClass(relation);
}

/** An RST label with its text and hash, for use as a classifier's label or a feature value. */
export interface RelationLabel extends RstLabel, Term {
  readonly disrptClass: string | null;
}

const GUM_COARSE_RELATIONS = new Set(
  `adversative attribution causal context contingency elaboration evaluation explanation joint mode
   organization purpose restatement topic`.split(/\s+/),
);

/** For a GUM relation, returns the part before the hyphen. Any other relation is its own coarse relation. */
export function getCoarseRelation(relation: string): string {
  const [prefix] = relation.split('-');
  return GUM_COARSE_RELATIONS.has(prefix) ? prefix : relation;
}

export function formatRstLabel({ nuclearity, relation }: RstLabel): string {
  return `${nuclearity} ${relation}`;
}

export function parseRstLabel(text: string): RelationLabel {
  const [nuclearity, relation] = [text.slice(0, 2) as Nuclearity, text.slice(3)];
  return { text, hash: hashText(text), nuclearity, relation, disrptClass: getDisrptClass(relation) };
}

const CLASS_BY_LABEL = new Map(
  Object.entries({ ...LABELS_BY_DISRPT_CLASS, [SAME_UNIT]: 'sameunit' }).flatMap(([name, labels]) =>
    `${name} ${labels}`
      .trim()
      .split(/\s+/)
      .map((label) => [label, name]),
  ),
);

/** Marks of embedding and nuclearity, as in `consequence-s-e` or `contrastmult`, and SDRT's mark of a speech act. */
const LABEL_SUFFIX_PATTERN = /(?:-(?:[nsm]|[mn]n)(?:-e)?|-e|mult|\*)$/;

/**
 * Returns the DISRPT class of a relation or sense, or of its nearest ancestor that has one. Of several senses that
 * are separated by semicolons, the first counts.
 */
export function getDisrptClass(label: string): string | null {
  const path = label
    .split(';')[0]
    .normalize()
    .toLowerCase()
    .split('.', 2)
    .map((level) => level.trim().replace(/[\s_]+/g, '-'));
  const relation = path[0].replace(LABEL_SUFFIX_PATTERN, '');
  return (
    CLASS_BY_LABEL.get(path.join('.')) ??
    CLASS_BY_LABEL.get(relation) ??
    CLASS_BY_LABEL.get(getCoarseRelation(relation)) ??
    null
  );
}
