import { groups } from 'd3-array';
import type { PdtbRelation } from '../discourse/types';
import { type ConnectiveLexicon, getConnectiveForm } from '../engines/linear/connective-lexicon';
import { findMostFrequent } from '../evaluation/frequencies';
import { findIndexAtOffset, findOverlapping, type Range, shiftRange } from '../text/range';
import type { ParsedDocument } from './parsed-document';

/** Excludes annotation errors and phrases that occur once. */
const MIN_PHRASE_COUNT = 2;

/** Returns `baseLexicon` extended with the connectives annotated in `documents`. */
export function buildLexicon(
  documents: readonly ParsedDocument[],
  baseLexicon: ConnectiveLexicon,
): ConnectiveLexicon {
  const relations = documents.flatMap((document) =>
    (document.gold.senses ?? []).map((relation) => ({
      ...relation,
      parts: relation.connective.map((range) => getPhraseAt(document, range)),
    })),
  );
  const occurrences = relations.flatMap(({ parts, sense }) =>
    parts.map((phrase) => ({ phrase, sense: sense ?? '' })),
  );
  const phrases = groups(occurrences, ({ phrase }) => phrase)
    .filter(([phrase, group]) => group.length >= MIN_PHRASE_COUNT && /\p{L}/u.test(phrase))
    .map(([phrase, group]) => ({ phrase, usualSense: findMostFrequent(group.map(({ sense }) => sense)) }));
  const pairs = groups(
    relations.filter(({ parts }) => parts.length === 2),
    ({ parts }) => parts.join('\n'),
  )
    .filter(([, group]) => group.length >= MIN_PHRASE_COUNT)
    .map(([, group]) => ({
      first: group[0].parts[0],
      second: group[0].parts[1],
      arg2IsFirst: group.filter(hasArg2First).length > group.length / 2,
    }));
  // The base lexicon's sense takes precedence, so that weights learned from its frequent entries apply to rare ones.
  return {
    phrases: deduplicateKeepingLast([...phrases, ...baseLexicon.phrases], ({ phrase }) => phrase),
    pairs: deduplicateKeepingLast(
      [...baseLexicon.pairs, ...pairs],
      ({ first, second }) => `${first}\n${second}`,
    ),
  };
}

function deduplicateKeepingLast<T>(items: readonly T[], getKey: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [getKey(item), item])).values()];
}

function getPhraseAt({ blocks }: ParsedDocument, range: Range): string {
  const blockIndex = findIndexAtOffset(blocks, range.start);
  if (blockIndex < 0) return '';
  const block = blocks[blockIndex];
  const tokens = block.sentences.flatMap((sentence) =>
    findOverlapping(sentence, shiftRange(range, -block.start)),
  );
  return tokens.map(getConnectiveForm).join(' ');
}

function hasArg2First({ connective, arg2 }: PdtbRelation): boolean {
  return arg2.length > 0 && arg2[0].start < connective[1].start;
}
