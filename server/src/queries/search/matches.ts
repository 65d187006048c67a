// Selects relations by their labels and connectives. Everything here is in offsets; `hits.ts` adds the text.
import { group, groups } from 'd3-array';
import { isConnectiveSignal, type RstSignal } from '../../discourse/enhanced-rst';
import { foldLabelCase, getDisrptClass } from '../../discourse/labels';
import type {
  AnnotatedDocument,
  EduSpan,
  Nuclearity,
  PdtbRelation,
  RstRelation,
  SenseType,
} from '../../discourse/types';
import { findIndexAtOffset, type Range } from '../../text/range';
import { listRelationNames, listSenseNames, type SearchQuery } from './query';

/** Its parts, in text order. */
export type Connective = readonly Range[];

/** A labelled pair may have a sense without a type. */
export type MatchedSense = Omit<PdtbRelation, 'type'> & {
  readonly type?: SenseType;
  readonly confidence?: number;
};

/** An RST relation with the senses at its boundary, a PDTB relation with the RST relation between its arguments, or a connective alone. */
export interface Match {
  readonly kind: 'rst' | 'secondary' | 'pdtb' | 'connective';
  /** The start of the right span, or of the connective of a match that is not an RST relation. */
  readonly offset: number;
  /** In text order. A PDTB argument may have several ranges. */
  readonly left: readonly Range[];
  readonly right: readonly Range[];
  readonly label?: {
    readonly relation: string;
    readonly nuclearity?: Nuclearity;
    readonly confidence?: number;
  };
  /** For the kind `rst`. */
  readonly boundary?: number;
  readonly senses: readonly MatchedSense[];
  readonly connectives: readonly Connective[];
}

/** What a hit is: an RST relation, a PDTB relation, or an occurrence of a connective. */
export function selectLayer(query: SearchQuery, document: AnnotatedDocument): 'rst' | 'pdtb' | 'connective' {
  if (query.relation ?? query.nuclearity) return 'rst';
  if (query.sense ?? query.type) return 'pdtb';
  if (query.connective && !query.class) return document.senses?.length ? 'pdtb' : 'connective';
  if (document.relations?.length) return 'rst';
  return document.senses?.length ? 'pdtb' : 'connective';
}

/** A `.lens` file has signals only where its annotator added them. */
export function hasConnectiveSignals({ signals, confirmations }: AnnotatedDocument): boolean {
  return !confirmations && !!signals?.some(isConnectiveSignal);
}

const getSignalConnectives = (signals: readonly RstSignal[]) =>
  signals.flatMap((signal) =>
    isConnectiveSignal(signal) && signal.ranges.length > 0 ? [signal.ranges] : [],
  );

/** Relates the layers of one document to each other. */
export class MatchIndex {
  private readonly units: readonly Range[];
  private readonly relationByBoundary: ReadonlyMap<number, RstRelation>;

  constructor(private readonly document: AnnotatedDocument) {
    this.units = document.units ?? [];
    this.relationByBoundary = new Map(document.relations?.map((relation) => [relation.boundary, relation]));
  }

  listRstMatches(): Match[] {
    const { senses = [], signals = [], relations = [] } = this.document;
    const sensesByRelation = group(senses, (sense) => this.findRelationBetween(sense));
    const signalsByBoundary = group(signals, ({ boundary }) => boundary);
    const usesSignals = hasConnectiveSignals(this.document);
    return relations.map((relation) => {
      const { boundary } = relation;
      const relationSenses = sensesByRelation.get(relation) ?? [];
      const connectives = [
        ...getSignalConnectives(signalsByBoundary.get(boundary) ?? []),
        ...(usesSignals ? [] : relationSenses.map(({ connective }) => connective)),
      ];
      return {
        kind: 'rst',
        offset: this.units[boundary].start,
        left: this.getSpanRanges(relation.left),
        right: this.getSpanRanges(relation.right),
        label: relation,
        boundary,
        senses: relationSenses,
        connectives: removeDuplicates(connectives),
      };
    });
  }

  listSecondaryMatches(): Match[] {
    return (this.document.secondaryEdges ?? []).map(({ source, target, relation, signals }) => {
      const [left, right] = source[0] < target[0] ? [source, target] : [target, source];
      return {
        kind: 'secondary',
        offset: this.units[right[0]].start,
        left: this.getSpanRanges(left),
        right: this.getSpanRanges(right),
        label: { relation },
        senses: [],
        connectives: getSignalConnectives(signals),
      };
    });
  }

  /** A relation with two senses is one match. */
  listPdtbMatches(): Match[] {
    const getKey = ({ type, connective, arg1, arg2 }: PdtbRelation) =>
      `${type} ${[connective, arg1, arg2].map((ranges) => ranges.map(({ start, end }) => `${start}-${end}`).join()).join(' ')}`;
    return groups(this.document.senses ?? [], getKey).map(([, senses]) => {
      const [{ arg1, arg2, connective }] = senses;
      const [left, right] = isArg2First(senses[0]) ? [arg2, arg1] : [arg1, arg2];
      return {
        kind: 'pdtb',
        offset: (connective.at(0) ?? right.at(0) ?? left.at(0))?.start ?? 0,
        left,
        right,
        label: this.findRelationBetween(senses[0]),
        senses,
        connectives: removeDuplicates([connective]),
      };
    });
  }

  /** The spans are the parts of the connective's EDU, or of its line, before and after it. */
  createConnectiveMatch(connective: Connective): Match {
    const [{ start }] = connective;
    const { end } = connective[connective.length - 1];
    const container =
      this.units.at(Math.max(0, findIndexAtOffset(this.units, start))) ?? this.findSentence(start, end);
    return {
      kind: 'connective',
      offset: start,
      left: container.start < start ? [{ start: container.start, end: start }] : [],
      right: end < container.end ? [{ start: end, end: container.end }] : [],
      senses: [],
      connectives: [connective],
    };
  }

  /** Returns the lowest node that has the two arguments on different sides, where they first meet. */
  findRelationBetween(sense: Pick<PdtbRelation, 'arg1' | 'arg2'>): RstRelation | undefined {
    const [first, second] = isArg2First(sense) ? [sense.arg2, sense.arg1] : [sense.arg1, sense.arg2];
    const secondStart = second.at(0)?.start;
    const firstEnd = first.findLast(({ start }) => start < (secondStart ?? 0))?.end;
    if (secondStart === undefined || firstEnd === undefined) return undefined;
    const firstIndex = findIndexAtOffset(this.units, this.skipPunctuation(firstEnd - 1, -1));
    const secondIndex = findIndexAtOffset(this.units, this.skipPunctuation(secondStart, 1));
    for (let boundary = firstIndex + 1; boundary <= secondIndex; boundary++) {
      const relation = this.relationByBoundary.get(boundary);
      if (relation && relation.left[0] <= firstIndex && secondIndex <= relation.right[1]) return relation;
    }
    return undefined;
  }

  /** Layers disagree about the side of a boundary to which punctuation belongs. */
  private skipPunctuation(offset: number, step: number): number {
    let wordOffset = offset;
    while (/[\s\p{P}]/u.test(this.document.text.charAt(wordOffset))) wordOffset += step;
    return wordOffset;
  }

  private findSentence(start: number, end: number): Range {
    const { text } = this.document;
    const before = text.slice(Math.max(0, start - MAX_SENTENCE_RADIUS), start);
    const after = text.slice(end, end + MAX_SENTENCE_RADIUS);
    return {
      start: start - before.replace(/^[^]*[.!?\n]\s/, '').length,
      end: end + after.replace(/(?<=[.!?\n])\s[^]*$/, '').length,
    };
  }

  private getSpanRanges([first, last]: EduSpan): Range[] {
    return [{ start: this.units[first].start, end: this.units[last].end }];
  }
}

/** In characters. */
const MAX_SENTENCE_RADIUS = 500;

export function isArg2First({ arg1, arg2 }: Pick<PdtbRelation, 'arg1' | 'arg2'>): boolean {
  return arg1.length > 0 && arg2.length > 0 && arg2[0].start < arg1[0].start;
}

function removeDuplicates(connectives: readonly Connective[]): Connective[] {
  return connectives.filter(
    (connective, index) =>
      connective.length > 0 &&
      connectives.findIndex((other) => other.at(0)?.start === connective[0].start) === index,
  );
}

/** Returns a test of whether any name of a label is among `values`. Without `values`, everything passes. */
function createLabelTest(
  values: readonly string[] | undefined,
  listNames: (label: string) => readonly string[] = (label) => [label],
): (label: string | null | undefined) => boolean {
  if (!values) return () => true;
  const keys = new Set(values.map(foldLabelCase));
  const results = new Map<string, boolean>();
  return (label) => {
    if (!label) return false;
    const result = results.get(label) ?? listNames(label).some((name) => keys.has(foldLabelCase(name)));
    results.set(label, result);
    return result;
  };
}

/** The class is that of the match's own layer. */
export function getClassifiedLabels({ kind, label, senses }: Match): string[] {
  return kind === 'pdtb'
    ? senses.flatMap(({ sense, type }) => sense ?? type ?? [])
    : label
      ? [label.relation]
      : [];
}

/** Tests all filters but `connective` and `text`. */
export function createLabelFilter(query: SearchQuery, getClass = getDisrptClass): (match: Match) => boolean {
  const hasRelation = createLabelTest(query.relation, listRelationNames);
  const hasNuclearity = createLabelTest(query.nuclearity);
  const hasClass = createLabelTest(query.class, (label) => [getClass(label) ?? '']);
  const hasSense = createLabelTest(query.sense, listSenseNames);
  const hasType = createLabelTest(query.type);
  return (match) =>
    hasRelation(match.label?.relation) &&
    hasNuclearity(match.label?.nuclearity) &&
    (!query.class || getClassifiedLabels(match).some(hasClass)) &&
    (!(query.sense ?? query.type) ||
      match.senses.some(({ sense, type }) => hasSense(sense) && hasType(type)));
}

/** Returns the words in folded case, separated by single spaces and without punctuation. */
export function normalizeWording(wording: string): string {
  return (
    foldLabelCase(wording)
      .match(/[\p{L}\p{N}\p{M}]+/gu)
      ?.join(' ') ?? ''
  );
}
