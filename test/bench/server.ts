import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from 'd3-array';
import { Range } from 'vscode-languageserver';
import { MARKUP_NAMES, type MarkupName, MARKUPS } from '../../server/src/text/markup/registry';
import { LspClient, START_POSITION } from '../support/lsp-client';
import { clearVectorCache, type EngineName } from './engines';
import { formatWordCount, isParagraph, type TextSample } from './texts';
import { type BenchmarkResults, measureMilliseconds } from './timing';

const KEYSTROKE_COUNT = 300;
const PASTE_COUNT = 60;
const ENDURANCE = { edits: { linear: 10_000, transformer: 2000 }, files: 500, idleSeconds: 10 };

const readProcessField = ({ server }: LspClient, field: string) =>
  spawnSync('ps', ['-o', `${field}=`, '-p', String(server.pid)], { encoding: 'utf8' }).stdout.trim();
const getResidentMegabytes = (client: LspClient) =>
  Math.round(Number(readProcessField(client, 'rss')) / 1024);
const formatQuantiles = (times: readonly number[]) =>
  [0.5, 0.95].map((probability) => quantile(times, probability)?.toFixed(0)).join(' / ');

/** An open document with a viewport of 20 paragraphs. */
class EditingSession {
  readonly client = new LspClient();
  private readonly paragraphs: number[];

  constructor(private readonly lines: readonly string[]) {
    this.paragraphs = [...lines.keys()].filter((line) => isParagraph(lines[line]));
  }

  async open(markup: MarkupName = 'plain'): Promise<void> {
    await this.client.initialize();
    await this.client.open(this.lines.join('\n'), MARKUPS[markup].languageIds[0]);
    await this.requestView(START_POSITION);
  }

  requestView(position: typeof START_POSITION): Promise<unknown> {
    const margin = Math.round((10 * this.lines.length) / this.paragraphs.length);
    return this.client.getView(
      position,
      Range.create(Math.max(0, position.line - margin), 0, position.line + margin, 0),
    );
  }

  /** Types ten characters at each of evenly spaced positions, and returns the latencies. `erase` deletes them again. */
  async typeText(count: number, erase = false): Promise<number[]> {
    const { client, lines, paragraphs } = this;
    const times: number[] = [];
    for (let keystrokeIndex = 0; keystrokeIndex < count; keystrokeIndex++) {
      const line = paragraphs[Math.floor((Math.floor(keystrokeIndex / 10) * 10 * paragraphs.length) / count)];
      const position = { line, character: (lines[line].length >> 1) + (keystrokeIndex % 10) };
      if (keystrokeIndex % 10 === 0) await this.requestView(position);
      times.push(
        await measureMilliseconds(async () => {
          await client.edit({ start: position, end: position }, 'and so on '[keystrokeIndex % 10]);
          await Promise.all([client.getHover(line, position.character), this.requestView(position)]);
        }),
      );
      if (erase && keystrokeIndex % 10 === 9) {
        await client.edit(Range.create(line, position.character - 9, line, position.character + 1), '');
      }
    }
    return times;
  }

  /** Pastes a new sentence before each of evenly spaced paragraphs, and returns the latencies of its hover. */
  async pasteSentences(count: number): Promise<number[]> {
    const { client, paragraphs } = this;
    const times: number[] = [];
    for (let index = 0; index < count; index++) {
      const position = { line: paragraphs[Math.floor((index * paragraphs.length) / count)], character: 0 };
      const sentence = `We stayed at home for ${index + 2} days because it was raining. `;
      times.push(
        await measureMilliseconds(async () => {
          await client.edit({ start: position, end: position }, sentence);
          await client.getHover(position.line, sentence.indexOf('because'));
        }),
      );
    }
    return times;
  }
}

async function measureReopening(
  lines: readonly string[],
  markup: MarkupName,
  results: BenchmarkResults,
): Promise<void> {
  const startTime = performance.now();
  const session = new EditingSession(lines);
  await session.open(markup);
  results.addResult('in a second server, to first labels', performance.now() - startTime, 'ms');
  await session.client.getDiagnostics();
  results.addResult('to all diagnostics', performance.now() - startTime, 'ms');
  session.client.stop();
}

async function measureServer(
  sample: TextSample,
  wordCount: number,
  markup: MarkupName,
  results: BenchmarkResults,
): Promise<void> {
  const size = `${formatWordCount(wordCount)}, ${markup}`;
  const lines = sample.getLines(wordCount, markup);
  clearVectorCache();
  const openTime = performance.now();
  const session = new EditingSession(lines);
  const { client } = session;
  const measureWithLatency = async (
    measure: string,
    work: Promise<unknown>,
    startTime = performance.now(),
  ) => {
    const latencies: number[] = [];
    const done = work.then(() => performance.now());
    do {
      latencies.push(
        await measureMilliseconds(() => client.connection.sendRequest('discourse/languages', {})),
      );
    } while (!(await Promise.race([done, sleep(5)])));
    results.addResult(measure, (await done) - startTime, 'ms');
    results.addResult('maximum request latency meanwhile', Math.max(...latencies), 'ms');
  };
  await session.open(markup);
  results.addResult(`server start to first labels, ${size}`, performance.now() - openTime, 'ms');
  await measureWithLatency('to all diagnostics', client.getDiagnostics(), openTime);
  await measureReopening(lines, markup, results);
  results.addResult(
    'keystroke to hover and labels, median / 95th percentile',
    formatQuantiles(await session.typeText(KEYSTROKE_COUNT)),
    'ms',
  );
  results.addResult(
    'pasted sentence to hover, median / 95th percentile',
    formatQuantiles(await session.pasteSentences(PASTE_COUNT)),
    'ms',
  );
  results.addResult('resident memory after that', getResidentMegabytes(client), 'MB');
  for (const view of ['tree', 'outline', 'profile']) {
    const params = { uri: client.uri, scope: 'document', cursor: 0 };
    await measureWithLatency(`the whole ${view}`, client.connection.sendRequest(`discourse/${view}`, params));
  }
  const start = { line: lines.findIndex(isParagraph), character: 0 };
  const cursor = { uri: client.uri, range: { start, end: start } };
  const accept = () =>
    client.connection.sendRequest('workspace/executeCommand', {
      command: 'discourse.accept',
      arguments: [cursor],
    });
  results.addResult(
    'a correction to fresh labels',
    await measureMilliseconds(() => accept().then(() => session.requestView(START_POSITION))),
    'ms',
  );
  await client.connection.sendRequest('workspace/executeCommand', {
    command: 'discourse.undo',
    arguments: [cursor],
  });
  client.stop();
}

export async function benchServer(sample: TextSample, results: BenchmarkResults): Promise<void> {
  for (const wordCount of [1000, 10_000, 100_000]) await measureServer(sample, wordCount, 'plain', results);
}

export async function benchMarkups(
  sample: TextSample,
  results: BenchmarkResults,
  engine: EngineName,
): Promise<void> {
  // Reading markup costs the same with either engine.
  if (engine !== 'linear') return;
  for (const markup of MARKUP_NAMES.filter((name) => name !== 'plain')) {
    await measureServer(sample, 100_000, markup, results);
  }
}

export async function benchEndurance(
  sample: TextSample,
  results: BenchmarkResults,
  engine: EngineName,
): Promise<void> {
  const editCount = ENDURANCE.edits[engine];
  const session = new EditingSession(sample.getLines(10_000));
  const { client } = session;
  await session.open();
  await client.getDiagnostics();
  const memorySamples = [getResidentMegabytes(client)];
  for (let quarter = 0; quarter < 4; quarter++) {
    await session.typeText(editCount / 4, true);
    memorySamples.push(getResidentMegabytes(client));
  }
  results.addResult(
    `memory over ${editCount} edits of ${formatWordCount(10_000)}, by quarters`,
    memorySamples.splice(0).join(', '),
    'MB',
  );
  for (const [index, text] of sample.getChunks(200_000, ENDURANCE.files).entries()) {
    client.uri = `file:///notes/${index}.txt`;
    await client.open(text);
    await client.getDiagnostics();
    await client.connection.sendNotification('textDocument/didClose', { textDocument: { uri: client.uri } });
    if ((index + 1) % (ENDURANCE.files / 4) === 0) memorySamples.push(getResidentMegabytes(client));
  }
  results.addResult(`then over ${ENDURANCE.files} files opened and closed`, memorySamples.join(', '), 'MB');
  const before = readProcessField(client, 'time');
  await sleep(1000 * ENDURANCE.idleSeconds);
  results.addResult(
    `processor time before and after ${ENDURANCE.idleSeconds} idle seconds`,
    `${before}, ${readProcessField(client, 'time')}`,
  );
  client.stop();
}
