import { join } from 'node:path';
import { Command } from 'commander';
import { saveModel } from '../../server/src/storage/models/model-files';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { CorpusDirectory } from './corpus-directory';
import { buildEnglishModel } from './english/build';
import { type EnglishSource, loadEnglishSource } from './labelling/transfer';
import { buildPortugueseModel } from './portuguese/build';
import { buildTurkishModel } from './turkish/build';

const BUNDLED_MODEL_DIRECTORY = 'server/models';

const command = new Command('npm run models --')
  .argument('<corpora>', 'the training data directory, as described in docs/model-card.md')
  .argument(
    '<encoder>',
    'a directory with model.safetensors and tokenizer.json of FacebookAI/xlm-roberta-base',
  )
  .option('--only <language...>', 'the codes of the languages to build', ['en', 'pt', 'tr'])
  .option('--without <talk>', 'hold out the TED talk with this number for evaluation')
  .option('--out <dir>', 'the output directory', BUNDLED_MODEL_DIRECTORY)
  .parse();
const {
  only: languageCodes,
  without: heldOutTalk,
  out: outputDirectory,
} = command.opts<{ only: string[]; without?: string; out: string }>();
const corpusDirectory = new CorpusDirectory(command.args[0], command.args[1], heldOutTalk);

// English is built first, because the other languages are trained on its predictions.
const registry = new ModelRegistry(languageCodes.includes('en') ? outputDirectory : BUNDLED_MODEL_DIRECTORY);
let englishSource: EnglishSource | undefined;
const getEnglishSource = () =>
  (englishSource ??= loadEnglishSource(corpusDirectory, registry.getAnalyzer('en')));
const builders: Record<string, typeof buildEnglishModel> = {
  en: buildEnglishModel,
  pt: (corpusDirectory, reportProgress) =>
    buildPortugueseModel(corpusDirectory, reportProgress, getEnglishSource()),
  tr: (corpusDirectory, reportProgress) =>
    buildTurkishModel(corpusDirectory, reportProgress, getEnglishSource()),
};
for (const [language, buildModel] of Object.entries(builders).filter(([code]) =>
  languageCodes.includes(code),
)) {
  const reportProgress = (step: string) =>
    console.error(`${Math.round(process.uptime())} s, ${language}: ${step}`);
  saveModel(await buildModel(corpusDirectory, reportProgress), join(outputDirectory, language));
}
