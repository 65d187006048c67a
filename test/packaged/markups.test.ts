import { expect, test } from 'vitest';
import { POLL_OPTIONS, startPackagedEditor } from '../support/packaged-editor';

const QUARTO_DOCUMENT = `---
title: "Ferries, because they matter"
---

::: {.callout-note}
Many families stayed at home because it was raining, as @fig-rain shows.
:::

\`\`\`{r}
# We plot it although nobody asked.
plot(rain)
\`\`\`
`;

const NOTEBOOK = {
  nbformat: 4,
  nbformat_minor: 2,
  metadata: {},
  cells: [
    {
      cell_type: 'markdown',
      metadata: {},
      source: ['If the council buys a **new** engine, the boat will run for years.'],
    },
    { cell_type: 'code', metadata: {}, outputs: [], execution_count: null, source: ['print(1)'] },
  ],
};

test('labels a Quarto file without a Quarto extension, and a Markdown cell of a notebook', async () => {
  const editor = await startPackagedEditor();
  const { page } = editor;
  editor.writeFile('notes.ipynb', JSON.stringify(NOTEBOOK));
  await editor.open({ openFile: editor.writeFile('paper.qmd', QUARTO_DOCUMENT) });
  await expect.poll(() => editor.getLabels(), POLL_OPTIONS).toContainEqual(expect.stringContaining('cause'));
  expect(await editor.getLabels()).not.toContainEqual(expect.stringContaining('concession'));

  await editor.openFile('notes.ipynb');
  await page.locator('.notebookOverlay .markdown-cell-row.focused').waitFor({ state: 'attached' });
  await page.keyboard.press('Enter');
  await expect
    .poll(() => editor.getLabels(), POLL_OPTIONS)
    .toContainEqual(expect.stringContaining('condition'));
});
