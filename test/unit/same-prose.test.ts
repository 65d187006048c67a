import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import type { Engine } from '../../server/src/discourse/engine';
import { decodeText } from '../../server/src/storage/files/decoding';
import { ModelRegistry } from '../../server/src/storage/models/model-registry';
import { MARKUP_NAMES, type MarkupName } from '../../server/src/text/markup/registry';
import type { Range } from '../../server/src/text/range';
import { analyzeWithEngine } from '../support/english';
import { createFakeTransformer } from '../support/fake-inference';
import { parseBlocks } from '../support/markup';
import { getPropertyTestOptions } from '../support/property-test-options';

/** For each language, paragraphs of several sentences, with accents, straight quotes and no other markup. */
const SAMPLES: Record<string, readonly string[]> = {
  en: [
    'When the bridge opened, the council expected that the ferry would lose its passengers. However, ticket sales rose, because cyclists match the bridge too windy to use.',
    'The café on the quay stayed open all winter. Its owner said, "We won\'t close while the boat runs." She hired a cook to meet the demand.',
    'If the council pays for a new engine, the boat can run for years. Some members want to sell it instead, although nobody has made an offer.',
  ],
  pt: [
    'Quando a ponte foi inaugurada, a prefeitura esperava que a balsa perdesse os passageiros. No entanto, a venda de bilhetes aumentou, porque os ciclistas acharam a ponte ventosa demais.',
    'O café do cais ficou aberto o inverno inteiro. A dona disse: "Não fecharemos enquanto houver um copo d\'água." Ela dedicou-se à cozinha para atender à procura.',
    'Se a câmara pagar um motor novo, o barco poderá navegar por anos. Alguns vereadores querem vendê-lo, embora ninguém tenha feito uma oferta.',
  ],
  tr: [
    'Köprü açılınca belediye feribotun yolcusuz kalacağını düşündü. Ancak bisikletliler köprüyü fazla rüzgârlı buldukları için bilet satışları arttı.',
    'İskeledeki küçük kahve bütün kış açık kaldı. Işıklar sönerken sahibi, "Tekne İzmir\'e gitse de kapatmayız," dedi. Talebi karşılamak için bir aşçı tuttu.',
    'Belediye yeni bir motor alırsa tekne yıllarca çalışabilir. Kimse teklif vermemiş olmasına rağmen bazı üyeler onu satmak istiyor.',
  ],
};

const registry = new ModelRegistry('server/models');

const MARKDOWN_INLINE_MARKUP = ['*@*', '**@**', '[@](a.md)', '@[^1]', '<b>@</b>', '@<!--so-->'];
const CODE_FENCE = '```because\nwe left, so they stayed\n```';

/** Inline markup around a word (@) that does not change the prose. */
const INLINE_MARKUP: Record<MarkupName, readonly string[]> = {
  plain: ['@'],
  markdown: MARKDOWN_INLINE_MARKUP,
  quarto: [...MARKDOWN_INLINE_MARKUP, '[@]{.mark}'],
  rmarkdown: ['*@*', '@\\index{so}'],
  mdx: ['*@*', '<Tip>@</Tip>', '@{/*so*/}'],
  typst: ['#emph[@]', '#link("a.org")[@]', '@#footnote[So.];', '@/*so*/'],
  restructuredtext: ['*@*', '**@**', '`@ <a.html>`_', '@ [#f]_'],
  latex: ['\\emph{@}', '{\\bf{}@}', '\\href{a.org}{@}', '@\\footnote{So.}', '@\\cite{a}', '@\\label{b}'],
};
/** Non-prose content between paragraphs. */
const SEPARATORS: Record<MarkupName, string> = {
  plain: '\n',
  markdown: CODE_FENCE,
  quarto: CODE_FENCE,
  rmarkdown: CODE_FENCE,
  mdx: CODE_FENCE,
  typst: CODE_FENCE,
  restructuredtext: '.. code:: because\n\n   we left, so they stayed',
  latex: '\\begin{lstlisting}[language=because]\nwe left, so they stayed\n\\end{lstlisting}',
};

const ANY_STYLE = fc.record({
  layout: fc.oneof(
    fc.constantFrom('blank lines', 'no blank lines', 'code blocks'),
    fc.integer({ min: 50, max: 100 }),
  ),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  encoding: fc.constantFrom('utf8', 'utf16le', 'utf16be'),
  byteOrderMark: fc.boolean(),
  accents: fc.constantFrom('NFC', 'NFD'),
  curlyQuotes: fc.boolean(),
  doubleSpaces: fc.boolean(),
  /** Each number selects a word, a space or a boundary. */
  markedUpWords: fc.array(fc.nat(), { maxLength: 12 }),
  nonBreaking: fc.array(fc.nat(), { maxLength: 4 }),
  emoji: fc.array(fc.nat(), { maxLength: 2 }),
});
type TypingStyle = typeof ANY_STYLE extends fc.Arbitrary<infer T> ? T : never;

function replaceSelected(
  text: string,
  pattern: RegExp,
  selectors: readonly number[],
  getReplacement: (match: string, selector: number) => string,
): string {
  const count = text.match(pattern)?.length ?? 0;
  let index = -1;
  return text.replace(pattern, (match) => {
    index++;
    const selector = selectors.find((candidate) => candidate % count === index);
    return selector === undefined ? match : getReplacement(match, selector);
  });
}

/** Writes the paragraphs in `style`, and round-trips them through its encoding. */
function renderDocument(paragraphs: readonly string[], markup: MarkupName, style: TypingStyle): string {
  const { layout } = style;
  const separator =
    { 'no blank lines': '\n', 'code blocks': `\n\n${SEPARATORS[markup]}\n\n` }[String(layout)] ?? '\n\n';
  const templates = INLINE_MARKUP[markup];
  let text = paragraphs.join('¶');
  text = replaceSelected(
    text,
    /[,.] /g,
    style.emoji,
    (mark, selector) => mark + ['😀 ', '👩‍🔬 ', '❤️ '][selector % 3],
  );
  text = replaceSelected(text, /(?<=[ ¶])\p{L}+(?=[ ,.])/gu, style.markedUpWords, (word, selector) =>
    templates[selector % templates.length].replace('@', word),
  );
  text = replaceSelected(text, / /g, style.nonBreaking, () => '\u00a0');
  if (style.curlyQuotes) {
    text = text.replaceAll("'", '’').replace(/"(.*?)"/g, markup === 'latex' ? "``$1''" : '“$1”');
  }
  if (style.doubleSpaces) text = text.replaceAll('. ', '.  ');
  text = text.replaceAll('¶', separator);
  if (typeof layout === 'number') {
    text = text.replace(new RegExp(`(?=.{${layout + 1}})(.{1,${layout}}) +(?![ <])`, 'g'), '$1\n');
  }
  text = `${text}\n`.replaceAll('\n', style.lineEnd).normalize(style.accents);
  return decodeText(
    iconv.encode(text, style.encoding, { addBOM: style.byteOrderMark || style.encoding !== 'utf8' }),
    'sample',
  );
}

/** Returns the analysis with each range replaced by the letters of its quote. */
async function summarizeAnalysis(markup: MarkupName, text: string, engine: Engine) {
  const analysis = await analyzeWithEngine(engine, text, { blocks: await parseBlocks(markup, text) });
  const { units, relations, senses } = analysis.flatten();
  const getLetters = (ranges: readonly Range[]) =>
    analysis.quoteRanges(ranges).normalize().replace(/\P{L}/gu, '');
  return {
    units: units.map((unit) => getLetters([unit])),
    // Read from the source text, to detect shifted offsets.
    initials: units.map(({ start }) => text[start].normalize('NFD')[0].replace(/[“`]/, '"')),
    relations,
    senses: senses.map(({ connective, arg1, arg2, ...sense }) => ({
      ...sense,
      ranges: [connective, arg1, arg2].map(getLetters),
    })),
  };
}

describe.each(Object.entries(SAMPLES))(
  'the same prose gives the same analysis in %s',
  (language, paragraphs) => {
    async function checkStyles(markup: MarkupName, engine: Engine, runCount: number): Promise<void> {
      const expected = await summarizeAnalysis('plain', paragraphs.join('\n\n'), engine);
      const property = fc.property(ANY_STYLE, async (style) => {
        const text = renderDocument(paragraphs, markup, style);
        expect(await summarizeAnalysis(markup, text, engine), text).toEqual(expected);
      });
      await fc.assert(property, getPropertyTestOptions(runCount));
    }

    test.each(MARKUP_NAMES)('in any typing style and encoding of %s', async (markup) =>
      checkStyles(markup, await registry.getEngine(language), 150),
    );
    // The fake model hashes its input, so any difference in the subwords changes the analysis.
    test.each(MARKUP_NAMES)('with the transformer engine, in %s', (markup) =>
      checkStyles(markup, createFakeTransformer(language), 8),
    );
  },
);
