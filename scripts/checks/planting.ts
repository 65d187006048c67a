// Plants faults in edited prose. Planting ignores what a check can detect, so a fault out of its reach is a miss.
import { group, range } from 'd3-array';
import type { RandomSource } from '../../server/src/ml/random';
import type { CheckName } from '../../server/src/queries/writing/finding';
import type { WritingLexicon } from '../../server/src/queries/writing/lexicon';
import { listTransitions, type Paragraph } from '../../server/src/queries/writing/paragraphs';
import { hasTerminalPunctuation } from '../../server/src/text/plain-text';
import type { Range } from '../../server/src/text/range';
import type { SampleText } from './texts';

export interface SegmentedText extends SampleText {
  readonly paragraphs: readonly Paragraph[];
  readonly wordCount: number;
}

interface Edit extends Range {
  readonly newText: string;
  /** A finding that starts in `newText` catches this fault. Edits with the same number are one fault. */
  readonly fault: number;
  /** The connective that a fix would offer for the original meaning. */
  readonly expectedReplacement?: string;
}

export interface PlantedText {
  readonly text: string;
  /** With ranges in `text`. */
  readonly edits: readonly Edit[];
}

const WORDS_PER_INSERTION = 400;
const RUN_LENGTHS = [2, 3, 4];

/** Draws its connectives and sentences from `texts`, so that a planted one is as frequent as in real prose. */
export class FaultPlanter {
  private readonly connectives;
  private readonly textsByGenre;

  constructor(
    texts: readonly SegmentedText[],
    private readonly lexicon: WritingLexicon,
    private readonly random: RandomSource,
  ) {
    this.connectives = texts
      .flatMap(({ paragraphs }) => listTransitions(paragraphs))
      .map(({ sentence, opener }) => ({ ...opener, prefix: sentence.text.slice(0, opener.clauseStart) }));
    this.textsByGenre = group(
      texts.filter((text) => listRunningParagraphs(text).length > 0),
      ({ genre }) => genre,
    );
  }

  plantFaults(text: SegmentedText, check: CheckName): PlantedText {
    const createEdits = {
      'connective-mismatch': () => this.swapConnectives(text),
      'repeated-connective': () => this.repeatConnective(text),
      'unlinked-sentence': () => this.insertSentences(text),
    };
    return applyEdits(text.text, createEdits[check]());
  }

  /** Replaces every unambiguous connective that opens a sentence with one of another meaning. */
  private swapConnectives({ paragraphs }: SegmentedText): Edit[] {
    return paragraphs.flatMap(({ block, sentences }) =>
      sentences.flatMap(({ start: sentenceStart, opener }) => {
        if (!opener?.meaning) return [];
        const start = block.start + sentenceStart;
        const others = this.connectives.filter(({ meaning }) => meaning && meaning !== opener.meaning);
        return {
          start,
          end: start + opener.clauseStart,
          newText: this.pickItem(others).prefix,
          fault: start,
          expectedReplacement: this.lexicon.listReplacements(opener.meaning)[0],
        };
      }),
    );
  }

  /** Opens two to four consecutive sentences of one paragraph with the same connective. */
  private repeatConnective(text: SegmentedText): Edit[] {
    const runLength = this.pickItem(RUN_LENGTHS);
    const paragraphs = listRunningParagraphs(text).filter(({ sentences }) => sentences.length > runLength);
    if (paragraphs.length === 0) return [];
    const { block, sentences } = this.pickItem(paragraphs);
    const firstIndex = this.pickItem(range(1, sentences.length - runLength + 1));
    const { prefix } = this.pickItem(this.connectives);
    return sentences
      .slice(firstIndex, firstIndex + runLength)
      .map(({ start, text: sentenceText, opener }) => {
        const clauseStart = opener?.clauseStart ?? 0;
        return {
          start: block.start + start,
          end: block.start + start + clauseStart + 1,
          newText: prefix + this.lexicon.language.toLowerCase(sentenceText[clauseStart]),
          fault: 0,
        };
      });
  }

  /** Inserts sentences of other documents of the same genre, each after a random sentence. */
  private insertSentences(text: SegmentedText): Edit[] {
    const donors = this.textsByGenre.get(text.genre)?.filter((other) => other !== text) ?? [];
    const offsets = listRunningParagraphs(text).flatMap(({ block, sentences }) =>
      sentences.filter(hasTerminalPunctuation).map(({ end }) => block.start + end),
    );
    if (donors.length === 0 || offsets.length === 0) return [];
    const chosen = new Set(
      range(Math.ceil(text.wordCount / WORDS_PER_INSERTION)).map(() => this.pickItem(offsets)),
    );
    return [...chosen].map((offset) => {
      const sentences = listRunningParagraphs(this.pickItem(donors)).flatMap(
        (paragraph) => paragraph.sentences,
      );
      const { text: inserted } = this.pickItem(sentences.filter(hasTerminalPunctuation));
      return { start: offset, end: offset, newText: ` ${inserted}`, fault: offset };
    });
  }

  private pickItem<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)];
  }
}

function listRunningParagraphs({ paragraphs }: SegmentedText): Paragraph[] {
  return paragraphs.filter(({ block, isBodyText }) => isBodyText && hasTerminalPunctuation(block));
}

function applyEdits(source: string, edits: readonly Edit[]): PlantedText {
  let text = '';
  let sourceOffset = 0;
  const shifted = edits
    .toSorted((a, b) => a.start - b.start)
    .map((edit) => {
      text += source.slice(sourceOffset, edit.start) + edit.newText;
      sourceOffset = edit.end;
      return { ...edit, start: text.length - edit.newText.length, end: text.length };
    });
  return { text: text + source.slice(sourceOffset), edits: shifted };
}
