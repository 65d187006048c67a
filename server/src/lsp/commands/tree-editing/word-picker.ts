import { range } from 'd3-array';
import type { Connection } from 'vscode-languageserver';
import { InputError } from '../../../errors/input-error';
import type { PickWordsMethod, PickWordsParams, PickWordsResult } from '../../../protocol/structure-messages';
import type { Range } from '../../../text/range';
import type { EduSpan } from '../../../discourse/types';
import type { EditableTree } from './editable-tree';

const PICK_WORDS_METHOD: PickWordsMethod = 'discourse/pickWords';

interface Word extends Range {
  readonly eduIndex: number;
  readonly startsUnit: boolean;
}

function listWords(tree: EditableTree, eduIndexes: readonly number[]): Word[] {
  return eduIndexes.flatMap((eduIndex) =>
    tree
      .listWords(eduIndex)
      .map(({ start, end }, index) => ({ start, end, eduIndex, startsUnit: index === 0 })),
  );
}

function requestWords(
  connection: Connection,
  tree: EditableTree,
  words: readonly Word[],
  params: Omit<PickWordsParams, 'words'>,
) {
  const options = words.map((word) => ({ text: tree.quoteRanges([word]), startsUnit: word.startsUnit }));
  return connection.sendRequest<PickWordsResult>(PICK_WORDS_METHOD, { ...params, words: options });
}

/** Asks for the words of a signal among those of `spans`. Adjacent words of an EDU become one range. */
export async function pickSignalRanges(
  connection: Connection,
  tree: EditableTree,
  title: string,
  spans: readonly EduSpan[],
  focusedEduIndex: number,
): Promise<Range[] | undefined> {
  const eduIndexes = new Set(spans.flatMap(([first, last]) => range(first, last + 1)));
  const words = listWords(
    tree,
    [...eduIndexes].sort((a, b) => a - b),
  );
  const focusedIndex = Math.max(
    0,
    words.findIndex(({ eduIndex }) => eduIndex === focusedEduIndex),
  );
  const result = await requestWords(connection, tree, words, { title, focusedIndex, allowsMultiple: true });
  if (!result) return undefined;
  const selected = new Set(result);
  const ranges: Range[] = [];
  words.forEach(({ start, end, startsUnit }, index) => {
    if (!selected.has(index)) return;
    const previous = !startsUnit && selected.has(index - 1) ? ranges.pop() : undefined;
    ranges.push({ start: previous?.start ?? start, end });
  });
  return ranges;
}

/** Asks for the word at which to split an EDU, and returns its offset. */
export async function pickSplitOffset(
  connection: Connection,
  tree: EditableTree,
  eduIndex: number,
): Promise<number | undefined> {
  const words = listWords(tree, [eduIndex]);
  if (words.length < 2) throw new InputError(`unit ${eduIndex + 1} has only one word`);
  const title = `The first word of the new unit in unit ${eduIndex + 1}`;
  const index = (
    await requestWords(connection, tree, words, { title, focusedIndex: 1, allowsMultiple: false })
  )?.at(0);
  if (index === 0) throw new InputError('the first word starts a unit already');
  return index === undefined ? undefined : words.at(index)?.start;
}
