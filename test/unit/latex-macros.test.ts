import { describe, expect, test } from 'vitest';
import { createLatexReader } from '../../server/src/text/markup/latex';
import { listLatexIncludes, loadLatexPreamble } from '../../server/src/text/markup/latex-includes';
import { expectProse, formatRoles } from '../support/expect-prose';

const { raw } = String;

function checkProse(_: string, source: string, expected: string): void {
  expectProse(createLatexReader(), source, expected);
}

describe('TeX syntax', () => {
  test.each([
    [
      'a comment inside a word',
      'It sta%\n  % note\n  ys here % so\nnow%\n\nDone.',
      'It stays here now ¶ Done.',
    ],
    [
      'a comment before punctuation',
      'It sails\\footnote{x}%\n. It is slow%\n\\footnote{y}, too.',
      'It sails. It is slow, too.',
    ],
    ['a comment between arguments', 'See \\href{a.org}%\n  {the map}\\footnote%\n{No.}.', 'See the map.'],
    [
      'item overlays',
      raw`\begin{itemize}[<+->]\item<1-> A.\item<2->[x] B.\item[y]<+-|alert@+> C.\end{itemize}`,
      'A. ¶ B. ¶ C.',
    ],
    [
      'command overlays',
      raw`It \alert<2>{sails} \textbf<3,5>{on}\pause{} \onslide<4->\color<2>{red}daily.`,
      'It sails on daily.',
    ],
    [
      'a frame',
      '\\begin{frame}<2>[t]{Title}\n\\frametitle{Why?}\n\\only<3>{Check the hull}\n\\end{frame}',
      'Check the hull',
    ],
    ['a comparison that is no overlay', raw`It has \LaTeX<3 and more> 2.`, 'It has LaTeX<3 and more> 2.'],
    [
      'assignments',
      '\\parskip 1em plus 2pt\n\\looseness=-1 It \\mygap=2.5cm sails.\n\\mycount=3\n\\catcode`\\@=11 \\let\\a=\\b Yes.',
      'It sails. Yes.',
    ],
    ['boxes and rules', raw`\hrule height 1pt \hbox to 3cm{It sails.} \advance\hsize by -2em`, 'It sails.'],
    ['an equals sign after a macro', raw`We asked \N=5 people.`, 'We asked N=5 people.'],
    [
      'quantities',
      raw`Add \qty{3}{\milli\litre} at \SIrange{10}{20}{\celsius}.`,
      'Add 3 millilitre at 10–20 celsius.',
    ],
    ['false conditions', 'A.\n\\if0\nNo.\n\\fi\n\\ifnum 0=1 No.\\fi B.', 'A. B.'],
    [
      'an else branch',
      raw`It \iffalse sinks \ifx\a\b no\else no\fi\else sails\fi\iftrue{} on\else no\fi.`,
      'It sails on.',
    ],
    [
      'an unknown condition',
      raw`\ifx\a\undefined It sails.\fi \ifnum\value{page}>2 It stops.\fi`,
      'It sails. It stops.',
    ],
    ['a constant switch', raw`\newif\ifold \newif\ifnew \newtrue \ifold No.\fi\ifnew A.\else No.\fi`, 'A.'],
    ['a switch that a macro sets', raw`\newif\iffinal \def\final{\finaltrue} \iffinal A.\fi`, 'A.'],
    [
      'a switch that an option sets',
      raw`\newif\iffinal \DeclareOption{f}{\finaltrue}\begin{document}\iffinal A.\else B.\fi`,
      'A. B.',
    ],
    [
      'a matrix in inline math',
      raw`Let $A=\begin{pmatrix}1\end{pmatrix}$ hold.`,
      raw`Let $A=\begin{pmatrix}1\end{pmatrix}$ hold.`,
    ],
    [
      'display math between inline formulas',
      raw`If $ a $ \begin{align}x\end{align} for~$b$.`,
      'If $ a $ ¶ for $b$.',
    ],
    ['the end of input', 'A.\n\\endinput\nNo.', 'A.'],
    ['minted code', raw`Call \mintinline{py}|f{| or \mintinline{py}{g}.`, 'Call f{ or g.'],
    [
      'package environments',
      raw`A.\begin{empheq}{align}x\end{empheq}\begin{BVerbatim}y\end{BVerbatim}\begin{rubycode}z\end{rubycode}B.`,
      'A. ¶ B.',
    ],
    [
      'an unknown table',
      raw`A.\begin{grades}Ann & 3 \\ Bob & 4\end{grades}\begin{aside}B \& C \\ D.\end{aside}`,
      'A. ¶ B & C D.',
    ],
  ])('%s', checkProse);
});

describe("the document's own definitions", () => {
  test.each([
    [
      'equation shorthands',
      raw`\newcommand{\beq}{\begin{eqnarray*}}\def\eeq{\end{eqnarray*}} So \beq x = y \eeq holds.`,
      'So ¶ holds.',
    ],
    [
      'a shorthand closed by \\end',
      raw`\def\bm{\[} \newcommand\ba{\begin{align}} A \bm x \] B \ba y \end{align} C`,
      'A ¶ B ¶ C',
    ],
    [
      'a delimited parameter',
      raw`\def\ba#1\ea{\begin{align}#1\end{align}} So \ba x = y \ea holds.`,
      'So ¶ holds.',
    ],
    [
      'a use before the definition',
      raw`\def\go{\beq\small}\def\beq{\begin{equation}}\def\eeq{\end{equation}} A \go x \eeq B`,
      'A ¶ B',
    ],
    [
      'display math as an argument',
      raw`\newcommand{\eq}[2][]{\begin{equation}#2\label{#1}\end{equation}} So \eq[a]{x = y} holds.`,
      'So ¶ holds.',
    ],
    [
      'a figure',
      raw`\newcommand{\fig}[2]{\begin{figure}\caption{#2}\end{figure}} A. \fig{a.png}{A boat.} B.`,
      'A. ¶ B.',
    ],
    [
      'a hidden argument',
      '\\newcommand{\\drop}[1]{}\\def\\fn#1{\\footnote{#1}} It \\drop{no.\n\nNo} sails\\fn{No.}.',
      'It sails.',
    ],
    [
      'a printed first argument',
      raw`\newcommand{\edit}[2]{\emph{#1}\todo{#2}} It \edit{sails}{sank} on.`,
      'It sails on.',
    ],
    [
      'two printed arguments',
      raw`\NewDocumentCommand{\pair}{s m O{x} m}{#2 #4} It \pair{sails}{on}.`,
      'It sails on.',
    ],
    ['an alias', raw`\let\fn\footnote \newcommand{\code}{\lstinline} Call \code|a_b|\fn{No.}.`, 'Call a_b.'],
    ['a declaration', raw`\newcommand{\red}{\color{red}} It {\red sails}.`, 'It sails.'],
    [
      'a redefined built-in command',
      raw`\renewcommand{\section}[1]{} \def\footnote#1{#1} \section{A} B\footnote{No}.`,
      'A ¶ B.',
    ],
    [
      'a math environment',
      '\\newenvironment{eqs}[1]\n  {\\begin{center}\\begin{align}}% start\n  {\\end{align}\\end{center}}\nA \\begin{eqs}{a} x \\end{eqs} B',
      'A ¶ B',
    ],
    [
      'an environment in command form',
      raw`\newenvironment{eq}{\equation}{\endequation} A \begin{eq} x \end{eq} B`,
      'A ¶ B',
    ],
    [
      'an environment that collects its body',
      raw`\NewEnviron{eq}{\[\BODY\]}\NewDocumentEnvironment{tb}{b}{\begin{tabular}{l}#1\end{tabular}}{} A \begin{eq}x\end{eq}\begin{tb}y\end{tb} B`,
      'A ¶ B',
    ],
    [
      'listings',
      raw`\lstnewenvironment{term}[1][]{\lstset{#1}}{}\DefineVerbatimEnvironment{out}{Verbatim}{}\newminted[py]{python}{} A \begin{term}ls\end{term}\begin{out}x\end{out}\begin{py}y\end{py} B`,
      'A ¶ B',
    ],
    [
      'prose environments',
      raw`\newenvironment{framed}{\begin{tabular}{|p{5cm}|}}{\end{tabular}}\newtheorem{procedure}{Procedure} \begin{framed}A.\end{framed}\begin{procedure}B.\end{procedure}`,
      'A. ¶ B.',
    ],
    [
      'a definition in a comment or listing',
      '% \\def\\a#1{}\n\\begin{verbatim}\\def\\a#1{}\\end{verbatim} It \\a{sails}.',
      'It sails.',
    ],
    ['recursive definitions', raw`\def\a{\b}\def\b{\a}\def\x#1{\x{#1}} It \x{sails}.`, 'It sails.'],
    ['an unclosed shorthand', '\\def\\beq{\\begin{equation}} A \\beq x\n\nB.', 'A ¶ B.'],
  ])('%s', checkProse);

  test('math and code macros are one noun', () => {
    const source = raw`\newcommand{\m}[1]{$#1$}\def\cmd#1{{\tt #1}} If \m{a, but b} holds, run \cmd{make. It}.`;
    expect(createLatexReader()(source).map(({ text }) => text)).toEqual(['If Foo holds, run Foo.']);
  });

  test('list and heading macros give roles', () => {
    const source = raw`\def\bn{\begin{enumerate}}\def\en{\end{enumerate}}\newcommand{\head}[1]{\subsection{#1}}
      \newlist{points}{itemize}{2} \head{A} \bn \item B \begin{points}\item C\end{points} \en D`;
    expect(formatRoles(createLatexReader()(source))).toEqual([
      'heading 3: A',
      'item 1#: B',
      'item 2: C',
      'paragraph 0: D',
    ]);
  });

  test('a changed definition or preamble applies to unchanged paragraphs', () => {
    const readBlocks = createLatexReader();
    const readProse = (definition: string, preamble?: string) =>
      readBlocks(`${definition}\n\nIt \\x{never} sails.`, preamble)[0].text;
    expect(readProse('')).toBe('It never sails.');
    expect(readProse(raw`\def\x#1{}`)).toBe('It sails.');
    expect(readProse('', raw`\def\x#1{$#1$}`)).toBe('It Foo sails.');
    expect(readProse(raw`\def\x#1{#1}`, raw`\def\x#1{$#1$}`)).toBe('It never sails.');
  });
});

describe('included files', () => {
  const createFileReader = (files: Record<string, string>) => (path: string) =>
    new Map(Object.entries(files)).get(path);
  const DEFINITION = raw`\def\drop#1{}`;
  const BODY = raw`It \drop{never} sails.`;

  test.each([
    [
      '\\input',
      raw`\input{setup/a}\begin{document}`,
      { 'setup/a.tex': raw`\input setup/b`, 'setup/b.tex': DEFINITION },
    ],
    ['a local package', raw`\usepackage[x]{amsmath, own}\begin{document}`, { 'own.sty': DEFINITION }],
    ['a cycle', raw`\input{a.tex}\begin{document}`, { 'a.tex': raw`\input{./a}${DEFINITION}` }],
    [
      'a root comment',
      '% !TEX root = ../main.tex \r\n',
      { '../main.tex': raw`\input{defs}\begin{document}`, '../defs.tex': DEFINITION },
    ],
    ['subfiles', raw`\documentclass[../main]{subfiles}\begin{document}`, { '../main.tex': DEFINITION }],
  ])('the preamble is read through %s', (_, start, files) => {
    const text = start + BODY;
    expect(createLatexReader()(text, loadLatexPreamble(text, createFileReader(files)))[0].text).toBe(
      'It sails.',
    );
  });

  test('commented, absolute and computed paths are not read', () => {
    const readPaths: string[] = [];
    loadLatexPreamble(
      '% \\input{a}\n\\input{/b}\\input{C:/c}\\input{\\dir/d}\\input{e}',
      (path) => void readPaths.push(path),
    );
    expect(readPaths).toEqual(['e.tex']);
  });

  test('the body lists its files in reading order, without tables, comments and repeats', () => {
    const text = raw`\input{defs}\begin{document}\include{ch/one}\begin{table}\input{rows}\end{table}
      \iffalse\input{old}\fi \drop{\input{old}} \import{ch/}{two} \input{lost} \input{ch/one}\end{document}`;
    const { files, missingPaths } = listLatexIncludes(
      text,
      createFileReader({
        'main.tex': text,
        'defs.tex': DEFINITION,
        'ch/one.tex': raw`\input{ch/part}\input{main}`,
        'ch/part.tex': 'A.',
        'ch/two.tex': raw`\input{end}`,
        'ch/end.tex': 'B.',
        'rows.tex': 'a & b',
        'old.tex': 'C.',
      }),
    );
    expect(files.map(({ path }) => path)).toEqual(['ch/one.tex', 'ch/part.tex', 'ch/two.tex', 'ch/end.tex']);
    expect(missingPaths).toEqual(['lost.tex']);
  });
});
