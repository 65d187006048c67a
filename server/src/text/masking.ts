import type { ProseBlock } from './prose-block';

/** Excludes en and em dashes, which introduce dialogue in Portuguese and Turkish. */
export const LIST_MARKER_PATTERN = /^(?:[-*+•]|\d{1,2}[.)]|\(?[a-z]\))(?=\s)/;
export const HEADING_MARKER_PATTERN = /^#{1,6}(?=\s)/;
const BLOCK_MARKERS = new RegExp(
  String.raw`${LIST_MARKER_PATTERN.source}|${HEADING_MARKER_PATTERN.source}|[\r\n][ \t]*[=-]{3,}$`,
  'g',
);

const PICTOGRAPH = String.raw`(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f)`;
const EMOJI = new RegExp(
  String.raw`${PICTOGRAPH}(?:${PICTOGRAPH}|\u200d\p{Extended_Pictographic}|\ufe0f)*`,
  'gu',
);

const replaceWithSpaces = (text: string) => ' '.repeat(text.length);

/**
 * Replaces list markers, heading markers and emoji with spaces, preserving offsets, because the models would
 * treat them as words. Returns the text unchanged if the result would be blank.
 */
export function maskMarkersAndEmoji({ text, role }: ProseBlock): string {
  const withoutMarkers =
    role && role.kind !== 'paragraph' ? text.replace(BLOCK_MARKERS, replaceWithSpaces) : text;
  const masked = withoutMarkers.replace(EMOJI, (emoji, offset: number) =>
    isSentenceTerminator(text, offset, offset + emoji.length) ? emoji : replaceWithSpaces(emoji),
  );
  return masked.trim() ? masked : text;
}

/** Whether the emoji from `start` to `end` replaces a full stop: it follows a letter and precedes a capital. */
function isSentenceTerminator(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 4), start);
  return /[\p{L}\p{M}]\s*$/u.test(before) && /^\s*\p{Lu}/u.test(text.slice(end, end + 4));
}
