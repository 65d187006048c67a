import type { Engine } from '../../discourse/engine';
import { runInTimeSlices } from '../../discourse/time-slices';
import { findIndexAtOffset } from '../../text/range';
import { mapToSourceRange } from '../../text/source-map';
import { findConnectiveMismatches, type MismatchParameters } from './connective-mismatch';
import { CHECK_NAMES, type CheckName, type WritingFinding } from './finding';
import { WritingLexicon } from './lexicon';
import { collectParagraphs, listTransitions, type SegmentedProse } from './paragraphs';
import fittedParameters from './parameters.json';
import { findRepeatedConnectives } from './repeated-connective';
import { findUnlinkedSentences, type UnlinkedParameters } from './unlinked-sentence';

/** The checks of one language. A check is absent if it failed its measurement. */
export interface CheckParameters {
  readonly 'connective-mismatch'?: MismatchParameters;
  readonly 'repeated-connective'?: true;
  readonly 'unlinked-sentence'?: UnlinkedParameters;
}

export interface CheckOptions {
  /** By default, all that the language has. */
  readonly checks?: readonly CheckName[];
  /** Replaces the bundled parameters. */
  readonly parameters?: CheckParameters;
}

/** In a comment directly before a paragraph or inside it, this turns the checks off for that paragraph. */
const IGNORE_DIRECTIVE = 'discourse-lens-ignore';
/** By language code. `scripts/checks/main.ts` writes the file. */
const BUNDLED_PARAMETERS = fittedParameters as Readonly<Partial<Record<string, CheckParameters>>>;

export function listAvailableChecks(languageCode: string): CheckName[] {
  return CHECK_NAMES.filter((name) => BUNDLED_PARAMETERS[languageCode]?.[name]);
}

/**
 * Returns the findings of `sourceText` in text order. Any engine may have segmented `prose`, but `engine` must run the
 * bundled linear model of the text's language, to which the parameters are fitted. Work on a paragraph is cached for as
 * long as its analysis is reachable.
 */
export async function checkWriting(
  sourceText: string,
  prose: SegmentedProse,
  engine: Engine,
  signal: AbortSignal,
  options: CheckOptions = {},
): Promise<WritingFinding[]> {
  const { code } = engine.modelInfo.language;
  const { checks = CHECK_NAMES, parameters = BUNDLED_PARAMETERS[code] } = options;
  const lexicon = WritingLexicon.forLanguage(code);
  if (!lexicon || !parameters) return [];
  const getParameters = <Name extends CheckName>(name: Name) =>
    checks.includes(name) ? parameters[name] : undefined;
  const mismatch = getParameters('connective-mismatch');
  const unlinked = getParameters('unlinked-sentence');
  const paragraphs = await runInTimeSlices(collectParagraphs(prose, lexicon), signal);
  const transitions = listTransitions(paragraphs);
  const findings = [
    mismatch &&
      (await findConnectiveMismatches(sourceText, transitions, mismatch, { engine, lexicon, signal })),
    getParameters('repeated-connective') && findRepeatedConnectives(sourceText, transitions, lexicon),
    unlinked && (await runInTimeSlices(findUnlinkedSentences(paragraphs, unlinked), signal)),
  ];
  return findings
    .flatMap((list) => list ?? [])
    .filter(({ start }) => !isIgnored(sourceText, prose, start))
    .sort((a, b) => a.start - b.start);
}

function isIgnored(sourceText: string, { blocks }: SegmentedProse, offset: number): boolean {
  const getBlockEnd = (index: number) =>
    index < 0 ? 0 : mapToSourceRange(blocks[index], { start: 0, end: blocks[index].text.length }).end;
  const index = findIndexAtOffset(blocks, offset);
  return sourceText.slice(getBlockEnd(index - 1), getBlockEnd(index)).includes(IGNORE_DIRECTIVE);
}
