import { readFileSync } from 'node:fs';
import { type BlockConstraints, NO_CONSTRAINTS } from '../../server/src/discourse/constraints';
import { DocumentAnalysis } from '../../server/src/discourse/document-analysis';
import { type Engine, type EngineOptions, NEVER_ABORTED } from '../../server/src/discourse/engine';
import type { FlatAnalysis } from '../../server/src/discourse/types';
import { LinearEngine } from '../../server/src/engines/linear/engine';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import type { ProseBlock } from '../../server/src/text/prose-block';

export const ENGLISH_EXAMPLE = readFileSync('examples/english.txt', 'utf8');
export const analyzer = new ModelRegistry('server/models').getAnalyzer('en');
export const linearEngine = new LinearEngine(analyzer);

export function analyzeEnglish(text: string): FlatAnalysis {
  return analyzer.analyze(text).flatten();
}

/** Without `options.blocks`, `text` is parsed as plain text. */
export async function analyzeWithEngine(
  engine: Engine,
  text: string,
  options: EngineOptions & { blocks?: readonly ProseBlock[]; constraints?: BlockConstraints } = {},
): Promise<DocumentAnalysis> {
  const { blocks = extractCorpusBlocks(text), constraints = NO_CONSTRAINTS } = options;
  return new DocumentAnalysis(text, await engine.analyze(blocks, constraints, NEVER_ABORTED, options));
}
