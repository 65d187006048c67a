import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LANGUAGES } from '../../server/src/languages';
import { identifyLanguage } from '../../server/src/languages/identify';
import { MARKUP_NAMES } from '../../server/src/text/markup/registry';
import { extractCorpusBlocks } from '../../server/src/text/plain-text';
import { clearVectorCache, type EngineName } from './engines';
import { formatWordCount, type TextSample } from './texts';
import type { BenchmarkResults } from './timing';

const DIRECTORY_FILE_COUNT = 500;
const RESOURCE_USAGE_HOOK =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
const WORD_COUNTS = { linear: [1000, 10_000, 100_000, 1_000_000], transformer: [1000, 10_000, 100_000] };

/** Measures one run of the command with an empty vector cache. CPU time and memory exclude child processes. */
export function measureCommand(args: readonly string[], input?: string) {
  clearVectorCache();
  const start = performance.now();
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--import', RESOURCE_USAGE_HOOK, 'dist/discourse-lens.mjs', ...args],
    {
      input,
      stdio: ['pipe', 'ignore', 'pipe'],
      encoding: 'utf8',
    },
  );
  if (status !== 0) throw new Error(stderr);
  const seconds = (performance.now() - start) / 1000;
  const usage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { seconds, cpuSeconds, summary: `${seconds.toFixed(2)} s, ${Math.round(usage.maxRSS / 1024)} MB` };
}

export function benchCommand(sample: TextSample, results: BenchmarkResults, engine: EngineName): void {
  const wordCounts = WORD_COUNTS[engine].filter((wordCount) => sample.hasWordCount(wordCount));
  const maxWordCount = wordCounts[wordCounts.length - 1];
  const analyze = (wordCount: number, format: string, markup: (typeof MARKUP_NAMES)[number] = 'plain') => {
    const { summary } = measureCommand(
      ['analyze', '-', '--format', format, '--markup', markup],
      sample.getLines(wordCount, markup).join('\n'),
    );
    results.addResult(`\`analyze\`, ${formatWordCount(wordCount)}, ${markup} to ${format}`, summary);
  };
  for (const wordCount of wordCounts) analyze(wordCount, 'json');
  // Reading markup, exporting and `train` cost the same with either engine.
  const isLinear = engine === 'linear';
  for (const markup of isLinear ? MARKUP_NAMES.filter((name) => name !== 'plain') : []) {
    analyze(Math.min(maxWordCount, 100_000), 'json', markup);
  }
  for (const format of isLinear ? ['rs3', 'html'] : []) {
    for (const wordCount of wordCounts.slice(1, 3)) analyze(wordCount, format);
  }

  const tempDirectory = mkdtempSync(join(tmpdir(), 'discourse-bench-'));
  const writeTextDirectory = (name: string, wordCount: number, fileCount: number) => {
    mkdirSync(join(tempDirectory, name));
    sample
      .getChunks(wordCount, fileCount)
      .forEach((text, index) => writeFileSync(join(tempDirectory, name, `${index}.txt`), text));
    return join(tempDirectory, name);
  };
  const directory = writeTextDirectory('all', maxWordCount, DIRECTORY_FILE_COUNT);
  const language = identifyLanguage(extractCorpusBlocks(sample.getLines(10_000).join('\n')), [
    ...LANGUAGES.keys(),
  ]);
  for (const jobs of ['1', '2']) {
    const { seconds, summary } = measureCommand([
      'analyze',
      directory,
      '--format',
      'json',
      '--language',
      language,
      '--jobs',
      jobs,
    ]);
    const wordsPerSecond = Math.round(maxWordCount / seconds).toLocaleString('en');
    results.addResult(
      `\`analyze --jobs ${jobs}\`, ${formatWordCount(maxWordCount)} in ${DIRECTORY_FILE_COUNT} files`,
      `${summary}, ${wordsPerSecond} words/s`,
    );
  }
  // Only the time is measured, so predictions serve as gold annotations.
  for (const wordCount of isLinear ? wordCounts.slice(1, 3) : []) {
    const [textDirectory, corpusDirectory] = [
      writeTextDirectory(`texts${wordCount}`, wordCount, wordCount / 1000),
      join(tempDirectory, `corpus${wordCount}`),
    ];
    measureCommand([
      'analyze',
      textDirectory,
      '--format',
      'rs3',
      '--language',
      language,
      '--out',
      corpusDirectory,
      '--force',
    ]);
    results.addResult(
      `\`train\`, ${formatWordCount(wordCount)}`,
      measureCommand(['train', corpusDirectory, '--out', join(tempDirectory, 'model'), '--force']).summary,
    );
  }
  rmSync(tempDirectory, { recursive: true });
}
