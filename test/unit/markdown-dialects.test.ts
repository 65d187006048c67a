import { describe, expect, test } from 'vitest';
import { MARKUPS } from '../../server/src/text/markup/registry';
import { expectMarkupProse, parseBlocks } from '../support/markup';

describe('HTML in Markdown', () => {
  test.each([
    [
      'text after a tag',
      '<img src="a.png" align="left">\nIt sails.\n\n<br>\nIt stops.',
      'It sails. ¶ It stops.',
    ],
    ['details', '<details>\n<summary>Times</summary>\nIt *sails*.\n</details>\nB.', 'Times ¶ It sails. ¶ B.'],
    ['indented children', '<div>\n    <div class="a">\n        A.\n    </div>\n    B.\n</div>', 'A. ¶ B.'],
    ['indented code in details', '<details>\n\n    make all\n\nA.\n\n</details>', 'A.'],
    ['block elements on one line', '<ul><li>A.</li><li>B.</li></ul><p>C.</p>', 'A. ¶ B. ¶ C.'],
    ['a block tag in code', 'Type `<p>` here.', 'Type <p> here.'],
    ['an inline tag on its own line', 'It sails\n<img src="a.png">\ndaily.', 'It sails daily.'],
    ['a tag on several lines', '<img\n  src="a.png"\n  alt="A > B."\n/>\nA.', 'A.'],
    ['text after a comment', '<!-- No.\n\nNo. --> It sails.', 'It sails.'],
    ['a table', '<table>\n<tr><td>\n\nNo.\n\n</td></tr>\n</table>\nA.', 'A.'],
    ['a script', '<script>\nlet a;\n\nlet b;\n</script>\nA.', 'A.'],
    ['code inside an element', '<div>\n<pre>\nmake\n\nall\n</pre>\nA.\n</div>', 'A.'],
    ['a directive inside an element', '<div>\nA.\n<!-- discourse: off -->\nB.\n</div>', 'A.'],
    ['an unclosed table', '<table>\n<tr>\n\nA.', 'A.'],
    ['an unclosed comment in an item', '- A.\n  <!-- to do\n\nB.', 'A. ¶ B.'],
  ])('%s', (_, source, expected) => expectMarkupProse('markdown', source, expected));

  test('a heading element has the role of a heading', async () => {
    const blocks = await parseBlocks('markdown', '<h2 align="center">Times</h2>\nIt sails.');
    expect(blocks.map(({ role }) => role)).toEqual([
      { kind: 'heading', level: 2 },
      { kind: 'paragraph', level: 0 },
    ]);
  });
});

describe('MkDocs and callouts', () => {
  test.each([
    [
      'admonitions',
      '!!! danger "Deep water"\n\n    A.\n\n    B.\n\n!!! tip\n    C.\n\nD.',
      'A. ¶ B. ¶ C. ¶ D.',
    ],
    [
      'collapsible blocks and tabs',
      '???+ note\n\n    === "One"\n\n        A.\n\n    === "Two"\n\n\t\tB.',
      'A. ¶ B.',
    ],
    ['code in an admonition', '!!! note\n\n        make\n\n    ```\n    a\n\n    b\n    ```\n    A.', 'A.'],
    ['an admonition in an item', '1.  A.\n\n    !!! note\n        B.\n\n2.  C.', 'A. ¶ B. ¶ C.'],
    ['code after an admonition', '!!! note\n    A.\n\nB.\n\n    make', 'A. ¶ B.'],
    ['an empty admonition', '!!! note "Tit\n\nA.', 'A.'],
    ['a PyMdown block', '/// note | Title\n    open: true\n\nA.\n///', 'A.'],
    ['mkdocstrings', '::: ferry.sail\n    options:\n      members: true\n\nA.', 'A.'],
    ['snippets and abbreviations', '[TOC]\n\n--8<-- "a.md"\n\nA.\n*[RIB]: Rigid boat', 'A.'],
    ['a definition list', 'Ferry\n:   It sails.\n\n    It stops.', 'Ferry ¶ It sails. ¶ It stops.'],
    ['keys and marks', 'Press ++ctrl+s++ ==*now*== or ^^later^^.', 'Press ctrl+s now or later.'],
    ['operators', 'If a == b == c, use C++ or C++.', 'If a == b == c, use C++ or C++.'],
    ['CriticMarkup', 'It {--never --}{++often++} sails{>>sure?<<}.', 'It often sails.'],
    ['emoji and icons', ':material-ferry:{ .lg } It sails :ship::+1:.', 'It sails.'],
    ['colons that are no emoji', 'At 10:30:15 call a::b::c.', 'At 10:30:15 call a::b::c.'],
    ['attributes', '![A](a.png){height=2cm}\n\nSee [it](a.md){ target="_blank" }.\n{: .lead }', 'See it.'],
    ['a callout with a title', '> [!faq]+ Tickets\n> It sails.', 'It sails.'],
    ['a callout with a sentence', '> [!NOTE] It sails.', 'It sails.'],
  ])('%s', (_, source, expected) => expectMarkupProse('markdown', source, expected));
});

describe('site templates', () => {
  test.each([
    ['a paired shortcode', '{{< hint warning >}}\nIt sails.\n{{< /hint >}}\nB.', 'It sails. ¶ B.'],
    ['a paired inline shortcode', 'It {{< mark >}}sails{{< /mark >}} {{% b %}}on{{% /b %}}.', 'It sails on.'],
    ['code in a shortcode', '{{< highlight go >}}\nvar a\n\nvar b\n{{< /highlight >}}\nA.', 'A.'],
    [
      'code and comments in Liquid',
      '{% highlight c %}\nint a;\n\nint b;\n{% endhighlight %}\n{%- comment -%}\nNo.\n{% endcomment %}\nA.',
      'A.',
    ],
    ['a condition', '{% if page.open %}\nA.\n{% endif %}', 'A.'],
    [
      'link targets',
      'See [A]({{ "/a" | url }}), [B]({{< ref "b" >}}#c) or [C]({% link c.md %}).\n\n[d]: {{ site.url }}/d',
      'See A, B or C.',
    ],
    ['unclosed code', '{% highlight c %}\nint a;\n\nA.', 'A.'],
  ])('%s', (_, source, expected) => expectMarkupProse('markdown', source, expected));
});

describe.each(['quarto', 'rmarkdown'] as const)('%s', (markup) => {
  test.each([
    [
      'metadata and a chunk',
      '---\nformat: html\n---\n\nA.\n\n```{r a, echo=FALSE}\n#| label: b\n\nsum(x)\n```\n\n---\nnocite: a\n---',
      'A.',
    ],
    ['divs', ':::: {.columns}\n::: {.callout-tip}\n## Times {-}\nA.\n:::\n::::\nB.', 'Times ¶ A. ¶ B.'],
    ['spans', 'It [sails]{.mark} [*on*]{lang="en"} H~2~O.', 'It sails on H2O.'],
    ['labelled math', 'A.\n$$\nx\n$$ {#eq-a}\nB.\n\n$$y$$ {#eq-b}', 'A. ¶ B.'],
    [
      'raw LaTeX',
      '\\newpage\n\n\\begin{center}\na\n\nb\n\\end{center}\nIt sails\\index{a} `\\hfill`{=latex}on.',
      'It sails on.',
    ],
    ['shortcodes', '{{< include _a.qmd >}}\n\nA.\n\n. . .\n\n{{< pagebreak >}}', 'A.'],
    ['a footnote with a link', 'It sails^[See [a](b.html).] on.', 'It sails on.'],
    ['a captioned table', '| a |\n|---|\n| b |\n\n: Times {#tbl-a}\n\nA.', 'A.'],
    ['a grid table', '+-----+---+\n| One | b |\n+=====+===+\n\nTable: Times\n\nA.', 'A.'],
    ['a simple table', 'Port   Time\n-----  ----\nNorth  noon\n\nA.', 'A.'],
    [
      'a multiline table',
      '-----------\nPort   Time\n-----  ----\nNorth  noon\n\nSouth  dusk\n-----------\n\nA.',
      'A.',
    ],
  ])('%s', (_, source, expected) => expectMarkupProse(markup, source, expected));

  test('a reference, inline code or a variable is one noun', async () => {
    const source = '@lee:20 and @fig-a.b show `r n` in \\@ref(tab:c) by {{< var who >}}, says a@b.org.';
    const [{ text }] = await parseBlocks(markup, source);
    expect(text).toBe('Foo and Foo show Foo in Foo by Foo, says a@b.org.');
  });
});

describe.each(['markdown', 'mdx'] as const)('JSX in %s', (markup) => {
  test.each([
    ['imports', "import Map from './map';\nimport {\n  A,\n} from 'a'\n\nA.", 'A.'],
    ['an export', "export const B = () => {\n  const a = '}';\n\n  return a;\n\n};\n\nA.", 'A.'],
    ['comments', '{/* No.\n\nNo. */}\n\nIt sails {/* no */}on.', 'It sails on.'],
    ['an on/off directive', 'A.\n\n{/* discourse: off */}\n\nB. {/* discourse: on */} C.', 'A. ¶ C.'],
    [
      'nested children',
      '<Tabs>\n  <Tab id="a">\n\n    A.\n\n    - B.\n    ```\n    c\n    ```\n  </Tab>\n  <Tab>\n    C.\n  </Tab>\n</Tabs>',
      'A. ¶ B. ¶ C.',
    ],
    [
      'expressions in attributes',
      '<Card\n  rows={[{ a: "}" },\n\n{ b: (x) => x > 1 }]}\n  {...rest}\n>\n  A.\n</Card>',
      'A.',
    ],
    ['inline elements', 'It <Ui.Tip style={{ top: 1 }}>sails</Ui.Tip> <>on</>.', 'It sails on.'],
    ['a code component', '<CodeBlock>\n{`a\n\nb`}\n</CodeBlock>\n\nA.', 'A.'],
    ['a directive', ':::tip[Times]\nA.\n:::\n\n::video{#a}', 'A.'],
    ['an incomplete tag', '<Card title="Ti\n  A.', 'A.'],
    ['an unclosed expression', '<Card rows={[\n\nA.\n\nexport const a = {\n\nB.', 'A. ¶ B.'],
  ])('%s', (_, source, expected) => expectMarkupProse(markup, source, expected));
});

test.each([
  [
    'markdown',
    'import duties rose, and\n\nexport prices fell.',
    ['import duties rose, and', 'export prices fell.'],
  ],
  ['markdown', 'Take {a, b}.\n\n    Code.', ['Take {a, b}.']],
  [
    'mdx',
    "It has {rows.map((row) => { return row; })}{' '}seats.\n\n    No code.",
    ['It has Foo seats.', 'No code.'],
  ],
  ['mdx', '{rows.map((row) => (\n\n<Row>No.</Row>\n))}\n\n{name} sails.', ['Foo sails.']],
] as const)('%s reads %j as %j', async (markup, source, expected) => {
  expect((await parseBlocks(markup, source)).map(({ text }) => text)).toEqual(expected);
});

test.each(['markdown', 'mdx'] as const)(
  'in %s, each prefix reads the same with and without the cache',
  async (markup) => {
    const source =
      'import A from "a";\n\n!!! note\n    A.\n\n<B c={{ d: 1 }}>\n  B. {/* e */}\n</B>\n\n{% comment %}\nf\n\ng\n{% endcomment %}\n\n<table>\n\nh\n</table>\n';
    const readBlocks = await MARKUPS[markup].createReader();
    for (let length = 0; length <= source.length; length++) {
      const text = `${source.slice(0, length)}\n\nIt sails.`;
      const blocks = readBlocks(text);
      expect(blocks).toEqual(await parseBlocks(markup, text));
      expect(blocks.at(-1)?.text).toBe('It sails.');
    }
  },
);
