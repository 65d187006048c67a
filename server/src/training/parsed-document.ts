import type { AnalysisLayer, AnnotatedDocument } from '../discourse/types';
import type { ConnectiveLexicon } from '../engines/linear/connective-lexicon';
import {
  type ParagraphTree,
  parseParagraph,
  type StructureScorer,
} from '../engines/linear/rst/paragraph-parser';
import type { SyntaxAnalyzer } from '../engines/linear/syntax/syntax-analyzer';
import type { Sentence } from '../engines/linear/syntax/token';
import { extractCorpusBlocks } from '../text/plain-text';

/** Describes a delexicalised document that is used for cross-lingual transfer. */
export interface TransferMetadata {
  /** The source language's connectives, which are represented by their senses. */
  readonly lexicon: ConnectiveLexicon;
  /** If false, the document yields only inter-sentential examples. */
  readonly sameClauseOrder: boolean;
}

/** A gold document with predicted syntax, so that training sees the same parse errors as inference. */
export interface ParsedDocument {
  readonly gold: AnnotatedDocument;
  readonly blocks: readonly { readonly start: number; readonly sentences: readonly Sentence[] }[];
  /** The rule-labelled or model-labelled layers. They are used for training but not for calibration. */
  readonly derived?: readonly AnalysisLayer[];
  /** Only some relation types are labelled, so the document must not affect the label priors. */
  readonly skewed?: boolean;
  /** Set if the document is from another language. */
  readonly transferred?: TransferMetadata;
  /** Documents about the same news story are assigned to the same fold, to prevent leakage. */
  readonly story?: string;
  /** The number of times that its examples are repeated. The default is 1. */
  readonly weight?: number;
}

/** A gold document with EDUs and paragraph-level RST trees from a `StructureScorer`. */
export interface StructuredDocument extends ParsedDocument {
  readonly paragraphs: readonly { readonly start: number; readonly parse: ParagraphTree }[];
}

export function parseDocument(gold: AnnotatedDocument, syntax: SyntaxAnalyzer): ParsedDocument {
  const blocks = extractCorpusBlocks(gold.text, gold.tokenised);
  return {
    gold,
    blocks: blocks.map(({ start, text }) => ({ start, sentences: syntax.analyze(text, gold.tokenised) })),
  };
}

export function parseDocumentStructure(
  document: ParsedDocument,
  scorer: StructureScorer,
): StructuredDocument {
  const paragraphs = document.blocks.map(({ start, sentences }) => ({
    start,
    parse: parseParagraph(sentences, scorer),
  }));
  return { ...document, paragraphs };
}

/** Whether `layer` has human annotation in the target language. */
export function isAnnotated({ gold, derived, transferred }: ParsedDocument, layer: AnalysisLayer): boolean {
  return !!(layer === 'senses' ? gold.senses : gold.relations) && !transferred && !derived?.includes(layer);
}
