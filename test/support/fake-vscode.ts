// The part of the `vscode` module that unit tests of client/src need. vitest.config.mts aliases the module to this.
import { vi } from 'vitest';
import { Emitter } from 'vscode-languageserver';

export { Emitter as EventEmitter };
export { URI as Uri } from 'vscode-uri';

export const ViewColumn = { Beside: -2 };
export const ProgressLocation = { Notification: 15 };

/** Tests fire these to simulate the editor. */
export const editorEvents = {
  closeDocument: new Emitter<object>(),
  renameFiles: new Emitter<object>(),
};

/** The configuration, by full setting name. */
export const fakeSettings = new Map<string, unknown>();

export const workspace = {
  getConfiguration: (section: string) => ({
    get: (key: string, defaultValue?: unknown) => fakeSettings.get(`${section}.${key}`) ?? defaultValue,
  }),
  onDidCloseTextDocument: editorEvents.closeDocument.event,
  onDidRenameFiles: editorEvents.renameFiles.event,
};

export const window = {
  activeTextEditor: undefined as object | undefined,
  createQuickPick: vi.fn(),
  createWebviewPanel: vi.fn(),
  registerWebviewPanelSerializer: vi.fn(),
  withProgress: vi.fn(),
};
