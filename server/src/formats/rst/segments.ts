import type { AnnotatedDocument } from '../../discourse/types';
import { isTokenised } from '../../text/alignment';
import type { Range } from '../../text/range';
import { collapseWhitespace } from '../lines';
import { binarizeTrees, type NaryNode } from './nary-tree';

export const PARAGRAPH_BREAK = '\n\n';

export function containsParagraphBreak(gap: string): boolean {
  return /\n[^\S\n]*\n/.test(gap);
}

/** Whether `text` starts with punctuation that takes no preceding space. */
export function startsWithPunctuation(text: string): boolean {
  return /^[,.;:]/.test(text);
}

/** The text of an EDU with collapsed white space, and the separator that follows it. */
export interface EduSegment {
  readonly words: string;
  readonly separator: '' | ' ' | typeof PARAGRAPH_BREAK;
}

export function buildTreeDocument(name: string, segments: readonly EduSegment[], roots: readonly NaryNode[]) {
  return { name, ...joinSegments(segments), relations: binarizeTrees(roots).relations };
}

/** Returns the concatenation of `segments`, and their ranges in it. */
export function joinSegments(segments: readonly EduSegment[]) {
  let text = '';
  const units = segments.map(({ words }, index): Range => {
    text += (index > 0 ? segments[index - 1].separator : '') + words;
    return { start: text.length - words.length, end: text.length };
  });
  return { text, tokenised: isTokenised(text), units };
}

export function getEduSegments({ text, units = [] }: AnnotatedDocument): EduSegment[] {
  return units.map(({ start, end }, index) => {
    const gap = text.slice(end, units.at(index + 1)?.start ?? end);
    return {
      words: collapseWhitespace(text.slice(start, end)),
      separator: containsParagraphBreak(gap) ? PARAGRAPH_BREAK : gap ? ' ' : '',
    };
  });
}
