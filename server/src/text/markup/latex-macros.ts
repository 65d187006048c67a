// Classifies a document's definitions by reading each replacement text as if it stood in a sentence.

import { LatexBlockScanner } from './latex-blocks';
import { isBuiltInCommand, isSkippedEnvironment, SECTIONING_COMMANDS } from './latex-commands';
import type { Definition } from './latex-definitions';
import { findEnvironmentDelimiters } from './latex-delimiters';
import { parseLatexInline } from './latex-inline';
import {
  type EnvironmentDelimiter,
  type EnvironmentKind,
  getEnvironmentKind,
  type Macro,
  type MacroTable,
} from './latex-macro-table';
import { ProseBuilder } from './prose-builder';

/** A definition may use one that follows it, which is known from the previous pass. */
const PASS_COUNT = 3;
/** Bounds the time for one definition. Longer ones are programs, and are read as unknown commands. */
const MAX_BODY_LENGTH = 2_000;
/** A private-use character, which marks the parameters and both ends of a replacement text. */
const MARKER = '\ue000';
const COMMENT = /(?<!\\)%.*\r?\n?[ \t]*/g;
const SINGLE_COMMAND = /^\s*\\([a-zA-Z]+)\*?(?:\[[^\]]*\])?\s*$/;
const TYPEWRITER_FONT = /\\(?:tt|ttfamily)(?![a-zA-Z])/;
const INLINE_VERBATIM_COMMAND = /\\(?:verb|lstinline|mintinline)(?![a-zA-Z])/;
const INTERNAL_COMMAND = /\\[a-zA-Z]*@[a-zA-Z]|\\csname/;
/** A table of one paragraph column only draws a frame around prose. */
const FRAME_TABLE = /\\begin\{tabular\}\{[| ]*p\{[^{}]*\}[| ]*\}/g;

export function createMacroTable(definitions: readonly Definition[]): MacroTable {
  const table = { commands: new Map<string, Macro>(), environments: new Map<string, EnvironmentKind>() };
  const { commands, environments } = table;
  addSwitches(definitions, commands);
  for (let pass = 0; pass < PASS_COUNT; pass++) {
    for (const definition of definitions) {
      const { kind, name, terminator } = definition;
      if (kind === 'switch' || definition.body.length > MAX_BODY_LENGTH) continue;
      const body = definition.body.replace(COMMENT, '').replace(FRAME_TABLE, '');
      if (kind === 'environment') environments.set(name.replace(/\*$/, ''), classifyEnvironment(body, table));
      if (kind === 'environment' || isBuiltInCommand(name)) continue;
      const macro = classifyCommand({ ...definition, body }, table);
      if (!macro) commands.delete(name);
      else if (!terminator) commands.set(name, macro);
      else {
        const environment = `\\${terminator}`;
        environments.set(environment, macro.kind === 'text' ? 'prose' : 'skipped');
        commands.set(name, { kind: 'begin', environment }).set(terminator, { kind: 'end', environment });
      }
    }
  }
  return table;
}

/** A `\newif` that only ever has one value becomes an alias of `\iftrue` or `\iffalse`. */
function addSwitches(definitions: readonly Definition[], commands: Map<string, Macro>): void {
  const switches = definitions.filter(({ kind }) => kind === 'switch');
  for (const [name, assignments] of Map.groupBy(switches, (definition) => definition.name)) {
    const values = new Set(assignments.map(({ body }) => body));
    if (!values.delete('')) continue;
    if (values.size < 2) commands.set(`if${name}`, { kind: 'alias', target: `if${values.has('true')}` });
    for (const value of values) commands.set(name + value, { kind: 'hidden', argumentCount: 0 });
  }
}

/** The delimiter that `body` leaves unmatched. One that hides its content has priority. */
function findUnmatchedDelimiter(body: string, table: MacroTable): EnvironmentDelimiter | undefined {
  const unmatched: EnvironmentDelimiter[] = [];
  for (const { kind, environment } of findEnvironmentDelimiters(body, table)) {
    const previous = unmatched.at(-1);
    if (kind === 'end' && previous?.kind === 'begin' && previous.environment === environment) unmatched.pop();
    else unmatched.push({ kind, environment });
  }
  const getKind = ({ environment }: EnvironmentDelimiter) =>
    getEnvironmentKind(table, environment) ?? 'prose';
  // The outermost environment is the first to begin and the last to end.
  const candidates = unmatched.at(0)?.kind === 'end' ? unmatched.toReversed() : unmatched;
  return (
    candidates.find((delimiter) => getKind(delimiter) === 'skipped') ??
    candidates.find((delimiter) => getKind(delimiter) !== 'prose') ??
    candidates.at(0)
  );
}

function classifyEnvironment(body: string, table: MacroTable): EnvironmentKind {
  const opensMath = (body.match(/(?<!\\)\$\$?/g)?.length ?? 0) % 2 === 1;
  // `\equation` is the command behind `\begin{equation}`.
  const callsEnvironment = body
    .matchAll(/\\([a-zA-Z]+)/g)
    .some(([, name]) => name === 'VerbatimEnvironment' || (name !== 'catcode' && isSkippedEnvironment(name)));
  if (opensMath || callsEnvironment || /\\(?:tt|ttfamily)(?![a-zA-Z])[^}]*$|\\iffalse\s*$/.test(body)) {
    return 'skipped';
  }
  const delimiter = findUnmatchedDelimiter(body, table);
  return (delimiter && getEnvironmentKind(table, delimiter.environment)) ?? 'prose';
}

/** Undefined if the command is best read like an unknown one. */
function classifyCommand(definition: Definition, table: MacroTable): Macro | undefined {
  const { body, mandatoryParameters = [] } = definition;
  const argumentCount = mandatoryParameters.length;
  const delimiter = findUnmatchedDelimiter(body, table);
  if (delimiter) return delimiter;
  const target = argumentCount === 0 ? SINGLE_COMMAND.exec(body)?.[1] : undefined;
  if (target) return table.commands.get(target) ?? { kind: 'alias', target };
  if (argumentCount === 0 && INLINE_VERBATIM_COMMAND.test(body)) {
    return /^\s*\\mintinline(?:\[.*\])?\{\w+\}\s*$/.test(body)
      ? { kind: 'alias', target: 'verb' }
      : undefined;
  }
  return INTERNAL_COMMAND.test(body) ? undefined : classifyOutput(definition, table);
}

function classifyOutput(
  { body, mandatoryParameters = [] }: Definition,
  table: MacroTable,
): Macro | undefined {
  const argumentCount = mandatoryParameters.length;
  const sample = `${MARKER} ${body.replace(/#(\d)/g, `${MARKER}$1`)} ${MARKER}`;
  const blocks = new LatexBlockScanner(sample, table).scan().filter((event) => 'text' in event);
  const heading = blocks.find(({ role, text }) => role.kind === 'heading' && text.includes(MARKER));
  if (heading && argumentCount === 1) {
    return { kind: 'alias', target: SECTIONING_COMMANDS[heading.role.level] };
  }

  const texts = blocks.map(({ text }) => {
    const prose = new ProseBuilder(text);
    parseLatexInline(text, prose, table);
    return prose.result?.text ?? '';
  });
  const output = texts.join(' ');
  const printedArguments = mandatoryParameters.flatMap((parameter, index) =>
    output.includes(`${MARKER}${parameter}`) ? [index] : [],
  );
  if (printedArguments.length > 0) {
    const isCode = argumentCount === 1 && TYPEWRITER_FONT.test(body);
    return isCode
      ? { kind: 'placeholder', argumentCount }
      : { kind: 'text', argumentCount, printedArguments };
  }
  if (blocks.length > 1) return { kind: 'display', argumentCount };
  if (!output.replaceAll(MARKER, '').trim()) return { kind: 'hidden', argumentCount };
  return argumentCount > 0 ? { kind: 'placeholder', argumentCount } : undefined;
}
