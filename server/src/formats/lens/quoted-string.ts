// Names and words in option and link lines are JSON strings, so they can hold any character.
import { FormatError } from '../format-error';

/** The source of a regular expression. */
export const QUOTED_STRING = String.raw`"(?:[^"\\]|\\.)*"`;

export function parseQuotedString(source: string): string {
  try {
    return JSON.parse(source) as string;
  } catch {
    throw new FormatError(`invalid escape or control character in ${source}`);
  }
}
