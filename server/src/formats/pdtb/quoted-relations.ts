import type { SenseType } from '../../discourse/types';
import { readRows, type RowErrorListener } from '../row-errors';
import { type OffsetDecoderFactory, type QuotedSpan, resolveSpans } from './quoted-spans';
import { expandSenseGroups, type MultiSenseRelation, type SenseGroup, TYPES_WITH_CONNECTIVE } from './senses';

/** A relation of a stand-off format that also quotes the text of its spans. */
export interface QuotedRelation {
  readonly line: number;
  readonly type: SenseType;
  /** All its spans, including supplements and attributions, which help to reconstruct the text. */
  readonly spans: readonly QuotedSpan[];
  readonly connective: readonly QuotedSpan[];
  readonly arg1: readonly QuotedSpan[];
  readonly arg2: readonly QuotedSpan[];
  readonly senseGroups: readonly SenseGroup[];
}

export interface ResolvedRelations<Source> {
  readonly text: string;
  /** False if `text` was reconstructed from the spans. */
  readonly isRawText: boolean;
  /** The records whose spans are in `text`. */
  readonly relations: readonly { readonly record: Source; readonly entries: MultiSenseRelation[] }[];
}

/** Locates the spans of one document's `records` in a raw text, or in a text reconstructed from them. */
export function resolveRelations<Source extends QuotedRelation>(
  records: readonly Source[],
  rawTexts: Iterable<string>,
  onRowError: RowErrorListener,
  createOffsetDecoder?: OffsetDecoderFactory,
): ResolvedRelations<Source> {
  const spans = records.flatMap((record) => record.spans);
  const { text, isRawText, getRanges } = resolveSpans(spans, rawTexts, createOffsetDecoder);
  const resolveRecord = (record: Source) => {
    const { line, type, connective, arg1, arg2, senseGroups } = record;
    const relation = {
      type,
      connective: TYPES_WITH_CONNECTIVE.has(type) ? getRanges(connective, line) : [],
      arg1: getRanges(arg1, line),
      arg2: getRanges(arg2, line),
    };
    return { record, entries: expandSenseGroups(relation, senseGroups) };
  };
  return { text, isRawText, relations: readRows(records, resolveRecord, onRowError) };
}
