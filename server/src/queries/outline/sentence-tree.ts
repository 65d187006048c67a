// A paragraph's RST tree as a dependency tree of whole sentences. No clause is ever taken out of its sentence,
// since the model may miss the attribution, condition or negation that governs it.
import { getDisrptClass } from '../../discourse/labels';
import { sortBottomUp } from '../../formats/rst/constituents';
import type { OutlineRelation, OutlineSource, SourceSentence } from './outline-source';
import { findInseparableSentences } from './inseparable-sentences';

/** Without the satellite of such a relation, its nucleus would read as the writer's own, unconditional claim. */
const INSEPARABLE_CLASSES: ReadonlySet<string | null> = new Set(['attribution', 'condition']);

export interface SentenceNode {
  /** Indexes in the paragraph, ascending. Several if they must be read together. */
  readonly sentenceIndexes: readonly number[];
  /** Undefined for the key sentence. */
  readonly parent: SentenceNode | undefined;
  readonly depth: number;
  /** The relation in which it is the satellite or one of the other nuclei. */
  readonly relation: OutlineRelation | undefined;
}

interface Dependency {
  readonly governor: number;
  readonly relation?: OutlineRelation;
  readonly isInseparable?: boolean;
}

/** Returns the nodes in text order. The result depends on nothing outside the paragraph. */
export function buildSentenceTree(
  sentences: readonly SourceSentence[],
  getRelation: OutlineSource['getRelation'],
): SentenceNode[] {
  const { root, dependencies } = findDependencies(sentences, getRelation);
  const dependents = Map.groupBy(dependencies, ([, { governor }]) => governor);
  const rootNode = { sentenceIndexes: [root], parent: undefined, depth: 0, relation: undefined };
  const nodes = new Map<number, SentenceNode & { sentenceIndexes: number[] }>([[root, rootNode]]);
  // The iterator visits the entries that are added meanwhile.
  for (const [governor, node] of nodes) {
    for (const [index, { relation, isInseparable }] of dependents.get(governor) ?? []) {
      if (isInseparable) {
        nodes.set(index, node);
        node.sentenceIndexes.push(index);
        continue;
      }
      // The members of a list are siblings, though the binary tree nests them.
      const isSibling = relation?.nuclearity === 'NN' && node.relation?.nuclearity === 'NN';
      const parent = (isSibling ? node.parent : undefined) ?? node;
      nodes.set(index, { sentenceIndexes: [index], parent, depth: parent.depth + 1, relation });
    }
  }
  const distinctNodes = [...new Set(nodes.values())];
  for (const { sentenceIndexes } of distinctNodes) sentenceIndexes.sort((a, b) => a - b);
  return distinctNodes.sort((a, b) => a.sentenceIndexes[0] - b.sentenceIndexes[0]);
}

function getRelationClass(relation: OutlineRelation): string | null {
  return relation.class ?? getDisrptClass(relation.relation);
}

/** Of two contrasted nuclei, the second is usually the writer's point and the first what it rebuts. */
function isHeadOnRight(relation: OutlineRelation): boolean {
  return (
    relation.nuclearity === 'SN' ||
    (relation.nuclearity === 'NN' && getRelationClass(relation) === 'contrast')
  );
}

/** Joins adjacent runs of sentences from the bottom of the tree up. The head of one run governs that of the other. */
function findDependencies(sentences: readonly SourceSentence[], getRelation: OutlineSource['getRelation']) {
  const dependencies = new Map<number, Dependency>();
  /** Valid at the first and the last index of each run. */
  const runs = sentences.map((_, index) => ({ first: index, last: index, head: index }));
  const unjoinedIndexes = new Set([...sentences.keys()].slice(1));
  const joinAt = (index: number, link: Omit<Dependency, 'governor'>) => {
    if (!unjoinedIndexes.delete(index)) return;
    const [left, right] = [runs[index - 1], runs[index]];
    const [governor, dependent] =
      link.relation && isHeadOnRight(link.relation) ? [right.head, left.head] : [left.head, right.head];
    dependencies.set(dependent, { governor, ...link });
    runs[left.first] = runs[right.last] = { first: left.first, last: right.last, head: governor };
  };

  for (const index of findInseparableSentences(sentences.map(({ text }) => text))) {
    joinAt(index, { isInseparable: true });
  }
  const indexByBoundary = new Map(sentences.map(({ firstEduIndex }, index) => [firstEduIndex, index]));
  const relations = sentences.slice(1).flatMap(({ firstEduIndex }) => getRelation(firstEduIndex) ?? []);
  for (const relation of sortBottomUp(relations)) {
    const isInseparable = INSEPARABLE_CLASSES.has(getRelationClass(relation));
    joinAt(indexByBoundary.get(relation.boundary) ?? 0, { relation, isInseparable });
  }
  // A gold tree may lack some boundaries.
  for (const index of unjoinedIndexes) joinAt(index, {});
  const root = runs[0].head;
  // A lead-in such as "Critics claim that:" governs the list or quotation after the paragraph.
  if (sentences[sentences.length - 1].text.endsWith(':')) {
    let index = sentences.length - 1;
    for (let link = dependencies.get(index); link?.isInseparable; link = dependencies.get(index)) {
      index = link.governor;
    }
    if (index !== root) dependencies.set(index, { governor: root, isInseparable: true });
  }
  return { root, dependencies };
}
