// The commands and environments of LaTeX and common packages, classified by their effect on the prose.

import { createWordSet } from '../word-set';

function createMap(entries: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(Object.entries(entries));
}

/** The index is the heading level. */
export const SECTIONING_COMMANDS = [
  'part',
  'chapter',
  'section',
  'subsection',
  'subsubsection',
  'paragraph',
  'subparagraph',
];

export const LIST_ENVIRONMENTS = createWordSet(
  'itemize enumerate description compactitem compactenum inparaenum list compactdesc asparaitem asparaenum inparaitem alineas subalineas',
);

/** All other environments are assumed to contain prose. */
const SKIPPED_ENVIRONMENTS = createWordSet(`
  math displaymath equation eqnarray align alignat flalign gather multline split subequations dmath IEEEeqnarray
  array cases matrix pmatrix bmatrix verbatim Verbatim alltt lstlisting listing minted code comment filecontents
  algorithm algorithmic algorithm2e table tabular tabularx tabulary tabu tblr longtable tabbing sidewaystable
  figure subfigure wrapfigure sidewaysfigure picture tikzpicture tikzcd pspicture forest dependency
  longtblr talltblr xltabular supertabular NiceTabular wraptable quadro grafico exe
  thebibliography titlepage keyword keywords IEEEkeywords CCSXML
  empheq xalignat xxalignat aligned alignedat gathered multlined dgroup darray dseries numcases subnumcases CD xy
  prooftree mathpar quantikz circuitikz axis pgfpicture overpic asy gnuplot mermaid dot2tex plantuml
  spverbatim sageblock sagesilent Sinput Soutput Schunk Shaded Highlighting pyconsole pyblock spec procedure
  deluxetable planotable ruledtabular longtabu tabularray threeparttable subtable SCtable margintable
  SCfigure marginfigure teaserfigure graphicalabstract references biblist acronym`);

/** Packages name their variants after the standard environments, as in `BVerbatim` and `pythoncode`. */
const SKIPPED_ENVIRONMENT_SUFFIX =
  /(?:[vV]erbatim|listing|code|[tT]abular[xX]?|deluxetable|[mM]atrix|[aA]rray|equations?)$/;

/** Whether an environment of LaTeX or a common package contains no prose. */
export function isSkippedEnvironment(name: string): boolean {
  return SKIPPED_ENVIRONMENTS.has(name) || SKIPPED_ENVIRONMENT_SUFFIX.test(name);
}

/** Commands whose arguments are outside the running text and may contain paragraphs and environments. */
export const OUT_OF_FLOW_COMMANDS = createWordSet(`
  footnote footnotetext endnote sidenote marginpar thanks todo caption captionof title subtitle author date
  address affiliation institute email keywords newcommand renewcommand providecommand newenvironment
  renewenvironment NewDocumentCommand DeclareMathOperator def lstset tikzset hypersetup
  frametitle framesubtitle tablecaption tablecomments lstdefinestyle lstdefinelanguage`);

/** Commands that produce no text, and whose arguments produce none. */
export const NON_PRINTING_COMMANDS = createWordSet(`
  label index glossary nocite footnotemark documentclass usepackage input include includeonly includegraphics
  lstinputlisting inputminted bibliography bibliographystyle addbibresource printbibliography vspace hspace
  setlength addtolength setcounter addtocounter addcontentsline newtheorem pagestyle thispagestyle
  pagenumbering markboth markright color selectlanguage fontsize phantom rule graphicspath
  subfile import subimport column usetheme setbeamertemplate setbeamercolor definecolor newlength newcounter
  stepcounter refstepcounter linespread captionsetup enlargethispage hyphenation verbatiminput`);

/** Commands that take no arguments and produce no text. */
export const DECLARATION_COMMANDS = createWordSet(`
  noindent indent centering raggedright raggedleft maketitle tableofcontents listoffigures listoftables
  appendix frontmatter mainmatter backmatter newpage clearpage cleardoublepage pagebreak nopagebreak
  smallskip medskip bigskip vfill protect relax xspace sloppy selectfont qed qedhere em it bf sc sl tt rm sf
  itshape bfseries scshape slshape upshape mdseries ttfamily rmfamily sffamily normalfont tiny scriptsize
  footnotesize small normalsize large Large LARGE huge Huge else fi iftrue makeatletter makeatother hline
  onecolumn twocolumn singlespacing onehalfspacing doublespacing FloatBarrier phantomsection
  pause titlepage begingroup endgroup bgroup egroup global long leavevmode unskip ignorespaces nobreak
  allowbreak expandafter frenchspacing raggedbottom flushbottom strut null`);

const NUMBER = String.raw`[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)`;
const UNIT = String.raw`(?:true)?(?:p[tcx]|e[mx]|[cm]m|in|[bs]p|dd|cc|mu|fil{1,3})(?![a-z])`;
const REGISTER = String.raw`\\[a-zA-Z@]+`;
const QUANTITY = `(?:${NUMBER}(?: ?${UNIT}|${REGISTER})?|-?${REGISTER})`;
const GLUE = `${QUANTITY}(?: *(?:plus|minus) *${QUANTITY}){0,2}`;

/** Patterns for the operands that TeX's primitives and registers take without braces. */
export const UNBRACED_ARGUMENTS: ReadonlyMap<string, RegExp> = new Map(
  Object.entries({
    input: String.raw` +[\w./-]+`,
    [`vskip hskip kern penalty parindent parskip baselineskip lineskip leftskip rightskip hangindent hangafter
      hsize vsize hoffset voffset textwidth textheight topmargin oddsidemargin evensidemargin itemsep parsep
      topsep tabcolsep arraycolsep fboxsep fboxrule unitlength abovedisplayskip belowdisplayskip looseness
      tolerance pretolerance hbadness vbadness hfuzz vfuzz emergencystretch clubpenalty widowpenalty
      hyphenpenalty exhyphenpenalty interlinepenalty spaceskip`]: ` *(?:= *)?${GLUE}`,
    'advance multiply divide': ` *${REGISTER} *(?:by *)?${GLUE}`,
    'hrule vrule': `(?: *(?:height|width|depth) *${QUANTITY}){0,3}`,
    'hbox vbox vtop': `(?: *(?:to|spread) *${QUANTITY})?`,
    catcode: String.raw` *(?:\x60\\?.|\d+) *=? *(?:\d+|\\active)`,
    font: String.raw` *${REGISTER} *=? *[\w-]+(?: +(?:at|scaled) *${QUANTITY})?`,
    'ifnum ifdim': ` *(?:\\\\value\\{\\w+\\}|${QUANTITY}) *[<=>] *${QUANTITY}`,
    'if ifx': String.raw`(?: *(?:${REGISTER}|\w)){2}`,
    'ifdefined ifodd ifcase': ` *${QUANTITY}`,
  }).flatMap(([names, source]) => {
    const pattern = new RegExp(source, 'y');
    return [...createWordSet(names)].map((name) => [name, pattern] as const);
  }),
);
/** An assignment to any other register. Without a unit it must end its line, unlike "\n=5 people". */
export const REGISTER_ASSIGNMENT = new RegExp(
  String.raw`(?: *= *(?=${NUMBER}${UNIT})${GLUE}|=${GLUE}(?= *(?:$|%|\\relax)))`,
  'my',
);

/** Commands that print their last argument. Unknown commands inside a sentence are treated likewise. */
export const TEXT_STYLE_COMMAND =
  /^(?:emph|text[a-z]+|underline|uline|hl|mbox|href|hyperref|foreignlanguage|alert|structure|only|onslide|uncover|visible|action|alt|temporal)$/;
/** Commands that print a name, a number or code. */
export const PLACEHOLDER_COMMAND =
  /^(?:(?:[cCvV]|eq|[aA]uto|page|name|sub)?ref|[cC]ite(?:t|alt|author|year|title|online|authoronline|asnoun|A)|[tT]extcite|newcite|texttt|url|path|mintinline|ensuremath|[gG]ls(?:pl)?|ac[slfp]?)$/;
/** The commands of `siunitx`, which print all their arguments. */
export const QUANTITY_COMMAND = /^(?:(?:SI|qty|num)(?:range|list|product)?|si|unit|ang)$/;
export const CITATION_COMMAND = /cite/i;

/** Maps each accent command to its Unicode combining mark. */
export const ACCENT_COMMANDS = createMap({
  '`': '\u0300',
  "'": '\u0301',
  '^': '\u0302',
  '~': '\u0303',
  '=': '\u0304',
  u: '\u0306',
  '.': '\u0307',
  '"': '\u0308',
  r: '\u030a',
  H: '\u030b',
  v: '\u030c',
  d: '\u0323',
  c: '\u0327',
  k: '\u0328',
});

/** Commands that produce a letter. A following space only terminates the command name. */
export const LETTER_COMMANDS = createMap({
  i: 'ı',
  ss: 'ß',
  o: 'ø',
  O: 'Ø',
  l: 'ł',
  L: 'Ł',
  ae: 'æ',
  AE: 'Æ',
  oe: 'œ',
  OE: 'Œ',
  aa: 'å',
  AA: 'Å',
});

export const SYMBOL_COMMANDS = createMap({
  dots: '…',
  ldots: '…',
  textellipsis: '…',
  textendash: '–',
  textemdash: '—',
  textquotedblleft: '“',
  textquotedblright: '”',
  textquoteleft: '‘',
  textquoteright: '’',
  textquotesingle: "'",
  guillemotleft: '«',
  guillemotright: '»',
  textbackslash: '\\',
  textasciitilde: '~',
  textdegree: '°',
  textordmasculine: 'º',
  textordfeminine: 'ª',
  S: '§',
  pounds: '£',
  euro: '€',
  copyright: '©',
  slash: '/',
  TeX: 'TeX',
  LaTeX: 'LaTeX',
  quad: ' ',
  qquad: ' ',
  hfill: ' ',
  newline: ' ',
  linebreak: ' ',
});

/** The output of ligatures, active characters and control symbols. */
export const LIGATURES_AND_ESCAPES = createMap({
  '``': '“',
  "''": '”',
  '`': '‘',
  '---': '—',
  '--': '–',
  '~': ' ',
  '\\ ': ' ',
  '\\\n': '\n',
  '\\,': ' ',
  '\\;': ' ',
  '\\:': ' ',
  '\\%': '%',
  '\\&': '&',
  '\\$': '$',
  '\\#': '#',
  '\\_': '_',
  '\\{': '{',
  '\\}': '}',
});

/** Whether the tables above classify the command. A document that redefines one changes only its style. */
export function isBuiltInCommand(name: string): boolean {
  return (
    [OUT_OF_FLOW_COMMANDS, NON_PRINTING_COMMANDS, DECLARATION_COMMANDS].some((names) => names.has(name)) ||
    SECTIONING_COMMANDS.includes(name) ||
    PLACEHOLDER_COMMAND.test(name) ||
    /^(?:cite[a-z]*|item|par|begin|end)$/.test(name)
  );
}

/**
 * Regular expression source that matches the name of a command that may affect the block structure. Excluding
 * the commonest inline commands keeps a scan of the whole document within the regular expression engine.
 */
export const STRUCTURAL_COMMAND_PATTERN = String.raw`(?!(?:emph|text(?:bf|it|tt|sc)|cite[pt]?|ref|label)\b)[a-zA-Z]+`;
