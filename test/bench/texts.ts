import { readFileSync } from 'node:fs';
import type { MarkupName } from '../../server/src/text/markup/registry';

const PARAGRAPHS_PER_SECTION = 10;

/** Writes a paragraph on one line of a markup, with about one word in ten marked up. */
const MARKUP_FORMATTERS: Record<MarkupName, (paragraph: string) => string> = {
  plain: (paragraph) => paragraph,
  markdown: (paragraph) =>
    paragraph.replace(/ (\w{9}) /g, ' *$1* ').replace(/ (\w{10}) /g, ' [$1](notes.md) '),
  quarto: (paragraph) =>
    paragraph.replace(/ (\w{9}) /g, ' [$1]{.mark} ').replace(/ (\w{10}) /g, ' $1 [@key] '),
  rmarkdown: (paragraph) => paragraph.replace(/ (\w{9}) /g, ' *$1* ').replace(/ (\w{10}) /g, ' `r $1` '),
  mdx: (paragraph) =>
    paragraph
      .replace(/[{<]/g, '\\$&')
      .replace(/ (\w{9}) /g, ' *$1* ')
      .replace(/ (\w{10}) /g, ' <Term id={1}>$1</Term> '),
  typst: (paragraph) =>
    paragraph
      .replace(/[#$*_@<`\\[\]/]/g, '\\$&')
      .replace(/ (\w{9}) /g, ' _$1_ ')
      .replace(/ (\w{10}) /g, ' $1 @key '),
  restructuredtext: (paragraph) =>
    paragraph.replace(/ (\w{9}) /g, ' *$1* ').replace(/ (\w{10}) /g, ' `$1 <notes.html>`_ '),
  latex: (paragraph) =>
    paragraph
      .replace(/[%$&#_{}]/g, '\\$&')
      .replace(/ (\w{9}) /g, ' \\emph{$1} ')
      .replace(/ (\w{10}) /g, ' $1~\\cite{key} '),
};
const HEADINGS: Record<MarkupName, string> = {
  plain: '',
  markdown: '# More',
  quarto: '# More',
  rmarkdown: '# More',
  mdx: '# More',
  typst: '= More',
  restructuredtext: '.. rubric:: More',
  latex: '\\section{More}',
};

/** A corpus with one paragraph per line, from which texts of any size and markup are generated. */
export class TextSample {
  private readonly paragraphs: readonly string[];

  constructor(file: string) {
    this.paragraphs = readFileSync(file, 'utf8')
      .split('\n')
      .filter((line) => line.trim());
  }

  hasWordCount(wordCount: number): boolean {
    return this.getLeadingParagraphs(wordCount).length < this.paragraphs.length;
  }

  getLines(wordCount: number, markup: MarkupName = 'plain'): string[] {
    if (markup === 'plain') return this.getLeadingParagraphs(wordCount);
    return this.getLeadingParagraphs(wordCount).flatMap((paragraph, index) => [
      ...(index % PARAGRAPHS_PER_SECTION === 0 ? [HEADINGS[markup]] : []),
      MARKUP_FORMATTERS[markup](paragraph),
      '',
    ]);
  }

  /** Splits the first `wordCount` words into `chunkCount` texts. */
  getChunks(wordCount: number, chunkCount: number): string[] {
    const lines = this.getLeadingParagraphs(wordCount);
    const getChunkStart = (chunkIndex: number) => Math.floor((chunkIndex * lines.length) / chunkCount);
    return Array.from({ length: chunkCount }, (_, chunkIndex) =>
      lines.slice(getChunkStart(chunkIndex), getChunkStart(chunkIndex + 1)).join('\n'),
    );
  }

  private getLeadingParagraphs(wordCount: number): string[] {
    let total = 0;
    return this.paragraphs.filter(
      (paragraph) => total <= wordCount && (total += paragraph.split(/\s+/).length) <= wordCount,
    );
  }
}

export function isParagraph(line: string): boolean {
  return !['', ...Object.values(HEADINGS)].includes(line);
}

export const formatWordCount = (wordCount: number) => `${wordCount.toLocaleString('en')} words`;
