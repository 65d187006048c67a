import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { median } from 'd3-array';
import { LANGUAGES } from '../../server/src/languages';
import { identifyLanguage } from '../../server/src/languages/identify';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import { measureCommand } from './command';
import type { EngineName } from './engines';
import type { TextSample } from './texts';
import { type BenchmarkResults, measureMilliseconds } from './timing';

const RECORD_COUNTS = { linear: [10_000, 100_000], transformer: [1000] };
const WORDS_PER_RECORD = 15;
const ROUND_TRIP_COUNT = 200;
const EVALUATION_DOCUMENT_COUNT = 100;

/** Takes the engine, the language and a JSON Lines file, and prints its timings in milliseconds. */
const LIBRARY_PROGRAM = `
  import { readFileSync } from 'node:fs';
  const [engine, language, path] = process.argv.slice(1);
  const records = readFileSync(path, 'utf8').trimEnd().split('\\n').map((line) => JSON.parse(line));
  const times = [performance.now()];
  const { createAnalyzer } = await import('discourse-lens');
  times.push(performance.now());
  const analyzer = await createAnalyzer({ engine, language });
  await analyzer.analyze(records[0].text);
  times.push(performance.now());
  for await (const { error } of analyzer.analyzeStream(records)) if (error) throw new Error(error);
  times.push(performance.now());
  console.log(JSON.stringify(times.slice(1).map((time, index) => time - times[index])));`;

/** Times short texts through the library and through JSON Lines, and the options of `evaluate`. */
export async function benchLibrary(
  sample: TextSample,
  results: BenchmarkResults,
  engine: EngineName,
): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), 'discourse-bench-'));
  const text = sample.getLines(10_000).join('\n');
  const language = identifyLanguage(extractCorpusBlocks(text), [...LANGUAGES.keys()]);
  for (const [index, count] of RECORD_COUNTS[engine].entries()) {
    const path = join(directory, `${count}.jsonl`);
    writeFileSync(path, createRecordLines(sample, count).join(''));
    const name = `${count.toLocaleString('en')} texts of ${WORDS_PER_RECORD} words`;
    for (const jobs of ['1', '2']) {
      const { summary } = measureCommand(['analyze', path, '--language', language, '--jobs', jobs]);
      results.addResult(`\`analyze --jobs ${jobs}\`, JSON Lines, ${name}`, summary);
    }
    if (index > 0) continue;
    const [importTime, firstTime, streamTime] = runLibraryProgram([engine, language, path]);
    results.addResult('importing the library', importTime, 'ms');
    results.addResult('`createAnalyzer` and the first text', firstTime, 'ms');
    results.addResult(`\`analyzeStream\`, ${name}`, streamTime, 'ms');
  }
  const roundTrip = await measureRoundTrip(createRecordLines(sample, ROUND_TRIP_COUNT), language);
  results.addResult('one line and its answer, median', roundTrip.toFixed(1), 'ms');
  // What `evaluate` adds costs the same with either engine.
  if (engine === 'linear') benchEvaluation(sample, results, directory, language);
  rmSync(directory, { recursive: true });
}

/** Repeats the sample if it is too short. */
function createRecordLines(sample: TextSample, count: number): string[] {
  const words = sample
    .getLines(count * WORDS_PER_RECORD)
    .join(' ')
    .split(/\s+/);
  return Array.from({ length: count }, (_, id) => {
    const start = (id * WORDS_PER_RECORD) % words.length;
    return `${JSON.stringify({ id, text: words.slice(start, start + WORDS_PER_RECORD).join(' ') })}\n`;
  });
}

function runLibraryProgram(args: readonly string[]): number[] {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--input-type=module', '-e', LIBRARY_PROGRAM, ...args],
    { encoding: 'utf8' },
  );
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout) as number[];
}

async function measureRoundTrip(lines: readonly string[], language: string): Promise<number> {
  const args = ['dist/discourse-lens.mjs', 'analyze', '-', '--input', 'jsonl', '--language', language];
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const times: number[] = [];
  for (const line of lines) {
    child.stdin.write(line);
    times.push(await measureMilliseconds(() => answers.next()));
  }
  child.stdin.end();
  await once(child, 'exit');
  return median(times) ?? NaN;
}

/** Only the time is measured, so predictions serve as gold annotations. */
function benchEvaluation(sample: TextSample, results: BenchmarkResults, directory: string, language: string) {
  const paths = sample.getChunks(100_000, EVALUATION_DOCUMENT_COUNT).map((text, index) => {
    const path = join(directory, `${index}.txt`);
    writeFileSync(path, text);
    return path;
  });
  const corpus = join(directory, 'corpus');
  measureCommand(['analyze', ...paths, '--language', language, '--format', 'rs3', '--out', corpus]);
  for (const flags of ['--bootstrap 0', '--format json --errors', '--gold-units']) {
    const { summary } = measureCommand(['evaluate', corpus, ...flags.split(' ')]);
    results.addResult(`\`evaluate ${flags}\`, 100,000 words in ${paths.length} documents`, summary);
  }
}
