import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { URI } from 'vscode-uri';
import type { SchemeSources } from '../../api/scheme-creation';
import { runInWorker } from '../../api/worker-client';
import { BUILT_IN_SCHEME_NAMES, BUILT_IN_SCHEMES } from '../../discourse/scheme/built-in-schemes';
import type { LabelScheme } from '../../discourse/scheme/scheme';
import { InputError } from '../../errors/input-error';
import { writeFileAtomic } from '../../storage/files/atomic-write';
import { SCHEME_FILE_NAME } from '../../storage/scheme-files';
import type { WorkspaceStorage } from '../../storage/workspace-storage';
import type { PickItem } from '../client-ui';
import type { Session } from '../session';
import { parseDocumentUri } from '../storage-registry';

/** Asks for the sources of a label scheme, writes it to the workspace folder and opens it. An existing one is only opened. */
export async function createScheme(
  session: Session,
  uri: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { ui, storages, models } = session;
  const storage = storages.requireStorage(uri);
  if (storage.root === undefined) {
    throw new InputError('a label scheme belongs to a project: open a folder first');
  }
  const path = join(storage.root, SCHEME_FILE_NAME);
  if (!existsSync(path)) {
    const sources = await pickSources(session, storage, uri);
    const result =
      sources &&
      (await ui.withProgress(
        'Creating the label scheme',
        (progress, jobSignal) => runInWorker('createScheme', sources, models.bundled, progress, jobSignal),
        signal,
      ));
    if (!result) return;
    if (existsSync(path)) throw new InputError(`${path} was created meanwhile, so it was not replaced`);
    writeFileAtomic(path, result.content);
    ui.showMessage(`Created ${SCHEME_FILE_NAME} with ${result.summary}. Changes apply when you save it.`);
  } else {
    ui.showMessage(`This folder has a label scheme already. To start again, delete ${SCHEME_FILE_NAME}.`);
  }
  await ui.showDocument(URI.file(path).toString());
}

async function pickSources(
  { ui, documents }: Session,
  storage: WorkspaceStorage,
  uri: string | undefined,
): Promise<SchemeSources | undefined> {
  const toImport = (paths: readonly string[]): SchemeSources => ({
    builtInNames: [],
    paths: paths.map((path) => storage.resolvePath(path)),
  });
  const { corpora } = (await documents.getSettings(uri)).training;
  const activePath = uri?.startsWith('file:') ? parseDocumentUri(uri).path : '';
  const first = await ui.showPicker<SchemeSources>({
    title: 'RST relations of the label scheme, or type the path of an .rs3 file or a corpus',
    items: [
      ...(/\.rs[34]$/i.test(activePath)
        ? [{ label: `Import from ${basename(activePath)}`, value: toImport([activePath]) }]
        : []),
      ...listBuiltInSchemeItems('relations'),
      ...(corpora.length > 0
        ? [
            {
              label: 'Import from the training corpora',
              detail: corpora.join(', '),
              value: toImport(corpora),
            },
          ]
        : []),
      { label: "The model's relations", description: 'unrestricted', value: toImport([]) },
    ],
    customInput: { name: 'corpus', read: (path) => toImport([path]) },
  });
  if (!first) return undefined;
  const hasSource = first.builtInNames.length + first.paths.length > 0;
  const noSensesLabel =
    first.paths.length > 0 ? "The corpus's senses, or else the model's" : "The model's senses";
  const second = await ui.showPicker<SchemeSources>({
    title: 'PDTB senses of the label scheme',
    items: [
      ...(hasSource ? [{ label: noSensesLabel, value: toImport([]) }] : []),
      ...listBuiltInSchemeItems('senses'),
    ],
  });
  return second && { ...first, builtInNames: [...first.builtInNames, ...second.builtInNames] };
}

const BUILT_IN_SCHEME_DETAILS: Readonly<Record<keyof typeof BUILT_IN_SCHEMES, string>> = {
  gum: "The English model's own relations, such as causal-cause and joint-list.",
  classic: "Mann and Thompson's extended set, with attribution and same-unit.",
  cstnews: "The Portuguese model's own relations, such as explanation and parenthetical.",
  pdtb2: 'The earlier hierarchy, with senses such as Expansion.Restatement.Specification.',
  pdtb3: 'The hierarchy that the models follow.',
};

function listBuiltInSchemeItems(layer: 'relations' | 'senses'): PickItem<SchemeSources>[] {
  return BUILT_IN_SCHEME_NAMES.flatMap((builtInName) => {
    const scheme: LabelScheme = BUILT_IN_SCHEMES[builtInName];
    const labels = scheme[layer];
    if (!labels) return [];
    return {
      label: BUILT_IN_SCHEMES[builtInName].name,
      description: `${labels.length} ${layer}`,
      detail: BUILT_IN_SCHEME_DETAILS[builtInName],
      value: { builtInNames: [builtInName], paths: [] },
    };
  });
}
