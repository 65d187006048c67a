import type * as z from 'zod';
import { FormatError } from './format-error';
import type { NumberedLine } from './lines';

export function parseJsonLine({ number, text }: NumberedLine): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new FormatError('expected one complete JSON object per line', number);
  }
}

/** Appends LF, and escapes the line separators that JSON allows but at which Node's `readline` or Python's `splitlines` split. */
export function terminateJsonLine(json: string): string {
  const escapeCharacter = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${json.replace(/[\u0085\u2028\u2029]/g, escapeCharacter)}\n`;
}

/** Returns `value` as `schema` parses it, or throws a `FormatError` that names the first invalid property. */
export function validateJson<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  line?: number,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new FormatError([path.join('.'), message].filter(Boolean).join(': '), line);
}
