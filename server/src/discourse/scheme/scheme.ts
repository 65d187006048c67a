// A project's label inventory. It is plain data, so it can be passed to a worker thread.
import { foldLabelCase, getDisrptClass } from '../labels';
import { NUCLEARITIES, type Nuclearity, type RstLabel, type SenseType } from '../types';

export interface SchemeLabel {
  readonly name: string;
  readonly definition?: string;
  /** The model's labels that are shown as this one. A relation may have a nuclearity, as in `NN joint`. */
  readonly from?: readonly string[];
  /** The DISRPT class, if it does not follow from `name`. */
  readonly class?: string;
}

export interface SchemeRelation extends SchemeLabel {
  /** The allowed nuclearities. Not empty. */
  readonly nuclearity: readonly Nuclearity[];
}

/** A layer that is undefined is unrestricted, and shows the model's labels. */
export interface LabelScheme {
  readonly name?: string;
  readonly relations?: readonly SchemeRelation[];
  readonly senses?: readonly SchemeLabel[];
  readonly senseTypes?: readonly SenseType[];
}

const INDEX_BY_LABELS = new WeakMap<readonly SchemeLabel[], ReadonlyMap<string, number>>();

/** Ignores case, since corpus formats such as `.rs3` do. */
export function findSchemeLabel<Label extends SchemeLabel>(
  labels: readonly Label[] | undefined,
  name: string,
): Label | undefined {
  if (!labels) return undefined;
  let indexByName = INDEX_BY_LABELS.get(labels);
  if (!indexByName) {
    indexByName = new Map(labels.map((label, index) => [foldLabelCase(label.name), index]));
    INDEX_BY_LABELS.set(labels, indexByName);
  }
  const index = indexByName.get(foldLabelCase(name));
  return index === undefined ? undefined : labels[index];
}

/** Returns each relation once for each nuclearity that it allows. */
export function listRstLabels(relations: readonly SchemeRelation[]): RstLabel[] {
  return relations.flatMap(({ name, nuclearity: allowed }) =>
    allowed.map((nuclearity) => ({ nuclearity, relation: name })),
  );
}

/** Returns the class that the label declares, or that of its name, or that of the first label that is mapped to it. */
export function getSchemeLabelClass({ name, class: declared, from = [] }: SchemeLabel): string | null {
  const classes = [name, ...from.map((source) => parseSourceLabel(source).name)].map(getDisrptClass);
  return declared ?? classes.find(Boolean) ?? null;
}

/** Returns the DISRPT class of a relation or sense, which `scheme` may declare. */
export function resolveLabelClass(label: string, scheme: LabelScheme | undefined): string | null {
  const declared = findSchemeLabel(scheme?.relations, label) ?? findSchemeLabel(scheme?.senses, label);
  return declared ? getSchemeLabelClass(declared) : getDisrptClass(label);
}

/** Parses an element of `SchemeLabel.from`. The name is folded to lower case. */
export function parseSourceLabel(source: string): { name: string; nuclearity?: Nuclearity } {
  const name = foldLabelCase(source);
  const nuclearity = NUCLEARITIES.find((candidate) => name.startsWith(`${candidate.toLowerCase()} `));
  return nuclearity ? { name: name.slice(nuclearity.length).trim(), nuclearity } : { name };
}
