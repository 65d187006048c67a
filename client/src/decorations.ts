import * as vscode from 'vscode';
import type { Range as LspRange } from 'vscode-languageclient';
import type { DocumentView } from '../../server/src/protocol/messages';
import { formatLabel, getLabelPosition, LABEL_CSS } from './label-style';

const getThemeColor = (name: string) => new vscode.ThemeColor(`discourse.${name}`);

function createDecorationType(options: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    ...options,
  });
}

function createLabelType(css: string): vscode.TextEditorDecorationType {
  return createDecorationType({
    before: {
      color: getThemeColor('labelForeground'),
      fontStyle: 'normal',
      fontWeight: 'normal',
      textDecoration: `none; font-family: system-ui, sans-serif; ${css}`,
    },
  });
}

/** An underline, because a bottom border would cross the labels between the rows. */
function createSpanType(name: string, lineStyle: string): vscode.TextEditorDecorationType {
  return createDecorationType({
    backgroundColor: getThemeColor(`${name}Background`),
    textDecoration: `underline ${lineStyle} 1px var(--vscode-discourse-${name}Border); text-underline-offset: clamp(1px, 0.5lh - 0.7em, 0.3em)`,
  });
}

function toRange({ start, end }: LspRange): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Renders views. Nucleus and satellite differ in line style as well as in colour. */
export class Decorations implements vscode.Disposable {
  private readonly labelTypes = new Map(
    Object.entries(LABEL_CSS).map(([position, css]) => [position, createLabelType(css)]),
  );
  private readonly types = {
    boundaries: createDecorationType({
      borderColor: getThemeColor('boundary'),
      borderStyle: 'solid',
      borderWidth: '0 0 0 1px',
    }),
    connectives: createDecorationType({ color: getThemeColor('connectiveForeground'), fontWeight: 'bold' }),
    nuclei: createSpanType('nucleus', 'solid'),
    satellites: createSpanType('satellite', 'dashed'),
  };

  /** Clears `editor` if `view` is undefined. */
  render(editor: vscode.TextEditor, view?: Partial<DocumentView>): void {
    const { types } = this;
    const { labels = [], connectives = [], nuclei = [], satellites = [] } = view ?? {};
    const boundaries = labels.map(({ position: { line, character }, text }) => ({
      range: new vscode.Range(line, character, line, character + 1),
      renderOptions: { before: { contentText: formatLabel(text) } },
    }));
    const labelledBoundaries = boundaries.filter(({ renderOptions }) => renderOptions.before.contentText);
    const labelPosition = getLabelPosition(editor.document);
    for (const [position, type] of this.labelTypes) {
      editor.setDecorations(type, position === labelPosition ? labelledBoundaries : []);
    }
    editor.setDecorations(
      types.boundaries,
      boundaries.map(({ range }) => range),
    );
    editor.setDecorations(types.connectives, connectives.map(toRange));
    editor.setDecorations(types.nuclei, nuclei.map(toRange));
    editor.setDecorations(types.satellites, satellites.map(toRange));
  }

  dispose(): void {
    for (const type of [...this.labelTypes.values(), ...Object.values(this.types)]) type.dispose();
  }
}
