import { InputError } from '../errors/input-error';

/** Compiles a user's pattern with the `u` flag. An `InputError` names `parameter`. */
export function compileRegex(source: string, flags: string, parameter: string): RegExp {
  try {
    // The `u` flag rejects escapes such as \- and \', which other dialects accept.
    const unicodeSource = source
      .normalize()
      .replace(/\\([^])/gu, (escape, character: string) =>
        /[ !"#%&',\-:;<=>@_`~]/.test(character) ? `\\x${character.charCodeAt(0).toString(16)}` : escape,
      );
    return new RegExp(unicodeSource, `u${flags}`);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const reason = error.message.slice(error.message.lastIndexOf(': ') + 2).toLowerCase();
    throw new InputError(`${parameter}: invalid regular expression "${source}": ${reason}`);
  }
}
