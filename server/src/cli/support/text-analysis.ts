// How `search` and `stats --predict` run a model.
import { type AnalyzedText, analyzeTextFile, type EngineResolver } from '../../api/analyzed-text';
import { analyzeCorpusDocument } from '../../discourse/document-analysis';
import { type EngineChoice, NEVER_ABORTED } from '../../discourse/engine';
import { applyScheme } from '../../discourse/scheme/scheme-engine';
import { InputError } from '../../errors/input-error';
import type { GroupedDocument } from '../../queries/comparison/comparison-report';
import { parseAnnotatorName } from '../../storage/annotations/annotator-name';
import { AUTO_LANGUAGE, type ModelRegistry } from '../../storage/models/model-registry';
import { openModelRegistry, printWarning, reportError, reportInputErrors } from './context';
import { createProgressBar } from './progress-bar';
import type { PredictionOptions } from './query-options';
import { resolveScheme } from './scheme-option';

let registry: Promise<ModelRegistry> | undefined;

/** Opens the models on first use, since most gold corpora need none. `defaultEngine` applies without `--engine` and `--model`. */
export function createEngineResolver(
  options: PredictionOptions,
  defaultEngine: EngineChoice = 'auto',
): EngineResolver {
  const isChosen = options.model !== undefined || (options.engine ?? 'auto') !== 'auto';
  return async (path, blocks, declaredLanguage = AUTO_LANGUAGE) => {
    const language = options.language === AUTO_LANGUAGE ? declaredLanguage : options.language;
    const models = await (registry ??= openModelRegistry(options));
    const engine = await models.withEngine(isChosen ? 'auto' : defaultEngine).getEngine(language, blocks);
    return applyScheme(engine, resolveScheme(options.scheme, path));
  };
}

/** Reports and skips each file that cannot be analysed. */
export async function* analyzeTextFiles(
  paths: readonly string[],
  resolveEngine: EngineResolver,
  { encoding, markup, corrections, annotator }: PredictionOptions,
): AsyncGenerator<AnalyzedText> {
  const progressBar = await createProgressBar(paths.length, 'files');
  const options = {
    encoding,
    markup,
    corrections,
    annotator: parseAnnotatorName(annotator ?? '', '--annotator'),
    onWarning: printWarning,
  };
  try {
    for (const [index, path] of paths.entries()) {
      try {
        yield await analyzeTextFile(path, resolveEngine, options, NEVER_ABORTED);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        progressBar?.clear();
        reportError(error.message);
      }
      progressBar?.update(index + 1);
    }
  } finally {
    progressBar?.clear();
  }
}

/** Returns the model's analysis of the texts of `goldDocuments`, whose labels are ignored, and of the raw texts. */
export async function predictDocuments(
  goldDocuments: readonly Omit<GroupedDocument, 'group'>[],
  textPaths: readonly string[],
  options: PredictionOptions,
): Promise<Omit<GroupedDocument, 'group'>[]> {
  const resolveEngine = createEngineResolver(options);
  const predictions: Omit<GroupedDocument, 'group'>[] = [];
  for (const { path, document } of goldDocuments) {
    const { name, text, tokenised } = document;
    await reportInputErrors(async () => {
      const engine = await resolveEngine(path, [{ start: 0, text }], document.language).catch(
        (error: unknown) => {
          throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
        },
      );
      const analysis = await analyzeCorpusDocument(engine, document, NEVER_ABORTED);
      const language = engine.modelInfo.language.code;
      predictions.push({ path, document: { name, text, tokenised, language, predicted: true, ...analysis } });
    });
  }
  for await (const { path, document, prose } of analyzeTextFiles(textPaths, resolveEngine, options)) {
    predictions.push({ path, document, prose: prose.blocks.map(({ text }) => text).join('\n') });
  }
  return predictions;
}
