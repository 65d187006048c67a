// Overrides of the language client's default behaviour.
import * as vscode from 'vscode';
import type {
  Middleware,
  ProgressToken,
  WindowMiddleware,
  WorkDoneProgressReport,
} from 'vscode-languageclient';

const EXPLORER_COMMANDS = new Set(['discourse.shareAnnotations', 'discourse.unshareAnnotations']);

/** The palette, keybindings and menus pass no location, so the active editor's URI and selection are added. */
export const addCursorArgument: Middleware['executeCommand'] = (command, args, next): unknown => {
  const [argument] = args as unknown[];
  // The Explorer passes the clicked file or folder.
  if (argument instanceof vscode.Uri && EXPLORER_COMMANDS.has(command)) {
    return next(command, [{ uri: argument.toString() }]);
  }
  const hasUri = typeof argument === 'object' && argument !== null && 'uri' in argument;
  const editor = vscode.window.activeTextEditor;
  if (hasUri || !editor) return next(command, hasUri ? [argument] : []);
  const [start, end] = [editor.selection.start, editor.selection.end].map(({ line, character }) => ({
    line,
    character,
  }));
  return next(command, [{ uri: editor.document.uri.toString(), range: { start, end } }]);
};

/** Opens Markdown reports as previews, and other files beside the active editor. */
export const showDocument: WindowMiddleware['showDocument'] = async ({ uri, selection }) => {
  const target = vscode.Uri.parse(uri);
  if (selection) {
    const { line, character } = selection.start;
    const cursor = new vscode.Range(line, character, line, character);
    // The active group may hold the walkthrough or the tree, which a second editor of the document would cover.
    const viewColumn = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
      (candidate) => candidate?.document.uri.toString() === target.toString(),
    )?.viewColumn;
    const editor = await vscode.window.showTextDocument(target, { selection: cursor, viewColumn });
    // A picker may cover the upper half of the editor.
    editor.revealRange(cursor, vscode.TextEditorRevealType.InCenter);
  } else if (target.path.endsWith('.md')) {
    await vscode.commands.executeCommand('markdown.showPreviewToSide', target);
  } else await vscode.window.showTextDocument(target, { viewColumn: vscode.ViewColumn.Beside });
  return { success: true };
};

/** Shows progress as notifications, since the status bar has no cancel button. */
export class ProgressNotifications {
  private readonly activeProgress = new Map<
    ProgressToken,
    { report(update: WorkDoneProgressReport): void; end(): void }
  >();

  constructor(private readonly cancel: (token: ProgressToken) => void) {}

  readonly handle: Middleware['handleWorkDoneProgress'] = (token, params, next) => {
    if (params.kind === 'begin') this.begin(token, params.title);
    else if (params.kind === 'report') this.activeProgress.get(token)?.report(params);
    else {
      this.activeProgress.get(token)?.end();
      this.activeProgress.delete(token);
      next(token, params);
    }
  };

  /** Call when the server stops. */
  endAll(): void {
    for (const progress of this.activeProgress.values()) progress.end();
    this.activeProgress.clear();
  }

  private begin(token: ProgressToken, title: string): void {
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(options, (progress, cancellation) => {
      cancellation.onCancellationRequested(() => this.cancel(token));
      let reportedPercentage = 0;
      const report = ({ message, percentage = reportedPercentage }: WorkDoneProgressReport) => {
        progress.report({ message, increment: percentage - reportedPercentage });
        reportedPercentage = percentage;
      };
      return new Promise<void>((end) => this.activeProgress.set(token, { report, end }));
    });
  }
}
