import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { createBlindEngine } from '../../discourse/blind-engine';
import type { Engine } from '../../discourse/engine';
import { AUTO_LANGUAGE, type ModelRegistry, NoModelError } from '../../storage/models/model-registry';
import type { BlockReader } from '../../text/markup/registry';
import type { ProseBlock } from '../../text/prose-block';
import { isLikelyProse } from '../../text/prose-detection';
import { InputError } from '../../errors/input-error';
import { TransformerUnavailableError } from '../../errors/transformer-error';
import { readBlocksWithinLimits, matchesAnyGlob } from '../../storage/documents/prose-files';
import type { LanguageTracker } from './language-tracker';
import type { AnalysisStatus } from '../../protocol/messages';
import type { Settings } from '../settings';

export interface EligibleProse {
  readonly blocks: readonly ProseBlock[];
  readonly engine: Engine;
}

export type SkippedStatus = Extract<AnalysisStatus, { analysed: false }>;

const createSkippedStatus = (summary: string, reason: string): SkippedStatus => ({
  analysed: false,
  summary,
  reason,
});
const DISABLED = createSkippedStatus('off', 'Annotations are switched off.');
const EXCLUDED = createSkippedStatus(
  'excluded',
  'The settings discourse.files.include and discourse.files.exclude leave this file out.',
);
const NOT_PROSE = createSkippedStatus(
  'not prose',
  'This looks like data, code or a log. Choose a language to analyse it anyway.',
);
const TRAINING_HINT =
  'To train one, name an annotated corpus in the setting discourse.training.corpora and run “Discourse: Retrain Model”.';

/** Returns the blocks and engine for the text that `document` has at the call, or the reason not to analyse it. */
export async function resolveProse(
  document: TextDocument,
  reader: BlockReader,
  settings: Settings,
  registry: ModelRegistry,
  languageTracker: LanguageTracker,
): Promise<EligibleProse | SkippedStatus> {
  if (!settings.enabled) return DISABLED;
  if (!isFileIncluded(URI.parse(document.uri), settings.files)) return EXCLUDED;
  try {
    const blocks = readBlocksWithinLimits(document.getText(), reader);
    if (settings.language === AUTO_LANGUAGE && !isLikelyProse(blocks)) return NOT_PROSE;
    const engine = await registry.getEngine(settings.language, blocks, languageTracker.identifyLanguage);
    return { blocks, engine: settings.blind ? createBlindEngine(engine) : engine };
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof TransformerUnavailableError) throw error;
    const reason = `Not analysed: ${error.message}.`;
    if (!(error instanceof NoModelError)) return createSkippedStatus('unavailable', reason);
    return {
      ...createSkippedStatus(`no model for ${error.languageName}`, `${reason} ${TRAINING_HINT}`),
      languageCode: error.code,
    };
  }
}

function isFileIncluded({ scheme, path }: URI, { include, exclude }: Settings['files']): boolean {
  return scheme === 'untitled' || (matchesAnyGlob(path, include) && !matchesAnyGlob(path, exclude));
}
