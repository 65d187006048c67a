import { markdownTable } from 'markdown-table';

export async function measureMilliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The results of a benchmark. Each is shown as it comes, and all as a table at the end. */
export class BenchmarkResults {
  private readonly rows = [['measure', 'result']];

  addResult(measure: string, value: number | string, unit = ''): void {
    const result =
      `${typeof value === 'string' ? value : Math.round(value).toLocaleString('en')} ${unit}`.trim();
    console.error(`${measure}: ${result}`);
    this.rows.push([measure, result]);
  }

  print(): void {
    console.log(markdownTable(this.rows, { align: ['l', 'r'] }));
  }
}
