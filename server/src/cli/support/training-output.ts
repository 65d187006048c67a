import type { ModelManifest } from '../../storage/models/manifest';
import { formatMetricComparison } from '../../training/adaptation/comparison';
import { writeStdout } from './context';

/** Prints the report on stdout, and a one-line summary on stderr. */
export async function printTrainingReport(
  modelDirectory: string,
  { manifest, report }: { manifest: ModelManifest; report: string },
  summaries: Readonly<Record<ModelManifest['verdict'], string>>,
): Promise<void> {
  await writeStdout(report);
  const scores = manifest.measures.map(formatMetricComparison).join(', ');
  console.error(`Wrote ${modelDirectory}. ${summaries[manifest.verdict]}${scores && ` (${scores})`}`);
}
