import { escapeUTF8 } from 'entities/escape';
import { type Disposable, ViewColumn, type WebviewPanel, window } from 'vscode';
import type { LearningParams } from '../../server/src/protocol/learning-messages';

const VIEW_TYPE = 'discourse.learning';
/** The chart narrows without scaling its text. Below the minimum its labels would overlap, so the page scrolls. */
const PAGE_STYLE = 'body > svg { max-width: 100%; min-width: 280px }';

/** The self-training chart. It opens when a run starts, and stays closed if the user closes it. */
export class LearningChart implements Disposable {
  private panel: WebviewPanel | undefined;
  /** Of a run in this window. */
  private latestParams: LearningParams | undefined;
  private readonly serializer = window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel) => this.attachPanel(panel),
  });

  /** `loadSavedRun` resolves to the last run in the workspace, which may be from before a reload. */
  constructor(private readonly loadSavedRun: () => Promise<LearningParams | null>) {}

  update(params: LearningParams): void {
    const isStarting = params.isRunning && !this.latestParams?.isRunning;
    this.latestParams = params;
    void (isStarting ? this.show() : this.render());
  }

  show(): Promise<void> {
    this.panel?.reveal(undefined, true);
    const showOptions = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    return this.panel
      ? this.render()
      : this.attachPanel(
          window.createWebviewPanel(VIEW_TYPE, 'Never-Ending Learning', showOptions, {
            localResourceRoots: [],
          }),
        );
  }

  /** The panel is not closed, so that the editor restores it after a reload. */
  dispose(): void {
    this.serializer.dispose();
  }

  private async attachPanel(panel: WebviewPanel): Promise<void> {
    // A hidden panel is restored only when it is shown, by which time a run may have opened another.
    this.panel?.dispose();
    this.panel = panel;
    panel.onDidDispose(() => (this.panel = undefined));
    await this.render();
  }

  private async render(): Promise<void> {
    const savedParams = this.latestParams ? null : await this.loadSavedRun();
    if (!this.panel) return;
    const { status = 'not started', chart = '', problems = [] } = this.latestParams ?? savedParams ?? {};
    const problemItems = problems.map((problem) => `<li>${escapeUTF8(problem)}</li>`).join('');
    this.panel.webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
          <style>${PAGE_STYLE}</style>
        </head>
        <body><p role="status">${escapeUTF8(status)}</p>${chart}${problemItems && `<h3>Left out</h3><ul>${problemItems}</ul>`}</body>
      </html>`;
  }
}
