import * as vscode from 'vscode';
import { PROSE_LANGUAGE_IDS } from './document-selectors';
import { hasRoomAboveLine } from './label-style';

const OFFERED_KEY = 'roomyLayout.offered';
const BACKUP_KEY = 'roomyLayout.backup';

/** The `editor.*` settings of the layout. Each is written only for a language whose own value does not suffice. */
const LAYOUT_SETTINGS = [
  { key: 'lineHeight', value: 2.2, isSatisfied: hasRoomAboveLine },
  {
    key: 'wordWrap',
    value: 'on',
    isSatisfied: (scope: vscode.ConfigurationScope) =>
      vscode.workspace.getConfiguration('editor', scope).get('wordWrap') !== 'off',
  },
];

/** A setting that the layout wrote. `previousValue` is undefined if the settings file did not have it. */
interface BackupEntry {
  readonly languageId: string;
  readonly key: string;
  readonly value: unknown;
  readonly previousValue?: unknown;
}

/** Taller, wrapped lines for prose, with labels above them. Settings change only at the user's request. */
export class RoomyLayout {
  constructor(private readonly context: vscode.ExtensionContext) {}

  /** Called when `document` shows labels. Prompts once per user, whatever the response. */
  async promptOnce(document: vscode.TextDocument): Promise<void> {
    const { globalState } = this.context;
    if (globalState.get(OFFERED_KEY) || !vscode.workspace.isTrusted) return;
    if (hasRoomAboveLine(document) || !hasAutomaticPosition(document)) return;
    await globalState.update(OFFERED_KEY, true);
    const acceptAction = 'Use Roomy Layout';
    const selectedAction = await vscode.window.showInformationMessage(
      `Discourse labels are easier to read between taller lines. Set a line height and word wrap for the prose languages in your ${this.getTarget().name} settings? "Discourse: Restore Layout" undoes it.`,
      acceptAction,
      'No Thanks',
    );
    if (selectedAction === acceptAction) await this.apply();
  }

  async apply(): Promise<void> {
    const { target, state, scope } = this.getTarget();
    const installedIds = await vscode.languages.getLanguages();
    for (const languageId of PROSE_LANGUAGE_IDS.filter((id) => installedIds.includes(id))) {
      for (const { key, value, isSatisfied } of LAYOUT_SETTINGS) {
        if (isSatisfied({ languageId })) continue;
        const settings = vscode.workspace.getConfiguration('editor', { languageId });
        const entry = {
          languageId,
          key,
          value,
          previousValue: settings.inspect(key)?.[`${scope}LanguageValue`],
        };
        const otherEntries = state
          .get<BackupEntry[]>(BACKUP_KEY, [])
          .filter((other) => other.languageId !== languageId || other.key !== key);
        // The backup comes first, so that an interruption loses no previous value.
        await state.update(BACKUP_KEY, [...otherEntries, entry]);
        await settings.update(key, value, target, true);
      }
    }
  }

  /** A setting that the user has changed since `apply` keeps their value. */
  async restore(): Promise<void> {
    const { target, state, scope, name } = this.getTarget();
    const backup = state.get<BackupEntry[]>(BACKUP_KEY, []);
    if (backup.length === 0) {
      void vscode.window.showInformationMessage(
        `There is nothing to restore: the roomy layout has not changed your ${name} settings.`,
      );
      return;
    }
    for (const { languageId, key, value, previousValue } of backup) {
      const settings = vscode.workspace.getConfiguration('editor', { languageId });
      if (settings.inspect(key)?.[`${scope}LanguageValue`] !== value) continue;
      await settings.update(key, previousValue, target, true);
    }
    await state.update(BACKUP_KEY, undefined);
    // VS Code leaves an empty `[language]` section behind.
    for (const section of new Set(backup.map(({ languageId }) => `[${languageId}]`))) {
      const settings = vscode.workspace.getConfiguration();
      const content = settings.inspect<object>(section)?.[`${scope}Value`];
      if (content && Object.keys(content).length === 0) await settings.update(section, undefined, target);
    }
  }

  /** A window with no folder has no workspace settings. */
  private getTarget() {
    const { workspaceState, globalState } = this.context;
    const { Workspace, Global } = vscode.ConfigurationTarget;
    return vscode.workspace.workspaceFolders
      ? { name: 'workspace', target: Workspace, state: workspaceState, scope: 'workspace' as const }
      : { name: 'user', target: Global, state: globalState, scope: 'global' as const };
  }
}

function hasAutomaticPosition(document: vscode.TextDocument): boolean {
  return vscode.workspace.getConfiguration('discourse', document).get('labels.position') === 'auto';
}
