import { sum } from 'd3-array';
import { getLayoutMasks, getPairLabelMask, type LayoutMasks } from '../label-masks';
import { type ClassifiedLabel, formatRstLabel, getCoarseRelation } from '../labels';
import type { OutlineLayout } from '../outline';
import type { LabelDistribution } from '../ranking';
import { isConfirmedRelation, type RstBranch, type RstTree } from '../rst-tree';
import type { Steps } from '../time-slices';
import type { RstLabel } from '../types';
import { mapRelation } from './label-mapping';
import { type ProjectionSide, SchemeProjection } from './projection';
import { findSchemeLabel, getSchemeLabelClass, listRstLabels, type SchemeRelation } from './scheme';

const NODES_PER_STEP = 100;

/** What is computed once for a model's labels. */
interface SourceInventory {
  readonly projection: SchemeProjection<RstLabel>;
  readonly labelTexts: readonly string[];
  readonly layoutMasks: Partial<Record<OutlineLayout, LayoutMasks>>;
}

/** Expresses a model's RST trees in a scheme's relations. */
export class RelationMapper {
  readonly labels: readonly RstLabel[];
  /** By the labels of a distribution, which all nodes of one classifier share. */
  private readonly sources = new WeakMap<readonly RstLabel[], SourceInventory>();
  /** Versions of a document share subtrees, so an edit maps only the nodes that it changed. */
  private readonly mappedTrees = new WeakMap<RstTree, RstTree>();

  constructor(private readonly relations: readonly SchemeRelation[]) {
    this.labels = listRstLabels(relations).map((label) => this.attachClass(label));
  }

  /** Iterative, since a tree may be as deep as it has EDUs. */
  *mapTree(root: RstTree): Steps<RstTree> {
    const getMapped = (tree: RstTree) => (tree.relationNode ? this.mappedTrees.get(tree) : tree);
    const stack = [root];
    for (let stepCount = 1; ; stepCount++) {
      const mappedRoot = getMapped(root);
      if (mappedRoot) return mappedRoot;
      const tree = stack[stack.length - 1];
      const node = tree.relationNode as RstBranch;
      const [left, right] = [getMapped(node.left), getMapped(node.right)];
      if (left && right) {
        this.mappedTrees.set(tree, {
          ...tree,
          relationNode: { ...node, left, right, ...this.mapDecision(node) },
        });
        stack.pop();
      } else stack.push(left ? node.right : node.left);
      if (stepCount % NODES_PER_STEP === 0) yield;
    }
  }

  /** Whether the scheme's `label` stands for the model's `sourceLabel`. */
  isTarget(sourceLabel: RstLabel, label: RstLabel): boolean {
    return mapRelation(this.relations, sourceLabel)
      .targets.map(formatRstLabel)
      .includes(formatRstLabel(label));
  }

  /** Maps a distribution over relations without nuclearity, as `Engine.classifyPairs` returns it. */
  mapPairDistribution(
    { labels, probabilities }: LabelDistribution,
    sourceLabels: readonly RstLabel[],
    leftIsSatellite: boolean | undefined,
  ): LabelDistribution {
    const mask = getPairLabelMask(sourceLabels, leftIsSatellite);
    const sourceNames = sourceLabels.map(({ relation }, index) => (mask[index] ? relation : ''));
    const projected = this.getSource(sourceLabels).projection.projectDistribution(
      sourceNames.map((name) =>
        labels.includes(name)
          ? probabilities[labels.indexOf(name)] / sourceNames.filter((other) => other === name).length
          : 0,
      ),
    ).probabilities;
    return {
      labels: this.relations.map(({ name }) => name),
      probabilities: this.relations.map(({ name }) =>
        sum(this.labels, ({ relation }, index) => (relation === name ? projected[index] : 0)),
      ),
    };
  }

  /** A confirmed label stays as the user gave it, even if the scheme lacks it. */
  private mapDecision(node: RstBranch): Pick<RstBranch, 'label' | 'confidence' | 'distribution'> {
    const { label, layout, confidence } = node;
    const { labels, probabilities } = node.distribution;
    const { projection, labelTexts, layoutMasks } = this.getSource(labels);
    const distribution = projection.projectDistribution(probabilities);
    if (isConfirmedRelation(node)) return { label: this.attachClass(label), confidence, distribution };
    const decision = projection.projectDecision({
      probabilities,
      labelIndex: labelTexts.indexOf(formatRstLabel(label)),
      confidence,
      masks: layout && (layoutMasks[layout] ??= getLayoutMasks(layout, labels)),
    });
    return { label: this.labels[decision.labelIndex], confidence: decision.confidence, distribution };
  }

  private getSource(sourceLabels: readonly RstLabel[]): SourceInventory {
    let source = this.sources.get(sourceLabels);
    if (!source) {
      const targetTexts = this.labels.map(formatRstLabel);
      const projection = new SchemeProjection(
        groupByCoarseRelation(sourceLabels),
        groupByCoarseRelation(this.labels),
        sourceLabels.map((label) =>
          mapRelation(this.relations, label).targets.map((target) =>
            targetTexts.indexOf(formatRstLabel(target)),
          ),
        ),
      );
      source = { projection, labelTexts: sourceLabels.map(formatRstLabel), layoutMasks: {} };
      this.sources.set(sourceLabels, source);
    }
    return source;
  }

  private attachClass({ nuclearity, relation }: RstLabel): ClassifiedLabel {
    const declared = findSchemeLabel(this.relations, relation);
    return { nuclearity, relation, disrptClass: getSchemeLabelClass(declared ?? { name: relation }) };
  }
}

function groupByCoarseRelation(labels: readonly RstLabel[]): ProjectionSide<RstLabel> {
  return { labels, groupNames: labels.map(({ relation }) => getCoarseRelation(relation)) };
}
