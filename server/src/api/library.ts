// The entry point of `import … from 'discourse-lens'`. Each function imports its implementation, so importing this has no effect.
import type { Analyzer, AnalyzerOptions } from './analyzer-types';

export type { EngineChoice } from '../discourse/engine';
export type { RelationSignal, RstSignal, SecondaryEdge } from '../discourse/enhanced-rst';
export type {
  AnnotatedDocument,
  EduSpan,
  LabelledPair,
  Nuclearity,
  PairSet,
  PdtbRelation,
  PredictedRelation,
  PredictedSense,
  RstRelation,
  SenseType,
} from '../discourse/types';
export { InputError } from '../errors/input-error';
export type { AnalysisResult, Heading, Paragraph, Sentence, Unit } from '../formats/analysis-result';
export type { ExportResult } from '../formats/export';
export type { OutputFile } from '../formats/format';
export { EXPORT_FORMAT_NAMES, type ExportFormatName } from '../formats/format-names';
export type { OffsetUnit } from '../formats/offsets';
export type { MarkupName } from '../text/markup/registry';
export type { Range } from '../text/range';
export type * from './analyzer-types';
export * from './corpus-io';

/** Rejects with an `InputError` if an option is invalid, or names a model, engine or scheme that is missing. */
export async function createAnalyzer(options: AnalyzerOptions = {}): Promise<Analyzer> {
  return (await import('./analyzer')).openAnalyzer(options);
}
