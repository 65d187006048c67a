import type { AnnotatedDocument } from '../../discourse/types';
import { findIndexAtOffset, type Range } from '../../text/range';
import { getMisc, getMiscIndex, type TreebankDocument, type TreebankWord } from '../conllu';
import type { RowUpdate } from '../lines';

/** The layers that DISRPT token files tag in their last column. */
export type TokenTask = 'units' | 'connectives';

/** For each task, the tags of a token at the start of a range, inside one and outside all. */
type TagSet = Readonly<Record<TokenTask, Readonly<Record<'start' | 'inside' | 'outside', string>>>>;

const TAGS_2025: TagSet = {
  units: { start: 'Seg=B-seg', inside: 'Seg=O', outside: 'Seg=O' },
  connectives: { start: 'Conn=B-conn', inside: 'Conn=I-conn', outside: 'Conn=O' },
};
/** The editions of 2019 and 2021 have these too. */
const TAGS_2023: TagSet = {
  units: { start: 'BeginSeg=Yes', inside: '', outside: '' },
  connectives: { start: 'Seg=B-Conn', inside: 'Seg=I-Conn', outside: '' },
};

// These match both tag sets.
const EDU_START_TAG = /(?:^|\|)(?:Seg=B-seg|BeginSeg=Yes)(?:\||$)/i;
const CONNECTIVE_START_TAG = /=B-conn(?:\||$)/i;
const CONNECTIVE_TAG = /=[BI]-conn(?:\||$)/i;
const CONNECTIVE_LAYER_TAG = /(?:^|\|)(?:Conn=|Seg=[BI]-Conn(?:\||$))/i;
const TAG_FIELD = /^(?:_|(?:Seg|BeginSeg|Conn)=.*)?$/i;

export function hasConnectiveTagsOf2023(content: string): boolean {
  return /[\t|]Seg=[BI]-Conn/i.test(content);
}

/** Returns the tag set that `content` uses, or that of 2025 if it has no tags. */
export function detectTagSet(content: string): TagSet {
  return hasConnectiveTagsOf2023(content) || /[\t|]BeginSeg=/i.test(content) ? TAGS_2023 : TAGS_2025;
}

/** A start tag on the row of a multiword token applies to its first word. */
function hasStartTag({ line, misc, multiwordRow }: TreebankWord, tag: RegExp): boolean {
  return tag.test(misc) || (multiwordRow?.firstWordLine === line && tag.test(multiwordRow.misc));
}

/** Decodes the EDUs and connectives from the tags of a token file, if it has any. */
export function decodeTokenTags(document: TreebankDocument, fallbackName: string): AnnotatedDocument {
  const { name = fallbackName, text, tokenised } = document;
  const words = document.sentences.flat();
  const isEduStart = (word: TreebankWord) => hasStartTag(word, EDU_START_TAG);
  const hasTag = (tag: RegExp) => (word: TreebankWord) =>
    tag.test(word.misc) || tag.test(word.multiwordRow?.misc ?? '');
  return {
    name,
    text,
    tokenised,
    units: words.some(isEduStart) ? decodeRanges(words, isEduStart, () => true) : undefined,
    connectives: words.some(hasTag(CONNECTIVE_LAYER_TAG))
      ? decodeRanges(words, (word) => hasStartTag(word, CONNECTIVE_START_TAG), hasTag(CONNECTIVE_TAG))
      : undefined,
  };
}

/** Returns disjoint, non-empty ranges. A multiword token that cannot be split belongs to the last range that starts in it. */
function decodeRanges(
  words: readonly TreebankWord[],
  isStart: (word: TreebankWord) => boolean,
  isInside: (word: TreebankWord) => boolean,
): Range[] {
  const groups: TreebankWord[][] = [];
  let currentGroup: TreebankWord[] | undefined;
  for (const word of words) {
    if (!isInside(word)) {
      currentGroup = undefined;
      continue;
    }
    if (!currentGroup || isStart(word)) groups.push((currentGroup = []));
    if (word.end > word.start) currentGroup.push(word);
  }
  return groups
    .filter(({ length }) => length > 0)
    .flatMap((group, index, allGroups) => {
      const nextStart = allGroups.at(index + 1)?.[0].start ?? Infinity;
      const lastWord = group.findLast(({ end }) => end <= nextStart);
      return lastWord ? { start: group[0].start, end: lastWord.end } : [];
    });
}

/** Returns the tag of each token. `ranges` are the EDUs or the connectives, according to `task`. */
export function encodeTokenTags(
  tokens: readonly Range[],
  task: TokenTask,
  ranges: readonly Range[],
  tagSet: TagSet = TAGS_2025,
): string[] {
  let previousIndex = -1;
  return tokens.map(({ start }) => {
    const index = findIndexAtOffset(ranges, start);
    const isInside = index >= 0 && start < ranges[index].end;
    const isStart = isInside && index !== previousIndex;
    if (isInside) previousIndex = index;
    return tagSet[task][isStart ? 'start' : isInside ? 'inside' : 'outside'];
  });
}

/** Returns the update that replaces the tags in a row's MISC column with `tag`, and keeps its other fields. */
export function createTagUpdate(tag: string): RowUpdate {
  return (cells) => {
    const otherFields = getMisc(cells)
      .split('|')
      .filter((field) => !TAG_FIELD.test(field));
    return [...cells.slice(0, getMiscIndex(cells)), [...otherFields, tag].filter(Boolean).join('|') || '_'];
  };
}

/**
 * Returns, by line, the updates that tag `words` with `ranges`. DISRPT's scorers skip the rows of multiword tokens,
 * so those lose their tags.
 */
export function createTagUpdates(
  words: readonly TreebankWord[],
  task: TokenTask,
  ranges: readonly Range[],
  tagSet: TagSet,
): [number, RowUpdate][] {
  const tags = encodeTokenTags(words, task, ranges, tagSet);
  return words.flatMap(({ line, multiwordRow }, index): [number, RowUpdate][] => [
    ...(multiwordRow ? [[multiwordRow.line, createTagUpdate('')] satisfies [number, RowUpdate]] : []),
    [line, createTagUpdate(tags[index])],
  ]);
}
