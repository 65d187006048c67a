// The blocks without prose that Markdown's dialects and site generators add, and where each one ends.
import { findExpressionEnd, UNCLOSED } from './markdown-jsx';
import { findMatchEnd } from './regex';

/** Returns the end of the markup at `offset` of the text, `UNCLOSED`, or undefined if there is none. */
type EndFinder = (text: string, offset: number) => number | undefined;

/** Markup that contains no prose, at the start of a line. */
export interface SkippedSyntax {
  readonly findEnd: EndFinder;
  /** The characters that it can start with; by default any. */
  readonly firstCharacters?: string;
  /** Whether it needs no blank line after a paragraph. */
  readonly interruptsParagraph?: boolean;
}

const matchPattern =
  (pattern: RegExp): EndFinder =>
  (text, offset) =>
    findMatchEnd(pattern, text, offset);

/** From `opening` through the pattern whose source `getClosing` derives from the first capture group. */
const matchDelimited =
  (opening: RegExp, getClosing: (name: string) => string): EndFinder =>
  (text, offset) => {
    opening.lastIndex = offset;
    const match = opening.exec(text);
    if (!match) return undefined;
    return findMatchEnd(new RegExp(getClosing(match[1]), 'g'), text, opening.lastIndex) ?? UNCLOSED;
  };

const { raw } = String;
const BRACE_OR_BLANK_LINE = /\{|(?=\n[ \t]*\n)|$/g;

/** An `import` or `export` statement ends at the first blank line outside its braces. */
const matchModuleSyntax =
  (opening: RegExp): EndFinder =>
  (text, offset) => {
    if (findMatchEnd(opening, text, offset) === undefined) return undefined;
    for (let end = offset; end !== UNCLOSED; end = findExpressionEnd(text, end - 1)) {
      BRACE_OR_BLANK_LINE.lastIndex = end;
      const isBrace = BRACE_OR_BLANK_LINE.exec(text)?.[0] === '{';
      end = BRACE_OR_BLANK_LINE.lastIndex;
      if (!isBrace) return end;
    }
    return UNCLOSED;
  };

/** The rest of a line, and the following lines up to a blank one. */
const REMAINING_LINES = raw`.*(?:\n[ \t]*\S.*)*`;
const COLUMN_RULES = raw` *-{3,}(?: +-{3,})+ *\n`;

export const SKIPPED_SYNTAXES: readonly SkippedSyntax[] = [
  // Display math, also in a raw LaTeX environment. A blank line ends it, as in TeX.
  {
    firstCharacters: '$',
    interruptsParagraph: true,
    findEnd: matchPattern(/\$\$(?![^$]*\$\$[^\p{L}{\n]*\p{L})(?:(?!\$\$|\n[ \t]*\n)[^])*.*/uy),
  },
  {
    firstCharacters: '\\',
    interruptsParagraph: true,
    findEnd: matchPattern(/\\\[(?= *(?:\n|$))(?:(?!\\\]|\n[ \t]*\n)[^])*.*/y),
  },
  {
    firstCharacters: '\\',
    interruptsParagraph: true,
    findEnd: matchDelimited(/\\begin\{(\w+)\*?\}/y, (name) => raw`\\end\{${name}\*?\}`),
  },
  // A raw LaTeX command such as `\newpage`; a pause in a slide.
  { firstCharacters: '\\.', findEnd: matchPattern(/(?:\\[a-z]+\*?(?:[[{].*[\]}])?|\. \. \.) *$/my) },
  // Footnotes and abbreviations.
  {
    firstCharacters: '[*',
    interruptsParagraph: true,
    findEnd: matchPattern(new RegExp(raw`(?:\[\^[^\]\s]+|\*\[[^\]\n]+)\]:${REMAINING_LINES}`, 'y')),
  },
  // A table of contents; a link definition whose target is a template; a snippet; a bookdown text reference.
  {
    firstCharacters: '[-(',
    findEnd: matchPattern(/\[+_?toc_?\]+ *$|(?:\[[^\]\n]+\]: *\{[{%]|-+8<-+ |\(ref:[\w-]+\) ).*/imy),
  },
  // A callout's marker and title. A sentence on the same line is prose.
  {
    firstCharacters: '[',
    interruptsParagraph: true,
    findEnd: matchPattern(/\[![\w-]+\](?![([])[+-]?(?!.*[.!?] *$).*|\[![\w-]+\](?![([])[+-]?/my),
  },
  // The fences of Pandoc's divs, directives and PyMdown's blocks, with the options of the last.
  {
    firstCharacters: ':/',
    interruptsParagraph: true,
    findEnd: matchPattern(/:::.*|::[a-z][\w-]*[[{].*|\/{3,}(?: .*)?$(?:\n {4,}[\w-]+:.*)*/my),
  },
  // Pandoc's grid, multiline and simple tables, their captions, and metadata within the document.
  { firstCharacters: '+', findEnd: matchPattern(new RegExp(raw`\+[-=:]{2,}\+${REMAINING_LINES}`, 'y')) },
  {
    firstCharacters: '-',
    findEnd: matchDelimited(
      new RegExp(raw`-{8,} *\n(?:.+\n){1,4}${COLUMN_RULES}`, 'y'),
      () => raw`\n *-{8,} *(?=\n|$)`,
    ),
  },
  { findEnd: matchPattern(new RegExp(raw`(?:(?!#).*\n)?${COLUMN_RULES}${REMAINING_LINES}`, 'y')) },
  { firstCharacters: 'T:', findEnd: matchPattern(/Table: .*|: .*\{(?:#tbl-|tbl-).*/y) },
  {
    firstCharacters: '-',
    findEnd: matchPattern(/--- *\n[a-z][\w-]*:.*\n(?:(?:[\w-]+:|[ -]).*\n){0,200}?(?:---|\.\.\.) *$/my),
  },
  // Code and comments between the tags of Hugo, Liquid and Jinja; then any such tag on its own line.
  {
    firstCharacters: '{',
    interruptsParagraph: true,
    findEnd: matchDelimited(
      /\{\{[<%] *(highlight|code|mermaid|math|katex|comment)(?![\w-])(?!.*\/[>%]\}\})/y,
      (name) => raw`\{\{[<%] */${name} *[>%]\}\}`,
    ),
  },
  {
    firstCharacters: '{',
    interruptsParagraph: true,
    findEnd: matchDelimited(
      /\{%-? *(highlight|codeblock|mermaid|katex|comment|macro)(?![\w-])/y,
      (name) => raw`\{%-? *end${name} *-?%\}`,
    ),
  },
  {
    firstCharacters: '{',
    interruptsParagraph: true,
    findEnd: matchPattern(
      /(?:\{\{[<%](?! *(?:var|meta|param) )[^{}]*[>%]\}\}|\{%(?:[^{}]|\{\{[^{}]*\}\})*%\}) *$/my,
    ),
  },
  // Comments and declarations.
  { firstCharacters: '{', findEnd: matchDelimited(/\{ *\/\*/y, () => raw`\*/\s*\}`) },
  { firstCharacters: '<', findEnd: matchDelimited(/<!(?=--)/y, () => '-->') },
  { firstCharacters: '<', findEnd: matchDelimited(/<\?/y, () => raw`\?>`) },
  { firstCharacters: '<', findEnd: matchPattern(/<!\[CDATA\[[^\]]*\]\]>|<![A-Za-z][^<>]*>/y) },
  // Elements whose content is code, a table or a figure.
  {
    firstCharacters: '<',
    interruptsParagraph: true,
    findEnd: matchDelimited(
      /<(script|pre|style|textarea|table|figure|svg|math|iframe|video|audio|head|CodeBlock)(?![\w.-])(?![^<>]*\/>)/iy,
      (name) => raw`</${name}\s*>`,
    ),
  },
  // Stricter than MDX, since a sentence of plain Markdown may start with either word.
  {
    firstCharacters: 'ie',
    findEnd: matchModuleSyntax(
      /import +(?:(?:[\w$]+|(?:[\w$]+, *)?(?:\{[^{}]*\}|\* as [\w$]+)) +from +)?['"][^'"\s]+['"];? *$|export +(?:\{|(?:const|let) +[\w$]+ *=|(?:default +)?function\b[ \w$]*\(|default +(?:\(|[\w$]+;? *$))/my,
    ),
  },
];

export const MDX_SKIPPED_SYNTAXES: readonly SkippedSyntax[] = [
  { firstCharacters: 'ie', findEnd: matchModuleSyntax(/(?:import|export) /y) },
  // An expression that is followed by text is part of a sentence.
  {
    firstCharacters: '{',
    findEnd(text, offset) {
      const end = findExpressionEnd(text, offset);
      return end === UNCLOSED || isAtLineEnd(text, end) ? end : undefined;
    },
  },
];

const LINE_END = /[ \t]*$/my;
export const isAtLineEnd = (text: string, offset: number) =>
  findMatchEnd(LINE_END, text, offset) !== undefined;
