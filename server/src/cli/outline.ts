import { formatOutlineLink, listOutlineRows } from '../diagram/outline-model';
import { DocumentAnalysis } from '../discourse/document-analysis';
import { runToCompletion } from '../discourse/time-slices';
import {
  indexRelations,
  type OutlineSource,
  readAnalysis,
  readAnnotatedDocument,
} from '../queries/outline/outline-source';
import { buildReverseOutline } from '../queries/outline/reverse-outline';
import { buildCorpus } from '../storage/corpora/corpus';
import { readMixedInputs } from '../storage/corpora/mixed-inputs';
import { printWarning, reportError, writeStdout } from './support/context';
import type { PredictionOptions } from './support/query-options';
import { analyzeTextFiles, createEngineResolver } from './support/text-analysis';

export interface OutlineOptions extends PredictionOptions {
  readonly depth: number;
  readonly format: 'text' | 'json';
}

type OutlineRows = ReturnType<typeof listOutlineRows>;

export async function runOutline(paths: readonly string[], options: OutlineOptions): Promise<void> {
  const inputs = readMixedInputs(paths, options.encoding);
  const corpus = buildCorpus(inputs);
  corpus.problems.forEach(reportError);
  [...corpus.warnings, ...corpus.maskedMessages].forEach(printWarning);
  const hasTitles = corpus.documents.length + inputs.textPaths.length > 1;
  const printOutline = (file: string, source: OutlineSource) => {
    const rows = listOutlineRows(runToCompletion(buildReverseOutline(source)), options.depth);
    if (options.format === 'json') return writeStdout(formatJson(file, rows));
    return writeStdout((hasTitles ? `==> ${file} <==\n` : '') + formatText(rows));
  };

  for (const item of [...corpus.documents, ...corpus.pairSets]) {
    const path = corpus.getPath(item);
    if ('text' in item && item.relations) await printOutline(path, readAnnotatedDocument(item));
    else reportError(`${path}: no RST tree to outline`);
  }
  const analyzedTexts = analyzeTextFiles(inputs.textPaths, createEngineResolver(options), options);
  for await (const { path, document, prose } of analyzedTexts) {
    // `prose` has no tree, so the relations come from `document`.
    const { paragraphs } = readAnalysis(new DocumentAnalysis(document.text, prose));
    await printOutline(path, { paragraphs, getRelation: indexRelations(document.relations) });
  }
}

function formatText(rows: OutlineRows): string {
  return rows
    .map(({ entry: { kind, text, link }, level }) => {
      const prefix = link ? `[${formatOutlineLink(link)}] ` : '';
      return `${'  '.repeat(level)}${kind === 'heading' ? '#' : '-'} ${prefix}${text}\n`;
    })
    .join('');
}

function formatJson(file: string, rows: OutlineRows): string {
  const outline = rows.map(({ entry: { kind, text, ranges, link }, level }) => ({
    kind,
    level,
    text,
    ranges,
    link,
  }));
  return `${JSON.stringify({ file, outline })}\n`;
}
