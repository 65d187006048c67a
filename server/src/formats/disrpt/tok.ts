import type { AnnotatedDocument } from '../../discourse/types';
import { getMisc, readConllu, type TreebankDocument } from '../conllu';
import { FormatError } from '../format-error';
import { collapseWhitespace, findFirstDataLine, formatTsvRow, joinLines } from '../lines';
import { getExplicitConnectives } from '../pdtb/senses';
import { throwRowError } from '../row-errors';
import { containsParagraphBreak } from '../rst/segments';
import { createSourceData, getSourceRecords } from '../source-records';
import { tokenizeAtAnnotations } from '../tokens';
import { decodeTokenTags, encodeTokenTags, hasConnectiveTagsOf2023 } from './token-tags';

/** The columns between FORM and MISC. */
const EMPTY_COLUMNS = Array<string>(7).fill('_');

export function looksLikeTok(content: string): boolean {
  return /^\d+(?:-\d+)?(?:\t[^\t]+){9}$/.test(findFirstDataLine(content));
}

export function readTok(content: string, name: string, onRowError = throwRowError): AnnotatedDocument[] {
  const documents = readConllu(content, onRowError);
  if (documents.length === 0) throw new FormatError('expected at least one token');
  // The tags of 2023 leave a document without connectives unmarked.
  const defaultConnectives = hasConnectiveTagsOf2023(content) ? [] : undefined;
  return documents.map((document) => {
    const decoded = decodeTokenTags(document, name);
    return {
      ...decoded,
      connectives: decoded.connectives ?? defaultConnectives,
      formatData: createSourceData('tok', joinLines(getTokLines(document))),
    };
  });
}

/** Returns the lines of a `.tok` document unchanged, and converts those of a CoNLL-U document. */
function getTokLines({ lines, sentences }: TreebankDocument): readonly string[] {
  const hasSyntax = sentences.some((words) => words.some(({ head }) => head >= 0));
  const restartsIds = lines.filter((line) => line.startsWith('1\t')).length > 1;
  return hasSyntax || restartsIds ? flattenSentences(lines) : lines;
}

/** Numbers the words through the document, and removes sentence breaks, syntax and empty nodes. */
function flattenSentences(lines: readonly string[]): string[] {
  let wordCount = 0;
  const rows = lines.flatMap((line) => {
    if (/^\s*(?:#|$)/.test(line)) return /^\s*#\s*new(?:doc|par)(?:\s|_id|$)/.test(line) ? line : [];
    const cells = line.split('\t');
    if (cells[0].includes('.')) return [];
    const [firstId, lastId = firstId] = cells[0].split('-').map(Number);
    const id = cells[0].includes('-') ? `${wordCount + 1}-${wordCount + 1 + lastId - firstId}` : ++wordCount;
    return [id, cells[1], ...EMPTY_COLUMNS, getMisc(cells) || '_'].join('\t');
  });
  return [...rows, ''];
}

/** `SpaceAfter=No` and `# newpar` preserve the spacing of untokenised text. */
export function writeTok(document: AnnotatedDocument): string {
  const source = getSourceRecords(document, 'tok');
  if (source) return source.content;
  const { name, text, units, senses, connectives = senses && getExplicitConnectives(senses) } = document;
  const tokens = tokenizeAtAnnotations(document);
  const eduTags = units && encodeTokenTags(tokens, 'units', units);
  const connectiveTags = connectives && encodeTokenTags(tokens, 'connectives', connectives);
  const rows = tokens.flatMap(({ start, end }, index) => {
    const hasNoSpaceAfter = tokens.at(index + 1)?.start === end;
    const misc = [hasNoSpaceAfter && 'SpaceAfter=No', eduTags?.[index], connectiveTags?.[index]].filter(
      Boolean,
    );
    const row = formatTsvRow([index + 1, text.slice(start, end), ...EMPTY_COLUMNS, misc.join('|')]);
    return index > 0 && containsParagraphBreak(text.slice(tokens[index - 1].end, start))
      ? ['# newpar', row]
      : [row];
  });
  return joinLines([`# newdoc id = ${collapseWhitespace(name)}`, ...rows, '']);
}
