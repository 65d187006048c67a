import { createDiagramCss } from '../../server/src/diagram/style';
import { createControls } from './actions';
import { DiagramCanvas } from './canvas';
import { installControls } from './controls';
import type { ExtensionMessage, TreeState, WebviewMessage } from './messages';
import { TreeController } from './tree-controller';
import { TreeViewer } from './tree-viewer';
import { WordPicker } from './word-picker';

declare function acquireVsCodeApi(): {
  postMessage(message: WebviewMessage): void;
  setState(state: TreeState): void;
};

const style = new CSSStyleSheet();
style.replaceSync(
  createDiagramCss({
    paper: 'var(--vscode-editor-background)',
    ink: 'var(--vscode-editor-foreground)',
    faint: 'var(--vscode-descriptionForeground)',
    relation: 'var(--vscode-textLink-foreground)',
    doubtful: 'var(--vscode-discourse-doubtfulForeground)',
    confirmed: 'var(--vscode-discourse-confirmedForeground)',
    disputed: 'var(--vscode-discourse-disputedForeground)',
    edge: 'var(--vscode-charts-purple)',
  }),
);
document.adoptedStyleSheets = [style];

const [toolbar, wordPanel, statusElement] = (['nav', 'section', 'footer'] as const).map(
  (name) => document.getElementsByTagName(name)[0],
);
const svg = document.getElementsByTagName('svg')[0];
const vscodeApi = acquireVsCodeApi();
const canvas = new DiagramCanvas(svg);
const viewer = new TreeViewer(canvas, update);
const controller = new TreeController(viewer, (message) => vscodeApi.postMessage(message));
const updateButtons = installControls(createControls(viewer, controller), toolbar, () => svg.focus());
const wordPicker = new WordPicker(wordPanel, (result) => {
  svg.focus();
  controller.postMessage({ kind: 'words', result });
});

function update(): void {
  if (statusElement.textContent !== controller.getStatusText()) {
    statusElement.textContent = controller.getStatusText();
  }
  document.body.classList.toggle('empty', !controller.treeMessage);
  updateButtons();
}

svg.addEventListener('click', (event) => {
  svg.focus();
  if (event.detail > 1) return;
  viewer.focus(canvas.getBoxAt(event), false);
  controller.activate();
});
svg.addEventListener('dblclick', (event) => {
  const edge = canvas.getEdgeAt(event);
  const target = event.target as Element;
  if (edge) controller.editEdge(edge);
  else if (target.closest('.link')) controller.editRelation('relation');
  else viewer.toggleFold();
});
window.addEventListener('message', ({ data }: MessageEvent<ExtensionMessage>) => {
  if (data.kind === 'pickWords') {
    wordPicker.show(data.params);
    return;
  }
  if (data.kind !== 'cursor') wordPicker.cancel();
  if (data.kind === 'tree') vscodeApi.setState({ uri: data.uri, options: data.options });
  controller.handleMessage(data);
});
update();
controller.postMessage({ kind: 'ready' });
