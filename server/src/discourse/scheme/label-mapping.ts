// Decides which of a scheme's labels stand for one of the model's. The first rule that selects any label applies.
import { foldLabelCase, getCoarseRelation, getDisrptClass, truncateSense } from '../labels';
import type { Nuclearity, RstLabel } from '../types';
import { getCounterparts } from './counterparts';
import { getSchemeLabelClass, parseSourceLabel, type SchemeLabel, type SchemeRelation } from './scheme';

export type MappingRuleName = 'name' | 'from' | 'counterpart' | 'hierarchy' | 'class';

export interface LabelMapping<Label> {
  /** They divide the probability of the model's label equally. Empty if no rule applies. */
  readonly targets: readonly Label[];
  readonly rule?: MappingRuleName;
}

type MappingRule<Label> = readonly [MappingRuleName, (label: Label) => boolean];

/** What a nuclearity becomes if the relation does not allow it, best first. */
const NUCLEARITY_FALLBACKS: Readonly<Record<Nuclearity, readonly Nuclearity[]>> = {
  NS: ['NS', 'NN', 'SN'],
  SN: ['SN', 'NN', 'NS'],
  NN: ['NN', 'NS', 'SN'],
};

export function mapRelation(
  relations: readonly SchemeRelation[],
  { nuclearity, relation }: RstLabel,
): LabelMapping<RstLabel> {
  const key = foldLabelCase(relation);
  const listSources = ({ from = [] }: SchemeLabel) =>
    from
      .map(parseSourceLabel)
      .flatMap((source) => ((source.nuclearity ?? nuclearity) === nuclearity ? source.name : []));
  const nameRule: MappingRule<SchemeRelation> = ['name', ({ name }) => foldLabelCase(name) === key];
  const fromRule: MappingRule<SchemeRelation> = ['from', (label) => listSources(label).includes(key)];
  const fallbackRules: MappingRule<SchemeRelation>[] = [
    ...[...getCounterparts(key), [getCoarseRelation(key)]].map((names): MappingRule<SchemeRelation> => [
      'counterpart',
      (label) => [foldLabelCase(label.name), ...listSources(label)].some((name) => names.includes(name)),
    ]),
    createClassRule(relation),
  ];
  const keepNuclearity = ([name, matches]: MappingRule<SchemeRelation>): MappingRule<SchemeRelation> => [
    name,
    (label) => label.nuclearity.includes(nuclearity) && matches(label),
  ];
  // A declared mapping may change the nuclearity. Any other does so only if no label can keep it.
  const { targets, rule } = applyRules(relations, [
    ...[nameRule, fromRule].map(keepNuclearity),
    fromRule,
    ...fallbackRules.map(keepNuclearity),
    nameRule,
    ...fallbackRules,
  ]);
  return {
    rule,
    targets: targets.map(({ name, nuclearity: allowed }) => ({
      nuclearity: NUCLEARITY_FALLBACKS[nuclearity].filter((fallback) => allowed.includes(fallback))[0],
      relation: name,
    })),
  };
}

export function mapSense(senses: readonly SchemeLabel[], sense: string): LabelMapping<string> {
  const key = foldLabelCase(sense);
  const levels = key.split('.');
  const createNameRule = (
    rule: MappingRuleName,
    test: (name: string) => boolean,
  ): MappingRule<SchemeLabel> => [rule, ({ name }) => test(foldLabelCase(name))];
  /** Selects the sense itself, else its level-2 sense, else its subsenses. */
  const createHierarchyRules = (rule: MappingRuleName, path: string) => [
    createNameRule(rule, (name) => name === path),
    createNameRule(rule, (name) => name === truncateSense(path, 2)),
    createNameRule(rule, (name) => name.startsWith(`${path}.`)),
  ];
  const { targets, rule } = applyRules(senses, [
    createNameRule('name', (name) => name === key),
    ...levels.map((_, index): MappingRule<SchemeLabel> => {
      const ancestor = truncateSense(key, levels.length - index);
      return ['from', ({ from = [] }) => from.some((source) => foldLabelCase(source) === ancestor)];
    }),
    // An exact counterpart keeps the direction of the relation, which its level-2 sense would lose.
    ...getCounterparts(key)
      .filter(([name]) => truncateSense(name, 2) === truncateSense(key, 2))
      .map((names) => createNameRule('counterpart', (name) => names.includes(name))),
    ...createHierarchyRules('hierarchy', key),
    // A flat inventory has names such as `reason` or `cause`.
    ...levels
      .slice(1)
      .toReversed()
      .map((level) => createNameRule('hierarchy', (name) => name === level)),
    ...getCounterparts(key).flatMap(([name]) => createHierarchyRules('counterpart', name)),
    createNameRule('hierarchy', (name) => name.startsWith(`${truncateSense(key, 2)}.`)),
    createNameRule('hierarchy', (name) => name === levels[0]),
    createClassRule(sense),
  ]);
  return { rule, targets: targets.map(({ name }) => name) };
}

function createClassRule(source: string): MappingRule<SchemeLabel> {
  const sourceClass = getDisrptClass(source);
  return ['class', (label) => sourceClass !== null && getSchemeLabelClass(label) === sourceClass];
}

function applyRules<Label>(
  labels: readonly Label[],
  rules: readonly MappingRule<Label>[],
): LabelMapping<Label> {
  for (const [rule, matches] of rules) {
    const targets = labels.filter(matches);
    if (targets.length > 0) return { targets, rule };
  }
  return { targets: [] };
}
