// Settles disputes in a `.lens` file by changing as few lines as possible, so that comments and layout stay.
import { chooseOption, type Dispute, type LocatedDisputeOption } from '../../formats/lens/disputes';
import { formatLensLine, LINE_MARKS, type LineLabels } from '../../formats/lens/line';
import { LINK_PREFIX, parseLinkLine } from '../../formats/lens/links';
import { type LocatedLensLine, PASSAGE_SEPARATOR } from '../../formats/lens/parser';

export interface DisputeChoice {
  readonly dispute: Dispute;
  readonly annotator: string;
  /** By the line number of an option, the labels that replace its own. */
  readonly replacements?: ReadonlyMap<number, LineLabels>;
}

/** By 1-based line number, the new text of the line, or undefined to delete it. */
export type LineChanges = Map<number, string | undefined>;

export function listOptions({ id, lines }: Dispute): LocatedDisputeOption[] {
  return lines.flatMap(({ options = [] }) => options.filter((option) => option.id === id));
}

/** `sourceLines` are the lines of the file that the disputes were parsed from. */
export function settleDisputes(
  choices: readonly DisputeChoice[],
  sourceLines: readonly string[],
): LineChanges {
  const settledLines = new Map<LocatedLensLine, LocatedLensLine>();
  for (const { dispute, annotator, replacements } of choices) {
    for (const original of dispute.lines) {
      const line = settledLines.get(original) ?? original;
      const options = line.options?.map((option) => ({ ...option, ...replacements?.get(option.number) }));
      settledLines.set(original, chooseOption({ ...line, options }, dispute.id, annotator));
    }
  }
  const changes: LineChanges = new Map();
  const chosenOptions = new Set(
    choices.flatMap(({ dispute, annotator }) =>
      listOptions(dispute).filter((option) => option.annotator === annotator),
    ),
  );
  const rejectedLinks = new Map<number, string>();
  for (const [{ options = [] }, line] of settledLines) {
    changes.set(line.number, formatLensLine(line));
    for (const option of options) {
      if (line.options?.some(({ number }) => number === option.number)) continue;
      changes.set(option.number, undefined);
      const isKept = chosenOptions.has(option) && line.mark !== LINE_MARKS.joined;
      if (option.linkId !== undefined && !isKept) rejectedLinks.set(option.number, option.linkId);
    }
    if (line.mark === LINE_MARKS.joined) {
      for (const number of findParagraphBreak(line, sourceLines)) changes.set(number, undefined);
    }
  }
  for (const number of findLinkLines(rejectedLinks, sourceLines)) changes.set(number, undefined);
  return changes;
}

/**
 * Returns the numbers of the lines of some signals and edges, and of those edges' signals. `linkIds` is by the number
 * of any line of the link's passage, since an ID is unique only there.
 */
function findLinkLines(linkIds: ReadonlyMap<number, string>, sourceLines: readonly string[]): number[] {
  if (linkIds.size === 0) return [];
  let passageIndex = 0;
  const removedKeys = new Set<string>();
  const parts = sourceLines.flatMap((source, index) => {
    const [line, number] = [source.trim(), index + 1];
    if (line.startsWith(PASSAGE_SEPARATOR)) passageIndex++;
    const getKey = (id?: string) => `${passageIndex} ${id ?? ''}`;
    if (linkIds.has(number)) removedKeys.add(getKey(linkIds.get(number)));
    if (!line.startsWith(LINK_PREFIX)) return [];
    const link = parseLinkLine(line);
    return {
      number,
      key: getKey(link.id),
      edgeKey: getKey(link.kind === 'signal' ? link.edgeId : undefined),
    };
  });
  for (const { key, edgeKey } of parts) if (removedKeys.has(edgeKey)) removedKeys.add(key);
  return parts.filter(({ key }) => removedKeys.has(key)).map(({ number }) => number);
}

/** Returns the numbers of the blank lines before `line`. A paragraph always starts a unit, so `&` cannot follow them. */
function findParagraphBreak(line: LocatedLensLine, sourceLines: readonly string[]): number[] {
  const numbers: number[] = [];
  for (let number = line.number - 1; number > 0 && /^\s*(?:#|$)/.test(sourceLines[number - 1]); number--) {
    if (!sourceLines[number - 1].trim()) numbers.push(number);
  }
  return numbers;
}
