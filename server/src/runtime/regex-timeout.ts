// A backtracking pattern cannot observe an `AbortSignal`, but `node:vm` can interrupt it.
import { createContext, Script } from 'node:vm';
import { InputError } from '../errors/input-error';

export const DEFAULT_REGEX_TIMEOUT_MS = 10_000;

/** Returns the result of `match`, or throws an `InputError` after `timeoutMs`. `subject` names what it reads. */
export type TimedRegexRunner = <Result>(match: () => Result, subject: string, timeoutMs: number) => Result;

/** `source` is the user's regular expression, for the error message. */
export function createTimedRegexRunner(source: string): TimedRegexRunner {
  const sandbox = createContext({});
  const script = new Script('match()');
  return <Result>(match: () => Result, subject: string, timeoutMs: number) => {
    sandbox.match = match;
    try {
      return script.runInContext(sandbox, { timeout: timeoutMs }) as Result;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new InputError(
        `the regular expression "${source}" ran for more than ${timeoutMs / 1000} s on ${subject}; avoid nested quantifiers such as (a+)+`,
      );
    }
  };
}
