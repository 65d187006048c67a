// Readers keep offsets in a document's text only, so positions in its file are recovered on demand.
import type { AnnotatedDocument } from '../../discourse/types';
import { catchInputError, InputError } from '../../errors/input-error';
import { readConllu } from '../../formats/conllu';
import { getSourceRecords } from '../../formats/source-records';
import { escapeXml } from '../../formats/xml';
import type { FilePosition, SourcedDocument } from '../../queries/search/hits';
import { createRangeAligner } from '../../text/alignment';
import { findIndexAtOffset } from '../../text/range';
import { readTextFile } from '../files/read-files';
import { containsRawText } from './corpus-output';
import type { DocumentSource } from './document-sources';
import type { LoadedFile } from './corpus-files';

type Locator = SourcedDocument['locateOffset'];

export function createPositionLocator(content: string): (offset: number) => FilePosition {
  const lines = [{ start: 0 }];
  for (const { index, 0: lineBreak } of content.matchAll(/\r\n|\r|\n/g)) {
    lines.push({ start: index + lineBreak.length });
  }
  return (offset) => {
    const index = findIndexAtOffset(lines, offset);
    return { line: index + 1, column: offset - lines[index].start + 1 };
  };
}

/** Maps the offsets of `document`, which may be merged, to the file of `source`. For a stand-off format that is the raw text. */
export function createFileLocator(
  source: DocumentSource,
  document: AnnotatedDocument,
  encoding?: string,
): Locator {
  let locateInSource: Locator | undefined;
  let alignRange: ReturnType<typeof createRangeAligner> | undefined;
  return (offset) => {
    locateInSource ??= createSourceLocator(source, encoding);
    if (source.document.text === document.text) return locateInSource(offset);
    alignRange ??= createRangeAligner(document.text, source.document.text);
    return locateInSource(alignRange({ start: offset, end: offset + 1 }).start);
  };
}

function createSourceLocator({ file, document }: DocumentSource, encoding?: string): Locator {
  const { path } = file;
  const rawTextPath = file.inputPaths.slice(1).find((candidate) => containsRawText(candidate, document.text));
  if (rawTextPath !== undefined) {
    const locatePosition = createPositionLocator(document.text);
    return (offset) => ({ path: rawTextPath, ...locatePosition(offset) });
  }
  const content = openFile(file, encoding);
  if (getSourceRecords(document, 'tok')) {
    const words =
      content
        .getTreebank()
        .find(({ text }) => text === document.text)
        ?.sentences.flat() ?? [];
    return (offset) => {
      const word = words.at(Math.max(0, findIndexAtOffset(words, offset)));
      return { path, ...(word && { line: word.line, column: 1 }) };
    };
  }
  const findOffset = createOffsetFinder(document, content.text);
  return (offset) => {
    const fileOffset = findOffset(offset);
    return { path, ...(fileOffset !== undefined && content.locatePosition(fileOffset)) };
  };
}

interface OpenedFile {
  readonly text: string;
  readonly locatePosition: (offset: number) => FilePosition;
  readonly getTreebank: () => ReturnType<typeof readConllu>;
}

/** The documents of one file are consecutive, so one entry suffices. */
let lastOpened: { readonly file: WeakRef<LoadedFile>; readonly content: OpenedFile } | undefined;

function openFile(file: LoadedFile, encoding?: string): OpenedFile {
  if (lastOpened?.file.deref() === file) return lastOpened.content;
  const result = catchInputError(() => readTextFile(file.path, { encoding }));
  const text = result instanceof InputError ? '' : result;
  let treebank: ReturnType<typeof readConllu> | undefined;
  const content = {
    text,
    locatePosition: createPositionLocator(text),
    getTreebank: () => (treebank ??= readConllu(text, () => undefined)),
  };
  lastOpened = { file: new WeakRef(file), content };
  return content;
}

/** In characters: enough to identify an EDU, and few enough to rarely contain an escape. */
const PREFIX_LENGTH = 40;
/** The greatest distance between consecutive EDUs at which the second is preferred in its literal spelling. */
const NEAR_DISTANCE = 2000;
const MAX_AMBIGUOUS_LENGTH = 10;

/** Finds the EDUs in `content` in order. Without EDUs, finds the words at the offset. */
function createOffsetFinder({ text, units, confirmations }: AnnotatedDocument, content: string) {
  const starts = (units ?? confirmations)?.map(({ start }) => start);
  if (!starts) return (offset: number) => findExcerpt(content, text.slice(offset, offset + PREFIX_LENGTH), 0);
  let cursor = 0;
  const anchors = starts.flatMap((start, index) => {
    const excerpt = text.slice(start, starts.at(index + 1)).trimEnd();
    const fileOffset = findExcerpt(content, excerpt.slice(0, PREFIX_LENGTH), cursor);
    if (fileOffset !== undefined) cursor = fileOffset + (units ? excerpt.length : 1);
    return { start, fileOffset };
  });
  return (offset: number) => {
    const { start = 0, fileOffset } = anchors.at(Math.max(0, findIndexAtOffset(anchors, offset))) ?? {};
    if (fileOffset === undefined) return undefined;
    const prefix = text.slice(start, offset);
    if (content.startsWith(prefix, fileOffset)) return fileOffset + prefix.length;
    const escapedPrefix = escapeXml(prefix);
    return fileOffset + (content.startsWith(escapedPrefix, fileOffset) ? escapedPrefix.length : 0);
  };
}

function findExcerpt(content: string, excerpt: string, from: number): number | undefined {
  // The first EDU may follow a long header.
  const nearby = content.slice(from, from === 0 ? undefined : from + NEAR_DISTANCE);
  const literalIndex = findLiteral(nearby, excerpt) ?? findLiteral(nearby, escapeXml(excerpt));
  if (literalIndex !== undefined) return from + literalIndex;
  // Between its words a file may have line breaks, entities or tags.
  const words = excerpt.match(/[\p{L}\p{N}]+/gu)?.slice(0, 4);
  if (!words) return undefined;
  const pattern = new RegExp(
    words.join(String.raw`(?:[^\p{L}\p{N}<&\\]|[<&\\]|&#?\w{1,8};|\\\w|<[^<>]{1,200}>){1,60}`),
    'gu',
  );
  pattern.lastIndex = from;
  return pattern.exec(content)?.index;
}

/** A short EDU such as "1" also occurs in tags, but after a quotation mark or a letter. */
function findLiteral(content: string, literal: string): number | undefined {
  for (
    let index = content.indexOf(literal);
    literal && index >= 0;
    index = content.indexOf(literal, index + 1)
  ) {
    if (literal.length > MAX_AMBIGUOUS_LENGTH || !/[\w"<]/.test(content.charAt(index - 1))) return index;
  }
  return undefined;
}
