import type { Locator } from 'playwright-core';
import { expect, test, vi } from 'vitest';
import type { CodeServer } from '../support/code-server';
import { POLL_OPTIONS, startPackagedEditor } from '../support/packaged-editor';

/** A retry would open a second example, so a slow result is awaited. */
const RESULT_TIMEOUT = { timeout: 30_000 };
const SHORT_TIMEOUT = { timeout: 5000 };

async function openWalkthrough(): Promise<CodeServer> {
  const editor = await startPackagedEditor();
  await editor.open({ openFile: editor.writeFile('first.txt', 'We left because it rained.') });
  await editor.page.locator('.statusbar-item', { hasText: /Discourse: \w+ · / }).waitFor();
  await editor.runCommand('Welcome: Open Walkthrough...');
  await editor.page.getByRole('option', { name: 'Get Started with Discourse Lens' }).first().click();
  return editor;
}

/** Clicks `button` of a step until `result` is visible, since the page can lose a click while it is being drawn. */
async function runStep({ page }: CodeServer, title: string, button: string, result?: Locator): Promise<void> {
  const step = page.locator('.getting-started-step', { hasText: title });
  await vi.waitFor(async () => {
    await step.getByText(title).first().click(SHORT_TIMEOUT);
    await step.getByRole('button', { name: button, exact: true }).click(SHORT_TIMEOUT);
    await (result ?? step.locator('.complete')).waitFor(RESULT_TIMEOUT);
  }, POLL_OPTIONS);
}

test('a writer gets plain labels and an outline from the walkthrough', async () => {
  const editor = await openWalkthrough();
  const { page } = editor;
  await runStep(editor, 'Are you writing', 'I Am Writing');
  await runStep(editor, 'Open an example', 'English', page.locator('.view-lines', { hasText: 'ferry' }));
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toContain('contrast');
  const row = page.getByRole('treeitem', { name: 'The mayor says that she will call a vote' });
  await runStep(editor, 'Check your argument', 'Show Outline', row);
  expect(await page.locator('.squiggly-info').count()).toBe(0);
});

test("an annotator's first tree has relations, and the last step is completed by its own button", async () => {
  const editor = await openWalkthrough();
  const { page } = editor;
  await runStep(editor, 'Are you writing', 'I Am Annotating');
  await runStep(editor, 'Open an example', 'Turkish', page.locator('.view-lines', { hasText: 'Feribot' }));
  await page.locator('.statusbar-item', { hasText: 'Discourse: Turkish' }).waitFor();
  await runStep(editor, 'See the whole structure', 'Show Tree');
  await page
    .locator('iframe.webview')
    .last()
    .contentFrame()
    .frameLocator('#active-frame')
    .locator('.label')
    .nth(1)
    .waitFor();
  await runStep(editor, 'Correct, retrain and export', 'Review Uncertain Relations');
  await page.getByRole('option', { name: 'Skip' }).waitFor();
  expect(await page.locator('.getting-started-step').first().isVisible()).toBe(true);
});
