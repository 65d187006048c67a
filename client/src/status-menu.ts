import * as vscode from 'vscode';
import type { AnalysisStatus, SupportedLanguage } from '../../server/src/protocol/messages';
import type { LanguageOverrides } from './language-overrides';

interface MenuItem extends vscode.QuickPickItem {
  readonly run?: () => Promise<void>;
}

const AUTO_LANGUAGE: SupportedLanguage = { code: 'auto', name: 'Identify automatically' };

const COMMANDS = [
  ['$(person) Choose writer or annotator mode', 'discourse.chooseMode'],
  ['$(checklist) Review uncertain relations', 'discourse.review'],
  ['$(mortar-board) Retrain model', 'discourse.retrain'],
  ['$(history) Choose model', 'discourse.chooseModel'],
];

function createCommandItem([label, command]: string[]): MenuItem {
  return { label, run: async () => vscode.commands.executeCommand(command) };
}

function getActiveSettings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration('discourse', vscode.window.activeTextEditor?.document.uri);
}

/** Shows the menu of the status bar item. */
export async function showStatusMenu(
  supportedLanguages: readonly SupportedLanguage[],
  overrides: LanguageOverrides,
  status?: AnalysisStatus,
): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const toggleItem: MenuItem = {
    label: getActiveSettings().get('enabled')
      ? '$(eye-closed) Switch annotations off'
      : '$(eye) Switch annotations on',
    run: toggleAnnotations,
  };
  const linearItem: MenuItem = {
    label: '$(zap) Use the linear engine',
    run: () => updateSetting('engine', 'linear'),
  };
  const items = [
    ...(status?.analysed === false && status.isTransformerUnavailable ? [linearItem] : []),
    toggleItem,
    ...COMMANDS.map(createCommandItem),
    ...(uri ? createLanguageItems(uri, supportedLanguages, overrides) : []),
  ];
  const selectedItem = await vscode.window.showQuickPick(items, {
    placeHolder: 'Discourse Lens',
    matchOnDescription: true,
  });
  await selectedItem?.run?.();
}

function createLanguageItems(
  uri: vscode.Uri,
  supportedLanguages: readonly SupportedLanguage[],
  overrides: LanguageOverrides,
): MenuItem[] {
  const configuredLanguage = getActiveSettings().get<string>('language');
  const currentLanguage = overrides.getOverride(uri) ?? configuredLanguage;
  return [
    { label: 'language of this document', kind: vscode.QuickPickItemKind.Separator },
    ...[AUTO_LANGUAGE, ...supportedLanguages].map(({ code, name }) => ({
      label: `$(${code === currentLanguage ? 'check' : 'blank'}) ${name}`,
      description: code,
      run: () => overrides.setOverride(uri, code === configuredLanguage ? undefined : code),
    })),
  ];
}

export function toggleAnnotations(): Promise<void> {
  return updateSetting('enabled', !getActiveSettings().get('enabled'));
}

/** Writes to the narrowest configuration target that has a value, since a wider one would be overridden. */
export async function updateSetting(name: string, value: unknown): Promise<void> {
  const settings = getActiveSettings();
  const { workspaceFolderValue, workspaceValue } = settings.inspect(name) ?? {};
  const { WorkspaceFolder, Workspace, Global } = vscode.ConfigurationTarget;
  const target =
    workspaceFolderValue !== undefined ? WorkspaceFolder : workspaceValue !== undefined ? Workspace : Global;
  await settings.update(name, value, target);
}
