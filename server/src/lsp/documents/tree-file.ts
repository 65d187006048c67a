// An annotated file, such as .rs3 or .dis, as the views and commands of the editor see it.
import { parse } from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { AnnotatedDocument } from '../../discourse/types';
import { InputError } from '../../errors/input-error';
import { readRs3Source } from '../../formats/rst/rs3-patcher';
import { looksLikeRs3, readRs3 } from '../../formats/rst/rs3-reader';
import { XmlPatch } from '../../formats/rst/xml-patch';
import { escapeXml } from '../../formats/xml';
import { readCorpusFile } from '../../storage/corpora/corpus-file';
import { withPathContext } from '../../storage/files/path-errors';
import { readTextFile } from '../../storage/files/read-files';
import { quoteRanges, type Range } from '../../text/range';
import type { Session } from '../session';
import { parseDocumentUri } from '../storage-registry';

/** The maximum number of markup characters between two EDUs. */
const MAX_MARKUP_GAP = 5000;
const REPLACEMENT_CHARACTER = '\ufffd';

export const MISDECODED_MESSAGE =
  'The editor opened this file in the wrong encoding. To edit it, use Reopen with Encoding; RSTTool saves Windows 1252.';

export interface TreeFile {
  readonly uri: string;
  readonly path: string;
  readonly content: string;
  /** Defined if the file is open in the editor and can be edited. Otherwise `content` is that on disk. */
  readonly version: number | undefined;
  /** The editor opened the file in the wrong encoding, so saving its buffer would destroy characters. */
  readonly isMisdecoded?: boolean;
  readonly document: AnnotatedDocument;
  /** The range of each EDU in `content`; null if it was not located. */
  readonly sourceRanges: readonly (Range | null)[];
}

/** The tree, the outline and the profile all ask for the same version. */
const OPEN_FILES = new WeakMap<TextDocument, TreeFile>();

export function loadTreeFile({ documents }: Session, uri: string): TreeFile {
  const { scheme, path } = parseDocumentUri(uri);
  if (scheme !== 'file') throw new InputError('Open a text, or an annotated file on disk.');
  const openDocument = documents.textDocuments.get(uri);
  const isOpenRs3 = openDocument && looksLikeRs3(openDocument.getText());
  const isMisdecoded =
    isOpenRs3 &&
    openDocument.getText().includes(REPLACEMENT_CHARACTER) &&
    !readTextFile(path).includes(REPLACEMENT_CHARACTER);
  if (isOpenRs3 && !isMisdecoded) {
    const { version } = openDocument;
    const cached = OPEN_FILES.get(openDocument);
    if (cached?.version === version) return cached;
    const content = openDocument.getText();
    const document = withPathContext(path, () => readRs3(content, parse(path).name));
    const file = { uri, path, content, version, document, sourceRanges: locateSegments(content) };
    OPEN_FILES.set(openDocument, file);
    return file;
  }
  const { documents: candidates, maskedMessages } = readCorpusFile(path);
  const document = candidates.find(({ units }) => units?.length);
  if (!document) throw new InputError([...maskedMessages.values()].at(0) ?? `${path} contains no RST tree.`);
  const content = readTextFile(path);
  return {
    uri,
    path,
    content,
    version: undefined,
    isMisdecoded,
    document,
    sourceRanges: searchForEdus(content, document),
  };
}

/** Like `sourceRanges`, with an empty range after the previous EDU for one that was not located. */
export function getCompleteSourceRanges({ sourceRanges }: TreeFile): Range[] {
  let end = 0;
  return sourceRanges.map((range) => ({ start: range?.start ?? end, end: (end = range?.end ?? end) }));
}

function locateSegments(content: string): Range[] {
  const patch = new XmlPatch(content);
  return readRs3Source(content).segments.map((segment) => {
    const { start, end } = patch.getContentRange(segment);
    const text = content.slice(start, end);
    return { start: end - text.trimStart().length, end: start + text.trimEnd().length };
  });
}

/** The other readers keep no source offsets, so each EDU is searched for after the previous one. */
function searchForEdus(content: string, document: AnnotatedDocument): (Range | null)[] {
  let searchStart = 0;
  return (document.units ?? []).map((unit) => {
    const text = quoteRanges(document.text, [unit]);
    const searchText = content.slice(
      searchStart,
      searchStart > 0 ? searchStart + text.length + MAX_MARKUP_GAP : undefined,
    );
    const matchedText = [text, escapeXml(text)].find((candidate) => searchText.includes(candidate));
    if (matchedText === undefined) return null;
    const start = searchStart + searchText.indexOf(matchedText);
    searchStart = start + matchedText.length;
    return { start, end: searchStart };
  });
}
