// Before 2025, the `label` column of a `.rels` file held each corpus's own inventory instead of the 17 classes.
import { getCoarseRelation } from '../../discourse/labels';
import { type LabelDistribution, rankLabelGroups } from '../../discourse/ranking';
import { type LabelScheme, resolveLabelClass } from '../../discourse/scheme/scheme';

/** Where several senses of an inventory have one class, these are the commonest in the PDTB. */
const PREFERRED_SENSES = ['comparison.concession', 'expansion.level-of-detail', 'temporal.asynchronous'];

/** Whether `label` has a DISRPT class other than itself, as `joint` and `contingency.cause` do. */
export function isCorpusLabel(label: string, scheme?: LabelScheme): boolean {
  return (resolveLabelClass(label, scheme) ?? label) !== label;
}

/**
 * Returns a function that selects the most probable label of `inventory` for a distribution over a model's relations
 * or classes. A label without a counterpart in `inventory` is returned as its class.
 */
export function createCorpusLabelSelector(
  inventory: ReadonlySet<string>,
  scheme?: LabelScheme,
): (distribution: LabelDistribution) => string {
  const candidates = [...PREFERRED_SENSES.filter((sense) => inventory.has(sense)), ...[...inventory].sort()];
  const spellings = new Map(candidates.map((name) => [name.toLowerCase(), name]));
  const translateLabel = (label: string) => {
    const labelClass = resolveLabelClass(label, scheme) ?? label;
    return (
      [label, getCoarseRelation(label), labelClass].map((name) => spellings.get(name)).find(Boolean) ??
      candidates.find((name) => resolveLabelClass(name, scheme) === labelClass) ??
      labelClass
    );
  };
  return ({ labels, probabilities }) =>
    rankLabelGroups(
      probabilities,
      labels.map((label) => translateLabel(label.toLowerCase())),
    )[0].name;
}
