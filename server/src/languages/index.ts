import { english } from './english';
import { createGenericLanguage } from './generic';
import type { Language } from './language';
import { portuguese } from './portuguese';
import { turkish } from './turkish';

export const LANGUAGES: ReadonlyMap<string, Language> = new Map(
  [english, portuguese, turkish].map((language) => [language.code, language]),
);

export function getLanguage(code: string): Language {
  return LANGUAGES.get(code) ?? createGenericLanguage(code);
}

/** For example "12 documents in English and 1 document in German". */
export function formatDocumentCounts(counts: Iterable<readonly [language: string, count: number]>): string {
  return new Intl.ListFormat('en').format(
    [...counts].map(
      ([code, count]) => `${count} document${count === 1 ? '' : 's'} in ${getLanguage(code).name}`,
    ),
  );
}
