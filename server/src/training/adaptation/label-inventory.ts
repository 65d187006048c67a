import { getDisrptClass, isSenseLabel, parseRstLabel, SAME_UNIT } from '../../discourse/labels';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import type { ClassifierStage } from '../../engines/linear/adaptation';
import { NOT_A_CONNECTIVE } from '../../engines/linear/senses/connectives';
import type { LabelInventory } from '../../ml/residual-classifier';
import type { TrainingExample } from './example-set';
import { mapBaseLabels } from './scheme-inventory';

/**
 * A custom inventory replaces the base labels when both the fraction and the number of examples with
 * new labels reach these thresholds. Below them, the new labels are added to the base labels.
 */
const CUSTOM_INVENTORY_THRESHOLDS = {
  corpus: { fraction: 0.1, count: 30 },
  corrections: { fraction: 0.5, count: 50 },
};

/** How one stage relates gold labels to the base model's labels. */
interface InventoryPolicy {
  /** The labels that are correct for `goldLabel`: base labels if any match, otherwise new ones. */
  resolveLabel(goldLabel: string, baseLabels: readonly string[]): { labels: string[]; isNew: boolean };
  /** Whether the probability of `baseLabel` contributes to the prior of `newLabel`. */
  isPriorSource(baseLabel: string, newLabel: string): boolean;
  /** Whether a custom inventory must keep `baseLabel`, because the pipeline needs it. */
  isRequired(baseLabel: string, examples: readonly TrainingExample[]): boolean;
}

/** A new label without a DISRPT class is compatible with every base label. */
function hasCompatibleClass(baseLabel: string, newLabel: string): boolean {
  return [null, getDisrptClass(baseLabel)].includes(getDisrptClass(newLabel));
}

const RELATION_POLICY: InventoryPolicy = {
  /** `goldLabel` may list several nuclearities, as in `NS|NN elaboration`. */
  resolveLabel(goldLabel, baseLabels) {
    const separatorIndex = goldLabel.indexOf(' ');
    const nuclearities = goldLabel.slice(0, separatorIndex).split('|');
    const relation = goldLabel.slice(separatorIndex + 1);
    const parsedLabels = baseLabels.map(parseRstLabel);
    const nameMatches = parsedLabels.filter(
      (label) => label.relation.toLowerCase() === relation.toLowerCase(),
    );
    const matches =
      nameMatches.length > 0
        ? nameMatches
        : parsedLabels.filter((label) => getDisrptClass(label.relation) === getDisrptClass(relation));
    const attested = nuclearities.filter((nuclearity) =>
      matches.some((label) => label.nuclearity === nuclearity),
    );
    const labels = (attested.length > 0 ? attested : nuclearities.slice(0, 1)).map(
      (nuclearity) => `${nuclearity} ${nameMatches.at(0)?.relation ?? relation}`,
    );
    return { labels, isNew: nameMatches.length === 0 };
  },
  isPriorSource(baseLabel, newLabel) {
    const [source, target] = [baseLabel, newLabel].map(parseRstLabel);
    return (
      source.nuclearity === target.nuclearity &&
      source.relation !== SAME_UNIT &&
      hasCompatibleClass(source.relation, target.relation)
    );
  },
  isRequired: (baseLabel, examples) =>
    parseRstLabel(baseLabel).relation === SAME_UNIT && examples.every(({ choice }) => choice),
};

const SENSE_POLICY: InventoryPolicy = {
  /** An underspecified sense matches all of its descendants in the hierarchy. */
  resolveLabel(goldLabel, baseLabels) {
    const matches = baseLabels.filter((label) =>
      `${label}.`.toLowerCase().startsWith(`${goldLabel}.`.toLowerCase()),
    );
    return { labels: matches.length > 0 ? matches : [goldLabel], isNew: matches.length === 0 };
  },
  isPriorSource: (baseLabel, newLabel) => isSenseLabel(baseLabel) && hasCompatibleClass(baseLabel, newLabel),
  isRequired: (baseLabel) => !isSenseLabel(baseLabel),
};

const FIXED_LABELS_POLICY: InventoryPolicy = {
  resolveLabel: (goldLabel) => ({ labels: [goldLabel], isNew: false }),
  isPriorSource: () => false,
  isRequired: () => true,
};

const POLICY_BY_STAGE: Readonly<Partial<Record<ClassifierStage, InventoryPolicy>>> = {
  relations: RELATION_POLICY,
  marked: SENSE_POLICY,
  unmarked: SENSE_POLICY,
};

/** Included even if neither the base model nor any example has them. */
const MANDATORY_LABELS: Readonly<Partial<Record<ClassifierStage, string[]>>> = {
  units: ['no', 'yes'],
  tree: ['no', 'yes'],
  links: ['no', 'yes'],
  connectives: ['Explicit', NOT_A_CONNECTIVE],
};

/** Builds the label set of a retrained stage, and maps each gold label to the indices of its correct labels. */
export function buildLabelInventory(
  stage: ClassifierStage,
  examples: readonly TrainingExample[],
  modelLabels: readonly string[],
  scheme?: LabelScheme,
): { inventory: LabelInventory; correctIndicesByLabel: ReadonlyMap<string, number[]> } {
  const { labels: baseLabels, sources: modelIndices } = mapBaseLabels(stage, modelLabels, scheme);
  const policy = POLICY_BY_STAGE[stage] ?? FIXED_LABELS_POLICY;
  const goldLabels = new Set(examples.map(({ label }) => label));
  const resolutions = new Map(
    [...goldLabels].map((label) => [label, policy.resolveLabel(label, baseLabels)]),
  );
  const newLabelExamples = examples.filter(({ label }) => resolutions.get(label)?.isNew);
  const source = newLabelExamples.every(({ isCorrection }) => isCorrection) ? 'corrections' : 'corpus';
  const { count, fraction } = CUSTOM_INVENTORY_THRESHOLDS[source];
  const isCustom = newLabelExamples.length >= Math.max(count, fraction * examples.length);
  const keptLabels = isCustom ? baseLabels.filter((label) => policy.isRequired(label, examples)) : baseLabels;
  const usedLabels = [...resolutions.values()].flatMap(({ labels }) => labels);
  const labels = [...new Set([...keptLabels, ...usedLabels, ...(MANDATORY_LABELS[stage] ?? [])])].sort();
  const sources = labels.map((label) =>
    baseLabels.includes(label)
      ? modelIndices[baseLabels.indexOf(label)]
      : [...modelLabels.keys()].filter(
          (index) => isCustom && policy.isPriorSource(modelLabels[index], label),
        ),
  );
  const correctIndicesByLabel = new Map(
    [...resolutions].map(([goldLabel, resolution]) => [
      goldLabel,
      resolution.labels.map((label) => labels.indexOf(label)),
    ]),
  );
  return { inventory: { labels, sources, isOwn: isCustom }, correctIndicesByLabel };
}

/** Returns `label` without its nuclearity, which only labels of the `relations` stage have. */
export function stripNuclearity(stage: ClassifierStage, label: string): string {
  return stage === 'relations' ? parseRstLabel(label).relation : label;
}
