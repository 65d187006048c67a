import type { SenseCandidate } from '../../../discourse/analysis';
import { mergeConfirmedSenses } from '../../../discourse/constraints';
import { isSenseLabel, UNRELATED_LABEL } from '../../../discourse/labels';
import { createDistribution, type LabelDistribution, rankLabelGroups } from '../../../discourse/ranking';
import type { SenseType } from '../../../discourse/types';
import type { Language } from '../../../languages/language';
import { applyCalibration, type Calibration, logit } from '../../../ml/calibration';
import { argmax, type Classifier, softmax } from '../../../ml/classifier';
import { type ClassifierParameters, createClassifier } from '../../../ml/classifier-factory';
import type { ConnectiveLexicon } from '../connective-lexicon';
import type { SentenceTree } from '../rst/paragraph-parser';
import type { RelationClassifier } from '../rst/relation-classifier';
import type { CalibratedPrediction } from '../rst/rst-node';
import {
  type ArgumentPair,
  type ConnectiveLink,
  LINK_FEATURES,
  linkConnective,
  listArgumentPairs,
  listCandidateLinks,
} from './arguments';
import {
  type Connective,
  CONNECTIVE_FEATURES,
  ConnectiveFinder,
  type ConnectiveUsage,
  isEduInitial,
  NOT_A_CONNECTIVE,
} from './connectives';
import { resolveSenseConstraint } from './sense-constraints';
import {
  createNonExplicitMasks,
  EXPLICIT_SENSE_FEATURES,
  NON_EXPLICIT_SENSE_FEATURES,
} from './sense-features';

/** The property names are keys of `.model` files. */
export interface SenseModel {
  readonly lexicon: ConnectiveLexicon;
  readonly connectives: ClassifierParameters;
  readonly links: ClassifierParameters;
  /** The explicit sense classifier. */
  readonly marked: ClassifierParameters;
  /** The non-explicit classifier, whose labels are senses, senseless types and `UNRELATED_LABEL`. */
  readonly unmarked: ClassifierParameters;
  /** For each sense, the corpus's most frequent implicit connective between clauses and between sentences. */
  readonly implicitConnectives: Readonly<Partial<Record<string, { clauses?: string; sentences?: string }>>>;
  readonly calibration: Calibration;
  /** Most training labels came from rules or other models. */
  readonly mostlyDerived?: true;
}

/** A sense within a sentence, or between a sentence and the previous one. */
export interface SentenceSense {
  readonly argumentPair: ArgumentPair;
  readonly connective: Connective | undefined;
  readonly type: SenseType;
  readonly sense: string | null;
  readonly implicitConnective: string | undefined;
  readonly calibrationFeatures: readonly number[];
  readonly confidence: number;
  readonly distribution: LabelDistribution;
  readonly confirmed?: true;
  /** Words that the user confirmed as a non-discourse usage. */
  readonly rejectedConnective?: Connective;
}

/** A listed AltLex is not classified, so it gets the probability of a typical connective. */
const LISTED_ALT_LEX: ConnectiveUsage = { type: 'AltLex', probability: 0.8 };

export class SenseParser {
  readonly explicitClassifier: Classifier;
  readonly nonExplicitClassifier: Classifier;
  readonly nonExplicitMasks: ReturnType<typeof createNonExplicitMasks>;
  private readonly finder: ConnectiveFinder;
  private readonly altLexes: ReadonlySet<string>;
  private readonly usageClassifier: Classifier;
  private readonly linkClassifier: Classifier;
  private readonly nonExplicitTypes: readonly string[];
  private readonly discourseUsageMask: readonly boolean[];
  private readonly scoreBuffer: Float64Array;

  constructor(
    readonly model: SenseModel,
    readonly relations: RelationClassifier,
    altLexes: Language['altLexes'] = {},
  ) {
    this.altLexes = new Set(Object.values(altLexes).flat());
    this.finder = new ConnectiveFinder(model.lexicon);
    this.usageClassifier = createClassifier(model.connectives);
    this.linkClassifier = createClassifier(model.links);
    this.explicitClassifier = createClassifier(model.marked);
    this.nonExplicitClassifier = createClassifier(model.unmarked);
    const { labels } = this.nonExplicitClassifier.labelSet;
    this.scoreBuffer = new Float64Array(labels.length);
    this.nonExplicitMasks = createNonExplicitMasks(labels);
    this.nonExplicitTypes = labels.map((label) => (isSenseLabel(label) ? 'Implicit' : label));
    this.discourseUsageMask = this.usageClassifier.labelSet.labels.map((label) => label !== NOT_A_CONNECTIVE);
  }

  /** Returns the senses of `current`, in boundary order. */
  parse(current: SentenceTree, previous: SentenceTree | undefined): SentenceSense[] {
    return this.parseWithCandidates(current, previous).senses;
  }

  /** `sentenceRelation` is the tree's relation between exactly the two sentences, if it has one. */
  parseWithCandidates(
    current: SentenceTree,
    previous: SentenceTree | undefined,
    sentenceRelation?: CalibratedPrediction,
  ): { senses: SentenceSense[]; candidates: SenseCandidate[] } {
    const pairs = listArgumentPairs(
      current,
      previous,
      sentenceRelation ? { predict: () => sentenceRelation } : this.relations,
    );
    const explicitSenses = this.findConnectives(current, 0.5).flatMap((connective) => {
      const links = listCandidateLinks(connective, pairs);
      const probabilities = links.map((link) => this.getLinkProbability(link));
      const bestIndex = argmax(probabilities);
      return bestIndex < 0 ? [] : this.predictExplicitSense(links[bestIndex], probabilities[bestIndex]);
    });
    const predicted = [...explicitSenses];
    const candidates = pairs.map((pair) => {
      const explicitSense = explicitSenses.find(({ argumentPair }) => argumentPair === pair);
      if (explicitSense) return { eduIndex: pair.eduIndex, distribution: explicitSense.distribution };
      const { sense, distribution } = this.predictNonExplicitSense(pair);
      if (sense) predicted.push(sense);
      return { eduIndex: pair.eduIndex, distribution };
    });
    const senses = current.sentence.constraints
      ? this.applyConstraints(predicted, current, pairs)
      : predicted;
    return { senses: senses.sort((a, b) => a.argumentPair.eduIndex - b.argumentPair.eduIndex), candidates };
  }

  /** Returns the explicit classifier if `connective` can link `pair`, or else the non-explicit one, with its features. */
  selectClassifier(pair: ArgumentPair, connective: Connective | undefined): [Classifier, Int32Array] {
    const link = connective && linkConnective(connective, pair);
    return link
      ? [this.explicitClassifier, EXPLICIT_SENSE_FEATURES.extract(link)]
      : [this.nonExplicitClassifier, NON_EXPLICIT_SENSE_FEATURES.extract(pair)];
  }

  findConnectives(tree: SentenceTree, minProbability: number): Connective[] {
    return this.finder.findConnectives(tree, (candidate) => {
      if (this.altLexes.has(candidate.phrase.text)) {
        return isEduInitial(candidate) ? LISTED_ALT_LEX : undefined;
      }
      const probabilities = this.usageClassifier.predictProbabilities(CONNECTIVE_FEATURES.extract(candidate));
      const bestIndex = argmax(probabilities, this.discourseUsageMask);
      const type = this.usageClassifier.labels[bestIndex].text as Connective['type'];
      return probabilities[bestIndex] > minProbability
        ? { type, probability: probabilities[bestIndex] }
        : undefined;
    });
  }

  getLinkProbability(link: ConnectiveLink): number {
    return this.linkClassifier.predictPositiveProbability(LINK_FEATURES.extract(link));
  }

  private predictExplicitSense(link: ConnectiveLink, linkProbability: number): SentenceSense {
    const { connective, argumentPair } = link;
    const { labels } = this.explicitClassifier.labelSet;
    const probabilities = this.explicitClassifier.predictProbabilities(EXPLICIT_SENSE_FEATURES.extract(link));
    const bestIndex = argmax(probabilities);
    // Explicit and non-explicit senses fill different columns of one calibration.
    const calibrationFeatures = [
      logit(probabilities[bestIndex]),
      1,
      logit(connective.probability),
      logit(linkProbability),
      0,
      0,
    ];
    return {
      argumentPair,
      connective,
      type: connective.type,
      sense: labels[bestIndex],
      implicitConnective: undefined,
      calibrationFeatures,
      confidence: applyCalibration(this.model.calibration, calibrationFeatures),
      distribution: createDistribution(labels, probabilities),
    };
  }

  private predictNonExplicitSense(argumentPair: ArgumentPair): {
    sense?: SentenceSense;
    distribution: LabelDistribution;
  } {
    const { labels } = this.nonExplicitClassifier.labelSet;
    const isIntraSentence = argumentPair.left.sentence === argumentPair.right.sentence;
    const mask = isIntraSentence
      ? this.nonExplicitMasks.betweenClauses
      : this.nonExplicitMasks.betweenSentences;
    const scores = this.nonExplicitClassifier.computeScores(
      NON_EXPLICIT_SENSE_FEATURES.extract(argumentPair),
    );
    // The picker offers the masked labels too.
    this.scoreBuffer.set(scores);
    const distribution = createDistribution(labels, softmax(this.scoreBuffer));
    if (!mask.includes(true)) return { distribution };
    const probabilities = softmax(scores, mask);
    const [{ name: type, bestIndex }] = rankLabelGroups(probabilities, this.nonExplicitTypes);
    if (type === UNRELATED_LABEL) return { distribution };
    const sense = type === 'Implicit' ? labels[bestIndex] : null;
    const { clauses, sentences } = (sense === null ? undefined : this.model.implicitConnectives[sense]) ?? {};
    const logOdds = logit(probabilities[bestIndex]);
    const calibrationFeatures = [logOdds, 0, 0, 0, logOdds, +isIntraSentence];
    return {
      distribution,
      sense: {
        argumentPair,
        connective: undefined,
        type: type as SenseType,
        sense,
        implicitConnective: isIntraSentence ? (clauses ?? sentences) : (sentences ?? clauses),
        calibrationFeatures,
        confidence: applyCalibration(this.model.calibration, calibrationFeatures),
        distribution,
      },
    };
  }

  private applyConstraints(
    predicted: readonly SentenceSense[],
    tree: SentenceTree,
    pairs: readonly ArgumentPair[],
  ): SentenceSense[] {
    const confirmed = tree.edus.flatMap(({ constraint }, eduIndex) =>
      (constraint?.senses ?? []).flatMap((senseConstraint): SentenceSense | never[] => {
        const location = resolveSenseConstraint(senseConstraint, eduIndex, predicted, tree, pairs);
        if (!location) return [];
        const { type, sense, wording } = senseConstraint;
        const connective = sense === null ? undefined : location.connective;
        const [classifier, features] = this.selectClassifier(location.argumentPair, connective);
        return {
          argumentPair: location.argumentPair,
          connective,
          rejectedConnective: sense === null ? location.connective : undefined,
          type,
          sense,
          implicitConnective: type === 'Implicit' ? wording : undefined,
          calibrationFeatures: [],
          confidence: 1,
          distribution: createDistribution(
            classifier.labelSet.labels,
            classifier.predictProbabilities(features),
          ),
          confirmed: true,
        };
      }),
    );
    return mergeConfirmedSenses(confirmed, predicted, ({ argumentPair, connective, rejectedConnective }) => ({
      argumentPair,
      words: (connective ?? rejectedConnective)?.tokens,
    }));
  }
}
