// Pairs the delimiters of environments and conditionals in one pass, so unclosed ones cost no search.

import type { Range } from '../range';
import { STRUCTURAL_COMMAND_PATTERN } from './latex-commands';
import { type EnvironmentDelimiter, type Macro, type MacroTable, resolveAlias } from './latex-macro-table';

const DELIMITER_CANDIDATE = new RegExp(
  String.raw`%(?<=^[ \t]*%).*|\\(?:(begin|end) *\{([\w@-]+)\*?\}|([[\]])|(${STRUCTURAL_COMMAND_PATTERN})|\\)`,
  'gm',
);
const CONDITIONAL_CANDIDATE =
  /%.*|\\(?:newif *\\[a-zA-Z@]+|let *\\if[a-zA-Z@]+[ =]*\\[a-zA-Z@]+|([a-zA-Z@]+)|[\\%])/g;

/** Yields each `\begin` and `\end`, with `\[`, `\]` and the macros that stand for them. */
export function* findEnvironmentDelimiters(
  text: string,
  macros: MacroTable,
): Generator<EnvironmentDelimiter & Range> {
  for (const match of text.matchAll(DELIMITER_CANDIDATE)) {
    const [, edge, environment = 'displaymath', bracket, command = ''] = match as (string | undefined)[];
    const delimiter: Macro | undefined =
      (edge ?? bracket)
        ? { kind: edge === 'begin' || bracket === '[' ? 'begin' : 'end', environment }
        : macros.commands.get(command);
    if (delimiter && 'environment' in delimiter) {
      yield { ...delimiter, start: match.index, end: match.index + match[0].length };
    }
  }
}

/** Maps the start offset of each closed environment to its end offset. */
export function matchEnvironments(text: string, macros: MacroTable): Map<number, number> {
  const endOffsets = new Map<number, number>();
  const openOffsetsByName = new Map<string, number[]>();
  for (const { kind, environment, start, end } of findEnvironmentDelimiters(text, macros)) {
    const openOffsets = openOffsetsByName.get(environment) ?? [];
    openOffsetsByName.set(environment, openOffsets);
    if (kind === 'begin') openOffsets.push(start);
    else if (openOffsets.length > 0) endOffsets.set(openOffsets.splice(-1)[0], end);
  }
  return endOffsets;
}

export interface Conditional {
  readonly elseRange?: Range;
  /** The offset after `\fi`. */
  readonly end: number;
}

/** Maps the start offset of each closed `\if…` to its branches. */
export function matchConditionals(text: string, macros: MacroTable): Map<number, Conditional> {
  const conditionals = new Map<number, Conditional>();
  const openConditionals: { start: number; elseRange?: Range }[] = [];
  for (const match of text.matchAll(CONDITIONAL_CANDIDATE)) {
    const name = resolveAlias(macros, match.at(1) ?? '');
    const range = { start: match.index, end: match.index + match[0].length };
    const innermost = openConditionals.at(-1);
    // `\iff` is a symbol, and tests with arguments, such as `\ifthenelse{…}`, have no `\fi`.
    const isTest = name === 'iff' || (text[range.end] === '{' && !/^if(?:true|false)$/.test(name));
    if (name.startsWith('if') && !isTest) openConditionals.push({ start: range.start });
    else if (innermost && name === 'else') innermost.elseRange = range;
    else if (innermost && name === 'fi') {
      conditionals.set(innermost.start, { elseRange: innermost.elseRange, end: range.end });
      openConditionals.pop();
    }
  }
  return conditionals;
}
