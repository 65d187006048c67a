import { type BUILT_IN_SCHEME_NAMES, BUILT_IN_SCHEMES } from '../discourse/scheme/built-in-schemes';
import type { LabelScheme } from '../discourse/scheme/scheme';
import { mergeSchemes, type ModelLabels, spellOutMapping } from '../discourse/scheme/scheme-building';
import { writeScheme } from '../formats/scheme/writer';
import { LANGUAGES } from '../languages';
import type { ModelRegistry } from '../storage/models/model-registry';
import { importScheme } from '../storage/scheme-import';

export interface SchemeSources {
  readonly builtInNames: readonly (typeof BUILT_IN_SCHEME_NAMES)[number][];
  /** The `.rs3` files and corpora to import. */
  readonly paths: readonly string[];
}

/** Returns the text of a scheme file with the labels of `sources`, and a description of it. */
export function runSchemeJob(
  { builtInNames, paths }: SchemeSources,
  bundled: ModelRegistry,
): { content: string; summary: string } {
  const scheme = mergeSchemes([
    ...builtInNames.map((name) => BUILT_IN_SCHEMES[name]),
    ...(paths.length > 0 ? [importScheme(paths)] : []),
  ]);
  return { content: createSchemeContent(scheme, bundled), summary: describeScheme(scheme) };
}

export function listBundledModels(bundled: ModelRegistry): ModelLabels[] {
  return [...LANGUAGES.keys()].map((code) => bundled.getAnalyzer(code).modelInfo);
}

/** Returns the text of a new scheme file, with the mapping from the bundled models of all languages. */
export function createSchemeContent(scheme: LabelScheme, bundled: ModelRegistry): string {
  return writeScheme(spellOutMapping(scheme, listBundledModels(bundled)));
}

export function describeScheme({ relations = [], senses = [] }: LabelScheme): string {
  return Object.entries({ relation: relations.length, sense: senses.length })
    .flatMap(([noun, count]) => (count > 0 ? `${count} ${noun}${count === 1 ? '' : 's'}` : []))
    .join(' and ');
}
