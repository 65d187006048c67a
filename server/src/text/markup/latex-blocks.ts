import type { Range } from '../range';
import { BlockCollector } from './block-collector';
import { OUT_OF_FLOW_COMMANDS, SECTIONING_COMMANDS, STRUCTURAL_COMMAND_PATTERN } from './latex-commands';
import { parseDefinition } from './latex-definitions';
import { type Conditional, matchConditionals, matchEnvironments } from './latex-delimiters';
import {
  INLINE_VERBATIM_PATTERN,
  parseLatexArguments,
  skipLatexArguments,
  skipOptionalArguments,
} from './latex-groups';
import { type EnvironmentKind, getEnvironmentKind, type MacroTable, resolveAlias } from './latex-macro-table';
import type { BlockEvent } from './reader';
import { findMatchEnd } from './regex';

const PARAGRAPH_CHARACTER = String.raw`(?!\n[ \t]*\n)[^]`;
/** The alternatives without a named group consume text that would otherwise match one of the named ones. */
const BLOCK_DELIMITER = new RegExp(
  [
    String.raw`%(?<comment>.*)`,
    String.raw`(?<separator>\n[ \t]*(?=\n)|\\par\b|\\\[(?:(?!\\\[)${PARAGRAPH_CHARACTER})*?\\\]|\$\$(?:${PARAGRAPH_CHARACTER})+?\$\$)`,
    String.raw`\\(?<edge>begin|end) *\{(?<environment>[\w@-]*)\*?\}?`,
    INLINE_VERBATIM_PATTERN,
    // An environment inside inline math, such as a matrix, does not end the paragraph.
    String.raw`\$(?:(?!\\item)\\.|[^$\\%\n]|\n(?![ \t]*\n)){1,500}(?!(?<=[\s(~])\$[\w\\])\$|\\\((?:\\[^(]|[^\\%\n]){1,500}?\\\)`,
    String.raw`\\(?:url|href)\{[^\s{}]*\}|\\[\\%$]`,
    String.raw`\\(?<command>${STRUCTURAL_COMMAND_PATTERN})(?:\*|<>)? *`,
  ].join('|'),
  'g',
);
const REST_OF_PARAGRAPH = new RegExp(String.raw`[^]*?(?=\n[ \t]*\n|\\end\{document\}|$)`, 'y');
const REST_OF_LINE = /.*/y;
/** The idioms that comment out a block: `\if0`, `\ifnum0=1` and `\ifx\true\false`. */
const FALSE_CONDITION = /\\if(?: *0(?!0)| *1 *0|num *(?:0 *[=>] *1|1 *[=<] *0)\b|x *\\true *\\false)/y;
/** The start of an environment's content, up to a blank line, a nested environment or display math. */
const LEADING_CONTENT = /(?:(?!\n[ \t]*\n|\\(?:begin|end)\b|(?<!\\)\\\[|\$\$)[^]){0,500}/y;
const NON_STRUCTURAL_TEXT = /\\[&%$]|%.*|\$[^$]*\$|\{[^{}]*\}/g;
const INCLUDE_COMMAND = /^(?:input|include|subfile|(?:sub)?import)$/;

/** Scans for `BLOCK_DELIMITER` and emits the text between paragraph-ending delimiters as source blocks. */
export class LatexBlockScanner {
  /** After `scan`, the offsets of the commands in the running text that include a file. */
  readonly includeOffsets: number[] = [];
  private readonly blocks: BlockCollector;
  /** The stack of open list environments. */
  private readonly openLists: EnvironmentKind[] = [];
  private environmentEnds: Map<number, number> | undefined;
  private conditionals: Map<number, Conditional> | undefined;
  /** Maps the `\else` of each true conditional to the end of that conditional. */
  private readonly falseBranchEnds = new Map<number, number>();

  constructor(
    private readonly text: string,
    private readonly macros: MacroTable,
  ) {
    this.blocks = new BlockCollector(text);
  }

  scan(): BlockEvent[] {
    const { text } = this;
    BLOCK_DELIMITER.lastIndex = 0;
    for (let match = BLOCK_DELIMITER.exec(text); match; match = BLOCK_DELIMITER.exec(text)) {
      const range = { start: match.index, end: BLOCK_DELIMITER.lastIndex };
      BLOCK_DELIMITER.lastIndex = this.handleDelimiter(match.groups ?? {}, range);
    }
    this.blocks.endBlock(text.length, text.length);
    return this.blocks.events;
  }

  /** Returns the offset at which scanning resumes. */
  private handleDelimiter(groups: Partial<Record<string, string>>, range: Range): number {
    const { comment, separator, edge, environment = '', command } = groups;
    if (command) return this.handleCommand(resolveAlias(this.macros, command), range);
    if (separator) return this.blocks.endBlock(range.start, range.end);
    if (edge === 'begin') return this.beginEnvironment(environment, range);
    if (edge === 'end') return this.endEnvironment(environment, range);
    if (comment) this.blocks.addEnableDirective(comment, range);
    return range.end;
  }

  private beginEnvironment(environment: string, { start, end }: Range): number {
    const { text, blocks } = this;
    const kind = getEnvironmentKind(this.macros, environment) ?? this.inferEnvironmentKind(end);
    if (kind === 'skipped') {
      this.environmentEnds ??= matchEnvironments(text, this.macros);
      // Error recovery: an unclosed environment ends at the end of its paragraph.
      const environmentEnd = this.environmentEnds.get(start) ?? findMatchEnd(REST_OF_PARAGRAPH, text, end);
      return blocks.endBlock(start, environmentEnd ?? end);
    }
    const argumentsEnd = skipOptionalArguments(text, parseLatexArguments(text, end).end);
    const resumeOffset = blocks.endBlock(start, argumentsEnd);
    if (environment === 'document') {
      this.discardPreamble();
    } else if (kind !== 'prose') {
      blocks.role = { kind: 'paragraph', level: this.openLists.push(kind) };
    }
    return resumeOffset;
  }

  private discardPreamble(): void {
    this.blocks.discardBlocks();
    this.includeOffsets.length = 0;
    this.closeLists(0);
  }

  /** An unknown environment whose content at `start` has columns and rows is a table or an alignment. */
  private inferEnvironmentKind(start: number): EnvironmentKind {
    const content = this.text.slice(start, findMatchEnd(LEADING_CONTENT, this.text, start));
    const structure = content.replace(NON_STRUCTURAL_TEXT, '');
    return /\s&|&[\s=]/.test(structure) && structure.includes('\\\\') ? 'skipped' : 'prose';
  }

  private endEnvironment(environment: string, { start, end }: Range): number {
    const resumeOffset = this.blocks.endBlock(start, environment === 'document' ? this.text.length : end);
    if (getEnvironmentKind(this.macros, environment)?.endsWith('List')) {
      this.closeLists(Math.max(0, this.openLists.length - 1));
    }
    return resumeOffset;
  }

  private handleCommand(name: string, range: Range): number {
    const { text, blocks } = this;
    const { start, end } = range;
    const macro = this.macros.commands.get(name);
    if (macro?.kind === 'begin') return this.beginEnvironment(macro.environment, range);
    if (macro?.kind === 'end') return this.endEnvironment(macro.environment, range);
    if (macro && 'argumentCount' in macro && macro.kind !== 'text') {
      const argumentsEnd = parseLatexArguments(text, end, macro.argumentCount).end;
      return macro.kind === 'display' ? blocks.endBlock(start, argumentsEnd) : argumentsEnd;
    }
    const definitionEnd = parseDefinition(name, text, end)?.end;
    if (definitionEnd) return blocks.maskRange({ start, end: definitionEnd });
    if (OUT_OF_FLOW_COMMANDS.has(name)) return skipLatexArguments(text, end);
    if (name.startsWith('if')) return this.beginConditional(name, range);
    if (name === 'else') return this.skipFalseBranch(start, this.falseBranchEnds.get(start)) ?? end;
    if (name === 'endinput') return blocks.endBlock(start, text.length);
    if (name === 'item') return this.beginItem(range);
    if (SECTIONING_COMMANDS.includes(name)) return this.addHeading(SECTIONING_COMMANDS.indexOf(name), range);
    if (INCLUDE_COMMAND.test(name)) this.includeOffsets.push(start);
    return end;
  }

  /** Both branches are read unless the condition is a constant. */
  private beginConditional(name: string, { start, end }: Range): number {
    const isFalse = name === 'iffalse' || findMatchEnd(FALSE_CONDITION, this.text, start) !== undefined;
    if (!isFalse && name !== 'iftrue') return end;
    this.conditionals ??= matchConditionals(this.text, this.macros);
    const conditional = this.conditionals.get(start);
    if (isFalse) return this.skipFalseBranch(start, conditional?.elseRange?.end ?? conditional?.end) ?? end;
    if (conditional?.elseRange) this.falseBranchEnds.set(conditional.elseRange.start, conditional.end);
    return end;
  }

  private skipFalseBranch(start: number, end: number | undefined): number | undefined {
    if (end === undefined) return undefined;
    const hasBlankLine = /\n[ \t]*\n/.test(this.text.slice(start, end));
    return hasBlankLine ? this.blocks.endBlock(start, end) : this.blocks.maskRange({ start, end });
  }

  private beginItem({ start, end }: Range): number {
    const resumeOffset = this.blocks.endBlock(start, skipOptionalArguments(this.text, end));
    const numbered = this.openLists.at(-1) === 'numberedList';
    this.blocks.role = { kind: 'item', level: Math.max(1, this.openLists.length), numbered };
    return resumeOffset;
  }

  private addHeading(level: number, { start, end }: Range): number {
    const { text, blocks } = this;
    const headingArguments = parseLatexArguments(text, end, 1);
    const title = headingArguments.lastGroup ?? {
      start: headingArguments.end,
      end: findMatchEnd(REST_OF_LINE, text, headingArguments.end) ?? end,
    };
    blocks.endBlock(start, title.start);
    blocks.role = { kind: 'heading', level };
    const resumeOffset = blocks.endBlock(title.end, Math.max(headingArguments.end, title.end));
    // Error recovery: a heading closes all open lists.
    this.closeLists(0);
    return resumeOffset;
  }

  private closeLists(depth: number): void {
    this.openLists.length = depth;
    this.blocks.role = { kind: 'paragraph', level: depth };
  }
}
