import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { createSchemeContent, describeScheme, listBundledModels } from '../api/scheme-creation';
import { createUnknownSchemeError, findCombinedScheme } from '../api/scheme-selection';
import type { LabelScheme } from '../discourse/scheme/scheme';
import { mergeSchemes } from '../discourse/scheme/scheme-building';
import { InputError } from '../errors/input-error';
import { describeMapping } from '../queries/scheme-tables';
import { writeFileAtomic } from '../storage/files/atomic-write';
import { OverwriteGuard } from '../storage/files/overwrite-guard';
import { readSchemeFile, SCHEME_FILE_NAME } from '../storage/scheme-files';
import { importScheme } from '../storage/scheme-import';
import { BUNDLED_MODELS } from './support/context';
import type { InputOptions, TableOptions } from './support/options';
import { resolveScheme, type SchemeOptions } from './support/scheme-option';
import { outputTables } from './support/table-output';

export interface CreateSchemeOptions extends InputOptions {
  readonly out: string;
  readonly force?: boolean;
}

export interface ShowSchemeOptions extends SchemeOptions, Pick<TableOptions, 'format'> {
  readonly language?: string;
}

export function runCreateScheme(
  sources: readonly string[],
  { out, force, encoding }: CreateSchemeOptions,
): void {
  const [path] = new OverwriteGuard({ force, inputs: sources }).resolveWritablePaths([out]);
  const scheme = mergeSchemes(sources.map((source) => readSource(source, encoding)));
  writeFileAtomic(path, createSchemeContent(scheme, BUNDLED_MODELS));
  console.error(`Wrote ${out} with ${describeScheme(scheme)}.`);
}

/** A built-in scheme takes precedence over a directory of the same name, which `./gum` selects. */
function readSource(source: string, encoding: string | undefined): LabelScheme {
  const builtIn = findCombinedScheme(source);
  if (builtIn) return builtIn;
  if (!existsSync(source)) throw createUnknownSchemeError(source);
  return /scheme.*\.json$/i.test(basename(source))
    ? readSchemeFile(source)
    : importScheme([source], encoding);
}

export async function runShowScheme(path: string, options: ShowSchemeOptions): Promise<void> {
  const scheme = resolveScheme(options.scheme, path);
  if (!scheme) {
    throw new InputError(
      `${path}: no ${SCHEME_FILE_NAME} here or above; \`discourse-lens scheme create\` writes one`,
    );
  }
  const models = listBundledModels(BUNDLED_MODELS);
  const shownModels =
    options.language === undefined ? models : [BUNDLED_MODELS.getAnalyzer(options.language).modelInfo];
  await outputTables(describeMapping(scheme, shownModels, models), 'scheme', options, []);
}
