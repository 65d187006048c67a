import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { NEVER_ABORTED } from '../../server/src/discourse/engine';
import { TaskScheduler } from '../../server/src/discourse/task-scheduler';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

/** Each step takes a millisecond and appends its task's name to `log`. */
function createScheduler() {
  const scheduler = new TaskScheduler();
  const log: string[] = [];
  const start = (name: string, stepCount: number, { isPreview = false, signal = NEVER_ABORTED } = {}) =>
    scheduler.run(signal, isPreview, async (yieldTurn) => {
      for (let step = 0; step < stepCount; step++) {
        log.push(name);
        vi.advanceTimersByTime(1);
        await yieldTurn();
      }
    });
  const waitForSteps = async (stepCount: number) => {
    while (log.length < stepCount) await Promise.resolve();
  };
  return { scheduler, log, start, waitForSteps };
}

test('previews run first, in order, and without interleaving', async () => {
  const { log, start } = createScheduler();
  await Promise.all([start('b', 3), start('p', 2, { isPreview: true }), start('q', 2, { isPreview: true })]);
  expect(log.join('')).toBe('bppqqbb');
});

test('a short task overtakes a long one in progress', async () => {
  const { log, start, waitForSteps } = createScheduler();
  const book = start('b', 10);
  await waitForSteps(5);
  await Promise.all([start('n', 3), book]);
  expect(log.join('')).toMatch(/^b{5,6}nnnb+$/);
});

test('a long task does not starve an earlier short one', async () => {
  const { log, start } = createScheduler();
  await Promise.all([start('n', 3), start('b', 20)]);
  expect(log.lastIndexOf('n')).toBeLessThan(6);
});

test('a task that fails or is aborted while it waits lets the others continue', async () => {
  const { scheduler, log, start } = createScheduler();
  const controller = new AbortController();
  const tasks = [
    scheduler.run(NEVER_ABORTED, false, () => Promise.reject(new Error('failed'))),
    start('a', 2, { signal: controller.signal }),
    start('b', 2),
  ];
  controller.abort();
  const statuses = (await Promise.allSettled(tasks)).map(({ status }) => status);
  expect([statuses, log.join('')]).toEqual([['rejected', 'rejected', 'fulfilled'], 'bb']);
});
