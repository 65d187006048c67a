// Words per second of CPU time on one core, for each engine and for its peer.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from 'd3-array';
import { measureCommand } from './command';
import { type EngineName, selectEngine } from './engines';
import type { TextSample } from './texts';
import type { BenchmarkResults } from './timing';

export interface PeerOptions {
  readonly spacyPython?: string;
  readonly torchPython?: string;
  readonly xlmrTokenizer?: string;
}

/** An engine and its peer alternate, so that both meet the same load. */
const ROUND_COUNT = 3;
const WORD_COUNTS = { linear: 1_000_000, transformer: 20_000, peer: 50_000, startup: 500 };

function getPeer(engine: EngineName, file: string, { spacyPython, torchPython, xlmrTokenizer }: PeerOptions) {
  if (engine === 'linear') {
    return spacyPython ? { name: 'spaCy', python: spacyPython, args: ['spacy_speed.py', file] } : undefined;
  }
  if (!torchPython) return undefined;
  if (!xlmrTokenizer) throw new Error('--torch-python needs --xlmr-tokenizer');
  return { name: 'XLM-R large', python: torchPython, args: ['encoder_speed.py', file, xlmrTokenizer] };
}

function measurePeer(python: string, [script, ...args]: readonly string[]): number {
  const output = execFileSync(python, [join('test/bench/peers', script), ...args], { encoding: 'utf8' });
  return (JSON.parse(output) as { wordsPerSecond: number }).wordsPerSecond;
}

/** The peers are timed without their start, so the time for a short text is subtracted. */
function measureEngine(sample: TextSample, engine: EngineName): number {
  const [short, long] = [WORD_COUNTS.startup, WORD_COUNTS[engine]].map((wordCount) => {
    const text = sample.getLines(wordCount).join('\n');
    const { cpuSeconds } = measureCommand(['analyze', '-', '--format', 'json', '--jobs', '1'], text);
    return { cpuSeconds, wordCount: text.split(/\s+/).length };
  });
  return (long.wordCount - short.wordCount) / (long.cpuSeconds - short.cpuSeconds);
}

export function benchThroughput(
  sample: TextSample,
  results: BenchmarkResults,
  engines: readonly EngineName[],
  options: PeerOptions,
): void {
  const directory = mkdtempSync(join(tmpdir(), 'discourse-bench-'));
  const file = join(directory, 'text.txt');
  writeFileSync(file, sample.getLines(WORD_COUNTS.peer).join('\n'));
  for (const engine of engines) {
    selectEngine(engine);
    const peer = getPeer(engine, file, options);
    const rounds = Array.from({ length: ROUND_COUNT }, () => ({
      ownSpeed: measureEngine(sample, engine),
      peerSpeed: peer && measurePeer(peer.python, peer.args),
    }));
    const ownSpeed = median(rounds, (round) => round.ownSpeed) ?? NaN;
    results.addResult(`the ${engine} engine on one core`, ownSpeed, 'words/s');
    if (!peer) continue;
    const peerSpeed = median(rounds, (round) => round.peerSpeed) ?? NaN;
    results.addResult(`${peer.name} on one core`, peerSpeed, 'words/s');
    results.addResult(
      `the ${engine} engine relative to ${peer.name}`,
      (ownSpeed / peerSpeed).toFixed(1),
      'times',
    );
  }
  rmSync(directory, { recursive: true });
}
