// What a document's own commands and environments do to its prose.

import { isSkippedEnvironment, LIST_ENVIRONMENTS } from './latex-commands';

/** A command that stands for `\begin{environment}` or `\end{environment}`. */
export interface EnvironmentDelimiter {
  readonly kind: 'begin' | 'end';
  readonly environment: string;
}

/** `argumentCount` and the indices in `printedArguments` count only mandatory arguments. */
export type ArgumentMacro =
  | {
      /** Prints nothing in the running text; a noun, such as inline math; or a block, such as a table. */
      readonly kind: 'hidden' | 'placeholder' | 'display';
      readonly argumentCount: number;
    }
  | { readonly kind: 'text'; readonly argumentCount: number; readonly printedArguments: readonly number[] };

export type Macro =
  EnvironmentDelimiter | ArgumentMacro | { readonly kind: 'alias'; readonly target: string };

export type EnvironmentKind = 'skipped' | 'bulletedList' | 'numberedList' | 'prose';

export interface MacroTable {
  readonly commands: ReadonlyMap<string, Macro>;
  readonly environments: ReadonlyMap<string, EnvironmentKind>;
}

/** The name of the built-in command that `name` stands for, or else `name`. */
export function resolveAlias({ commands }: MacroTable, name: string): string {
  const macro = commands.get(name);
  return macro?.kind === 'alias' ? macro.target : name;
}

/** Undefined if neither the document nor the built-in tables define the environment. */
export function getEnvironmentKind({ environments }: MacroTable, name: string): EnvironmentKind | undefined {
  if (name === 'document' || name === 'abstract') return 'prose';
  if (LIST_ENVIRONMENTS.has(name)) return name.includes('enum') ? 'numberedList' : 'bulletedList';
  return environments.get(name) ?? (isSkippedEnvironment(name) ? 'skipped' : undefined);
}
