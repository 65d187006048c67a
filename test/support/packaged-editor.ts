import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { getVsixName, HOST_TARGET } from '../../scripts/targets';
import { CodeServer } from './code-server';

/** A test's first wait includes starting the extension host and the server, which is slow on a busy machine. */
export const POLL_OPTIONS = { timeout: 90_000 };

/** Starts an editor with the packaged extension, and stops it when the test ends. */
export async function startPackagedEditor(settings?: object): Promise<CodeServer> {
  const editor = await CodeServer.start({ vsix: resolve(getVsixName(HOST_TARGET)), settings });
  onTestFinished(() => editor.stop());
  // These callbacks run in reverse order, so the editor is still open.
  onTestFinished(async ({ task }) => {
    if (task.result?.state !== 'fail') return;
    const path = join(tmpdir(), `discourse-failure-${task.id}.png`);
    await editor.page.screenshot({ path });
    console.error(`The editor at the failure of "${task.name}": ${path}`);
  });
  editor.page.setDefaultTimeout(POLL_OPTIONS.timeout);
  return editor;
}

/** Waits until the labels that `editor` shows are exactly `labels`. */
export async function waitForLabels(editor: CodeServer, labels: readonly string[]): Promise<void> {
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toEqual(labels);
}
