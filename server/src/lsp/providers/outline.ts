import { type DocumentSymbol, type SymbolInformation, SymbolKind } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { formatOutlineLink, type OutlineEntry } from '../../diagram/outline-model';
import { mapInSteps, type Steps } from '../../discourse/time-slices';
import type { AnnotatedDocument } from '../../discourse/types';
import type { OutlineItem } from '../../protocol/structure-messages';
import {
  type OutlineSource,
  readAnalysis,
  readAnnotatedDocument,
} from '../../queries/outline/outline-source';
import { buildReverseOutline } from '../../queries/outline/reverse-outline';
import type { Range } from '../../text/range';
import { type Snapshot, toLspRange } from '../documents/snapshot';

/** Editors request all symbols after each edit, so only the shallowest are returned. */
const MAX_SYMBOLS = 2000;
/** Some editors reject JSON nested 128 deep, each symbol level takes two, and headings add their own. */
const MAX_SYMBOL_DEPTH = 40;

export function getOutline({ analysis }: Snapshot): Steps<OutlineItem[]> {
  return collectOutlineItems(readAnalysis(analysis));
}

/** `eduRanges` are the ranges of the EDUs in the annotated file. */
export function getFileOutline(
  document: AnnotatedDocument,
  eduRanges: readonly Range[],
): Steps<OutlineItem[]> {
  return collectOutlineItems(readAnnotatedDocument(document, eduRanges));
}

function* collectOutlineItems(source: OutlineSource): Steps<OutlineItem[]> {
  return yield* mapInSteps(yield* buildReverseOutline(source), (entry) => ({
    ...entry,
    linkText: entry.link && formatOutlineLink(entry.link),
  }));
}

export function* getDocumentSymbols({ analysis }: Snapshot): Steps<DocumentSymbol[]> {
  // `snapshot.document` may change between steps.
  const document = TextDocument.create('', '', 0, analysis.text);
  const entries = yield* buildReverseOutline(readAnalysis(analysis));
  // The sort is stable, so a heading stays before its section.
  const shallowestEntries = entries
    .filter(({ depth }) => depth <= MAX_SYMBOL_DEPTH)
    .sort((a, b) => a.depth - b.depth)
    .slice(0, MAX_SYMBOLS);
  const roots: DocumentSymbol[] = [];
  const childrenByEntry = new Map<OutlineEntry, DocumentSymbol[]>();
  for (const entry of shallowestEntries) {
    const { kind, text, link, ranges, span, parent } = entry;
    const children: DocumentSymbol[] = [];
    childrenByEntry.set(entry, children);
    (parent === undefined ? roots : childrenByEntry.get(entries[parent]))?.push({
      name: text,
      detail: link && formatOutlineLink(link),
      kind: kind === 'heading' ? SymbolKind.Namespace : SymbolKind.String,
      range: toLspRange(document, span),
      selectionRange: toLspRange(document, ranges[0]),
      children,
    });
    yield;
  }
  return roots;
}

/** For a client without `hierarchicalDocumentSymbolSupport`. Each symbol precedes its children. */
export function flattenSymbols(
  uri: string,
  symbols: readonly DocumentSymbol[],
  containerName?: string,
): SymbolInformation[] {
  return symbols.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flattenSymbols(uri, children, name),
  ]);
}
