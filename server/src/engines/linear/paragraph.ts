import type { AnalyzedEdu, AnalyzedSense, ParagraphAnalysis, SenseCandidate } from '../../discourse/analysis';
import { listRelationNodes } from '../../discourse/rst-tree';
import { mapPacked } from '../../text/packed-array';
import type { ProseBlock } from '../../text/prose-block';
import { expandRangesToCover } from '../../text/range';
import type { ParagraphTree, SentenceTree } from './rst/paragraph-parser';
import type { RelationNode, RstNode } from './rst/rst-node';
import type { SenseParser, SentenceSense } from './senses/sense-parser';
import { getSenseRanges, isArg2Left } from './senses/sense-ranges';

export interface ParagraphResult {
  readonly analysis: ParagraphAnalysis;
  /** Parallel to `analysis.senses`. */
  readonly senses: readonly SentenceSense[];
}

interface SentenceResult {
  readonly parsedSenses: readonly SentenceSense[];
  readonly senses: readonly AnalyzedSense[];
  readonly candidates: readonly SenseCandidate[];
}

/** The cached parse of one block. Offsets are in the block's text. */
export class ParsedParagraph {
  readonly tree: RstNode;
  private readonly edus: readonly AnalyzedEdu[];
  private readonly sentences: readonly SentenceTree[];
  private readonly isHeading: boolean;
  /** For the sentences after the first, which depend on no other paragraph. */
  private readonly laterResults: readonly SentenceResult[];
  /** The last sentence, unless no sense can link it to the next paragraph. */
  private readonly linkableSentence: SentenceTree | undefined;
  private cachedResult: ParagraphResult | undefined;
  private cachedPrecedingSentence: SentenceTree | undefined;

  /** With `block`, the EDUs also cover its list marker and emoji. */
  constructor(
    { sentences, tree }: ParagraphTree,
    private readonly senseParser: SenseParser,
    block?: ProseBlock,
  ) {
    this.tree = tree;
    this.sentences = sentences;
    this.isHeading =
      block?.role?.kind === 'heading' || (sentences.length === 1 && !sentences[0].sentence.finalPunctuation);
    // PDTB relates sentences, so no sense links a heading.
    const last = sentences[sentences.length - 1];
    this.linkableSentence = !this.isHeading && last.sentence.finalPunctuation ? last : undefined;
    const edus = sentences.flatMap((sentence) => sentence.edus);
    const tokenRanges = mapPacked(edus, ({ firstToken, lastToken }) => ({
      start: firstToken.start,
      end: lastToken.end,
    }));
    this.edus = mapPacked(
      block ? expandRangesToCover(block.text, tokenRanges) : tokenRanges,
      ({ start, end }, index) => ({
        start,
        end,
        startProbability: edus[index].startProbability,
        startsSentence: edus[index].firstToken.index === 0,
      }),
    );
    let firstEduIndex = 0;
    this.laterResults = mapPacked(sentences.slice(1), (sentence, index) =>
      this.parseSenses(sentence, sentences[index], (firstEduIndex += sentences[index].edus.length)),
    );
  }

  /** The first sentence's senses depend on `previous`. Returns the same object while that dependency is unchanged. */
  analyzeAfter(previous: ParsedParagraph | undefined): ParagraphResult {
    const precedingSentence = this.isHeading ? undefined : previous?.linkableSentence;
    if (!this.cachedResult || this.cachedPrecedingSentence !== precedingSentence) {
      const results = [this.parseSenses(this.sentences[0], precedingSentence, 0), ...this.laterResults];
      const analysis = {
        edus: this.edus,
        senses: results.flatMap(({ senses }) => senses),
        senseCandidates: results.flatMap(({ candidates }) => candidates),
      };
      const senses = results.flatMap(({ parsedSenses }) => parsedSenses);
      this.cachedResult = { analysis, senses };
      this.cachedPrecedingSentence = precedingSentence;
    }
    return this.cachedResult;
  }

  private parseSenses(
    current: SentenceTree,
    preceding: SentenceTree | undefined,
    firstEduIndex: number,
  ): SentenceResult {
    const node = preceding && findRelationNode(this.tree, preceding.tree, current.tree, firstEduIndex);
    const { senses, candidates } = this.senseParser.parseWithCandidates(current, preceding, node);
    return {
      parsedSenses: senses,
      senses: senses.map((sense) => toAnalyzedSense(sense, firstEduIndex)),
      candidates: candidates.map(({ eduIndex, distribution }) => ({
        eduIndex: firstEduIndex + eduIndex,
        distribution,
      })),
    };
  }
}

function toAnalyzedSense(sense: SentenceSense, firstEduIndex: number): AnalyzedSense {
  const { left, right, relation, eduIndex } = sense.argumentPair;
  const { connective, arg1, arg2 } = getSenseRanges(sense);
  const crossesBlocks = firstEduIndex === 0 && left.sentence !== right.sentence;
  return {
    eduIndex: firstEduIndex + eduIndex,
    type: sense.type,
    sense: sense.sense,
    connective,
    implicitConnective: sense.implicitConnective,
    arg1,
    arg2,
    previousBlockArgument: crossesBlocks ? (isArg2Left(sense) ? 'arg2' : 'arg1') : undefined,
    isInsideEdu: !relation,
    isConfirmed: !!sense.confirmed,
    confidence: sense.confidence,
    distribution: sense.distribution,
  };
}

/** Returns the node at `boundary` if its children are exactly `left` and `right`. */
function findRelationNode(
  tree: RstNode,
  left: RstNode,
  right: RstNode,
  boundary: number,
): RelationNode | undefined {
  return listRelationNodes(tree, boundary, boundary).find(
    ({ node }) => node.left === left && node.right === right,
  )?.node;
}
