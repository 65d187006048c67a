import { Option } from 'commander';
import { loadScheme, NO_SCHEME } from '../../api/scheme-selection';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { findScheme, SCHEME_FILE_NAME } from '../../storage/scheme-files';

export interface SchemeOptions {
  readonly scheme?: string;
}

export function createSchemeOption(): Option {
  return new Option(
    '--scheme <file|name>',
    `a label scheme file, a built-in scheme such as classic or gum+pdtb3, or ${NO_SCHEME}; by default the nearest ${SCHEME_FILE_NAME}`,
  );
}

/** Returns the scheme that `--scheme` names or, without that option, the one that applies to `inputPath`. */
export function resolveScheme(option: string | undefined, inputPath: string): LabelScheme | undefined {
  return option === undefined ? findScheme(inputPath) : loadScheme(option);
}
