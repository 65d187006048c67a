import type { LayoutBox } from '../../server/src/diagram/layout';
import type { ToolbarControl } from './controls';
import type { TreeOptions } from './messages';
import type { TreeController } from './tree-controller';
import type { TreeViewer } from './tree-viewer';

const PAN_STEP = 120;
const ZOOM_STEP = 1.3;

/** Returns the controls of the tree, one array per toolbar group. */
export function createControls(viewer: TreeViewer, controller: TreeController): ToolbarControl[][] {
  const { canvas } = viewer;
  const isPredicted = () => controller.isPredicted;
  const isEditableFile = () => controller.isEditableFile;
  const isEditable = () => isPredicted() || isEditableFile();
  const hasRelation = () => controller.focusedBoundary !== undefined;
  const setOptions = (options: Partial<TreeOptions>) =>
    controller.postMessage({ kind: 'setOptions', options });
  const createScopeControl = (label: string, value: TreeOptions['scope']): ToolbarControl => ({
    label,
    title: `Show the current ${value}`,
    keys: [value[0]],
    run: () => setOptions({ scope: value }),
    isVisible: isPredicted,
    isPressed: () => controller.treeMessage?.options.scope === value,
  });
  const createEditControl = (
    label: string,
    title: string,
    key: string,
    run: () => void,
    isEnabled = hasRelation,
  ): ToolbarControl => ({
    label,
    title,
    keys: [key],
    run,
    isEnabled,
    isVisible: isEditable,
  });
  const createLinkControl = (
    label: string,
    title: string,
    key: string,
    kind: 'attach' | 'edge',
  ): ToolbarControl => {
    const isPressed = () => controller.pendingLink?.kind === kind;
    const toggle = () => controller.setPendingLink(isPressed() ? undefined : kind);
    return { ...createEditControl(label, title, key, toggle, () => !!viewer.focusedBox), isPressed };
  };
  const createBufferControl = (
    label: string,
    title: string,
    keys: string[],
    kind: 'undo' | 'redo' | 'save',
  ): ToolbarControl => ({
    label,
    title,
    keys,
    run: () => controller.postMessage({ kind }),
    isVisible: kind === 'undo' ? isEditable : isEditableFile,
  });
  const createArrowControls = (
    key: string,
    [x, y]: number[],
    findTarget: (box: LayoutBox) => LayoutBox | undefined,
  ): ToolbarControl[] => [
    { keys: [key], run: () => viewer.moveFocus(findTarget) },
    { keys: [`shift+${key}`], run: () => canvas.panBy(-x * PAN_STEP, -y * PAN_STEP) },
  ];
  return [
    [
      createScopeControl('Paragraph', 'paragraph'),
      createScopeControl('Document', 'document'),
      {
        label: 'Compare with model',
        title: 'Mark where the model disagrees',
        keys: ['c'],
        run: () => setOptions({ compare: !controller.treeMessage?.options.compare }),
        isVisible: () => !!controller.treeMessage && !isPredicted(),
        isPressed: () => !!controller.treeMessage?.options.compare,
      },
    ],
    [
      {
        label: 'Fold',
        title: 'Fold or unfold the span',
        keys: [' '],
        run: () => viewer.toggleFold(),
        isEnabled: () => !!viewer.focusedBox?.node.children.length,
      },
      {
        label: 'Overview',
        title: 'Fold to the largest spans',
        keys: ['o'],
        run: () => viewer.resetFolding('overview'),
      },
      {
        label: 'Expand',
        title: 'Unfold everything',
        keys: ['e'],
        run: () => viewer.resetFolding('expanded'),
      },
    ],
    [
      { label: '−', title: 'Zoom out', keys: ['-'], run: () => canvas.zoomBy(1 / ZOOM_STEP) },
      { label: '+', title: 'Zoom in', keys: ['+', '='], run: () => canvas.zoomBy(ZOOM_STEP) },
      { label: 'Fit', title: 'Fit to the window', keys: ['f', '0'], run: () => canvas.fit() },
    ],
    [
      {
        ...createEditControl('Accept', 'Confirm the relation', 'a', () => controller.accept()),
        isVisible: isPredicted,
      },
      createEditControl('Relation…', 'Choose another relation', 'r', () =>
        controller.editRelation('relation'),
      ),
      createEditControl('Nuclearity…', 'Choose the nucleus', 'n', () =>
        controller.editRelation('nuclearity'),
      ),
      createLinkControl('Attach…', 'Attach the span to another', 't', 'attach'),
    ],
    [
      createEditControl(
        'Split…',
        'Split the unit',
        'x',
        () => controller.editEdu('split'),
        () => controller.focusedEduIndex !== undefined,
      ),
      createEditControl(
        'Merge',
        'Merge the unit with the one before',
        'm',
        () => controller.editEdu('merge'),
        () => !!controller.focusedEduIndex,
      ),
      createEditControl('Signals…', 'Add or remove a signal of the relation', 's', () =>
        controller.editRelation('signals'),
      ),
      createLinkControl('Edge…', 'Add or edit a secondary edge', 'g', 'edge'),
    ],
    [
      createBufferControl('Undo', 'Undo the last edit', ['z', 'ctrl+z'], 'undo'),
      createBufferControl('Redo', 'Redo the edit', ['y', 'ctrl+y', 'ctrl+shift+z'], 'redo'),
      createBufferControl('Save', 'Save the file', ['ctrl+s'], 'save'),
      { keys: ['enter'], run: () => controller.activate() },
      {
        keys: ['escape'],
        run: () => (controller.pendingLink ? controller.setPendingLink(undefined) : viewer.focus(undefined)),
      },
      ...createArrowControls('arrowleft', [-1, 0], (box) => viewer.findNeighbor(box, -1)),
      ...createArrowControls('arrowright', [1, 0], (box) => viewer.findNeighbor(box, 1)),
      ...createArrowControls('arrowup', [0, -1], ({ parent }) => parent),
      ...createArrowControls('arrowdown', [0, 1], ({ children }) =>
        children.find(({ node }) => node.isNucleus),
      ),
    ],
  ];
}
