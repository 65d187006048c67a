import type { ProseBlock } from '../prose-block';
import { LatexBlockScanner } from './latex-blocks';
import { type Definition, findDefinitions } from './latex-definitions';
import { parseLatexInline } from './latex-inline';
import type { MacroTable } from './latex-macro-table';
import { createMacroTable } from './latex-macros';
import { createMarkupReader, type MarkupParser } from './reader';

/**
 * Creates an incremental reader for one document. `preamble` is the source of other files, which is read
 * only for its definitions.
 */
export function createLatexReader(): (text: string, preamble?: string) => ProseBlock[] {
  const getPreambleDefinitions = memoizeLast((preamble: string) => preamble, findDefinitions);
  const getMacroTable = memoizeLast(
    (definitions: Definition[]) => JSON.stringify(definitions),
    createMacroTable,
  );
  // Inline parsing depends on the table, so its cache is discarded when a macro changes its class.
  const getReader = memoizeLast(
    ({ commands, environments }: MacroTable) => JSON.stringify([...commands, ...environments]),
    (macros) => createMarkupReader(createLatexParser(macros)),
  );
  return (text, preamble = '') =>
    getReader(getMacroTable([...getPreambleDefinitions(preamble), ...findDefinitions(text)]))(text);
}

function createLatexParser(macros: MacroTable): MarkupParser {
  return {
    createBlockScanner: () => (text) => new LatexBlockScanner(text, macros).scan(),
    parseInline: (source, prose) => {
      parseLatexInline(source, prose, macros);
    },
  };
}

/** Calls `compute` only when the key of the input differs from that of the previous call. */
function memoizeLast<I, O>(getKey: (input: I) => string, compute: (input: I) => O): (input: I) => O {
  let last: { key: string; output: O } | undefined;
  return (input) => {
    const key = getKey(input);
    if (last?.key !== key) last = { key, output: compute(input) };
    return last.output;
  };
}
