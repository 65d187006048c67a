// test/stored/self-training-1 has the inputs and the output of two iterations in state format 1.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { SelfTrainingState } from '../../server/src/training/self-training/self-trainer';
import { createTempDirectory, runCli } from '../support/command';

const STATE_FILE = 'model/self-training/en/state.json';
const MANIFEST_FILE = 'model/model.json';
const SELF_TRAIN_COMMAND =
  'self-train --corpus corpus --text text --patterns patterns.txt --out model --from-scratch --batch-size 1';

function copySample(): string {
  const directory = createTempDirectory({});
  cpSync('test/stored/self-training-1', directory, { recursive: true });
  return directory;
}

const readJson = (directory: string, file: string): unknown =>
  JSON.parse(readFileSync(join(directory, file), 'utf8'));
const readState = (directory: string) =>
  (readJson(directory, STATE_FILE) as { state: SelfTrainingState }).state;

test('resumes a state in format 1 with its split, history and examples, and reads only new text', () => {
  const cwd = copySample();
  const savedState = readState(cwd);
  const newText = 'The cook burnt the soup, because the stove was old.';
  writeFileSync(join(cwd, 'text/3.txt'), newText);

  expect(runCli([...SELF_TRAIN_COMMAND.split(' '), '--iterations', '9'], { cwd }).status).toBe(0);

  const state = readState(cwd);
  expect(state).toMatchObject({ iteration: 3, documents: 3, split: savedState.split });
  expect(state.tracks.map(({ stage }) => stage)).toEqual(['relations', 'marked', 'unmarked']);
  state.tracks.forEach(({ steps, store, kept, discarded }, index) => {
    const saved = savedState.tracks[index];
    expect(steps.slice(0, 2)).toEqual(saved.steps);
    expect(store.slice(0, saved.store.length)).toEqual(saved.store);
    expect(kept + discarded).toBe(3);
  });
  // The same pattern labelled the first stored example, so the two must count towards one capacity.
  expect(state.tracks[0].store.at(-1)).toMatchObject({
    text: newText,
    kind: savedState.tracks[0].store[0].kind,
  });
});

test('rebuilds a self-trained model in format 1 with all its pseudo-labelled examples', () => {
  const cwd = copySample();
  const builtOn = 'another release';
  writeFileSync(
    join(cwd, MANIFEST_FILE),
    JSON.stringify({ ...(readJson(cwd, MANIFEST_FILE) as object), builtOn }),
  );

  expect(runCli(['analyze', 'text/1.txt', '--model', 'model'], { cwd }).status).toBe(0);

  expect(readJson(cwd, MANIFEST_FILE)).not.toMatchObject({ builtOn });
  expect(readJson(cwd, MANIFEST_FILE)).toMatchObject({ selfLabelled: 7 });
});
