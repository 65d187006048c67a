import type { DocumentAnalysis } from '../../server/src/discourse/document-analysis';
import { type MarkupName, MARKUPS } from '../../server/src/text/markup/registry';
import type { ProseBlock } from '../../server/src/text/prose-block';
import { analyzer as englishAnalyzer } from './english';
import { expectProse } from './expect-prose';

export async function parseBlocks(markup: MarkupName, text: string): Promise<ProseBlock[]> {
  return (await MARKUPS[markup].createReader())(text);
}

export async function analyzeMarkup(
  markup: MarkupName,
  text: string,
  analyzer = englishAnalyzer,
): Promise<DocumentAnalysis> {
  return analyzer.analyze(text, { blocks: await parseBlocks(markup, text) });
}

export async function expectMarkupProse(markup: MarkupName, source: string, expected: string): Promise<void> {
  expectProse(await MARKUPS[markup].createReader(), source, expected);
}
