import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { createAnalysisJsonSchema } from '../../server/src/formats/analysis-schema';
import { CLI_PATH, createTempDirectory, runCli } from '../support/command';

const SENTENCE = 'We stayed at home because it was raining.';
const GERMAN =
  'Wir sind zu Hause geblieben, weil es den ganzen Tag geregnet hat und niemand einen Schirm hatte.';
const CORRECTIONS = `# discourse-lens 2

= We stayed at home
  + 2 target
  + 2 target-end
= because it was raining. | 1 NS causal-cause
  + 1 signal dm dm status gold nucleus
  + 1 words "because"
  + 2 edge adversative-concession
  + 2 source-end
`;
const toJsonLines = (records: readonly object[]) =>
  records.map((item) => `${JSON.stringify(item)}\n`).join('');
const parseJsonLines = (stdout: string) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as Record<string, unknown>);

test('prints one line for each line, with its id, and fails if a record does', () => {
  const lines = [
    `{"key": 12345678901234567890, "body": "😀 ${SENTENCE}"}`,
    '',
    `{"key": "de", "body": "${GERMAN}"}`,
    '{"key": 4',
    '{"body": ""}',
  ];
  const { stdout, stderr, status } = runCli(
    'analyze a.jsonl missing.jsonl --text-field body --id-field key --offsets codepoints'.split(' '),
    { cwd: createTempDirectory({ 'a.jsonl': lines.join('\r\n') }) },
  );
  expect(stdout).toMatch(/^\{"id":12345678901234567890,/);
  expect(parseJsonLines(stdout)).toMatchObject([
    { units: [{ start: 0, end: 19 }, { text: 'because it was raining.' }] },
    { id: null, error: 'line 2: expected one JSON object, got a blank line' },
    { id: 'de', error: expect.stringContaining('line 3: there is no model for German') as string },
    { id: null, error: expect.stringMatching(/^line 4: .* invalid JSON: .*position 10$/) as string },
    { id: null, units: [] },
  ]);
  expect(stderr).toMatch(
    /a.jsonl: 2 of 4 record\(s\) failed, the first at line 3.*\n.*missing.jsonl: no such/,
  );
  expect(status).toBe(1);
});

test.each(['1', '2'])('with --jobs %s, answers each line before the next is written', async (jobs) => {
  const args = ['analyze', '-', '--input', 'jsonl', '--language', 'en', '--jobs', jobs];
  const child = spawn(process.execPath, [CLI_PATH, ...args]);
  onTestFinished(() => void child.kill());
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  for (const id of [1, 2, 3]) {
    child.stdin.write(toJsonLines([{ id, text: SENTENCE }]));
    expect((await answers.next()).value).toContain(`{"id":${id},"language":"en"`);
  }
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('workers print the same lines in the same order', () => {
  const records = Array.from({ length: 300 }, (_, id) => ({
    id,
    text: `${SENTENCE} `.repeat(id % 50 ? 1 : 40),
  }));
  const [sequential, parallel] = ['1', '2'].map(
    (jobs) =>
      runCli(['analyze', '-', '--input', 'jsonl', '--language', 'en', '--jobs', jobs], {
        input: toJsonLines(records),
      }).stdout,
  );
  expect(parseJsonLines(parallel).map(({ id }) => id)).toEqual(records.map(({ id }) => id));
  expect(parallel).toBe(sequential);
});

test.each([
  ['a.jsonl --format rs3', '--format rs3 is not supported with JSON Lines input'],
  ['a.jsonl a.txt', 'a.jsonl is JSON Lines and a.txt is not'],
  ['a.jsonl --language xx', 'no model for "xx"'],
  ['a.txt --offsets bytes', '--offsets is not supported with --format text'],
])('analyze %s is refused', (args, message) => {
  const cwd = createTempDirectory({ 'a.jsonl': toJsonLines([{ text: SENTENCE }]), 'a.txt': SENTENCE });
  expect(runCli(['analyze', ...args.split(' ')], { cwd })).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(message) as string,
  });
});

test('the published JSON Schema is current, and describes the output exactly', () => {
  const published = JSON.parse(readFileSync('syntaxes/analysis.schema.json', 'utf8')) as object;
  expect(published).toEqual(createAnalysisJsonSchema());
  const cwd = createTempDirectory({
    'a.jsonl': toJsonLines([{ id: [1], text: `${SENTENCE} Nobody minded.` }, {}]),
    'a.tex': `\\part{A}\\chapter{B}\\section{C}\n${SENTENCE}\n\\begin{itemize}\\item One.\\end{itemize}`,
    'a.edus': 'We stayed\nat home.',
    'b.txt': SENTENCE,
    '.discourse/annotations/b.txt.lens': CORRECTIONS,
  });
  const lines = [
    runCli(['analyze', 'a.jsonl', '--offsets', 'bytes'], { cwd }),
    runCli(['analyze', '--units', 'a.edus', '--language', 'en', '--format', 'json'], { cwd }),
    runCli(['analyze', 'a.tex', 'b.txt', '--format', 'json'], { cwd }),
    runCli(['analyze', 'examples', '--format', 'json']),
  ].flatMap(({ stdout }) => parseJsonLines(stdout));
  const schema = z.fromJSONSchema(published as never);
  for (const line of lines) expect(schema.safeParse(line).error).toBeUndefined();
  expect(schema.safeParse({ ...lines[0], undocumented: 1 }).success).toBe(false);
  expect(schema.safeParse({ ...lines[0], units: [{ start: 0, end: 1 }] }).success).toBe(false);
  expect(lines.flatMap(Object.keys)).toEqual(
    expect.arrayContaining(['id', 'error', 'file', 'name', 'text', 'signals', 'secondaryEdges']),
  );
});
