import { readFileSync } from 'node:fs';
import { FormatError } from '../../formats/format-error';
import { withPathContext } from './path-errors';

/** Returns undefined if `text` is not valid JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function readJsonFile(path: string): unknown {
  return withPathContext(path, () => {
    const value = tryParseJson(readFileSync(path, 'utf8'));
    if (value === undefined) throw new FormatError('invalid JSON; restore the file or delete it');
    return value;
  });
}
