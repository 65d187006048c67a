import type { AnnotatedDocument, LabelledPair, Nuclearity } from '../../discourse/types';
import type { Range } from '../../text/range';
import { getClassifiedLabels, isArg2First, type Match, type MatchedSense } from './matches';

/** 1-based. The column counts UTF-16 code units. */
export interface FilePosition {
  readonly line: number;
  readonly column: number;
}

/** A gold or predicted document, with the way back to its file. */
export interface SourcedDocument {
  readonly document: AnnotatedDocument;
  readonly path: string;
  /** Returns the text of `ranges` on one line and without markup. */
  readonly quoteRanges: (ranges: readonly Range[]) => string;
  /** Returns the DISRPT class of a label, which a label scheme may declare. */
  readonly getClass: (label: string) => string | null;
  /** Returns the file that has the text at `offset`, and its position there if that is known. */
  readonly locateOffset: (offset: number) => { readonly path: string } & Partial<FilePosition>;
  /** The document stands for one labelled pair, so it has no offsets. The row may lack these two. */
  readonly pair?: Pick<LabelledPair, 'nuclearity' | 'type'>;
}

/** How the connectives of a hit were found. `wording` is by their words alone, in a language without a model. */
export type ConnectiveSource = 'gold' | 'predicted' | 'wording';

/** One line of `search --format json`. */
export interface Hit {
  readonly file: string;
  readonly line: number | null;
  readonly column: number | null;
  readonly document: string;
  /** In the document's text. */
  readonly offset: number | null;
  readonly kind: Match['kind'];
  readonly source: 'gold' | 'predicted' | 'confirmed';
  readonly confidence: number | null;
  readonly relation: string | null;
  readonly nuclearity: Nuclearity | null;
  readonly class: string | null;
  readonly senses: readonly Pick<MatchedSense, 'type' | 'sense' | 'implicitConnective'>[];
  readonly connectives: readonly string[];
  readonly connectiveSource: ConnectiveSource | null;
  /** Which span is Arg2, for the kind `pdtb`. */
  readonly arg2: 'left' | 'right' | null;
  readonly left: string;
  readonly right: string;
  /** The words before and from the position. */
  readonly before: string;
  readonly after: string;
}

export function createHit(
  match: Match,
  { document, quoteRanges, locateOffset, getClass, pair }: SourcedDocument,
  connectiveSource: ConnectiveSource,
  contextWordCount: number,
): Hit {
  const { kind, offset, label, senses, connectives } = match;
  const { path, line = null, column = null } = locateOffset(offset);
  const decision: { confidence?: number; confirmed?: true } | undefined = kind === 'pdtb' ? senses[0] : label;
  const classifiedLabel = getClassifiedLabels(match).at(0);
  const context = findContext(document.text, offset, contextWordCount);
  const quote = (ranges: readonly Range[]) => quoteRanges(ranges).trim();
  return {
    file: path,
    line,
    column,
    document: document.name,
    offset: pair ? null : offset,
    kind,
    source: !document.predicted ? 'gold' : decision?.confirmed ? 'confirmed' : 'predicted',
    confidence: decision?.confidence === undefined ? null : Math.round(1e4 * decision.confidence) / 1e4,
    relation: label?.relation ?? null,
    nuclearity: label?.nuclearity ?? null,
    class: classifiedLabel === undefined ? null : getClass(classifiedLabel),
    senses: senses.map(({ type, sense, implicitConnective }) => ({ type, sense, implicitConnective })),
    connectives: connectives.map(quote),
    connectiveSource: connectives.length > 0 ? connectiveSource : null,
    arg2: kind !== 'pdtb' ? null : isArg2First(senses[0]) ? 'left' : 'right',
    left: quote(match.left),
    right: quote(match.right),
    before: quote([{ start: context.start, end: offset }]),
    after: quote([{ start: offset, end: context.end }]),
  };
}

/** Bounds the context in a text without spaces. */
const MAX_WORD_LENGTH = 40;

/** Returns the range of `wordCount` whitespace-separated words on each side of `offset`. */
function findContext(text: string, offset: number, wordCount: number): Range {
  const findEdge = (step: 1 | -1) => {
    const limit =
      step > 0
        ? Math.min(text.length, offset + wordCount * MAX_WORD_LENGTH)
        : Math.max(0, offset - wordCount * MAX_WORD_LENGTH);
    let edge = offset;
    const isSpaceAhead = () => text.charCodeAt(step > 0 ? edge : edge - 1) <= 0x20;
    for (let count = 0; count < wordCount && edge !== limit; count++) {
      while (edge !== limit && isSpaceAhead()) edge += step;
      while (edge !== limit && !isSpaceAhead()) edge += step;
    }
    return edge;
  };
  return { start: findEdge(-1), end: findEdge(1) };
}
