import { join, sep } from 'node:path';
import type { AnnotatedDocument } from '../../server/src/discourse/types';
import { exportCorpus } from '../../server/src/formats/export';
import type { CorpusFormatName } from '../../server/src/formats/format-names';
import { readCorpusFile } from '../../server/src/storage/corpora/corpus-file';
import { quoteRanges } from '../../server/src/text/range';
import { createTempDirectory } from './command';

/** Saves `files` and reads the first. */
export function readFirstFile(files: Record<string, string>) {
  // Raw texts are also searched two levels up, which must not reach other temporary directories.
  const entries = Object.entries(files).map(
    ([path, content]) => [`project/corpus/${path}`, content] as const,
  );
  const directory = join(createTempDirectory(Object.fromEntries(entries)), 'project', 'corpus');
  const file = readCorpusFile(join(directory, Object.keys(files)[0]));
  return { ...file, warnings: file.warnings.map((warning) => warning.replace(directory + sep, '')) };
}

/** Converts the first of `files`. `messages` lists everything that is reported as lost. */
export function convertFirstFile(files: Record<string, string>, target: CorpusFormatName) {
  const conversion = readFirstFile(files).prepareConversion(target);
  const { files: outputFiles, losses } = exportCorpus(target, conversion, 'a');
  return {
    ...outputFiles[0],
    messages: [...losses, ...conversion.omittedContent, ...conversion.maskedMessages],
  };
}

/** Formats each sense as `type sense: arg1 | connective | arg2`, with an implicit connective in parentheses. */
export function formatSenses({ text, senses = [] }: AnnotatedDocument): string[] {
  return senses.map(({ type, sense, connective, implicitConnective, arg1, arg2 }) => {
    const wording = implicitConnective ? `(${implicitConnective})` : quoteRanges(text, connective);
    return `${type} ${sense ?? '-'}: ${quoteRanges(text, arg1)} | ${wording} | ${quoteRanges(text, arg2)}`;
  });
}
