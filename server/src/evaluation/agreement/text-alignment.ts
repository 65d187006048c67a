// Aligns two copies of a text that may differ in whitespace, punctuation, a few words, or extent.
import { bisectLeft, range } from 'd3-array';
import { diffChars } from 'diff';
import type { Range } from '../../text/range';

/** The letters and digits of a text, without case and diacritics. */
export interface NormalizedLetters {
  readonly letters: string;
  /** The text offset of each letter. */
  readonly offsets: readonly number[];
}

/** Maps a text offset to its aligned offset: the number of shared letters before it. Undefined outside the alignment. */
export type OffsetMapper = (offset: number) => number | undefined;

export interface TextAlignment {
  /** The number of shared letters. */
  readonly length: number;
  readonly offsetMappers: readonly [OffsetMapper, OffsetMapper];
  /** For each text, the range of its letters that the other text covers. */
  readonly extents: readonly Range[];
}

const PROBE_LENGTH = 24;
const MAX_PROBES = 12;
/** Relative to the length of the shorter text. */
const MAX_EDIT_RATIO = 0.2;
const MAX_EDIT_DISTANCE = 1000;

const FOLDED_CHARACTERS = new Map<string, string>();

/** Returns one code unit for a letter or digit, and otherwise ''. */
function foldCharacter(character: string): string {
  if (!/[\p{L}\p{N}]/u.test(character)) return '';
  // The low surrogate distinguishes letters outside the basic plane.
  return character.length > 1 ? character[1] : character.toLowerCase().normalize('NFD')[0];
}

export function extractLetters(text: string): NormalizedLetters {
  const letters: string[] = [];
  const offsets: number[] = [];
  let offset = 0;
  for (const character of text) {
    let letter = FOLDED_CHARACTERS.get(character);
    if (letter === undefined) FOLDED_CHARACTERS.set(character, (letter = foldCharacter(character)));
    if (letter) {
      letters.push(letter);
      offsets.push(offset);
    }
    offset += character.length;
  }
  return { letters: letters.join(''), offsets };
}

/** Returns undefined unless one text equals the other, or an excerpt of it, within the edit limits. */
export function alignLetters(first: NormalizedLetters, second: NormalizedLetters): TextAlignment | undefined {
  const isSwapped = first.letters.length > second.letters.length;
  const [shorter, longer] = isSwapped ? [second.letters, first.letters] : [first.letters, second.letters];
  const window = shorter ? findWindow(shorter, longer) : undefined;
  const sharedIndices = window && findSharedIndices(shorter, longer, window);
  if (!sharedIndices) return undefined;
  const restoreOrder = <T>(pair: T[]) => (isSwapped ? pair.toReversed() : pair);
  const extents = restoreOrder([{ start: 0, end: shorter.length }, window]);
  const indices = restoreOrder(sharedIndices);
  return {
    length: indices[0].length,
    offsetMappers: [
      createOffsetMapper(first, extents[0], indices[0]),
      createOffsetMapper(second, extents[1], indices[1]),
    ],
    extents,
  };
}

function createOffsetMapper(
  { offsets }: NormalizedLetters,
  { start, end }: Range,
  sharedIndices: readonly number[],
): OffsetMapper {
  return (offset) => {
    const letterIndex = bisectLeft(offsets, offset);
    return letterIndex < start || letterIndex > end ? undefined : bisectLeft(sharedIndices, letterIndex);
  };
}

/** Returns the range of `longer` that corresponds to `shorter`. */
function findWindow(shorter: string, longer: string): Range | undefined {
  const exactIndex = longer.indexOf(shorter);
  const isAmbiguous = exactIndex >= 0 && longer.includes(shorter, exactIndex + 1);
  if (isAmbiguous) return undefined;
  const shifts = exactIndex >= 0 ? [exactIndex] : findProbeShifts(shorter, longer);
  if (shifts.length === 0) return undefined;
  const [start, end] = [shifts[0], shifts[shifts.length - 1] + shorter.length];
  // Snap to the text's edges, so that an edit near an edge does not exclude the spans that reach it.
  const snapDistance = Math.min(PROBE_LENGTH, (MAX_EDIT_RATIO / 2) * shorter.length);
  return {
    start: start <= snapDistance ? 0 : start,
    end: longer.length - end <= snapDistance ? longer.length : end,
  };
}

/** Returns the indices of the shared letters in `shorter` and in `longer`. */
function findSharedIndices(shorter: string, longer: string, { start, end }: Range): number[][] | undefined {
  const maxEditLength = Math.min(MAX_EDIT_DISTANCE, MAX_EDIT_RATIO * shorter.length);
  const windowLetters = longer.slice(start, end);
  if (windowLetters === shorter) return [range(shorter.length), range(start, end)];
  const changes = diffChars(shorter, windowLetters, { maxEditLength });
  if (!changes) return undefined;
  const sharedIndices: number[][] = [[], []];
  let [shorterIndex, longerIndex] = [0, start];
  for (const { added, removed, value } of changes) {
    for (let offset = 0; !added && !removed && offset < value.length; offset++) {
      sharedIndices[0].push(shorterIndex + offset);
      sharedIndices[1].push(longerIndex + offset);
    }
    if (!added) shorterIndex += value.length;
    if (!removed) longerIndex += value.length;
  }
  return sharedIndices;
}

/** Returns evenly spaced substrings of `letters`, with their indices. */
export function listProbes(letters: string): { probe: string; probeStart: number }[] {
  const probeCount = Math.min(MAX_PROBES, Math.floor(letters.length / PROBE_LENGTH));
  return Array.from({ length: probeCount }, (_, probeIndex) => {
    const probeStart = Math.floor(
      (probeIndex * (letters.length - PROBE_LENGTH)) / Math.max(1, probeCount - 1),
    );
    return { probe: letters.slice(probeStart, probeStart + PROBE_LENGTH), probeStart };
  });
}

/** Searches `longer` for the probes of `shorter`. Returns their shifts, if at least half are found. */
function findProbeShifts(shorter: string, longer: string): number[] {
  const probes = listProbes(shorter);
  const shifts: number[] = [];
  let searchStart = 0;
  for (const { probe, probeStart } of probes) {
    const matchIndex = longer.indexOf(probe, searchStart);
    if (matchIndex < 0) continue;
    shifts.push(matchIndex - probeStart);
    searchStart = matchIndex;
  }
  return 2 * shifts.length >= probes.length ? shifts : [];
}
