// Finds the connectives of a document that has a tree but no annotation of them.
import { NO_CONSTRAINTS } from '../../discourse/constraints';
import { DocumentAnalysis } from '../../discourse/document-analysis';
import type { Engine } from '../../discourse/engine';
import { getDisrptClass } from '../../discourse/labels';
import type { AnnotatedDocument, PdtbRelation } from '../../discourse/types';
import { containsParagraphBreak } from '../../formats/rst/segments';
import { type Range, shiftRange } from '../../text/range';
import { normalizeWording } from './matches';

export type DetectedConnective = Pick<PdtbRelation, 'connective' | 'arg1' | 'arg2'>;

/** A run of EDUs that ends like a sentence. The indices are inclusive. */
export interface Sentence extends Range {
  readonly firstUnit: number;
  readonly lastUnit: number;
}

/** Bounds the work in a text without punctuation. */
const MAX_SENTENCE_UNITS = 20;
const SENTENCE_END_PATTERN = /[.!?…][\s"'”’»)\]]*$/;

export function listSentences({ text, units = [] }: AnnotatedDocument): Sentence[] {
  const sentences: Sentence[] = [];
  let firstUnit = 0;
  units.forEach(({ end }, lastUnit) => {
    const nextUnit = units.at(lastUnit + 1);
    if (
      !nextUnit ||
      lastUnit + 1 - firstUnit >= MAX_SENTENCE_UNITS ||
      SENTENCE_END_PATTERN.test(text.slice(Math.max(0, end - 8), end)) ||
      containsParagraphBreak(text.slice(end, nextUnit.start))
    ) {
      sentences.push({ firstUnit, lastUnit, start: units[firstUnit].start, end });
      firstUnit = lastUnit + 1;
    }
  });
  return sentences;
}

/**
 * Analyses one sentence, after the preceding EDU as a possible Arg1. A search therefore costs only the sentences that
 * can match, and a sentence has the same connectives in every search.
 */
export async function predictConnectives(
  { text, units = [], tokenised }: AnnotatedDocument,
  sentence: Sentence,
  engine: Engine,
  signal: AbortSignal,
): Promise<DetectedConnective[]> {
  const { start } = units[Math.max(0, sentence.firstUnit - 1)];
  const block = { start, text: text.slice(start, sentence.end).replace(/\s/g, ' ') };
  const analysis = await engine.analyze([block], NO_CONSTRAINTS, signal, { tokenised });
  const senses = new DocumentAnalysis(text, analysis).getSenses().map(({ sense }) => sense);
  return senses.filter(
    ({ connective }, index) =>
      connective.length > 0 &&
      connective[0].start >= sentence.start &&
      senses.findIndex((other) => other.connective.at(0)?.start === connective[0].start) === index,
  );
}

/**
 * For a language without a model: takes every occurrence of `wordings` for a connective between its EDU and the previous
 * one, or the next one if it opens a sentence whose first EDU is a satellite of what follows.
 */
export function findWordings(
  { text, units = [], relations = [] }: AnnotatedDocument,
  sentence: Sentence,
  wordings: readonly string[],
): DetectedConnective[] {
  const phrases = wordings.map((wording) => normalizeWording(wording).split(' '));
  return units.slice(sentence.firstUnit, sentence.lastUnit + 1).flatMap((unit, index) => {
    const unitIndex = sentence.firstUnit + index;
    const words = [...text.slice(unit.start, unit.end).matchAll(/[\p{L}\p{N}\p{M}]+/gu)];
    const keys = words.map(([word]) => normalizeWording(word));
    return words.flatMap(({ index: start }, wordIndex) => {
      const phrase = phrases.find((parts) =>
        parts.every((part, offset) => keys[wordIndex + offset] === part),
      );
      if (!phrase) return [];
      const lastWord = words[wordIndex + phrase.length - 1];
      const opensSentence = index === 0 && wordIndex === 0 && unitIndex < sentence.lastUnit;
      const next = opensSentence ? relations.find(({ boundary }) => boundary === unitIndex + 1) : undefined;
      const isPreposed =
        next?.nuclearity === 'SN' &&
        next.left[0] === unitIndex &&
        getDisrptClass(next.relation) !== 'attribution';
      return {
        connective: [shiftRange({ start, end: lastWord.index + lastWord[0].length }, unit.start)],
        arg1: isPreposed ? [units[unitIndex + 1]] : units.slice(Math.max(0, unitIndex - 1), unitIndex),
        arg2: [unit],
      };
    });
  });
}
