import { parse } from 'node:path';
import type { Analysis } from '../discourse/analysis';
import type { DocumentAnalysis } from '../discourse/document-analysis';
import type { Engine, ModelInfo } from '../discourse/engine';
import type { AnnotatedDocument } from '../discourse/types';
import { InputError } from '../errors/input-error';
import type { LabelInventory } from '../queries/search/query';
import { loadCorrections } from '../storage/annotations/current-annotations';
import { assertNotData } from '../storage/documents/data-files';
import type { DecodeOptions } from '../storage/files/decoding';
import { readTextFile } from '../storage/files/read-files';
import { detectMarkup, type MarkupName } from '../text/markup/registry';
import type { ProseBlock } from '../text/prose-block';
import { analyzeSource, prepareSource } from './source-analysis';

/** The prediction for a raw text. It is plain data without distributions, so it is cheap to send to a thread. */
export interface AnalyzedText {
  readonly path: string;
  /** Its text is the file's, with markup. */
  readonly document: AnnotatedDocument;
  /** Only the blocks and the EDUs, by which the prose is quoted. */
  readonly prose: Analysis;
  readonly inventory: LabelInventory;
}

/** Returns the engine for `blocks`, which are from the file `path`. `language` is the one that the file declares. */
export type EngineResolver = (
  path: string,
  blocks: readonly ProseBlock[],
  language?: string,
) => Promise<Engine>;

export interface TextOptions extends DecodeOptions {
  readonly markup?: MarkupName;
  /** Whether the corrections made in the editor apply. By default they do. */
  readonly corrections?: boolean;
  readonly annotator?: string;
}

export function createAnalyzedText(
  path: string,
  analysis: DocumentAnalysis,
  modelInfo: ModelInfo,
): AnalyzedText {
  const { text, data } = analysis;
  const { language, relationLabels, explicitSenses, nonExplicitSenses } = modelInfo;
  return {
    path,
    document: {
      name: parse(path).name,
      text,
      language: language.code,
      predicted: true,
      ...analysis.flatten(),
    },
    prose: {
      blocks: data.blocks,
      paragraphs: data.paragraphs.map(({ edus }) => ({ edus, senses: [], senseCandidates: [] })),
      tree: undefined,
    },
    inventory: {
      relations: relationLabels.map(({ relation }) => relation),
      senses: [...explicitSenses, ...nonExplicitSenses],
    },
  };
}

/** Analyses a file as `analyze` does. The message of an `InputError` starts with `path`. */
export async function analyzeTextFile(
  path: string,
  resolveEngine: EngineResolver,
  options: TextOptions,
  signal: AbortSignal,
): Promise<AnalyzedText> {
  const text = readTextFile(path, options);
  try {
    if (!options.markup) assertNotData(path, text);
    const markup = options.markup ?? detectMarkup(path);
    const source = await prepareSource({ text, markup, path }, (blocks) => resolveEngine(path, blocks));
    const requireCorrections = (blocks: readonly ProseBlock[]) => {
      const { confirmations, problem } = loadCorrections(path, blocks, options.annotator);
      if (problem) throw new InputError(problem);
      return confirmations;
    };
    const { analysis, modelInfo } = await analyzeSource(source, signal, {
      loadCorrections: options.corrections === false ? undefined : requireCorrections,
    });
    return createAnalyzedText(path, analysis, modelInfo);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}
