import * as vscode from 'vscode';
import type { AnalysisStatus } from '../../server/src/protocol/messages';

/** Shows the language, model and annotator of the active editor, or why it is not analysed. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'discourse.status',
    vscode.StatusBarAlignment.Right,
    100,
  );

  status: AnalysisStatus | undefined;

  constructor() {
    this.item.name = 'Discourse Lens';
    this.item.command = 'discourse.showMenu';
  }

  show(status: AnalysisStatus): void {
    this.status = status;
    this.item.text = status.analysed
      ? `$(eye) Discourse: ${[status.language, status.isBlind ? 'blind mode' : status.model, status.annotator].filter(Boolean).join(' · ')}`
      : `$(eye-closed) Discourse: ${status.summary}`;
    const description = status.analysed
      ? `Analysed as ${status.language} with the ${[status.model, status.engine].filter(Boolean).join(' ')} model.`
      : status.reason;
    this.item.tooltip = `${description} Click to choose the language, engine or model, or to switch annotations on or off.`;
    this.item.show();
    this.setAnalysed(status.analysed);
  }

  hide(): void {
    this.status = undefined;
    this.item.hide();
    this.setAnalysed(false);
  }

  dispose(): void {
    this.item.dispose();
  }

  /** The context key enables the correction keybindings and menus. */
  private setAnalysed(analysed: boolean): void {
    void vscode.commands.executeCommand('setContext', 'discourse.analysed', analysed);
  }
}
