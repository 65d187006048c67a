import { indexConstraintsByToken } from '../../../discourse/constraints';
import { IN_PARAGRAPH, IN_SENTENCE } from '../../../discourse/rst-tree';
import type { LocatedConstraint } from '../../../discourse/types';
import type { Calibration } from '../../../ml/calibration';
import { Cascade } from '../../../ml/cascade';
import { type Classifier, POSITIVE_LABEL_INDEX } from '../../../ml/classifier';
import { type ClassifierParameters, createClassifier } from '../../../ml/classifier-factory';
import { mapPacked } from '../../../text/packed-array';
import { type ConnectiveLexicon, LexiconIndex } from '../connective-lexicon';
import type { Sentence } from '../syntax/token';
import { collectKeywords, ParsedSentence } from '../token-span';
import { getConstrainedReduce } from './constraints';
import { RelationClassifier } from './relation-classifier';
import { createLeafNode, type RstNode } from './rst-node';
import { type BoundaryCandidate, type Edu, SEGMENTER_FEATURES, segmentSentence } from './segmenter';
import { buildRstTree, TREE_FEATURES, type TreeScorer } from './shift-reduce';

/** The keys are stored in model files. */
export interface StructureModel {
  readonly lexicon: ConnectiveLexicon;
  /** The EDU segmenter. */
  readonly units: ClassifierParameters;
  /** The shift-reduce action classifier. */
  readonly tree: ClassifierParameters;
  readonly relations: ClassifierParameters;
  readonly calibration: Calibration;
}

export interface SentenceTree {
  readonly sentence: ParsedSentence;
  readonly edus: readonly Edu[];
  readonly tree: RstNode;
}

export interface ParagraphTree {
  readonly sentences: readonly SentenceTree[];
  readonly tree: RstNode;
}

export interface StructureScorer extends TreeScorer {
  readonly lexicon?: LexiconIndex;
  predictBoundaryProbability(candidate: BoundaryCandidate): number;
}

/** Segments and parses each sentence, then joins the sentence trees into one paragraph tree. */
export function parseParagraph(
  sentences: readonly Sentence[],
  scorer: StructureScorer,
  constraints: readonly LocatedConstraint[] = [],
): ParagraphTree {
  const constraintsByToken =
    constraints.length > 0 ? indexConstraintsByToken(sentences.flat(), constraints) : undefined;
  const sentenceTrees = mapPacked(sentences, (tokens): SentenceTree => {
    const sentence = new ParsedSentence(tokens, scorer.lexicon, constraintsByToken);
    const edus = segmentSentence(sentence, (candidate) => scorer.predictBoundaryProbability(candidate));
    return {
      sentence,
      edus,
      tree: buildRstTree(mapPacked(edus, createLeafNode), IN_SENTENCE, scorer),
    };
  });
  const tree = buildRstTree(
    mapPacked(sentenceTrees, ({ tree }) => tree),
    IN_PARAGRAPH,
    scorer,
  );
  const keywords = collectKeywords(sentences);
  return { sentences: sentenceTrees, tree: { ...tree, opening: keywords, closing: keywords } };
}

/** Scores boundaries and parser actions with linear models. User constraints override the scores. */
export class LinearStructureScorer implements StructureScorer {
  readonly lexicon: LexiconIndex;
  readonly relations: RelationClassifier;
  private readonly scoreBoundary: (candidate: BoundaryCandidate) => number;
  private readonly actionClassifier: Classifier;

  constructor(model: StructureModel) {
    this.lexicon = new LexiconIndex(model.lexicon);
    this.scoreBoundary = createBoundaryScorer(model.units);
    this.actionClassifier = createClassifier(model.tree);
    this.relations = new RelationClassifier(model.relations, model.calibration);
  }

  predictBoundaryProbability: StructureScorer['predictBoundaryProbability'] = (candidate) =>
    candidate.constraint ? +candidate.constraint.startsUnit : this.scoreBoundary(candidate);
  shouldReduce: TreeScorer['shouldReduce'] = (state) =>
    getConstrainedReduce(state) ??
    this.actionClassifier.predict(TREE_FEATURES.extract(state)) === POSITIVE_LABEL_INDEX;
  predict: TreeScorer['predict'] = (spanPair) => this.relations.predict(spanPair);
}

function createBoundaryScorer(parameters: ClassifierParameters): (candidate: BoundaryCandidate) => number {
  if ('quick' in parameters) {
    const cascade = new Cascade(SEGMENTER_FEATURES, parameters);
    return (candidate) => cascade.predictPositiveProbability(candidate);
  }
  const classifier = createClassifier(parameters, SEGMENTER_FEATURES.quick.minFeatureCount);
  return (candidate) => classifier.predictPositiveProbability(SEGMENTER_FEATURES.full.extract(candidate));
}
