/** An action bound to keys and, optionally, to a toolbar button. */
export interface ToolbarControl {
  /** The button's text. A control without a label has no button. */
  readonly label?: string;
  readonly title?: string;
  /** As `KeyboardEvent.key`, in lower case, after `ctrl+` for Ctrl or Cmd, and `shift+` with that or an arrow. The tooltip names the first. */
  readonly keys: readonly string[];
  readonly run: () => void;
  readonly isVisible?: () => boolean;
  readonly isEnabled?: () => boolean;
  readonly isPressed?: () => boolean;
}

const isUsable = ({ isVisible, isEnabled }: ToolbarControl) =>
  (isVisible?.() ?? true) && (isEnabled?.() ?? true);

/**
 * Adds the buttons and the key listener. Returns a function that updates the buttons' state.
 * After a mouse click, `restoreFocus` takes the focus from the button, which Space would otherwise press again.
 */
export function installControls(
  groups: readonly (readonly ToolbarControl[])[],
  toolbar: HTMLElement,
  restoreFocus: () => void,
): () => void {
  toolbar.addEventListener('click', ({ detail }) => detail > 0 && restoreFocus(), { capture: true });
  const updates = groups.flatMap((controls) => {
    const group = toolbar.appendChild(document.createElement('span'));
    return controls.flatMap((control) => (control.label ? addButton(control, group) : []));
  });
  document.addEventListener('keydown', (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey, target } = event;
    const isButtonActivation = target instanceof HTMLButtonElement && [' ', 'Enter'].includes(key);
    if (altKey || isButtonActivation) return;
    const hasCtrl = ctrlKey || metaKey;
    const keyName =
      (hasCtrl ? 'ctrl+' : '') +
      (shiftKey && (hasCtrl || key.startsWith('Arrow')) ? 'shift+' : '') +
      key.toLowerCase();
    const control = groups
      .flat()
      .find((candidate) => candidate.keys.includes(keyName) && isUsable(candidate));
    if (!control) return;
    event.preventDefault();
    control.run();
  });
  return () => updates.forEach((update) => update());
}

function addButton(control: ToolbarControl, group: Element): () => void {
  const { label, title = label, keys, run, isVisible, isPressed } = control;
  const key = keys[0] === ' ' ? 'Space' : keys[0].replace(/\b\w/g, (letter) => letter.toUpperCase());
  const button = Object.assign(document.createElement('button'), {
    textContent: label,
    title: `${title ?? ''} (${key})`,
    ariaKeyShortcuts: key.replace('Ctrl', 'Control'),
    onclick: run,
  });
  if (!/\p{L}/u.test(label ?? '')) button.ariaLabel = title ?? null;
  group.append(button);
  return () => {
    button.hidden = isVisible?.() === false;
    button.disabled = !isUsable(control);
    button.ariaPressed = isPressed ? String(isPressed()) : null;
  };
}
