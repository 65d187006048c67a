import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { LearningParams } from '../../server/src/protocol/learning-messages';
import { createTempDirectory } from '../support/command';
import { EditorWindow, type WindowOptions } from '../support/editor-window';
import { startLoopbackServer } from '../support/loopback';
import { createToyCorpus, createToyTexts } from '../support/toy-corpora';

const POLL_OPTIONS = { timeout: 40_000 };

async function openWorkspace(sources: readonly string[], options?: WindowOptions) {
  const directory = createTempDirectory({
    ...createToyCorpus('en', ['NS why', 'NS despite']),
    ...createToyTexts(6),
    '.discourse/patterns/en.txt': 'since | right | start | why | NS\nthough | right | start | despite | NS',
  });
  const window = await EditorWindow.startWithFile(directory, 'a.txt', 'Ann left, though it rained.', options);
  await window.configure({
    labels: { show: 'relation' },
    training: { corpora: ['corpus'] },
    selfTraining: { sources, batchSize: 2 },
  });
  const updates: LearningParams[] = [];
  window.connection.onNotification(
    'discourse/learning',
    (params: LearningParams) => void updates.push(params),
  );
  const runUntilWaiting = async () => {
    await window.runCommand('discourse.startLearning');
    await vi.waitFor(() => expect(updates.at(-1)?.status).toMatch(/^iteration 3,.*waiting/), POLL_OPTIONS);
    await window.runCommand('discourse.stopLearning');
  };
  return { folder: directory, window, news: updates, runUntilWaiting };
}

test('a run sends its chart and adds one model to the history, and a run without new text adds none', async () => {
  const { folder: directory, window, news: updates, runUntilWaiting } = await openWorkspace(['text']);
  window.actionToSelect = 'Use It';
  const getSavedRun = () => window.connection.sendRequest('discourse/savedLearning', {});
  expect(await getSavedRun()).toBeNull();
  await runUntilWaiting();
  expect(updates.at(-1)).toMatchObject({ isRunning: false, chart: expect.stringMatching(/^<svg/) as string });
  expect(await getSavedRun()).toMatchObject({
    status: expect.stringMatching(/^stopped at iteration 3/) as string,
    chart: updates.at(-1)?.chart,
  });
  await vi.waitFor(async () => expect(await window.getLabelAt('though')).toBe('← despite'), POLL_OPTIONS);

  await runUntilWaiting();
  expect(window.messages.at(-1)).toContain('kept no new batch');
  expect(readdirSync(join(directory, '.discourse/models')).filter((name) => name !== 'in-use')).toHaveLength(
    1,
  );
});

test('an untrusted workspace fetches nothing', async () => {
  const { url, requests } = await startLoopbackServer({});
  const { window } = await openWorkspace([url('/feed').href], { untrusted: true });
  await window.runCommand('discourse.startLearning');
  expect([window.messages, requests]).toEqual([[expect.stringContaining('trusted workspace')], []]);
});
