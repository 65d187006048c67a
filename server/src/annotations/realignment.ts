// Finds annotations whose offsets are unknown: after loading, or after their text was replaced, cut or pasted.
import { findIndexAtOffset } from '../text/range';
import type { Annotation } from './annotation';
import type { DocumentWords, WordCursor } from './document-words';
import { type EduMatch, getAnchorWords, getSearchSize, matchEdus } from './edu-matching';
import {
  type AlignmentParagraph,
  alignSentences,
  type IndexedSentence,
  type SentenceAlignment,
  SentenceIndex,
} from './sentence-alignment';
import { matchWords, splitKeyedWords } from './words';

/** How many sentences may have been inserted between a boundary's two EDUs. */
const MAX_INSERTED_SENTENCES = 12;

/** The offsets, in sentences, of an annotation's own sentence and of its context. */
const PASSAGE_DISTANCES = [-2, -1, 0, 1, 2];

/** Aligns the text that each annotation was last found in with one version of a document. */
export class Realigner {
  private readonly alignments = new Map<readonly AlignmentParagraph[], SentenceAlignment>();

  constructor(private readonly document: DocumentWords) {}

  findEdus(annotation: Annotation): EduMatch | undefined {
    const { document } = this;
    const { paragraphs, paragraphIndex, offset } = annotation.position;
    const [source, target] = [SentenceIndex.of(paragraphs), SentenceIndex.of(document.blocks)];
    const { best, unambiguous } = this.getAlignment(paragraphs);
    const alignment = paragraphs[paragraphIndex].mayOmitCopies ? best : unambiguous;
    const sourceIndex = source.findSentence(paragraphIndex, offset);
    const targetIndex = alignment.get(sourceIndex);
    if (targetIndex === undefined) return undefined;

    const { start, end } = source.sentences[sourceIndex];
    const sourceWords = splitKeyedWords(paragraphs[paragraphIndex].text.slice(start, end));
    const sourceBoundary = Math.max(0, findIndexAtOffset(sourceWords, offset - start));
    const [first, last] = this.getCursors(target.sentences[targetIndex]);
    const targetWords = document.getWords(first.blockIndex).slice(first.wordIndex, last.wordIndex);
    const pair = matchWords(sourceWords, targetWords).find(([index]) => index >= sourceBoundary);
    const boundary = pair ? targetWords[pair[1]] : last;

    const anchorWords = getAnchorWords(annotation.anchor);
    const rightWindow = document.readForward(boundary, getSearchSize(anchorWords.right));
    const matchLeftBefore = (leftEnd: WordCursor) =>
      matchEdus(
        annotation,
        document,
        document.readBackward(leftEnd, getSearchSize(anchorWords.left)),
        rightWindow,
      );
    const previousIndex = sourceBoundary === 0 ? (alignment.get(sourceIndex - 1) ?? Infinity) : Infinity;
    const insertedCount = targetIndex - previousIndex - 1;
    const isSeparated = insertedCount > 0 && insertedCount <= MAX_INSERTED_SENTENCES;
    return matchLeftBefore(isSeparated ? this.getCursors(target.sentences[previousIndex])[1] : boundary);
  }

  /** Whether the document has several copies of the annotated sentence, which alignment cannot tell apart. */
  isAmbiguous({ position: { paragraphs, paragraphIndex, offset } }: Annotation): boolean {
    const { best, unambiguous } = this.getAlignment(paragraphs);
    const index = SentenceIndex.of(paragraphs).findSentence(paragraphIndex, offset);
    return best.has(index) && !unambiguous.has(index);
  }

  /** Whether the document has most of the sentences around an annotation, even if its EDUs are rewritten. */
  hasPassage({ position: { paragraphs, paragraphIndex, offset } }: Annotation): boolean {
    const source = SentenceIndex.of(paragraphs);
    const alignment = this.getAlignment(paragraphs).best;
    const index = source.findSentence(paragraphIndex, offset);
    const distances = PASSAGE_DISTANCES.filter((distance) => source.hasNeighbor(index, distance));
    return 2 * distances.filter((distance) => alignment.has(index + distance)).length > distances.length;
  }

  /** Returns how many sentences of the document have the same words as the annotated one. */
  countCopies({ position: { paragraphs, paragraphIndex, offset } }: Annotation): number {
    const source = SentenceIndex.of(paragraphs);
    const { key } = source.sentences[source.findSentence(paragraphIndex, offset)];
    return SentenceIndex.of(this.document.blocks).byKey.get(key)?.length ?? 0;
  }

  private getAlignment(paragraphs: readonly AlignmentParagraph[]): SentenceAlignment {
    const alignment =
      this.alignments.get(paragraphs) ??
      alignSentences(SentenceIndex.of(paragraphs), SentenceIndex.of(this.document.blocks));
    this.alignments.set(paragraphs, alignment);
    return alignment;
  }

  private getCursors({ paragraphIndex: blockIndex, start, end }: IndexedSentence): [WordCursor, WordCursor] {
    const words = this.document.getWords(blockIndex);
    return [
      { blockIndex, wordIndex: findIndexAtOffset(words, start) },
      { blockIndex, wordIndex: findIndexAtOffset(words, end - 1) + 1 },
    ];
  }
}
