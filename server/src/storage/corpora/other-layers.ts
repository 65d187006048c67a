// Corpora keep tokens, syntax, coreference and metadata beside their discourse annotations, often in the same file types.
import { parse } from 'node:path';
import type { AnnotatedDocument } from '../../discourse/types';
import { catchInputError, InputError } from '../../errors/input-error';
import { namesPairColumns } from '../../formats/pairs/csv-reader';
import { CORPUS_FORMATS, detectFormat } from '../../formats/registry';
import { readFilePrefix } from '../files/read-files';

const DISCOURSE_TAG_PATTERN = /(?:Seg|Conn)=/i;

export function hasDiscourseLayer(document: AnnotatedDocument): boolean {
  const { units, relations, senses, connectives, confirmations } = document;
  return !!(units ?? relations ?? senses ?? connectives ?? confirmations);
}

/** Tells a damaged annotation file from a file of another layer, given that reading `path` failed. */
export function classifyUnreadableFile(path: string): 'annotations' | 'tokens' | 'spreadsheet' {
  const prefix = catchInputError(() => readFilePrefix(path));
  if (prefix instanceof InputError) return 'annotations';
  const format = detectFormat(parse(path).ext, prefix);
  if (format === CORPUS_FORMATS.tok && !DISCOURSE_TAG_PATTERN.test(prefix)) return 'tokens';
  return format === CORPUS_FORMATS.csv && !format.matches(prefix) && !namesPairColumns(prefix)
    ? 'spreadsheet'
    : 'annotations';
}
