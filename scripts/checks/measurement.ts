import { sum } from 'd3-array';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { type CheckParameters, checkWriting } from '../../server/src/queries/writing/check-writing';
import type { CheckName } from '../../server/src/queries/writing/finding';
import type { AnalyzedSample, Sample } from './sample';

const MIN_RECALL = 0.3;
const MIN_WORDS_PER_FALSE_ALARM = 2000;

/** The counts of one text. */
export interface Outcome {
  readonly genre: string;
  readonly wordCount?: number;
  readonly falseAlarmCount?: number;
  readonly faultCount?: number;
  readonly caughtCount?: number;
  /** The caught faults with a fix that restores the original meaning. */
  readonly fixedCount?: number;
}

/** Counts every finding in an unchanged text as a false alarm, and the planted faults in which a finding starts. */
export async function measureCheck(
  sample: Sample,
  check: CheckName,
  parameters: CheckParameters,
): Promise<Outcome[]> {
  const runCheck = ({ text, prose }: AnalyzedSample) =>
    checkWriting(text, prose, sample.engine, NEVER_ABORTED, { checks: [check], parameters });
  const outcomes: Outcome[] = [];
  for (const text of sample.texts) {
    outcomes.push({
      genre: text.genre,
      wordCount: text.wordCount,
      falseAlarmCount: (await runCheck(text)).length,
    });
  }
  for await (const planted of sample.plantFaults(check)) {
    const findings = await runCheck(planted);
    const caught = planted.edits.flatMap((edit) => {
      const finding = findings.find(({ start }) => edit.start <= start && start < edit.end);
      return finding ? { ...edit, fixes: finding.fixes } : [];
    });
    outcomes.push({
      genre: planted.genre,
      faultCount: new Set(planted.edits.map(({ fault }) => fault)).size,
      caughtCount: new Set(caught.map(({ fault }) => fault)).size,
      fixedCount: caught.filter(({ fixes, expectedReplacement }) =>
        fixes.some(({ newText }) => newText.replace(',', '') === expectedReplacement),
      ).length,
    });
  }
  return outcomes;
}

export function summarizeOutcomes(outcomes: readonly Outcome[]) {
  const getTotal = (key: Exclude<keyof Outcome, 'genre'>) => sum(outcomes, (outcome) => outcome[key]);
  const recall = getTotal('caughtCount') / getTotal('faultCount');
  const falseAlarmRate = (MIN_WORDS_PER_FALSE_ALARM * getTotal('falseAlarmCount')) / getTotal('wordCount');
  return {
    wordCount: getTotal('wordCount'),
    faultCount: getTotal('faultCount'),
    falseAlarmCount: getTotal('falseAlarmCount'),
    recall,
    /** In `MIN_WORDS_PER_FALSE_ALARM` words. */
    falseAlarmRate,
    fixRate: getTotal('fixedCount') / getTotal('caughtCount'),
    passes: recall >= MIN_RECALL && falseAlarmRate <= 1,
  };
}
