// Recognises data that was given as a text to analyse.
import { extname } from 'node:path';
import { InputError } from '../../errors/input-error';
import { findMarkupByExtension } from '../../text/markup/registry';
import { parsePlainText } from '../../text/plain-text';
import { isLikelyProse } from '../../text/prose-detection';

const CORPUS_EXTENSION = /^\.(?:rs[34d]|dis|lens|pipe|tok|rels|conllu?|[ct]sv|json|jsonl|xml)$/i;
const OTHER_DATA_EXTENSION = /^\.(?:ndjson|ya?ml|toml|ini|bib|ris|x?html?|svg|rtf|sql|log)$/i;

/** The openings of data formats, which no prose has whatever the file's name. */
const SIGNATURES: Readonly<Record<string, RegExp>> = {
  JSON: /^\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:/,
  'XML or HTML': /^\s*<(?:\?xml\s|rst>|!doctype\s|html[\s>])/i,
  'an RST tree': /^\s*\( *Root +\(/,
  'a table of tokens': /^(?:#.*\r?\n)*1(?:-\d+)?(?:\t[^\t\n]*){7}/,
};
const SAMPLE_LENGTH = 16_000;

function describeData(path: string, text: string): string | undefined {
  const extension = extname(path);
  if (CORPUS_EXTENSION.test(extension) || OTHER_DATA_EXTENSION.test(extension)) return `a ${extension} file`;
  const markup = findMarkupByExtension(path);
  if (markup !== undefined && markup !== 'plain') return undefined;
  const sample = text.slice(0, SAMPLE_LENGTH);
  const formatName = Object.keys(SIGNATURES).find((name) => SIGNATURES[name].test(sample));
  const hasUnknownExtension = extension !== '' && markup === undefined;
  return (
    formatName ?? (hasUnknownExtension && !isLikelyProse(parsePlainText(sample)) ? 'data or code' : undefined)
  );
}

/** Throws an `InputError` if the extension of `path`, or else `text`, is that of data. */
export function assertNotData(path: string, text: string): void {
  const description = describeData(path, text);
  if (description === undefined) return;
  const corpusHint = CORPUS_EXTENSION.test(extname(path))
    ? '`convert`, `stats` and `evaluate` read corpus files, and '
    : '';
  throw new InputError(`expected prose, got ${description}; ${corpusHint}--markup plain analyses it anyway`);
}
