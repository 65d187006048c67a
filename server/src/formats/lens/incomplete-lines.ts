// The lines that keep a passage from being a whole document.
import type { AnnotatedDocument } from '../../discourse/types';

/** 1-based line numbers of one passage. */
export interface IncompleteLines {
  /** The lines that are marked `?` or `!`, or disputed. A passage with any has no units. */
  readonly unconfirmed: readonly number[];
  /** The lines of `unconfirmed` that have options. */
  readonly disputed: readonly number[];
  /** The lines whose relation is omitted from the tree. */
  readonly withoutHeight: readonly number[];
}

declare module '../../discourse/types' {
  interface FormatData {
    readonly incompleteLensLines?: IncompleteLines;
    /** The passage has the directive `# status: complete`. */
    readonly isMarkedComplete?: boolean;
  }
}

const MAX_LISTED_LINES = 10;

function formatLineList(
  documents: readonly AnnotatedDocument[],
  kind: keyof IncompleteLines,
): string | undefined {
  const numbers = documents.flatMap(({ formatData }) => formatData?.incompleteLensLines?.[kind] ?? []);
  if (numbers.length === 0) return undefined;
  const remainder = numbers.length > MAX_LISTED_LINES ? ` and ${numbers.length - MAX_LISTED_LINES} more` : '';
  return `line${numbers.length > 1 ? 's' : ''} ${numbers.slice(0, MAX_LISTED_LINES).join(', ')}${remainder}`;
}

/** Returns a clause to append to a message about partial annotations, or '' if every line is confirmed. */
export function describeUnconfirmedLines(documents: readonly AnnotatedDocument[]): string {
  const disputed = formatLineList(documents, 'disputed');
  if (disputed) return `; a passage is complete if it has no dispute, so choose an option at ${disputed}`;
  const lines = formatLineList(documents, 'unconfirmed');
  return lines ? `; a passage is complete if it has only = and & lines, so confirm ${lines}` : '';
}

export function getMissingHeightWarnings(documents: readonly AnnotatedDocument[]): string[] {
  const lines = formatLineList(documents, 'withoutHeight');
  return lines ? [`omits each relation that has no height: ${lines}`] : [];
}
