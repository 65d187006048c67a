import { hasTerminalPunctuation } from '../plain-text';
import type { Range } from '../range';
import { MASK } from './block-collector';
import {
  ACCENT_COMMANDS,
  CITATION_COMMAND,
  DECLARATION_COMMANDS,
  LETTER_COMMANDS,
  LIGATURES_AND_ESCAPES,
  NON_PRINTING_COMMANDS,
  OUT_OF_FLOW_COMMANDS,
  PLACEHOLDER_COMMAND,
  QUANTITY_COMMAND,
  REGISTER_ASSIGNMENT,
  SYMBOL_COMMANDS,
  TEXT_STYLE_COMMAND,
  UNBRACED_ARGUMENTS,
} from './latex-commands';
import {
  INLINE_VERBATIM_PATTERN,
  OVERLAY_PATTERN,
  parseLatexArguments,
  skipLatexArguments,
  skipOptionalArguments,
  VERBATIM_ARGUMENT_PATTERN,
} from './latex-groups';
import { type ArgumentMacro, type MacroTable, resolveAlias } from './latex-macro-table';
import type { ProseBuilder } from './prose-builder';
import { findMatchEnd } from './regex';

const BASE_LETTER = String.raw`\\i(?![a-zA-Z])(?: |\{\})?|\p{L}`;
const INLINE_MARKUP = new RegExp(
  [
    `(?<code>${INLINE_VERBATIM_PATTERN})`,
    // A `$` between a space and a symbol opens a formula, so it cannot close an earlier, unclosed one.
    String.raw`(?<math>\$(?:\\[^]|[^$\\])+(?!(?<=[\s(])\$[\w\\])\$|\\\((?:(?!\\\()[^])*?\\\))`,
    String.raw`\\(?<accent>[\x60'^~=."]|[urHvdck](?![a-zA-Z])) *(?<base>\{(?:${BASE_LETTER})\}|${BASE_LETTER})`,
    String.raw`(?<lineBreak>\\\\\*?(?:\[[^\]]{0,20}\])?)`,
    String.raw`\\(?<command>[a-zA-Z]+)\*?(?:${OVERLAY_PATTERN})?`,
    `(?<masked>${MASK}+)`,
    // A comment also removes its line break and the next line's indentation, so it can split a word.
    String.raw`(?<=\S)(?:%.*\n?[ \t]*)+`,
    String.raw`%.*|\\[^]?|\x60\x60?|''|---?|[~{}$]`,
  ].join('|'),
  'gu',
);
const SPACE_BEFORE_GROUP = / *(?=\{)/y;
const VERBATIM_ARGUMENT = new RegExp(VERBATIM_ARGUMENT_PATTERN, 'y');
const SI_PREFIX = /\\(pico|nano|micro|milli|centi|deci|hecto|kilo|mega|giga|tera)\s*\\/g;
const LETTER_COMMAND_TERMINATOR = /\{\}|[ \n]?/y;
const UNCLOSED_KEY = /\{[\w:.,/-]*/y;
const LINE_END = / *(?:%.*)?(?:$|\n(?!\s*\p{Ll}))/uy;

export function parseLatexInline(source: string, prose: ProseBuilder, macros: MacroTable): void {
  new InlineScanner(source, prose, macros).scan();
}

class InlineScanner {
  /** The text that the closing brace at an offset prints, such as the quotation mark of `\enquote`. */
  private readonly closingTexts = new Map<number, string>();
  /** Maps the closing brace of a macro's printed argument to the next one, or to the end of the macro. */
  private readonly resumeOffsets = new Map<number, number>();

  constructor(
    private readonly source: string,
    private readonly prose: ProseBuilder,
    private readonly macros: MacroTable,
  ) {}

  scan(): void {
    const { source, prose } = this;
    let offset = (INLINE_MARKUP.lastIndex = 0);
    for (let match = INLINE_MARKUP.exec(source); match; match = INLINE_MARKUP.exec(source)) {
      prose.appendSource({ start: offset, end: match.index });
      offset = INLINE_MARKUP.lastIndex = this.handleMatch(match);
    }
    prose.appendSource({ start: offset, end: source.length });
  }

  /** Returns the offset at which scanning resumes. */
  private handleMatch({ 0: matchedText, index: start, groups }: RegExpExecArray): number {
    const { prose } = this;
    const { code, math, accent, base, lineBreak, command, masked }: Partial<Record<string, string>> =
      groups ?? {};
    const range = { start, end: start + matchedText.length };
    if (command) return this.handleCommand(resolveAlias(this.macros, command), range);
    if (masked) prose.skipNote(range.end);
    else if (code) {
      prose.appendPlaceholder(range, code.replace(/^\\[a-z]+\*?(?:\[.*?\]|\{\w+\}(?=.))?.|.$/g, ''));
    } else if (math) prose.appendPlaceholder(range);
    else if (accent) prose.appendReplacement(range, composeAccent(base.replace(/[{}]/g, ''), accent));
    else if (lineBreak) prose.appendReplacement(range, ' ');
    else {
      prose.appendReplacement(
        range,
        this.closingTexts.get(start) ?? LIGATURES_AND_ESCAPES.get(matchedText) ?? '',
      );
    }
    return this.resumeOffsets.get(start) ?? range.end;
  }

  private handleCommand(name: string, range: Range): number {
    const { source, prose } = this;
    const macro = this.macros.commands.get(name);
    if (macro && 'argumentCount' in macro) return this.handleMacro(macro, name, range);
    const letter = LETTER_COMMANDS.get(name);
    const replacement = letter ?? SYMBOL_COMMANDS.get(name);
    if (replacement) prose.appendReplacement(range, replacement);
    if (letter) return findMatchEnd(LETTER_COMMAND_TERMINATOR, source, range.end) ?? range.end;
    if (replacement !== undefined || DECLARATION_COMMANDS.has(name)) return range.end;

    const unbracedEnd = findMatchEnd(UNBRACED_ARGUMENTS.get(name) ?? REGISTER_ASSIGNMENT, source, range.end);
    if (unbracedEnd) return unbracedEnd;
    if (name.startsWith('if') && source[range.end] !== '{') return range.end;
    if (name === 'verb' || name === 'lstinline') return this.handleVerbatim(range);

    const argumentsStart = findMatchEnd(SPACE_BEFORE_GROUP, source, range.end) ?? range.end;
    if (OUT_OF_FLOW_COMMANDS.has(name) || NON_PRINTING_COMMANDS.has(name)) {
      return this.skipNote(skipLatexArguments(source, argumentsStart));
    }
    const { groups, lastGroup, end } = parseLatexArguments(source, argumentsStart);
    const argument = lastGroup ? source.slice(lastGroup.start, lastGroup.end) : '';
    const commandRange = { start: range.start, end };
    if (QUANTITY_COMMAND.test(name) && lastGroup) {
      const values = groups.map((group) => source.slice(group.start, group.end));
      prose.appendPlaceholder(commandRange, formatQuantity(name, values));
      return end;
    }
    const isCitation = CITATION_COMMAND.test(name);
    // `\cite` is parenthetical unless it is the subject of its sentence.
    const isSubject =
      name === 'cite' && prose.isAtSentenceStart && /^\s+\p{Ll}/u.test(source.slice(end, end + 4));
    if (PLACEHOLDER_COMMAND.test(name) || isSubject) {
      prose.appendPlaceholder(
        commandRange,
        isCitation || name.endsWith('ref') ? `[${argument}]` : removeEscapes(argument),
      );
      return this.skipUnclosedKey(end);
    }
    if (isCitation) return this.skipNote(end);
    if (name === 'enquote' && lastGroup) {
      prose.appendReplacement({ start: range.start, end: lastGroup.start }, '“');
      this.closingTexts.set(lastGroup.end, '”');
    } else if (!TEXT_STYLE_COMMAND.test(name)) {
      const isStandalone = prose.isAtSentenceStart && findMatchEnd(LINE_END, source, end) !== undefined;
      if (isStandalone && !hasTerminalPunctuation({ text: argument })) return end;
      // A macro without arguments usually expands to a name or an abbreviation.
      if (!argument && source[end] !== '{') prose.appendPlaceholder(commandRange, name);
    }
    return lastGroup?.start ?? end;
  }

  private handleMacro(macro: ArgumentMacro, name: string, range: Range): number {
    const { source, prose } = this;
    const argumentsStart = findMatchEnd(SPACE_BEFORE_GROUP, source, range.end) ?? range.end;
    const { groups, end } = parseLatexArguments(source, argumentsStart, macro.argumentCount);
    if (macro.kind === 'placeholder') {
      const values = groups.map((group) => removeEscapes(source.slice(group.start, group.end)));
      prose.appendPlaceholder({ start: range.start, end }, values.join(' ').trim() || name);
      return end;
    }
    if (macro.kind !== 'text') return macro.argumentCount > 0 ? this.skipNote(end) : range.end;
    const printedGroups = groups.filter((_, index) => macro.printedArguments.includes(index));
    for (const [index, group] of printedGroups.entries()) {
      const nextGroup = printedGroups.at(index + 1);
      this.resumeOffsets.set(group.end, nextGroup?.start ?? end);
      if (nextGroup) this.closingTexts.set(group.end, ' ');
    }
    return printedGroups.at(0)?.start ?? end;
  }

  /** Handles an alias of `\verb` or `\lstinline`, which `INLINE_MARKUP` does not match with its content. */
  private handleVerbatim(range: Range): number {
    const { source } = this;
    const start = skipOptionalArguments(source, range.end);
    const end = findMatchEnd(VERBATIM_ARGUMENT, source, start);
    if (end) this.prose.appendPlaceholder({ start: range.start, end }, source.slice(start + 1, end - 1));
    return end ?? start;
  }

  private skipNote(argumentsEnd: number): number {
    const end = this.skipUnclosedKey(argumentsEnd);
    this.prose.skipNote(end);
    return end;
  }

  private skipUnclosedKey(end: number): number {
    return findMatchEnd(UNCLOSED_KEY, this.source, end) ?? end;
  }
}

function removeEscapes(argument: string): string {
  return argument.replace(/\\(?![a-zA-Z])/g, '');
}

/** The display text of a `siunitx` command: "5 kilometre" for `\SI{5}{\kilo\metre}`. */
function formatQuantity(name: string, values: readonly string[]): string {
  const parts = name.endsWith('range') ? [values.slice(0, 2).join('–'), ...values.slice(2)] : values;
  const text = parts.join(' ').replace(SI_PREFIX, ' $1');
  return text.replace(/[\s\\]+/g, ' ').trim() || name;
}

function composeAccent(letter: string, accent: string): string {
  // An accent on the dotless `\i` composes with "i".
  return `${letter.startsWith('\\') ? 'i' : letter}${ACCENT_COMMANDS.get(accent) ?? ''}`.normalize();
}
