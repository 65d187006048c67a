// Where labels are drawn, and their CSS. The decoration API has no fields for font size or position, so the
// declarations are appended to `textDecoration`, which VS Code copies into its style rule.
import * as vscode from 'vscode';

export type LabelPosition = 'above' | 'below' | 'inline';

/** As multiples of the font size. */
const MIN_LINE_HEIGHT = { above: 1.9, below: 1.3 };
/** What `editor.lineHeight: 0` means on Linux and Windows. On macOS it is 1.5, which gives the same position. */
const AUTOMATIC_LINE_HEIGHT = 1.35;
/** VS Code reads a smaller `editor.lineHeight` as a multiplier. */
const MIN_PIXEL_LINE_HEIGHT = 8;

/** An outline in the background colour, which hides the squiggles and underlines behind the glyphs. */
const TEXT_OUTLINE = ['1px 0', '-1px 0', '0 1px', '0 -1px', '1px 1px', '-1px 1px', '1px -1px', '-1px -1px']
  .map((offset) => `${offset} 1px var(--vscode-discourse-labelBackground)`)
  .join(', ');

/**
 * A label between two rows takes no width, so the text neither moves nor overruns a soft wrap.
 *
 * Its containing block is the text of its row, and only that is known to fit in the editor. A label that would
 * pass the end of the row therefore wraps before its second part, which `overflow` hides. If it is still too wide,
 * anchor positioning shifts it left; a browser without that feature ignores both insets. A short row counts as
 * `45em` wide.
 */
const OVERLAY_CSS = [
  'position: absolute',
  'position-anchor: auto',
  'left: anchor(left)',
  'right: calc(0 * anchor(right))',
  'justify-self: start',
  'margin-right: min(0px, 100% - 45em)',
  'white-space: normal',
  'line-height: 1.2',
  'height: 1lh',
  'overflow: hidden',
  'padding-left: 3px',
  'pointer-events: none',
  `text-shadow: ${TEXT_OUTLINE}`,
].join('; ');

export const LABEL_CSS: Readonly<Record<LabelPosition, string>> = {
  above: `${OVERLAY_CSS}; font-size: 0.7em; top: max(-0.1em, 50% - 1.8em)`,
  // Below rather than above, where the editor would clip the labels of the first row.
  below: `${OVERLAY_CSS}; font-size: max(9px, 0.64em); top: calc(100% - 0.58em)`,
  inline: 'white-space: pre; font-size: 0.8em; padding: 0 0.5em 0 0.3em',
};

/** Leaves one line break opportunity in a label: before its second part. */
export function formatLabel(text: string): string {
  return text.replace(/ (?!·)/g, '\u00a0').replaceAll('-', '-\u2060');
}

/** The line height of `scope`'s editors, as a multiple of the font size. */
function getRelativeLineHeight(scope: vscode.ConfigurationScope): number {
  const settings = vscode.workspace.getConfiguration('editor', scope);
  const lineHeight = settings.get<number>('lineHeight', 0) || AUTOMATIC_LINE_HEIGHT;
  return lineHeight < MIN_PIXEL_LINE_HEIGHT ? lineHeight : lineHeight / settings.get('fontSize', 14);
}

export function hasRoomAboveLine(scope: vscode.ConfigurationScope): boolean {
  return getRelativeLineHeight(scope) >= MIN_LINE_HEIGHT.above;
}

/** Resolves `discourse.labels.position`, whose default follows the user's line height. */
export function getLabelPosition(document: vscode.TextDocument): LabelPosition {
  const position = vscode.workspace.getConfiguration('discourse', document).get('labels.position', 'auto');
  if (Object.hasOwn(LABEL_CSS, position)) return position as LabelPosition;
  if (hasRoomAboveLine(document)) return 'above';
  return getRelativeLineHeight(document) >= MIN_LINE_HEIGHT.below ? 'below' : 'inline';
}
