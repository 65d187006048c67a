// The syntax of `\newcommand`, `\def`, `\newenvironment` and their counterparts in common packages.

import { createWordSet } from '../word-set';
import { INLINE_VERBATIM_PATTERN, parseLatexGroup, skipOptionalArguments } from './latex-groups';
import { findMatchEnd } from './regex';

export interface Definition {
  /** A `switch` is the conditional `\if<name>`, and its `body` is "true", "false" or, if declared, empty. */
  readonly kind: 'command' | 'environment' | 'switch';
  readonly name: string;
  /** The replacement text, or the code that begins an environment. */
  readonly body: string;
  /** The numbers of the parameters that are passed in braces. */
  readonly mandatoryParameters?: readonly number[];
  /** The command that ends a delimited parameter, as in `\def\be#1\ee{…}`. */
  readonly terminator?: string;
}

/** Reads the operands of one definition. After a syntax error `isValid` is false. */
class OperandReader {
  isValid = true;

  constructor(
    private readonly text: string,
    public offset: number,
  ) {}

  readGroup(): string {
    const group = parseLatexGroup(this.text, this.skipSpace());
    if (group) this.offset = group.end + 1;
    else this.isValid = false;
    return group ? this.text.slice(group.start, group.end) : '';
  }

  /** Returns the optional arguments with their brackets. */
  readOptions(): string {
    const start = this.skipSpace();
    const end = skipOptionalArguments(this.text, start);
    if (end > start) this.offset = end;
    return this.text.slice(start, end);
  }

  /** Returns the first capture group of the sticky `pattern`. */
  readPattern(pattern: RegExp): string {
    pattern.lastIndex = this.skipSpace();
    const match = pattern.exec(this.text);
    if (match) this.offset = pattern.lastIndex;
    else this.isValid = false;
    return match?.[1] ?? '';
  }

  private skipSpace(): number {
    return findMatchEnd(SPACE_WITHIN_PARAGRAPH, this.text, this.offset) ?? this.offset;
  }
}

const SPACE_WITHIN_PARAGRAPH = /(?:[ \t\r]|%.*|\n(?![ \t\r]*\n)){0,200}/y;
const COMMAND_NAME = /(?:\{ *(?=\\[a-zA-Z@]+ *\}))?\\([a-zA-Z@]+|.)(?: *\})?/y;
const LET_TARGET = /=? *(\\[a-zA-Z@]+|\\?\S)/y;
const PARAMETER_TEXT = /([^{}\n]{0,100})/y;
const XPARSE_ARGUMENT = /[dDrR]..|t.|[a-zA-Z]/g;
const VERBATIM_BODY = String.raw`\begin{verbatim}`;

function listNumbers(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

/** Reads `[count][default]`. With a default, the first parameter is optional. */
function readParameters(reader: OperandReader): number[] {
  const options = reader.readOptions() + reader.readOptions();
  return listNumbers(options.includes('][') ? 2 : 1, Number(/^\[ *(\d)/.exec(options)?.[1] ?? 0));
}

function readXparseParameters(reader: OperandReader): number[] {
  const specification = reader.readGroup().replace(/\{[^{}]*\}/g, '');
  const types = specification.match(XPARSE_ARGUMENT) ?? [];
  return types.flatMap((type, index) => (type === 'm' || type === 'v' ? [index + 1] : []));
}

function readCommand(reader: OperandReader, readSignature: typeof readParameters): Definition {
  const name = reader.readPattern(COMMAND_NAME);
  return { kind: 'command', name, mandatoryParameters: readSignature(reader), body: reader.readGroup() };
}

function readEnvironment(reader: OperandReader, readSignature: typeof readParameters): Definition {
  const name = reader.readGroup();
  readSignature(reader);
  const body = reader.readGroup();
  reader.readGroup();
  // With `xparse`, the content can be the last parameter instead of following the code.
  return {
    kind: 'environment',
    name,
    body: body.replace(/(\\begin\{[^{}]*\}[^#]{0,100}#\d)\s*\\end\{[^{}]*\}\s*$/, '$1'),
  };
}

/** Reads a definition whose first group is its name, and which has `groupCount` further groups. */
function readPackageEnvironment(reader: OperandReader, groupCount: number, body: string): Definition {
  reader.readOptions();
  const name = reader.readGroup();
  readParameters(reader);
  for (let index = 0; index < groupCount; index++) reader.readGroup();
  return { kind: 'environment', name, body };
}

function readPrimitiveDefinition(reader: OperandReader): Definition {
  const name = reader.readPattern(COMMAND_NAME);
  const parameterText = reader.readPattern(PARAMETER_TEXT);
  return {
    kind: 'command',
    name,
    mandatoryParameters: listNumbers(1, parameterText.split('#').length - 1),
    terminator: /^#1\\([a-zA-Z]+) *$/.exec(parameterText)?.[1],
    body: reader.readGroup(),
  };
}

/** Reads `\newminted[name]{language}{options}`, whose default name is the language with a suffix. */
function readMintedName(reader: OperandReader, suffix: string): string {
  const name = reader.readOptions().replace(/[[\]\\]/g, '');
  const language = reader.readGroup();
  reader.readGroup();
  return name || language + suffix;
}

const READERS_BY_COMMANDS: Record<string, (reader: OperandReader) => Definition> = {
  'newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd': (reader) =>
    readCommand(reader, readParameters),
  'NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand': (reader) =>
    readCommand(reader, readXparseParameters),
  'def gdef edef xdef': readPrimitiveDefinition,
  let: (reader) => ({
    kind: 'command',
    name: reader.readPattern(COMMAND_NAME),
    body: reader.readPattern(LET_TARGET),
  }),
  newif: (reader) => ({ kind: 'switch', name: reader.readPattern(COMMAND_NAME).slice(2), body: '' }),
  'newenvironment renewenvironment': (reader) => readEnvironment(reader, readParameters),
  'NewDocumentEnvironment RenewDocumentEnvironment DeclareDocumentEnvironment': (reader) =>
    readEnvironment(reader, readXparseParameters),
  'NewEnviron RenewEnviron': (reader) => {
    const name = reader.readGroup();
    readParameters(reader);
    const [body, ...rest] = reader.readGroup().split(String.raw`\BODY`);
    return { kind: 'environment', name, body: rest.length > 0 ? body : VERBATIM_BODY };
  },
  newlist: (reader) => {
    const [name, type] = [reader.readGroup(), reader.readGroup(), reader.readGroup()];
    return { kind: 'environment', name, body: String.raw`\begin{${type}}` };
  },
  newtheorem: (reader) => readPackageEnvironment(reader, 1, ''),
  'excludecomment DeclareFloatingEnvironment': (reader) => readPackageEnvironment(reader, 0, VERBATIM_BODY),
  newtcblisting: (reader) => readPackageEnvironment(reader, 1, VERBATIM_BODY),
  'lstnewenvironment DefineVerbatimEnvironment NewTCBListing DeclareTCBListing newfloat': (reader) =>
    readPackageEnvironment(reader, 2, VERBATIM_BODY),
  newminted: (reader) => ({ kind: 'environment', name: readMintedName(reader, 'code'), body: VERBATIM_BODY }),
  newmintinline: (reader) => ({ kind: 'command', name: readMintedName(reader, 'inline'), body: '\\verb' }),
};
const DEFINITION_READERS = new Map(
  Object.entries(READERS_BY_COMMANDS).flatMap(([commands, readDefinition]) =>
    [...createWordSet(commands)].map((command) => [command, readDefinition] as const),
  ),
);

/** Parses the operands of `command` at `start`. Undefined unless they complete a definition. */
export function parseDefinition(
  command: string,
  text: string,
  start: number,
): { definition: Definition; end: number } | undefined {
  const readDefinition = DEFINITION_READERS.get(command);
  if (!readDefinition) return undefined;
  const reader = new OperandReader(text, start);
  const definition = readDefinition(reader);
  return reader.isValid ? { definition, end: reader.offset } : undefined;
}

const DEFINITION_CANDIDATE = new RegExp(
  [
    String.raw`\\(?<command>${[...DEFINITION_READERS.keys()].join('|')})(?![a-zA-Z@])(?:\*|<>)?`,
    String.raw`\\(?<switchName>[a-zA-Z]+)(?<value>true|false)\b`,
    String.raw`\\begin\{(?<verbatim>[vV]erbatim|lstlisting|minted|comment)\}(?:(?!\\begin\{\k<verbatim>\})[^])*?\\end\{\k<verbatim>\}`,
    INLINE_VERBATIM_PATTERN,
    String.raw`%.*|\\[\\%]`,
  ].join('|'),
  'g',
);
const SWITCH_ASSIGNMENT = /\\([a-zA-Z]+)(?:true|false)\b/g;
/** An assignment elsewhere, such as in a package option or an indented branch, may not be executed. */
const UNCONDITIONAL_POSITION = /(?<=^|\\newif *\\[a-zA-Z]+ *)/my;
const BOOLEAN_VALUES = ['true', 'false'];

function assignSwitch(name: string, values: readonly string[]): Definition[] {
  return values.map((body) => ({ kind: 'switch', name, body }));
}

/** Lists the definitions outside comments and verbatim text, in document order. */
export function findDefinitions(text: string): Definition[] {
  const definitions: Definition[] = [];
  DEFINITION_CANDIDATE.lastIndex = 0;
  for (let match = DEFINITION_CANDIDATE.exec(text); match; match = DEFINITION_CANDIDATE.exec(text)) {
    const { command, switchName, value = '' }: Partial<Record<string, string>> = match.groups ?? {};
    if (switchName) {
      const isUnconditional = findMatchEnd(UNCONDITIONAL_POSITION, text, match.index) !== undefined;
      definitions.push(...assignSwitch(switchName, isUnconditional ? [value] : BOOLEAN_VALUES));
    }
    const parsed = command && parseDefinition(command, text, DEFINITION_CANDIDATE.lastIndex);
    if (!parsed) continue;
    definitions.push(parsed.definition);
    // A macro that sets a switch may or may not be called, so both values are possible.
    for (const [, name] of parsed.definition.body.matchAll(SWITCH_ASSIGNMENT)) {
      definitions.push(...assignSwitch(name, BOOLEAN_VALUES));
    }
    DEFINITION_CANDIDATE.lastIndex = parsed.end;
  }
  return definitions;
}
