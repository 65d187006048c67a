import type { Language } from './language';

/** The canonical language subtag, in two letters where possible: `de` for `deu`, `ger` and `de-AT`. */
export function normalizeLanguageTag(tag: string): string | undefined {
  const primarySubtag = /^[a-z]{2,3}(?=$|[-_])/i.exec(tag)?.[0];
  return primarySubtag && new Intl.Locale(primarySubtag).language;
}

/** The English name of the language, or undefined if `code` is unknown. */
export function getLanguageName(code: string): string | undefined {
  return new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(code);
}

/**
 * Default rules for a language without its own module: tokens are delimited by whitespace and punctuation.
 */
export function createGenericLanguage(code: string): Language {
  return {
    code,
    name: getLanguageName(code) ?? code,
    negators: new Set(),
    altLexes: {},
    toLowerCase: (text) => text.toLocaleLowerCase(code),
    isAbbreviation: () => false,
    keepsHyphen: () => true,
    getCliticLength: () => 0,
    getInflection: () => '',
    describeInflection: () => undefined,
  };
}
