import { sort } from 'd3-array';
import { type LabelScheme, resolveLabelClass } from '../../discourse/scheme/scheme';
import type { AnnotatedDocument, PairSet, SentenceExcerpt } from '../../discourse/types';
import { findOverlapping, getCoveringRange, type Range } from '../../text/range';
import type { CorpusContent } from '../format';
import { formatTsvRow, joinLines } from '../lines';
import { type DocumentPair, extractRelationPairs, extractSensePairs } from '../pairs/document-pairs';
import { isNonRelation } from '../pdtb/senses';
import { tokenizeAtAnnotations } from '../tokens';
import { DISCONTINUITY_MARKER } from './rels-reader';
import { findSentenceRanges } from './sentence-ranges';
import { getHeadLayers } from '../rst/head-layers';

const HEADER =
  'doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks unit1_sent unit2_sent dir rel_type orig_label label';

/** `number` is 1-based within the document, as in its `.tok` file. */
interface NumberedToken extends Range {
  readonly number: number;
}

/** The cells of one of a row's two arguments. */
type ArgumentColumns = Record<'numbers' | 'words' | 'raw' | 'sentenceNumbers' | 'sentence', string>;

export function selectRelsTask(
  { documents, pairSets }: CorpusContent,
  preferredTask: PairSet['task'],
): PairSet['task'] {
  const hasRelations =
    documents.some(({ relations }) => relations?.length) || pairSets.some(({ task }) => task === 'relations');
  return preferredTask === 'relations' && hasRelations ? 'relations' : 'senses';
}

export function writeRels({ documents, pairSets, scheme }: CorpusContent, task: PairSet['task']): string {
  const rows = [
    ...documents.flatMap((document) => formatDocumentRows(document, task, scheme)),
    ...pairSets.filter((set) => set.task === task).flatMap((set) => formatPairRows(set, scheme)),
  ];
  return joinLines([HEADER.replaceAll(' ', '\t'), ...rows]);
}

function formatDocumentRows(
  document: AnnotatedDocument,
  task: PairSet['task'],
  scheme?: LabelScheme,
): string[] {
  const { name, text } = document;
  const tokens = numberTokens(tokenizeAtAnnotations(document), 0);
  const sentences = findSentenceRanges(document, tokens);
  const formatSide = (ranges: readonly Range[]) =>
    formatArgument(
      text,
      findOverlapping(tokens, getCoveringRange(findOverlapping(sentences, getCoveringRange(ranges)))),
      ranges,
    );
  const pairs =
    task === 'relations'
      ? extractRelationPairs(document, getHeadLayers(document))
      : extractSensePairs(document)
          .filter(({ type }) => !isNonRelation(type))
          .map((pair) => applyGumSenseConventions(text, pair));
  return pairs.map(({ left, right, leftIsSatellite, type, label }) =>
    formatRow(name, formatSide(left), formatSide(right), formatDirection(leftIsSatellite), [
      type?.toLowerCase() ?? 'none',
      label.toLowerCase(),
      getLabelClass(label, scheme),
    ]),
  );
}

/** In DISRPT's GUM, the units include the connective, and a sense named `Arg1-as-…` has the direction `1>2`. */
function applyGumSenseConventions(text: string, pair: DocumentPair): DocumentPair {
  const sides = [[...pair.left], [...pair.right]];
  const arg2 = sides[pair.leftIsSatellite ? 0 : 1];
  // Each part of a connective joins the argument that directly follows it, and otherwise Arg2.
  for (const part of pair.connective ?? []) {
    const containsPart = ({ start, end }: Range) => start <= part.start && part.end <= end;
    const follows = ({ start }: Range) =>
      start >= part.end && !/[\p{L}\p{N}]/u.test(text.slice(part.end, start));
    const followingSides = sides.filter((ranges) => ranges.some(follows));
    for (const ranges of followingSides) {
      ranges.push({ start: part.start, end: ranges.find(follows)?.start ?? part.end });
    }
    if (!sides.flat().some(containsPart)) arg2.push(part);
  }
  const [left, right] = sort(
    sides.map((ranges) => sort(ranges, ({ start }) => start)),
    ([{ start }]) => start,
  );
  return { ...pair, left, right, leftIsSatellite: /arg1-as/i.test(pair.label) };
}

/** Pairs have no document text, so their sentences are numbered consecutively. */
function formatPairRows({ byClass, rows }: PairSet, scheme?: LabelScheme): string[] {
  let tokenCount = 0;
  const tokenizeSentence = (text: string, units: readonly Range[]) => {
    const tokens = numberTokens(tokenizeAtAnnotations({ text, units, tokenised: byClass }), tokenCount);
    tokenCount += tokens.length;
    return tokens;
  };
  const formatSide = ({ sentence, ranges }: SentenceExcerpt, tokens = tokenizeSentence(sentence, ranges)) =>
    formatArgument(sentence, tokens, ranges);
  return rows.map(({ document, pair: { left, right, ...pair }, label, ownLabel = label, type }) => {
    const sharedTokens =
      pair.sameSentence && left.sentence === right.sentence
        ? tokenizeSentence(left.sentence, [...left.ranges, ...right.ranges])
        : undefined;
    const leftColumns = formatSide(left, sharedTokens);
    tokenCount += pair.tokensBetweenSentences;
    const direction =
      byClass && pair.leftIsSatellite === undefined ? '_' : formatDirection(pair.leftIsSatellite);
    return formatRow(document, leftColumns, formatSide(right, sharedTokens), direction, [
      type?.toLowerCase() ?? 'none',
      ownLabel,
      byClass ? label : getLabelClass(label, scheme),
    ]);
  });
}

const formatDirection = (leftIsSatellite: boolean | undefined) => (leftIsSatellite ? '1>2' : '1<2');
const getLabelClass = (label: string, scheme?: LabelScheme) =>
  resolveLabelClass(label, scheme) ?? label.toLowerCase();

function formatRow(
  document: string,
  left: ArgumentColumns,
  right: ArgumentColumns,
  direction: string,
  labels: readonly string[],
): string {
  const argumentCells = (['numbers', 'words', 'raw', 'sentenceNumbers', 'sentence'] as const).flatMap(
    (column) => [left[column], right[column]],
  );
  return formatTsvRow([document, ...argumentCells, direction, ...labels]);
}

function numberTokens(tokens: readonly Range[], precedingCount: number): NumberedToken[] {
  return tokens.map((token, index) => ({ ...token, number: precedingCount + index + 1 }));
}

function formatArgument(
  text: string,
  sentence: readonly NumberedToken[],
  ranges: readonly Range[],
): ArgumentColumns {
  const pieces = splitAtGaps(new Set(ranges.flatMap((range) => findOverlapping(sentence, range))));
  const getText = ({ start, end }: Range) => text.slice(start, end);
  const formatWords = (tokens: readonly NumberedToken[]) => tokens.map(getText).join(' ');
  const formatNumbers = (tokens: readonly NumberedToken[]) =>
    [...new Set([tokens[0].number, tokens[tokens.length - 1].number])].join('-');
  return {
    numbers: pieces.map(formatNumbers).join(),
    words: pieces.map(formatWords).join(` ${DISCONTINUITY_MARKER} `),
    raw: pieces.map(getCoveringRange).map(getText).join(` ${DISCONTINUITY_MARKER} `),
    sentenceNumbers: formatNumbers(sentence),
    sentence: formatWords(sentence),
  };
}

/** Groups `tokens` into maximal runs of consecutive numbers. */
function splitAtGaps(tokens: Iterable<NumberedToken>): NumberedToken[][] {
  const runs: NumberedToken[][] = [];
  for (const token of [...tokens].sort((a, b) => a.number - b.number)) {
    const run = runs.at(-1);
    if (run?.at(-1)?.number === token.number - 1) run.push(token);
    else runs.push([token]);
  }
  return runs;
}
