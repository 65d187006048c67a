import { groups } from 'd3-array';
import type { AnnotatedDocument, LabelledPair, SentenceExcerpt } from '../../discourse/types';
import type { Phrase } from '../../engines/linear/syntax/phrase';
import type { SyntaxAnalyzer } from '../../engines/linear/syntax/syntax-analyzer';
import type { Token } from '../../engines/linear/syntax/token';
import {
  createSpanFromRanges,
  isWord,
  ParsedSentence,
  selectRepresentativeSpan,
  type TokenSpan,
} from '../../engines/linear/token-span';
import { extractDocumentPairs } from '../../formats/pairs/document-pairs';
import { type Range, shiftRange } from '../../text/range';
import type { TrainingData } from '../../training/adaptation/training-data';
import { parseDocument } from '../../training/parsed-document';

/** In the order of the tables in Kurfalı (2016). */
export const TOP_LEVEL_SENSES = ['Temporal', 'Comparison', 'Contingency', 'Expansion'] as const;
export type TopLevelSense = (typeof TOP_LEVEL_SENSES)[number];

export interface ParsedArgument {
  readonly words: readonly Token[];
  /** The phrase of the main verb. */
  readonly headPhrase: Phrase;
}

/** An implicit relation, or an explicit one without its connective. The arguments are in text order. */
export interface SenseInstance {
  readonly left: ParsedArgument;
  readonly right: ParsedArgument;
  readonly classes: ReadonlySet<TopLevelSense>;
  readonly isExplicit: boolean;
  readonly genre: string | undefined;
}

export function findTopLevelSense(sense: string): TopLevelSense | undefined {
  const [firstWord] = sense.toLowerCase().split(/\P{L}/u);
  return TOP_LEVEL_SENSES.find((name) => name.toLowerCase() === firstWord);
}

/** A pair without a type is assumed to be implicit. */
export function isImplicitPair({ type = 'Implicit' }: LabelledPair): boolean {
  return type === 'Implicit';
}

export function getSenseRows({ pairSets }: TrainingData): LabelledPair[] {
  return pairSets.flatMap(({ task, rows }) => (task === 'senses' ? rows : []));
}

export function extractSenseInstances(data: TrainingData, syntax: SyntaxAnalyzer): SenseInstance[] {
  return [
    ...data.documents.flatMap((document) => (document.senses ? extractFromDocument(document, syntax) : [])),
    // A pair set does not mark connectives, so they cannot be removed from its explicit rows.
    ...extractFromRows(getSenseRows(data).filter(isImplicitPair), syntax),
  ];
}

function extractFromDocument(document: AnnotatedDocument, syntax: SyntaxAnalyzer): SenseInstance[] {
  const sentences = parseDocument(document, syntax).blocks.flatMap((block) =>
    block.sentences.map((tokens) => ({ blockStart: block.start, sentence: new ParsedSentence(tokens) })),
  );
  const getSpans = (ranges: readonly Range[]) =>
    sentences.flatMap(({ blockStart, sentence }) => {
      const blockRanges = ranges.map((range) => shiftRange(range, -blockStart));
      return createSpanFromRanges(sentence, blockRanges) ?? [];
    });
  const relations = extractDocumentPairs(document).filter(
    ({ type }) => type === 'Implicit' || type === 'Explicit',
  );
  const genre = document.genre ?? parseGenre(document.name);
  // One instance per boundary. Otherwise a test pair's second sense or explicit duplicate would leak into training.
  return groups(relations, ({ left, right }) => getSpans(right).at(0)?.tokens.find(isWord) ?? left).flatMap(
    ([, boundaryRelations]) => {
      const implicitRelations = boundaryRelations.filter(({ type }) => type === 'Implicit');
      const isExplicit = implicitRelations.length === 0;
      const selected = isExplicit ? boundaryRelations : implicitRelations;
      const senses = selected.map(({ label }) => label);
      return createSenseInstance(
        getSpans(selected[0].left),
        getSpans(selected[0].right),
        senses,
        isExplicit,
        genre,
      );
    },
  );
}

function extractFromRows(rows: readonly LabelledPair[], syntax: SyntaxAnalyzer): SenseInstance[] {
  const getSpans = ({ sentence, ranges }: SentenceExcerpt) =>
    syntax
      .analyzeExcerpt(sentence, true)
      .flatMap((tokens) => createSpanFromRanges(new ParsedSentence(tokens), ranges) ?? []);
  return groups(rows, ({ pair }) => JSON.stringify([pair.left, pair.right])).flatMap(([, pairRows]) => {
    const [{ pair, document }] = pairRows;
    const senses = pairRows.map(({ ownLabel, label }) => ownLabel ?? label);
    return createSenseInstance(
      getSpans(pair.left),
      getSpans(pair.right),
      senses,
      false,
      parseGenre(document),
    );
  });
}

/** Returns no instance if an argument is empty or no sense belongs to a top-level class. */
function createSenseInstance(
  leftSpans: readonly TokenSpan[],
  rightSpans: readonly TokenSpan[],
  senses: readonly string[],
  isExplicit: boolean,
  genre: string | undefined,
): SenseInstance | [] {
  const classes = new Set(senses.flatMap((sense) => findTopLevelSense(sense) ?? []));
  const [leftMainSpan, rightMainSpan] = [selectRepresentativeSpan(leftSpans), rightSpans.at(0)];
  if (!leftMainSpan || !rightMainSpan || classes.size === 0) return [];
  const createArgument = (spans: readonly TokenSpan[], { headPhrase }: TokenSpan) => ({
    words: spans.flatMap(({ tokens }) => tokens.filter(isWord)),
    headPhrase,
  });
  return {
    left: createArgument(leftSpans, leftMainSpan),
    right: createArgument(rightSpans, rightMainSpan),
    classes,
    isExplicit,
    genre,
  };
}

/** Follows GUM's naming convention, as in `GUM_news_flag`. */
function parseGenre(documentName: string): string | undefined {
  return /^[^_]+_(\p{L}+)_./u.exec(documentName)?.[1];
}
