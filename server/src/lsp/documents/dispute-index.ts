import { bisector } from 'd3-array';
import type { Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { NUCLEARITY_ARROWS } from '../../discourse/glossary';
import { findOptionSpans, type LineSpan, type OptionSpans } from '../../evaluation/agreement/option-spans';
import { listOptions } from '../../evaluation/agreement/settlement';
import {
  describeLinkOption,
  type Dispute,
  isLinkKind,
  listDisputes,
  type LocatedDisputeOption,
} from '../../formats/lens/disputes';
import { LINE_MARKS } from '../../formats/lens/line';
import { type LensFile, type LocatedLensLine, parseLens } from '../../formats/lens/parser';

/** How many words of a long span are quoted at its start and at its end. */
const QUOTED_WORD_COUNT = 2;

const INDEX_BY_DOCUMENT = new WeakMap<TextDocument, DisputeIndex>();

export function getDisputeIndex(document: TextDocument): DisputeIndex {
  let index = INDEX_BY_DOCUMENT.get(document);
  if (index?.version !== document.version) {
    index = new DisputeIndex(document.getText(), document.version);
    INDEX_BY_DOCUMENT.set(document, index);
  }
  return index;
}

/** The 0-based line of the dispute's first option, which is where the cursor is put. */
export function getDisputeLine(dispute: Dispute): number {
  return listOptions(dispute)[0].number - 1;
}

/** The disputes in one version of a `.lens` file. */
export class DisputeIndex {
  readonly file: LensFile;
  /** In file order. */
  readonly disputes: readonly Dispute[];
  private readonly spansByAnnotator = new Map<string, Map<number, OptionSpans>>();

  constructor(
    content: string,
    readonly version = 0,
  ) {
    this.file = parseLens(content);
    this.disputes = listDisputes(this.file.passages);
  }

  /** Returns the dispute of the option at the 0-based `line`, or the first one of the text at `line`. */
  findDisputeAt(line: number): Dispute | undefined {
    return this.findDisputesBetween(line, line).at(0);
  }

  /** Returns the dispute at an empty `range`, or all that a selection touches. */
  findSelectedDisputes({ start, end }: Range): Dispute[] {
    // A selection of whole lines ends at the start of the next.
    const lastLine = end.line - +(end.character === 0 && end.line > start.line);
    return this.findDisputesBetween(start.line, lastLine).slice(0, lastLine > start.line ? undefined : 1);
  }

  /** Returns the relation that an option of `dispute` would make. For a sense, that is the relation at its line. */
  getSpans({ lines }: Dispute, option: LocatedDisputeOption): OptionSpans | undefined {
    const { annotator } = option;
    let spans = this.spansByAnnotator.get(annotator);
    if (!spans) {
      spans = new Map(this.file.passages.flatMap((passage) => [...findOptionSpans(passage, annotator)]));
      this.spansByAnnotator.set(annotator, spans);
    }
    return spans.get(
      lines[bisector<LocatedLensLine, number>(({ number }) => number).left(lines, option.number) - 1].number,
    );
  }

  /** Returns what the option's own line does not show: its spans, as `formatSpan` gives them, or what it lacks. */
  describeOption(dispute: Dispute, option: LocatedDisputeOption, formatSpan = quoteSpan): string {
    if (isLinkKind(option.kind)) return describeLinkOption(option);
    if (option.kind === 'sense') return option.senses?.length ? '' : 'no sense';
    if (option.mark === LINE_MARKS.joined) return 'no boundary';
    const spans = this.getSpans(dispute, option);
    if (!spans) return option.label ? '' : 'no relation';
    return `${formatSpan(spans, spans.left)} ${NUCLEARITY_ARROWS[spans.nuclearity]} ${formatSpan(spans, spans.right)}`;
  }

  private findDisputesBetween(firstLine: number, lastLine: number): Dispute[] {
    const isInRange = ({ number }: { number: number }) => number > firstLine && number <= lastLine + 1;
    return this.disputes.filter(
      (dispute) => dispute.lines.some(isInRange) || listOptions(dispute).some(isInRange),
    );
  }
}

export function formatSpanLines({ lines }: OptionSpans, [start, end]: LineSpan): string {
  return end - start === 1
    ? `line ${lines[start].number}`
    : `lines ${lines[start].number}–${lines[end - 1].number}`;
}

function quoteSpan({ lines }: OptionSpans, [start, end]: LineSpan): string {
  const [firstWords, lastWords] = [lines[start], lines[end - 1]].map(({ text }) => text.split(' '));
  const isShort = end - start === 1 && firstWords.length <= 2 * QUOTED_WORD_COUNT + 1;
  const words = isShort
    ? firstWords
    : [...firstWords.slice(0, QUOTED_WORD_COUNT), '…', ...lastWords.slice(-QUOTED_WORD_COUNT)];
  return `[${words.join(' ')}]`;
}
