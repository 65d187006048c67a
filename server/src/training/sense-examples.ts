import { greatest } from 'd3-array';
import { UNRELATED_LABEL } from '../discourse/labels';
import type { PdtbRelation } from '../discourse/types';
import type { ConnectiveLexicon } from '../engines/linear/connective-lexicon';
import type { TokenSpanPair } from '../engines/linear/pair-features';
import type { SentenceTree } from '../engines/linear/rst/paragraph-parser';
import type { RelationClassifier } from '../engines/linear/rst/relation-classifier';
import {
  type ArgumentPair,
  type ConnectiveLink,
  createGoldArgumentPair,
  LINK_FEATURES,
  linkConnective,
  listArgumentPairs,
  listCandidateLinks,
} from '../engines/linear/senses/arguments';
import {
  type Connective,
  CONNECTIVE_FEATURES,
  type ConnectiveCandidate,
  ConnectiveFinder,
  NOT_A_CONNECTIVE,
} from '../engines/linear/senses/connectives';
import {
  createNonExplicitMasks,
  EXPLICIT_SENSE_FEATURES,
  NON_EXPLICIT_SENSE_FEATURES,
} from '../engines/linear/senses/sense-features';
import {
  createSpanFromRanges,
  getTokenRanges,
  selectRepresentativeSpan,
  TokenSpan,
} from '../engines/linear/token-span';
import {
  createBinaryExample,
  createDescribedExample,
  createExample,
  type LabelledExample,
  markOutOfDomain,
} from '../ml/trainers/examples';
import { computeRangeJaccard, getCoveringRange, type Range, shiftRange } from '../text/range';
import { RangeIndex } from '../text/range-index';
import type { ConnectiveInsertion } from './implicit-connectives';
import { isAnnotated, type StructuredDocument } from './parsed-document';

/** The minimum Jaccard similarity of each argument for a candidate pair to match a gold relation. */
const MIN_ARGUMENT_OVERLAP = { betweenClauses: 0.3, betweenSentences: 0.01 };

type LabelMaskName = keyof ReturnType<typeof createNonExplicitMasks>;

/** The examples of one document, keyed by classifier stage. */
export interface SenseExamples {
  readonly connectives: LabelledExample[];
  readonly links: LabelledExample[];
  /** Explicit senses. */
  readonly marked: LabelledExample<ConnectiveLink>[];
  /** Non-explicit senses. `choice` names the mask of allowed labels. */
  readonly unmarked: (LabelledExample<ArgumentPair> & { choice: LabelMaskName })[];
  readonly insertions: ConnectiveInsertion[];
}

export function extractSenseExamples(
  document: StructuredDocument,
  lexicon: ConnectiveLexicon,
  relationClassifier: RelationClassifier,
): SenseExamples {
  const { examples } = new SenseExampleExtractor(document, new ConnectiveFinder(lexicon), relationClassifier);
  if (isAnnotated(document, 'senses') || isAnnotated(document, 'structure')) return examples;
  // The priors of non-explicit senses are learned only from human annotation in the target language.
  const unmarked = examples.unmarked.map(markOutOfDomain);
  if (!document.transferred) return { ...examples, unmarked };
  const transferable = unmarked.filter(({ choice }) => choice !== 'betweenClauses');
  return { connectives: [], links: [], marked: [], unmarked: transferable, insertions: [] };
}

/** Finds the connectives in `tree` by their gold type, and appends an example for each candidate to `examples`. */
export function findGoldConnectives(
  finder: ConnectiveFinder,
  tree: SentenceTree,
  getGoldType: (candidate: ConnectiveCandidate) => 'Explicit' | 'AltLex' | undefined,
  examples: LabelledExample[],
): Connective[] {
  return finder.findConnectives(tree, (candidate) => {
    const type = getGoldType(candidate);
    examples.push(createExample(CONNECTIVE_FEATURES.extract(candidate), type ?? NOT_A_CONNECTIVE));
    return type && { type, probability: 1 };
  });
}

const getSenseLabel = ({ sense, type }: PdtbRelation) => sense ?? type;

/** The two arguments in text order, with the connective included in Arg2. */
function getArgumentsInTextOrder({ arg1, arg2, connective }: PdtbRelation): (readonly Range[])[] {
  const fullArg2 = [...arg2, ...connective].sort((a, b) => a.start - b.start);
  return arg1[0].start < arg2[0].start ? [arg1, fullArg2] : [fullArg2, arg1];
}

/** Traverses a document in the sense parser's order and records the gold label of each decision. */
class SenseExampleExtractor {
  readonly examples: SenseExamples = { connectives: [], links: [], marked: [], unmarked: [], insertions: [] };
  private readonly relationIndex: RangeIndex<PdtbRelation>;
  private readonly sentenceIndex: RangeIndex<[sentence: SentenceTree['sentence'], blockStart: number]>;
  private readonly blockStarts: ReadonlyMap<SentenceTree['sentence'], number>;
  private readonly connectiveByRelation = new Map<PdtbRelation, Connective>();

  constructor(
    { gold, paragraphs }: StructuredDocument,
    private readonly finder: ConnectiveFinder,
    private readonly relationClassifier: RelationClassifier,
  ) {
    const goldRelations = (gold.senses ?? []).filter(({ arg1, arg2 }) => arg1.length > 0 && arg2.length > 0);
    this.relationIndex = new RangeIndex(goldRelations, ({ arg1, arg2, connective }) => [
      ...arg1,
      ...arg2,
      ...connective,
    ]);
    this.blockStarts = new Map(
      paragraphs.flatMap(({ start, parse }) =>
        parse.sentences.map(({ sentence }) => [sentence, start] as const),
      ),
    );
    this.sentenceIndex = new RangeIndex([...this.blockStarts], ([{ tokens }, blockStart]) => [
      shiftRange(getCoveringRange(tokens), blockStart),
    ]);
    if (!gold.senses) return;
    let previous: SentenceTree | undefined;
    for (const current of paragraphs.flatMap(({ parse }) => parse.sentences)) {
      this.addSentence(current, previous);
      previous = current;
    }
    for (const relation of goldRelations) this.addGoldArgumentPair(relation);
  }

  private addSentence(current: SentenceTree, previous: SentenceTree | undefined): void {
    const pairs = listArgumentPairs(current, previous, this.relationClassifier);
    const explicitPairs = new Set<ArgumentPair>();
    for (const connective of this.findConnectives(current)) {
      const relations = this.findRelationsByConnective(current, connective.anchor);
      const links = listCandidateLinks(connective, pairs);
      const bestLink = greatest(links, ({ argumentPair }) => this.computeOverlap(relations[0], argumentPair));
      for (const relation of relations) this.connectiveByRelation.set(relation, connective);
      if (!bestLink || this.computeOverlap(relations[0], bestLink.argumentPair) === 0) continue;
      explicitPairs.add(bestLink.argumentPair);
      for (const link of links) {
        this.examples.links.push(createBinaryExample(LINK_FEATURES.extract(link), link === bestLink));
      }
      for (const relation of relations) this.addExplicitExample(bestLink, relation);
    }
    for (const pair of pairs) if (!explicitPairs.has(pair)) this.addNonExplicitPair(pair);
  }

  private findConnectives(tree: SentenceTree): Connective[] {
    const getGoldType = (candidate: ConnectiveCandidate) => {
      const relation = this.findRelationsByConnective(tree, candidate).at(0);
      return relation && (relation.type === 'Explicit' ? 'Explicit' : 'AltLex');
    };
    return findGoldConnectives(this.finder, tree, getGoldType, this.examples.connectives);
  }

  private findRelationsByConnective(
    { sentence }: SentenceTree,
    { tokens }: ConnectiveCandidate,
  ): PdtbRelation[] {
    const [{ start, end }] = this.getDocumentRanges(new TokenSpan(sentence, tokens));
    return this.relationIndex
      .findItems([{ start, end }])
      .filter(({ connective }) => connective.some((part) => part.start === start && part.end === end));
  }

  private addNonExplicitPair(pair: ArgumentPair): void {
    const betweenClauses = pair.left.sentence === pair.right.sentence;
    const maskName = betweenClauses ? 'betweenClauses' : 'betweenSentences';
    const matches = this.relationIndex
      .findItems(this.getDocumentRanges(pair.right))
      .filter((relation) => this.computeOverlap(relation, pair) >= MIN_ARGUMENT_OVERLAP[maskName]);
    if (matches.length === 0 && betweenClauses) this.addNonExplicitExample(pair, UNRELATED_LABEL, maskName);
    for (const relation of matches) {
      if (relation.connective.length === 0 && (relation.sense || !betweenClauses)) {
        this.addNonExplicitExample(pair, getSenseLabel(relation), maskName);
      }
    }
  }

  /** Adds examples with the gold argument spans, which is the input format of pair corpora. */
  private addGoldArgumentPair(relation: PdtbRelation): void {
    const [leftRanges, rightRanges] = getArgumentsInTextOrder(relation);
    const left = selectRepresentativeSpan(this.findTokenSpans(leftRanges));
    const right = this.findTokenSpans(rightRanges).at(0);
    if (!left || !right || !(relation.sense ?? relation.type === 'Hypophora')) return;
    const pair = createGoldArgumentPair({ left, right }, this.relationClassifier);
    const connective = this.connectiveByRelation.get(relation);
    const link = connective && linkConnective(connective, pair);
    if (link) this.addExplicitExample(link, relation);
    this.addNonExplicitExample(pair, getSenseLabel(relation), 'listed');
    const connectiveText = relation.implicitConnective ?? connective?.phrase.text;
    if (!relation.sense || !connectiveText) return;
    this.examples.insertions.push({
      sense: relation.sense,
      connective: connectiveText,
      betweenClauses: left.sentence === right.sentence,
      isExplicit: !!connective,
    });
  }

  private addExplicitExample(link: ConnectiveLink, relation: PdtbRelation): void {
    this.examples.marked.push(createDescribedExample(EXPLICIT_SENSE_FEATURES, link, getSenseLabel(relation)));
  }

  private addNonExplicitExample(pair: ArgumentPair, label: string, maskName: LabelMaskName): void {
    const example = createDescribedExample(NON_EXPLICIT_SENSE_FEATURES, pair, label);
    this.examples.unmarked.push({ ...example, choice: maskName });
  }

  /** The Jaccard similarity of the less similar argument, in the better of the two argument orders. */
  private computeOverlap({ arg1, arg2, connective }: PdtbRelation, { left, right }: TokenSpanPair): number {
    const fullArg2 = [...arg2, ...connective];
    const [leftRanges, rightRanges] = [this.getDocumentRanges(left), this.getDocumentRanges(right)];
    return Math.max(
      Math.min(computeRangeJaccard(arg1, leftRanges), computeRangeJaccard(fullArg2, rightRanges)),
      Math.min(computeRangeJaccard(fullArg2, leftRanges), computeRangeJaccard(arg1, rightRanges)),
    );
  }

  private getDocumentRanges({ sentence, tokens }: TokenSpan): Range[] {
    return getTokenRanges(tokens, this.blockStarts.get(sentence));
  }

  /** One span for each sentence that `ranges` overlap. */
  private findTokenSpans(ranges: readonly Range[]): TokenSpan[] {
    return this.sentenceIndex.findItems(ranges).flatMap(([sentence, blockStart]) => {
      const blockRanges = ranges.map((range) => shiftRange(range, -blockStart));
      return createSpanFromRanges(sentence, blockRanges) ?? [];
    });
  }
}
