// Converts between an annotation file and annotations. A written file contains only text of the current document.
import { group, range } from 'd3-array';
import { formatLensEntry, hasDetails } from '../formats/lens/entry';
import { getSuggestions, hasLabels, LINE_MARKS } from '../formats/lens/line';
import {
  COMPLETE_DIRECTIVE,
  COMPLETE_DIRECTIVE_PATTERN,
  formatLanguageDirective,
  formatLensHeader,
  type LensFile,
  type LocatedLensLine,
  parseLens,
  PASSAGE_SEPARATOR,
} from '../formats/lens/parser';
import { formatParagraphLines, type LineStart } from '../formats/lens/writer';
import { splitNumberedLines } from '../formats/lines';
import type { ProseBlock } from '../text/prose-block';
import { type Annotation, isConfirmedAnnotation, type LineMarking } from './annotation';
import type { EduMatch } from './edu-matching';
import { type AlignmentParagraph, SentenceIndex } from './sentence-alignment';

/** Declares that no two passages are versions of the same text. Without it, each passage is aligned on its own. */
const DISJOINT_DIRECTIVE = '# passages: disjoint';
const DIRECTIVE = /^#\s*(?:discourse-lens\s+\d|language\s*[:=]|passages: disjoint$)/i;

/** What a file contains besides annotations and their text. */
export interface AnnotationFileLayout {
  readonly leadingComments: readonly string[];
  readonly trailingComments: readonly string[];
  readonly lineEnding: string;
}

export interface ParsedAnnotations extends Pick<LensFile, 'errors'> {
  /** By line key, in file order. */
  readonly annotations: ReadonlyMap<string, Annotation>;
  readonly paragraphs: readonly AlignmentParagraph[];
  readonly layout: AnnotationFileLayout;
  /** The file is one passage, which is marked complete. */
  readonly isComplete: boolean;
}

export interface AttachedAnnotation extends EduMatch {
  readonly annotation: Annotation;
  readonly marking: LineMarking;
}

/** Returns a function that gives each line a key which does not change when other lines do. */
function createKeyGenerator(): (line: string) => string {
  const counts = new Map<string, number>();
  return (line) => {
    counts.set(line, (counts.get(line) ?? 0) + 1);
    return `${counts.get(line) ?? 0} ${line}`;
  };
}

export function parseAnnotations(content: string): ParsedAnnotations {
  const { passages, errors } = parseLens(content);
  const { commentsByLine, layout } = readComments(content);
  const isDisjoint = content.includes(DISJOINT_DIRECTIVE);
  const generateKey = createKeyGenerator();
  const annotations = new Map<string, Annotation>();
  const allParagraphs: AlignmentParagraph[] = [];
  const isAnnotation = (line: LocatedLensLine) =>
    line.mark !== LINE_MARKS.draft ||
    hasLabels(getSuggestions(line)) ||
    hasDetails(line) ||
    commentsByLine.has(line.number);

  for (const { text, lines, language } of passages) {
    const firstLines = [...lines.keys()].filter((index) => lines[index].opensParagraph);
    const lineGroups = firstLines.map((first, index) => lines.slice(first, firstLines.at(index + 1)));
    const passageParagraphs = lineGroups.map((ownLines, index) => ({
      text: text.slice(ownLines[0].start, ownLines[ownLines.length - 1].end),
      opensPassage: index === 0,
      mayOmitCopies: !isDisjoint,
    }));
    const paragraphs = isDisjoint ? allParagraphs : passageParagraphs;
    const firstIndex = isDisjoint ? allParagraphs.length : 0;
    for (const paragraph of passageParagraphs) allParagraphs.push(paragraph);

    const annotatedIndexes = [...lineGroups.keys()].filter((index) => lineGroups[index].some(isAnnotation));
    for (const [rank, index] of annotatedIndexes.entries()) {
      const before = index - 1 - (rank > 0 ? annotatedIndexes[rank - 1] : -1);
      const after = (annotatedIndexes.at(rank + 1) ?? lineGroups.length) - index - 1;
      for (const [lineRank, line] of lineGroups[index].entries()) {
        if (!isAnnotation(line)) continue;
        const { mark, height, isHeightNested, label, senses, suggested, options, links, opensParagraph } =
          line;
        const lineIndex = firstLines[index] + lineRank;
        annotations.set(generateKey(formatLensEntry(line)), {
          marking: { mark, height, isHeightNested, label, senses, suggested, options, links },
          anchor: {
            left: lineIndex > 0 ? lines[lineIndex - 1].text : '',
            right: line.text,
            opensParagraph,
            isOpenEnded: lineGroups[index].at(lineRank + 1)?.mark !== LINE_MARKS.draft,
          },
          position: {
            paragraphs,
            paragraphIndex: firstIndex + index,
            offset: line.start - lineGroups[index][0].start,
          },
          context: [before, after],
          language,
          lineNumber: line.number,
          comments: commentsByLine.get(line.number),
        });
      }
    }
  }
  const isComplete = passages.length === 1 && !!passages[0].isComplete;
  return { annotations, paragraphs: allParagraphs, layout, isComplete, errors };
}

function readComments(content: string) {
  const commentsByLine = new Map<number, string[]>();
  let leadingComments: string[] | undefined;
  let pending: string[] = [];
  for (const { number, text } of splitNumberedLines(content)) {
    const line = text.trim();
    if (line.startsWith('#') && !DIRECTIVE.test(line) && !COMPLETE_DIRECTIVE_PATTERN.test(line)) {
      pending.push(line);
    }
    if (!/^[=!&?]/.test(line)) continue;
    if (leadingComments && pending.length > 0) commentsByLine.set(number, pending);
    leadingComments ??= pending;
    pending = [];
  }
  const lineEnding = content.includes('\r\n') ? '\r\n' : '\n';
  return {
    commentsByLine,
    layout: { leadingComments: leadingComments ?? [], trailingComments: pending, lineEnding },
  };
}

/** `attached` is in text order. Returns the content and the key that `parseAnnotations` will give each annotation. */
export function formatAnnotations(
  attached: readonly AttachedAnnotation[],
  blocks: readonly ProseBlock[],
  layout: AnnotationFileLayout,
  isComplete: boolean,
): { content: string; keys: Map<Annotation, string> } {
  const byBlock = group(attached, ({ right }) => right.blockIndex);
  const edusByBlock = group(
    attached.flatMap(({ left, right }) => (left ? [left, right] : [right])),
    ({ blockIndex }) => blockIndex,
  );
  const sentenceIndex = SentenceIndex.of(blocks);
  const generateKey = createKeyGenerator();
  const keys = new Map<Annotation, string>();

  const printBlock = (blockIndex: number) => {
    const { text } = blocks[blockIndex];
    const edus = edusByBlock.get(blockIndex) ?? [];
    const byStart = new Map(byBlock.get(blockIndex)?.map((item) => [item.right.start, item]));
    const isInside = (ranges: typeof edus, offset: number) =>
      ranges.some(({ start, end }) => start < offset && offset < end);
    const skipSpace = (offset: number) => offset + text.slice(offset).search(/\S|$/);
    // Lines must align with the EDUs: an anchor is parsed from the annotation's line and the previous one.
    const offsets = new Set([
      ...byStart.keys(),
      ...[
        ...sentenceIndex.getParagraphSentences(blockIndex).map(({ start }) => start),
        ...edus.flatMap(({ start, end }) => [start, skipSpace(end)]),
      ].filter((offset) => offset < text.length && !isInside(edus, offset)),
      ...Array.from(byStart.values(), ({ right }) => skipSpace(right.end)).filter(
        (offset) => offset < text.length,
      ),
    ]);
    const starts = [...offsets]
      .sort((a, b) => a - b)
      .map((start): LineStart => ({ mark: LINE_MARKS.draft, ...byStart.get(start)?.marking, start }));
    return formatParagraphLines(text, starts).flatMap((line, index) => {
      const annotation = byStart.get(starts[index].start)?.annotation;
      if (annotation) keys.set(annotation, generateKey(line));
      return [...(annotation?.comments ?? []), ...line.split('\n')];
    });
  };

  let language = attached.at(0)?.annotation.language;
  const lines = [
    ...formatLensHeader(
      language,
      attached.map(({ marking }) => marking),
    ),
    DISJOINT_DIRECTIVE,
    ...(isComplete ? [COMPLETE_DIRECTIVE] : []),
    ...layout.leadingComments,
  ];
  for (const [rank, passage] of selectPassages(byBlock, blocks).entries()) {
    if (rank > 0) lines.push('', PASSAGE_SEPARATOR);
    const passageLanguage = passage.flatMap((index) => byBlock.get(index) ?? []).at(0)?.annotation.language;
    if (passageLanguage && passageLanguage !== language) {
      lines.push(formatLanguageDirective((language = passageLanguage)));
    }
    for (const blockIndex of passage) lines.push('', ...printBlock(blockIndex));
  }
  return { content: [...lines, ...layout.trailingComments, ''].join(layout.lineEnding), keys };
}

/**
 * Returns runs of adjacent block indexes: the annotated blocks with their context, and the blocks that repeat a
 * corrected sentence, by which alignment tells the copies apart.
 */
function selectPassages(
  byBlock: ReadonlyMap<number, AttachedAnnotation[]>,
  blocks: readonly ProseBlock[],
): number[][] {
  const sentenceIndex = SentenceIndex.of(blocks);
  const selected = new Uint8Array(blocks.length);
  const select = (index: number, before: number, after: number) =>
    selected.fill(1, Math.max(0, index - before), index + after + 1);
  const correctedKeys = new Set<string>();
  for (const [blockIndex, attached] of byBlock) {
    // Context would turn a fully annotated passage into a partial one, which cannot be scored.
    const isSegmented =
      attached[0].right.start === blocks[blockIndex].text.search(/\S/) &&
      attached.every(({ marking: { mark } }) => mark === LINE_MARKS.whole || mark === LINE_MARKS.joined);
    const margin = isSegmented ? 0 : 1;
    for (const { annotation, marking, right } of attached) {
      const [before, after] = annotation.context;
      // The first line of a passage cannot have a relation.
      select(
        blockIndex,
        Math.max(before, right === attached[0].right && marking.label ? 1 : margin),
        Math.max(after, margin),
      );
      if (!isConfirmedAnnotation(annotation)) continue;
      correctedKeys.add(sentenceIndex.sentences[sentenceIndex.findSentence(blockIndex, right.start)].key);
    }
  }
  for (const index of [...correctedKeys].flatMap((key) => sentenceIndex.byKey.get(key) ?? [])) {
    const { paragraphIndex } = sentenceIndex.sentences[index];
    if (!byBlock.has(paragraphIndex)) select(paragraphIndex, 1, 1);
  }
  const passages: number[][] = [];
  for (const index of range(blocks.length).filter((blockIndex) => selected[blockIndex])) {
    if (!selected[index - 1]) passages.push([]);
    passages[passages.length - 1].push(index);
  }
  return passages;
}
