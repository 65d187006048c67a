import { checkWriting, listAvailableChecks } from '../queries/writing/check-writing';
import type { CheckName, WritingFinding } from '../queries/writing/finding';
import type { SegmentedProse } from '../queries/writing/paragraphs';
import type { ModelRegistry } from '../storage/models/model-registry';

export interface CheckedText {
  /** With markup. */
  readonly text: string;
  readonly prose: SegmentedProse;
  readonly languageCode: string;
}

/**
 * Runs those of `checks` that the text's language has. They call the linear engine of `bundled`, on which they were
 * measured, whichever engine, retrained model or label scheme analysed the text.
 */
export async function runWritingChecks(
  { text, prose, languageCode }: CheckedText,
  checks: readonly CheckName[],
  bundled: ModelRegistry,
  signal: AbortSignal,
): Promise<WritingFinding[]> {
  if (!listAvailableChecks(languageCode).some((name) => checks.includes(name))) return [];
  const engine = await bundled.withEngine('linear').getEngine(languageCode);
  return checkWriting(text, prose, engine, signal, { checks });
}
