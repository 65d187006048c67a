import type { Analysis } from '../../discourse/analysis';
import { DocumentAnalysis, type LocatedSense } from '../../discourse/document-analysis';
import { listRelationNodes, type LocatedRelationNode } from '../../discourse/rst-tree';
import type { ProseBlock } from '../../text/prose-block';
import type { ParagraphResult } from './paragraph';
import type { RelationNode, RstNode } from './rst/rst-node';
import type { SentenceSense } from './senses/sense-parser';

/** An `Analysis` with the token-level objects that it was made from. */
export interface DocumentParse {
  readonly analysis: Analysis;
  readonly paragraphs: readonly ParagraphResult[];
  readonly tree: RstNode | undefined;
}

export function createDocumentParse(
  blocks: readonly ProseBlock[],
  paragraphs: readonly ParagraphResult[],
  tree: RstNode | undefined,
): DocumentParse {
  const analysis = { blocks, paragraphs: paragraphs.map(({ analysis }) => analysis), tree: tree?.plainTree };
  return { analysis, paragraphs, tree };
}

/** Adds the token-level queries that calibration and explanations need. */
export class LinearDocumentAnalysis extends DocumentAnalysis {
  constructor(
    text: string,
    private readonly parse: DocumentParse,
  ) {
    super(text, parse.analysis);
  }

  getParsedRelationNodes(from?: number, to?: number): LocatedRelationNode<RelationNode>[] {
    return this.parse.tree ? listRelationNodes(this.parse.tree, from, to) : [];
  }

  getParsedSense({ eduIndex, data }: LocatedSense): SentenceSense {
    const { analysis, senses } = this.parse.paragraphs[this.locateEdu(eduIndex).blockIndex];
    return senses[analysis.senses.indexOf(data)];
  }
}
