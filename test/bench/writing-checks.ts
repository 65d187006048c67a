import { median } from 'd3-array';
import { runWritingChecks } from '../../server/src/api/writing-checks';
import { NO_CONSTRAINTS } from '../../server/src/discourse/constraints';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { CHECK_NAMES } from '../../server/src/queries/writing/finding';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { parsePlainText } from '../../server/src/text/plain-text';
import { formatWordCount, type TextSample } from './texts';
import type { BenchmarkResults } from './timing';

const WORD_COUNTS = [1000, 100_000];
const EDIT_COUNT = 21;

/** Times the checks apart from the analysis, as the server runs them: on opening a text, and after edits. */
export async function benchWritingChecks(sample: TextSample, results: BenchmarkResults): Promise<void> {
  const registry = new ModelRegistry('server/models');
  const engine = await registry.getEngine('en');
  for (const wordCount of WORD_COUNTS) {
    const lines = sample.getLines(wordCount);
    const cache = {};
    const measureVersion = async () => {
      const text = lines.join('\n\n');
      const prose = await engine.analyze(parsePlainText(text), NO_CONSTRAINTS, NEVER_ABORTED, { cache });
      const start = process.threadCpuUsage();
      await runWritingChecks({ text, prose, languageCode: 'en' }, CHECK_NAMES, registry, NEVER_ABORTED);
      const { user, system } = process.threadCpuUsage(start);
      return (user + system) / 1000;
    };
    results.addResult(`checking ${formatWordCount(wordCount)}`, await measureVersion(), 'ms CPU');
    const times: number[] = [];
    for (let edit = 0; edit < EDIT_COUNT; edit++) {
      lines[Math.floor((edit * lines.length) / EDIT_COUNT)] += ` However, ${edit + 2} of us stayed at home.`;
      times.push(await measureVersion());
    }
    results.addResult('after an edit, median', median(times) ?? NaN, 'ms CPU');
  }
}
