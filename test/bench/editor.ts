import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from 'd3-array';
import { getVsixName, HOST_TARGET } from '../../scripts/targets';
import { CodeServer } from '../support/code-server';
import { type TextSample, formatWordCount } from './texts';
import { measureMilliseconds, type BenchmarkResults } from './timing';

/** About 2,000 EDUs. */
const TREE_WORD_COUNT = 17_000;
const FRAME_COUNT = 120;

/** Measures the packaged extension in code-server, excluding start-up. */
export async function benchEditor(sample: TextSample, results: BenchmarkResults): Promise<void> {
  const editor = await CodeServer.start({ vsix: resolve(getVsixName(HOST_TARGET)) });
  const waitForLabels = async (isDone: (labels: string[]) => boolean) => {
    while (!isDone(await editor.getLabels())) await sleep(10);
  };
  try {
    const wordCounts = [1000, 100_000, TREE_WORD_COUNT];
    for (const wordCount of wordCounts) {
      editor.writeFile(`${wordCount}.txt`, sample.getLines(wordCount).join('\n'));
    }
    await editor.open({ openFile: editor.writeFile('first.txt', sample.getLines(500).join('\n')) });
    await waitForLabels(({ length }) => length > 0);
    for (const wordCount of wordCounts) {
      await editor.runCommand('View: Close All Editors');
      await waitForLabels(({ length }) => length === 0);
      await editor.openFile(`${wordCount}.txt`);
      results.addResult(
        `editor: opening ${formatWordCount(wordCount)} to labels`,
        await measureMilliseconds(() => waitForLabels(({ length }) => length > 0)),
        'ms',
      );
    }
    await benchTree(editor, results);
  } finally {
    await editor.stop();
  }
}

/** Measures frame times while the unfolded tree of the open document is panned. */
async function benchTree(editor: CodeServer, results: BenchmarkResults): Promise<void> {
  await editor.runCommand('Discourse: Show Tree');
  const tree = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const clickButton = (name: string) => tree.getByRole('button', { name, exact: true }).click();
  await tree.locator('footer', { hasText: 'Units' }).waitFor();
  await clickButton('Document');
  await tree.locator('footer', { hasText: /Units 1–(\d+) of \1\./ }).waitFor();
  results.addResult('editor: the tree', await tree.locator('footer').innerText());
  await clickButton('Expand');
  for (const zoom of ['at reading size', 'zoomed out']) {
    const times = await tree
      .locator('svg')
      .first()
      .evaluate(async (canvas, frameCount) => {
        const frameTimes: number[] = [];
        for (
          let lastTime = await new Promise<number>(requestAnimationFrame);
          frameTimes.length < frameCount;
        ) {
          canvas.dispatchEvent(new WheelEvent('wheel', { deltaX: 40, bubbles: true, cancelable: true }));
          frameTimes.push(-lastTime + (lastTime = await new Promise<number>(requestAnimationFrame)));
        }
        return frameTimes;
      }, FRAME_COUNT);
    const quantiles = [0.5, 0.95].map((probability) => quantile(times, probability)?.toFixed(0)).join(' / ');
    results.addResult(`editor: a frame while panning ${zoom}, median / 95th percentile`, quantiles, 'ms');
    await clickButton('Fit');
  }
}
