import { alignUnits, createUnitConstraints } from '../annotations/given-units';
import { NO_CONSTRAINTS } from '../discourse/constraints';
import { DocumentAnalysis } from '../discourse/document-analysis';
import type { Engine } from '../discourse/engine';
import type { AnnotatedDocument, FlatAnalysis } from '../discourse/types';
import { extractCorpusBlocks } from '../text/plain-text';

/** Analyses a corpus document with the boundaries of its own units, and no other of its layers. */
export async function analyzeWithGoldUnits(
  engine: Engine,
  { name, text, tokenised, units = [] }: AnnotatedDocument,
  signal: AbortSignal,
): Promise<FlatAnalysis> {
  // Text that no gold unit covers goes to the unit before it.
  const givenUnits = units.map(({ start }, index) => ({
    text: text.slice(index === 0 ? 0 : start, units.at(index + 1)?.start),
    location: `${name}, unit ${index + 1}`,
  }));
  const segmented = alignUnits(givenUnits, { name, text, blocks: extractCorpusBlocks(text, tokenised) });
  const constraints = createUnitConstraints(segmented, NO_CONSTRAINTS);
  const analysis = await engine.analyze(segmented.blocks, constraints, signal, { tokenised });
  return new DocumentAnalysis(text, analysis).flatten();
}
