// Checks of the library's arguments, since a JavaScript caller has no compiler.
import { inspect } from 'node:util';
import { InputError } from '../errors/input-error';

const MAX_QUOTED_LENGTH = 40;

export function createArgumentError(name: string, expected: string, actual: unknown): InputError {
  const description = inspect(actual, { depth: 0, maxStringLength: MAX_QUOTED_LENGTH, maxArrayLength: 3 });
  return new InputError(`${name}: expected ${expected}, got ${description}`);
}

export function assertString(name: string, value: unknown): asserts value is string {
  if (typeof value !== 'string') throw createArgumentError(name, 'a string', value);
}

export function assertChoice(name: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) throw createArgumentError(name, `one of ${choices.join(', ')}`, value);
}

/** A misspelt option would otherwise be ignored. */
export function assertOptionNames(options: unknown, names: readonly string[]): void {
  if (typeof options !== 'object' || !options) throw createArgumentError('options', 'an object', options);
  for (const name of Object.keys(options)) assertChoice('option name', name, names);
}
