import { existsSync, lstatSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { URI } from 'vscode-uri';
import { getEnhancedLayers } from '../../annotations/enhanced-layers';
import { runInWorker } from '../../api/worker-client';
import { isHiddenLabel } from '../../discourse/blind-engine';
import type { AnnotatedDocument } from '../../discourse/types';
import { InputError } from '../../errors/input-error';
import type { ExportResult } from '../../formats/export';
import { createExportDocument } from '../../formats/export-document';
import type { OutputFile } from '../../formats/format';
import type { ExportFormatName } from '../../formats/format-names';
import { getExportOutline } from '../../queries/outline/reverse-outline';
import { containsRawText, getRawTextPath, saveFiles } from '../../storage/corpora/corpus-output';
import type { ClientUi } from '../client-ui';
import { getConfidenceThreshold, type Snapshot } from '../documents/snapshot';
import { loadTreeFile } from '../documents/tree-file';
import type { Session } from '../session';
import { parseDocumentUri } from '../storage-registry';

/** `.lens` is omitted, since `discourse.annotate` writes that format. */
const FORMAT_DESCRIPTIONS: Readonly<Record<Exclude<ExportFormatName, 'lens'>, readonly [string, string]>> = {
  html: ['HTML', 'one page with the text, its trees and its senses'],
  svg: ['SVG', 'the diagram of the whole tree'],
  rs3: ['RS3', 'the tree, for rstWeb and RSTTool'],
  rs4: ['RS4', 'the tree with its signals and secondary edges, for rstWeb'],
  dis: ['DIS', 'the tree in brackets, as in the RST Discourse Treebank'],
  rsd: ['RSD', 'the tree as dependencies'],
  pdtb: ['PDTB pipe', 'the senses, for the PDTB Annotator'],
  pdtb2: ['PDTB 2 pipe file', 'the senses, in 48 columns'],
  conll16: ['CoNLL-2016 JSON', 'the senses, for shallow discourse parsers'],
  pcc: ['Potsdam connective XML', 'the senses, as in the Potsdam Commentary Corpus'],
  datt: ['DATT XML', 'the senses, as in the Turkish Discourse Bank'],
  rels: ['DISRPT relations', 'the relations as labelled pairs'],
  'pdtb-rels': ['DISRPT senses', 'the senses as labelled pairs'],
  tok: ['DISRPT tokens', 'the units, marked on tokens'],
  csv: ['CSV', 'relations and senses, for a spreadsheet'],
  json: ['JSON', 'everything, with offsets'],
};

/** Returns the analysis with its corrections, as `target` needs it. */
function createProseDocument(snapshot: Snapshot, name: string, target: ExportFormatName): AnnotatedDocument {
  if (snapshot.analysis.getRelationNodes().some(({ node }) => isHiddenLabel(node.label))) {
    throw new InputError('in blind mode, a document is exported only once every relation is chosen');
  }
  const metadata = {
    name,
    language: snapshot.engine.modelInfo.language.code,
    confidenceThreshold: getConfidenceThreshold(snapshot),
    ...getEnhancedLayers(snapshot),
    ...getExportOutline(snapshot.analysis, target),
  };
  return createExportDocument(snapshot.analysis, metadata, target);
}

/** Writes a prose document's analysis, or an annotated file, beside it. An existing file is replaced only on request. */
export async function exportDocument(
  session: Session,
  uri: string,
  requestSignal: AbortSignal,
  format?: ExportFormatName,
): Promise<void> {
  const { ui, storages, models, documents, schemes } = session;
  const { scheme, path } = parseDocumentUri(uri);
  const { dir, name } = parse(path);
  const outputDirectory = scheme === 'file' ? dir : storages.requireStorage(uri).root;
  if (outputDirectory === undefined) {
    throw new InputError('save the document first: an export is written to its directory');
  }
  const items = Object.entries(FORMAT_DESCRIPTIONS).map(([value, [label, description]]) => ({
    label,
    description,
    value: value as ExportFormatName,
  }));
  const target = format ?? (await ui.showPicker({ title: `Export ${basename(path)} as`, items }));
  if (!target) return;

  const document =
    (await documents
      .getLiveDocument(uri)
      ?.requireSnapshot((snapshot) => createProseDocument(snapshot, name, target), {
        signal: requestSignal,
      })) ?? loadTreeFile(session, uri).document;
  // Rendering a book takes seconds, so it runs in a worker.
  const exported = await ui.withProgress(
    'Export',
    (progress, signal) =>
      runInWorker(
        'exportDocument',
        { document, target, scheme: schemes.loadScheme(uri) },
        models.bundled,
        progress,
        signal,
      ),
    requestSignal,
  );
  if (!exported) return;
  const choice = await chooseFileNames(exported, outputDirectory, ui);
  requestSignal.throwIfAborted();
  if (!choice) return;
  const inputs = scheme === 'file' ? [path] : [];
  const writtenPaths = saveFiles(choice.files, `${outputDirectory}/`, { force: choice.force, inputs });
  const message = [
    `Wrote ${writtenPaths.map((file) => basename(file)).join(', ')}.`,
    ...exported.losses,
  ].join(' ');
  void ui.showMessageWithActions(message, {
    Open: () => ui.showDocument(URI.file(writtenPaths[0]).toString()),
  });
}

/** Renames the files so that they replace nothing, unless the user chooses to replace. Undefined if cancelled. */
async function chooseFileNames({ files }: ExportResult, directory: string, ui: ClientUi) {
  const fileExists = ({ name }: OutputFile) => !!lstatSync(join(directory, name), { throwIfNoEntry: false });
  const hasRawTextConflict = ({ name, rawText }: OutputFile) => {
    const path = getRawTextPath(join(directory, name));
    return rawText !== undefined && existsSync(path) && !containsRawText(path, rawText);
  };
  let renamedFiles = files;
  for (let suffix = 2; renamedFiles.some(fileExists) || renamedFiles.some(hasRawTextConflict); suffix++) {
    renamedFiles = files.map((file) => ({
      ...file,
      name: file.name.replace(/(?=(?:\.rst|\.pdtb)?\.\w+$)/, `-${suffix}`),
    }));
  }
  const keepBoth = { files: renamedFiles, force: false };
  if (renamedFiles === files || files.some(hasRawTextConflict)) return keepBoth;
  const formatNames = (outputFiles: readonly OutputFile[]) => outputFiles.map(({ name }) => name).join(', ');
  return ui.showPicker({
    title: `${formatNames(files.filter(fileExists))} already exists`,
    items: [
      { label: 'Keep both', description: `write ${formatNames(renamedFiles)}`, value: keepBoth },
      { label: 'Replace', value: { files, force: true } },
    ],
  });
}
