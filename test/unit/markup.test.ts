import { describe, expect, test } from 'vitest';
import { detectMarkup } from '../../server/src/text/markup/registry';
import { analyzeMarkup, expectMarkupProse } from '../support/markup';

describe('Markdown', () => {
  test.each([
    ['front matter', '---\ntitle: A ferry\ntags:\n  - boats\n---\nIt sails.', 'It sails.'],
    ['TOML front matter', '+++\ntitle = "A ferry"\n+++\nIt sails.', 'It sails.'],
    ['prose between thematic breaks', '---\nIt sails.\n\n---\nIt stops.', 'It sails. ¶ It stops.'],
    [
      'a code fence and its info string',
      'Run:\n```because python\nx = 1\n\ny = 2\n```\nDone.',
      'Run: ¶ Done.',
    ],
    ['indented code', 'Run:\n\n    make all\n\nDone.', 'Run: ¶ Done.'],
    ['display math', 'So\n$$\na = b\n$$\nDone.\n\n$$c$$\n\n\\[\nd\n\\]', 'So ¶ Done.'],
    ['a table', 'See:\n\n| a | b |\n| - | - |\n| It sails. | c |\n\nDone.', 'See: ¶ Done.'],
    ['HTML', '<pre>\nHidden.\n</pre>\n\nIt <b>sails</b><br>on<!-- not -->.', 'It sails on.'],
    ['emphasis', 'It *really* **does**, ~~or~~ _so_ we hear.', 'It really does, or so we hear.'],
    ['links', 'See [the *map*](a.md "Map") or [this][1].\n\n[1]: b.md', 'See the map or this.'],
    ['wiki links', 'See [[Maps]] or [[a/b#c|the plan]] ![[boat.png]].', 'See Maps or the plan.'],
    ['URLs', 'See <https://a.org> or www.a.org/_x_/y.', 'See https://a.org or www.a.org/_x_/y.'],
    ['an image', 'It sails ![a boat](a.png).\n\n[![badge](b.svg)](c)', 'It sails.'],
    ['literal brackets', 'It [sale [sic]](a.md) [*on*].', 'It sale [sic] [on].'],
    [
      'footnotes and citations',
      'It sails[^1] daily [see @lee, p. 3].\n\n[^1]: Not\n  always.',
      'It sails daily.',
    ],
    ['entities and escapes', 'Caf&eacute; &amp; bar&nbsp;\\*5\\*', 'Café & bar *5*'],
    ['inline code and math', 'Call `a.b()` if $x *y* z$ holds.\n\n`alone`', 'Call a.b() if $x *y* z$ holds.'],
    ['prices', 'It is $5 *or* $10.', 'It is $5 or $10.'],
    [
      'a multi-line block quote',
      '> [!NOTE]\n> It sails\n> > on\\\n> > and  \n> > on.',
      'It sails ¶ on and on.',
    ],
    ['headings', '# One #\n\nTwo {#two}\n---\n- [x] Three', 'One ¶ Two ¶ Three'],
    ['one sentence per line', 'It sails.\nIt stops.', 'It sails. It stops.'],
    ['an on/off directive', 'A.\n\n<!-- discourse: off -->\n\nB.\n\n<!-- discourse: on -->\nC.', 'A. ¶ C.'],
    ['an inline on/off directive', 'A. <!-- discourse: off --> B. <!-- discourse: on --> C.', 'A. ¶ C.'],
    ['a directive in code', 'Type `<!-- discourse: off -->` here.', 'Type <!-- discourse: off --> here.'],
    ['unclosed emphasis', 'It *sails on.\n\nIt `stops.', 'It sails on. ¶ It stops.'],
    ['an unclosed link and formula', 'It [sails $on.\n\nIt] stops$.', 'It [sails $on. ¶ It] stops$.'],
    ['an unclosed fence', 'A.\n\n```js\nx = 1\n\nB.', 'A. ¶ B.'],
    ['an unclosed comment', 'A.\n\n<!-- to do\n\nB.', 'A. ¶ B.'],
    ['unclosed display math', 'A.\n\n$$\nx\n\nB.', 'A. ¶ B.'],
    ['unclosed front matter', '---\ntitle: A ferry\n\nB.', 'B.'],
  ])('%s', (_, source, expected) => expectMarkupProse('markdown', source, expected));
});

describe('LaTeX', () => {
  const { raw } = String;
  test.each([
    [
      'the preamble',
      '\\title{No}\nNor this.\n\\begin{document}\n\\maketitle\nYes.\n\\end{document}\nNo.',
      'Yes.',
    ],
    ['comments', 'It is 5\\% % so far\n% \\begin{figure}\nof all.\n%\n\nDone.', 'It is 5% of all. ¶ Done.'],
    [
      'styles',
      raw`It \emph{really \textbf{does}}, {\it we} \textcolor{red}{hear}.`,
      'It really does, we hear.',
    ],
    ['links', raw`See \href{a.org/b%20c}{the map} or \url{a.org/%7e}.`, 'See the map or a.org/%7e.'],
    ['citations', raw`It sails~\citep[p.~3]{a,b}. \citet{c} agrees.`, 'It sails. [c] agrees.'],
    ['a citation as a subject', raw`\citeonline{a} e \citeA{b} dizem.`, '[a] e [b] dizem.'],
    ['arguments without braces', 'A.\n\\input ch/one\n\\vskip 2em plus 1fil\nB \\else c\\fi.', 'A. B c.'],
    ['a long table', raw`A. \begin{longtblr}{ll}a & b\end{longtblr} B.`, 'A. ¶ B.'],
    ['references', raw`See Table~\ref{tab:a}\label{b}.`, 'See Table [tab:a].'],
    ['a footnote', 'It sails\\footnote{Not {always}.\n\nAsk.} daily.', 'It sails daily.'],
    [
      'accents',
      raw`caf\'e a\c{c}\~ao \c Sil\^{e} \u{g}\i{}k \.Izmir s\'{\i} a\ss e`,
      'café ação Şilê ğık İzmir sí aße',
    ],
    [
      'ligatures and escapes',
      "``It's `so'\\,''---A \\& B\\dots\\\\[2pt]\\enquote{Go}",
      "“It's ‘so' ”—A & B… “Go”",
    ],
    [
      'inline math and code',
      raw`If $a.b$ or \(c\), type \verb|%$| or \texttt{x\_y}.`,
      raw`If $a.b$ or \(c\), type %$ or x_y.`,
    ],
    ['display math', 'A \\[x\\] B $$y$$ C\n\\begin{align*}\nz\n\n\\end{align*}\nD', 'A ¶ B ¶ C ¶ D'],
    ['code', 'A.\n\\begin{verbatim}\n{ $ \\end{document}\n\nx\n\\end{verbatim}\nB.', 'A. ¶ B.'],
    [
      'a table',
      raw`A. \begin{table}[h]\begin{tabular}{ll}a & b\end{tabular}\caption{C}\end{table} B.`,
      'A. ¶ B.',
    ],
    [
      'prose environments',
      raw`\begin{abstract}A.\end{abstract}\begin{theorem}[Lee]B.\end{theorem}`,
      'A. ¶ B.',
    ],
    [
      'headings and items',
      raw`\section*[S]{A \emph{b}}\label{c}\begin{itemize}\item[x] C\end{itemize}`,
      'A b ¶ C',
    ],
    ['definitions', '\\newcommand{\\a}[1]{\\begin{figure}\n\nNo}\\def\\b#1{No}\nYes.', 'Yes.'],
    ['unknown commands', '\\banner{wide}\nWe ran \\tool{} on \\term{ferries}.', 'We ran tool on ferries.'],
    ['an \\iffalse branch', 'A.\n\\iffalse\nNo.\n\nNo.\n\\fi\nB.', 'A. ¶ B.'],
    ['an on/off directive', 'A.\n% discourse: off\nB.\n\nC.\n% discourse: on\nD.', 'A. ¶ D.'],
    [
      'an unclosed group',
      'It \\emph{sails \\cite{le on.\n\nIt \\footnote{ stops.',
      'It sails on. ¶ It stops.',
    ],
    ['unclosed math', 'If $x rises, $y$ falls.\n\nIt \\[ stops.', 'If x rises, $y$ falls. ¶ It stops.'],
    [
      'an unclosed environment',
      '\\begin{equation}\nx\n\nA.\n\\begin{equation}y\\end{equation}\nB.',
      'A. ¶ B.',
    ],
    ['an incomplete \\begin', 'A.\n\n\\begin{equ\n\nB.\n\n\\begin\n\nC.', 'A. ¶ B. ¶ C.'],
    ['an unclosed heading', '\\section{Ferr\nIt sails.', 'Ferr ¶ It sails.'],
  ])('%s', (_, source, expected) => expectMarkupProse('latex', source, expected));
});

test.each([
  [
    'markdown',
    'We ran `a. If b` [*because*](a.md) caf&eacute;s[^1] had shut.',
    '`a. If b`',
    '](a.md) caf&eacute;s[^1]',
  ],
  [
    'latex',
    "We ran $a. If b$ \\emph{because} caf\\'es\\footnote{No.} had shut.",
    '$a. If b$',
    "} caf\\'es\\footnote{No.}",
  ],
] as const)(
  'in %s, source ranges include inner markup but no leading or trailing markup',
  async (markup, text, code, innerMarkup) => {
    const { units, senses } = (await analyzeMarkup(markup, text)).flatten();
    const sourceTexts = [...units, ...senses[0].connective].map(({ start, end }) => text.slice(start, end));
    expect(sourceTexts).toEqual([
      `We ran ${code}`,
      expect.stringMatching(/^because.* had shut\.$/),
      'because',
    ]);
    expect(sourceTexts[1]).toContain(innerMarkup);
  },
);

test.each([
  ['a.MD', '', 'markdown'],
  ['a.tex', 'unknown', 'latex'],
  ['a.txt', 'markdown', 'markdown'],
  ['a.md', 'plaintext', 'plain'],
  ['-', '', 'plain'],
  ['a.qmd', 'plaintext', 'quarto'],
  ['a.Rmd', '', 'rmarkdown'],
  ['a.mdx', 'markdown', 'mdx'],
  ['Untitled-1', 'mdx', 'mdx'],
  ['a.ipynb', 'markdown', 'markdown'],
])('detectMarkup(%j, %j) returns %s', (path, languageId, expected) =>
  expect(detectMarkup(path, languageId)).toBe(expected),
);
