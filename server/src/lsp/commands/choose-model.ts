import { InputError } from '../../errors/input-error';
import { getLanguage, LANGUAGES } from '../../languages';
import type { ModelManifest } from '../../storage/models/manifest';
import { BUNDLED_SELECTION, type ModelEntry } from '../../storage/models/model-history';
import { formatMetricComparison } from '../../training/adaptation/comparison';
import type { PickItem } from '../client-ui';
import type { Session } from '../session';

type ModelChoice = { language: string; selection?: string } | { problem: string };

/** Lists the local, shared and bundled models with their scores, the document's language first. */
export async function chooseModel(session: Session, uri: string | undefined): Promise<void> {
  const storage = session.storages.requireStorage(uri);
  const documentLanguage = (await session.documents.getLanguageCode(uri)) ?? 'en';
  const activeModels = session.models.loadActiveModels(storage);
  const localModels = storage.models.listLocalModels();
  const sharedModels = storage.models.listSharedModels();
  const languages = new Set([
    documentLanguage,
    ...activeModels.keys(),
    ...[...localModels, ...sharedModels].flatMap(({ manifest }) => manifest?.language ?? []),
  ]);
  const listItems = (language: string): PickItem<ModelChoice>[] => {
    const activeModel = activeModels.get(language);
    const formatLabel = (name: string) => `${getLanguage(language).name} · ${name}`;
    const createItems = (entries: readonly ModelEntry[], isShared: boolean) =>
      entries.flatMap(({ name, manifest }) => {
        if (manifest?.language !== language) return [];
        const isActive = activeModel?.isShared === isShared && (isShared || activeModel.name === name);
        return {
          label: formatLabel(isShared ? 'shared' : name),
          ...describeModel(manifest, isActive),
          value: { language, selection: isShared ? undefined : name },
        };
      });
    const hasSharedModel = sharedModels.some(({ name }) => name === language);
    return [
      ...createItems(localModels, false),
      ...createItems(sharedModels, true),
      {
        label: formatLabel(LANGUAGES.has(language) ? 'bundled' : 'no model'),
        description: activeModel ? '' : 'in use',
        value: { language, selection: hasSharedModel ? BUNDLED_SELECTION : undefined },
      },
    ];
  };
  const unreadableItems = [...localModels, ...sharedModels].flatMap(({ name, problem }) =>
    problem ? { label: name, description: 'cannot be read', detail: problem, value: { problem } } : [],
  );
  const items = [...[...languages].flatMap(listItems), ...unreadableItems];
  const choice = await session.ui.showPicker<ModelChoice>({ title: 'Choose Model', items });
  if (choice && 'problem' in choice) throw new InputError(choice.problem);
  if (choice) session.models.selectModel(storage, choice.language, choice.selection);
}

/** Formats a model's settings and scores for a picker. */
export function describeModel(
  { settings, measures, selfLabelled }: ModelManifest,
  isActive: boolean,
): { description: string; detail: string } {
  const description = [
    settings.learner,
    ...(settings.fromScratch ? ['from scratch'] : []),
    ...(selfLabelled === undefined ? [] : [`${selfLabelled} pseudo-labelled examples`]),
    ...(isActive ? ['in use'] : []),
  ].join(', ');
  return {
    description,
    detail: measures.map(formatMetricComparison).join(', ') || 'Too little data for scores.',
  };
}
