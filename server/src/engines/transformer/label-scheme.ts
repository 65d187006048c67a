import { formatRstLabel, getDisrptClass, parseRstLabel, UNRELATED_LABEL } from '../../discourse/labels';
import type { LabelDistribution } from '../../discourse/ranking';
import type { AnalysisLayer, RstLabel } from '../../discourse/types';
import { type HeadLabels, SCHEMES } from './model';

/** Sums the probabilities of a head's columns into an inventory's labels. */
export class LabelProjection<Label = string> {
  readonly labels: readonly Label[];
  readonly columnCount: number;
  private readonly targets: readonly number[];

  /** `names` has each column's label, or undefined for a column to drop. */
  constructor(names: readonly (string | undefined)[], parseLabel: (name: string) => Label) {
    const distinct = [...new Set(names)].filter((name) => name !== undefined);
    this.labels = distinct.map(parseLabel);
    this.columnCount = names.length;
    this.targets = names.map((name) => (name === undefined ? -1 : distinct.indexOf(name)));
  }

  /** Returns the distribution in `row` of `matrix`, normalised over the `allowed` labels. */
  project(matrix: Float32Array, row: number, allowed?: readonly boolean[]): LabelDistribution<Label> {
    const { labels, targets, columnCount } = this;
    const probabilities = new Float32Array(labels.length);
    let total = 0;
    for (let column = 0; column < columnCount; column++) {
      const target = targets[column];
      if (target < 0 || allowed?.[target] === false) continue;
      probabilities[target] += matrix[row * columnCount + column];
      total += matrix[row * columnCount + column];
    }
    for (let index = 0; index < labels.length; index++) probabilities[index] /= total;
    return { labels, probabilities };
  }
}

/** How the heads' columns become the labels of one language. */
export interface LabelScheme {
  /** One of `SCHEMES`. */
  readonly id: number;
  readonly layersWithoutGold: readonly AnalysisLayer[];
  readonly relations: LabelProjection<RstLabel>;
  readonly explicitSenses: LabelProjection;
  readonly nonExplicitSenses: LabelProjection;
  readonly pairRelations: LabelProjection;
  readonly pairRelationClasses: LabelProjection;
  readonly pairSenseClasses: LabelProjection;
}

/** English has GUM's relations and Portuguese CSTNews's. Any other language has the DISRPT classes of GUM's. */
export function createLabelScheme(labels: HeadLabels, languageCode: string): LabelScheme {
  const id = languageCode === 'pt' ? SCHEMES.cstNews : SCHEMES.gum;
  const hasTreebank = languageCode === 'en' || languageCode === 'pt';
  const getName = (relation: string) => (hasTreebank ? relation : (getDisrptClass(relation) ?? relation));
  const project = (names: readonly (string | undefined)[]) => new LabelProjection(names, String);
  const projectPairClasses = (task: number) =>
    project(
      labels.pairs.map(([scheme], column) => (scheme === task ? labels.pair_classes[column] : undefined)),
    );
  const relationNames = labels.relations.map(([scheme, text]) => {
    const { nuclearity, relation } = parseRstLabel(text);
    return scheme === id ? formatRstLabel({ nuclearity, relation: getName(relation) }) : undefined;
  });
  return {
    id,
    layersWithoutGold: hasTreebank ? [] : ['structure'],
    relations: new LabelProjection(relationNames, (name) => {
      const { nuclearity, relation } = parseRstLabel(name);
      return { nuclearity, relation };
    }),
    explicitSenses: project(labels.explicit_senses.map((sense) => (sense.includes('.') ? sense : undefined))),
    nonExplicitSenses: project(
      labels.nonexplicit.map((sense) => (sense === 'none' ? UNRELATED_LABEL : sense)),
    ),
    pairRelations: project(labels.pairs.map(([scheme, name]) => (scheme === id ? getName(name) : undefined))),
    pairRelationClasses: projectPairClasses(id),
    pairSenseClasses: projectPairClasses(SCHEMES.pdtb),
  };
}
