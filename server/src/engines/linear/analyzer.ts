import { type BlockConstraints, getUnsplittableRanges } from '../../discourse/constraints';
import type { ModelInfo, PairTask } from '../../discourse/engine';
import { hasHeights } from '../../discourse/height-order';
import { isSenseLabel } from '../../discourse/labels';
import type { LabelDistribution } from '../../discourse/ranking';
import { runToCompletion, type Steps } from '../../discourse/time-slices';
import type { ExcerptPair, LocatedConstraint } from '../../discourse/types';
import type { Language } from '../../languages/language';
import { GenerationalCache } from '../../text/generational-cache';
import { maskMarkersAndEmoji } from '../../text/masking';
import { extractCorpusBlocks } from '../../text/plain-text';
import { BODY_TEXT_ROLE, type ProseBlock } from '../../text/prose-block';
import { createDocumentParse, type DocumentParse, LinearDocumentAnalysis } from './document-parse';
import type { LinearEngineModel } from './model';
import { PairClassifier } from './pair-classifier';
import { type ParagraphResult, ParsedParagraph } from './paragraph';
import { DocumentTreeBuilder } from './rst/document-tree';
import { LinearStructureScorer, parseParagraph } from './rst/paragraph-parser';
import type { RstNode } from './rst/rst-node';
import { SenseParser } from './senses/sense-parser';
import { SyntaxAnalyzer } from './syntax/syntax-analyzer';
import type { Sentence } from './syntax/token';

const CACHED_PARAGRAPHS_PER_STEP = 100;

/** The work that versions of one document share. It is valid for one analyzer only. */
export class LinearAnalysisCache {
  readonly paragraphs = new GenerationalCache<ParsedParagraph>();
  readonly treeBuilder = new DocumentTreeBuilder();

  evictUnused(): void {
    this.paragraphs.evictUnused();
    this.treeBuilder.evictUnused();
  }
}

export interface LinearAnalysisOptions {
  /** The text has a space between all tokens and no paragraph breaks. */
  readonly tokenised?: boolean;
  readonly constraints?: BlockConstraints;
}

/** The linear engine's synchronous pipeline. Trainers call it directly; everything else uses `LinearEngine`. */
export class LinearAnalyzer {
  readonly structure: LinearStructureScorer;
  readonly senses: SenseParser;
  readonly modelInfo: ModelInfo;

  constructor(
    readonly language: Language,
    readonly model: LinearEngineModel,
    readonly syntax = new SyntaxAnalyzer(language, model.syntax),
  ) {
    const { discourse } = model;
    this.structure = new LinearStructureScorer(discourse.structure);
    this.senses = new SenseParser(discourse.senses, this.structure.relations, language.altLexes);
    this.modelInfo = {
      engineName: 'linear',
      language: { code: language.code, name: language.name },
      modelName: model.name,
      relationLabels: this.structure.relations.labels,
      explicitSenses: this.senses.explicitClassifier.labelSet.labels.filter(isSenseLabel),
      nonExplicitSenses: this.senses.nonExplicitClassifier.labelSet.labels.filter(isSenseLabel),
      confidenceThreshold: discourse.doubtThreshold,
      layersWithoutGold: discourse.withoutGold,
      trainingFingerprints: discourse.trainedOn,
    };
  }

  /** Without `options.blocks`, `text` is parsed as plain text. */
  analyze(
    text: string,
    options: LinearAnalysisOptions & { readonly blocks?: readonly ProseBlock[] } = {},
  ): LinearDocumentAnalysis {
    const { blocks = extractCorpusBlocks(text, options.tokenised) } = options;
    return new LinearDocumentAnalysis(text, runToCompletion(this.analyzeInSteps(blocks, options)));
  }

  /** Yields after each parsed paragraph and each section of the tree. */
  *analyzeInSteps(
    blocks: readonly ProseBlock[],
    options: LinearAnalysisOptions & { readonly cache?: LinearAnalysisCache },
  ): Steps<DocumentParse> {
    const { tokenised, cache = new LinearAnalysisCache() } = options;
    const results: ParagraphResult[] = [];
    const trees: RstNode[] = [];
    const occurrenceCounts = new Map<ParsedParagraph, number>();
    let previous: ParsedParagraph | undefined;
    let parsedCount = 0;
    const getParagraph = (block: ProseBlock, occurrence: number) => {
      const constraints = options.constraints?.get(block);
      return cache.paragraphs.getOrCompute(getCacheKey(block, constraints, occurrence), () => {
        parsedCount++;
        const sentences = parseBlockSentences(block, this.syntax, tokenised, constraints);
        return new ParsedParagraph(
          parseParagraph(sentences, this.structure, constraints),
          this.senses,
          block,
        );
      });
    };
    for (const block of blocks) {
      const previousParsedCount = parsedCount;
      // Features compare sentences by identity, so each occurrence of a repeated paragraph needs its own tokens.
      const first = getParagraph(block, 0);
      const occurrence = occurrenceCounts.get(first) ?? 0;
      occurrenceCounts.set(first, occurrence + 1);
      const paragraph = occurrence === 0 ? first : getParagraph(block, occurrence);
      results.push(paragraph.analyzeAfter(previous));
      trees.push(paragraph.tree);
      previous = paragraph;
      if (parsedCount > previousParsedCount || trees.length % CACHED_PARAGRAPHS_PER_STEP === 0) yield;
    }
    const roles = blocks.map(({ role = BODY_TEXT_ROLE }) => role);
    let tree =
      trees.length > 0 ? yield* cache.treeBuilder.buildInSteps(trees, this.structure, roles) : undefined;
    if (tree && hasHeights(options.constraints)) {
      tree = yield* cache.treeBuilder.reorderInSteps(tree, this.structure);
    }
    return createDocumentParse(blocks, results, tree);
  }

  *classifyPairsInSteps(pairs: readonly ExcerptPair[], task: PairTask): Steps<LabelDistribution[]> {
    const classifier = new PairClassifier(this);
    const distributions: LabelDistribution[] = [];
    for (const pair of pairs) {
      distributions.push(classifier.classify(pair, task));
      yield;
    }
    return distributions;
  }
}

/** No block's text starts with a blank line, so the two forms of key cannot collide. */
function getCacheKey(
  { text, role = BODY_TEXT_ROLE }: ProseBlock,
  constraints: readonly LocatedConstraint[] | undefined,
  occurrence: number,
): string {
  return occurrence === 0 && role.kind === 'paragraph' && !constraints
    ? text
    : `\n\n${occurrence} ${role.kind} ${JSON.stringify(constraints)} ${text}`;
}

export function parseBlockSentences(
  block: ProseBlock,
  syntax: SyntaxAnalyzer,
  tokenised = false,
  constraints: readonly LocatedConstraint[] = [],
): Sentence[] {
  const text = tokenised ? block.text : maskMarkersAndEmoji(block);
  return syntax.analyze(text, tokenised, getUnsplittableRanges(constraints));
}
