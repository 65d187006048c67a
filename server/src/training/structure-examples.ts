import { type RelationLabel, SAME_UNIT } from '../discourse/labels';
import { IN_DOCUMENT, IN_SENTENCE, listRelationNodes } from '../discourse/rst-tree';
import { type ConnectiveLexicon, LexiconIndex } from '../engines/linear/connective-lexicon';
import { DocumentTreeBuilder } from '../engines/linear/rst/document-tree';
import { parseParagraph, type StructureScorer } from '../engines/linear/rst/paragraph-parser';
import {
  createContextFreePair,
  createNucleusPair,
  type NucleusPair,
  RELATION_FEATURES,
} from '../engines/linear/rst/relation-features';
import {
  type CalibratedPrediction,
  createLeafNode,
  joinSpans,
  type RelationNode,
  type SpanPair,
} from '../engines/linear/rst/rst-node';
import { type BoundaryCandidate, type Edu, SEGMENTER_FEATURES } from '../engines/linear/rst/segmenter';
import { buildRstTree, type ParserState, TREE_FEATURES } from '../engines/linear/rst/shift-reduce';
import type { TokenSpan } from '../engines/linear/token-span';
import {
  createBinaryExample,
  createDescribedExample,
  type LabelledExample,
  markOutOfDomain,
} from '../ml/trainers/examples';
import { GoldStructureOracle, UNKNOWN_LABEL } from './gold-oracle';
import type { ParsedDocument } from './parsed-document';

/** The examples of one document, keyed by classifier stage. */
export interface StructureExamples {
  /** EDU segmentation. */
  readonly units: LabelledExample<BoundaryCandidate>[];
  /** Shift-reduce actions. */
  readonly tree: LabelledExample<ParserState>[];
  readonly relations: LabelledExample<NucleusPair>[];
}

export function extractStructureExamples(
  document: ParsedDocument,
  lexicon: ConnectiveLexicon,
): StructureExamples {
  const extractor = new StructureExampleExtractor(
    document,
    new LexiconIndex(document.transferred?.lexicon ?? lexicon),
  );
  const { examples } = extractor;
  if (!document.gold.units) return examples;
  const paragraphs = document.blocks.map(({ sentences }) => parseParagraph(sentences, extractor));
  new DocumentTreeBuilder().build(
    paragraphs.map(({ tree }) => tree),
    extractor,
  );
  if (document.skewed) return { ...examples, relations: examples.relations.map(markOutOfDomain) };
  extractor.addNucleusPairs(paragraphs.flatMap(({ sentences }) => sentences.flatMap(({ edus }) => edus)));
  return document.transferred
    ? {
        units: [],
        tree: examples.tree.map(markOutOfDomain),
        relations: examples.relations.map(markOutOfDomain),
      }
    : examples;
}

/** Delegates each parser decision to the gold oracle and records it as an example. */
class StructureExampleExtractor implements StructureScorer {
  readonly examples: StructureExamples = { units: [], tree: [], relations: [] };
  private readonly oracle: GoldStructureOracle;
  private readonly includesIntraSentential: boolean;
  /** False for a rule-derived tree, since the rules only relate adjacent sentences. */
  private readonly includesInterSententialActions: boolean;

  constructor(
    document: ParsedDocument,
    readonly lexicon: LexiconIndex,
  ) {
    this.oracle = new GoldStructureOracle(document);
    this.includesIntraSentential = document.transferred?.sameClauseOrder ?? true;
    this.includesInterSententialActions = !document.derived?.includes('structure');
  }

  predictBoundaryProbability(candidate: BoundaryCandidate): number {
    const probability = this.oracle.predictBoundaryProbability(candidate);
    this.examples.units.push({
      ...createBinaryExample(SEGMENTER_FEATURES.full.extract(candidate), probability === 1),
      context: candidate,
    });
    return probability;
  }

  shouldReduce(state: ParserState): boolean {
    const isReduce = this.oracle.shouldReduce(state);
    const isIncluded =
      state.level === IN_SENTENCE ? this.includesIntraSentential : this.includesInterSententialActions;
    if (isIncluded) {
      this.examples.tree.push({
        ...createBinaryExample(TREE_FEATURES.extract(state), isReduce),
        context: state,
      });
    }
    return isReduce;
  }

  predict(spanPair: SpanPair): CalibratedPrediction {
    const prediction = this.oracle.predict(spanPair);
    this.addRelationExample(createNucleusPair(spanPair), prediction.label);
    return prediction;
  }

  /** Adds the gold tree's nucleus pairs without span context, which is the input format of pair corpora. */
  addNucleusPairs(edus: readonly Edu[]): void {
    const root = buildRstTree(edus.map(createLeafNode), IN_DOCUMENT, this.oracle);
    const nodes = listRelationNodes(root).map(({ node }) => node);
    // Pair corpora merge the parts of a discontinuous EDU, even in its pair with the embedded EDU.
    const mergedEdus = nodes
      .filter(({ label }) => label.relation === SAME_UNIT)
      .map((node) => joinSpans(node, node).nucleus)
      .sort((a, b) => b.tokens.length - a.tokens.length);
    // The longest EDU that contains a token is inserted last.
    const mergedEduByToken = new Map(
      mergedEdus.toReversed().flatMap((edu) => edu.tokens.map((token) => [token, edu] as const)),
    );
    const expandToMergedEdu = (part: TokenSpan) => mergedEduByToken.get(part.firstToken) ?? part;
    const linkToFirstMember = createFirstMemberLinker(nodes);
    for (const node of nodes.filter(({ label }) => label.relation !== SAME_UNIT)) {
      const { left, right, tokensBetween } = createContextFreePair(linkToFirstMember(node));
      this.addRelationExample(
        { left: expandToMergedEdu(left), right: expandToMergedEdu(right), tokensBetween },
        node.label,
      );
    }
  }

  private addRelationExample(pair: NucleusPair, label: RelationLabel): void {
    if (label.relation === UNKNOWN_LABEL.relation) return;
    if (pair.left.sentence === pair.right.sentence && !this.includesIntraSentential) return;
    this.examples.relations.push(createDescribedExample(RELATION_FEATURES, pair, label.text));
  }
}

/** Pair corpora link each member of a multinuclear relation to the first member; the tree, to the previous one. */
function createFirstMemberLinker(nodes: readonly RelationNode[]): (node: RelationNode) => SpanPair {
  const parentByRightChild = new Map(nodes.map((node) => [node.right.relationNode, node]));
  const linkedPairs = new Map<RelationNode, SpanPair>();
  return function linkToFirstMember(node): SpanPair {
    const parent = parentByRightChild.get(node);
    if (node.label.nuclearity !== 'NN' || parent?.label.text !== node.label.text) return node;
    const precedingMembers = (linkedPairs.get(parent) ?? linkToFirstMember(parent)).left;
    const pair = { ...node, left: joinSpans({ ...node, left: precedingMembers, right: node.left }, node) };
    linkedPairs.set(node, pair);
    return pair;
  };
}
