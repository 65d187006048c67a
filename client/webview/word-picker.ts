import type { PickWordsParams, PickWordsResult } from '../../server/src/protocol/structure-messages';

/** A panel below the diagram, in which the user selects words by mouse or keyboard. */
export class WordPicker {
  private finish: ((result: PickWordsResult) => void) | undefined;

  constructor(
    private readonly panel: HTMLElement,
    private readonly onResult: (result: PickWordsResult) => void,
  ) {}

  cancel(): void {
    this.finish?.(null);
  }

  /** Replaces any open prompt, without a result for that one. */
  show({ title, words, focusedIndex, allowsMultiple }: PickWordsParams): void {
    const { panel } = this;
    const finish = (this.finish = (result) => {
      this.finish = undefined;
      panel.hidden = true;
      panel.replaceChildren();
      this.onResult(result);
    });
    const createButton = (textContent: string, onclick: () => void) =>
      Object.assign(document.createElement('button'), { textContent, onclick });
    const selected = new Set<number>();
    let cursor = focusedIndex;
    const moveCursor = (index: number) => {
      buttons[cursor].tabIndex = -1;
      cursor = Math.min(words.length - 1, Math.max(0, index));
      buttons[cursor].tabIndex = 0;
      buttons[cursor].focus();
    };
    const setSelected = (index: number, isSelected: boolean) => {
      if (isSelected) selected.add(index);
      else selected.delete(index);
      buttons[index].ariaPressed = String(isSelected);
    };
    const confirm = () => finish(selected.size > 0 ? [...selected] : [cursor]);
    const buttons = words.map(({ text, startsUnit }, index) =>
      Object.assign(
        createButton(text, () => {
          moveCursor(index);
          if (allowsMultiple) setSelected(index, !selected.has(index));
          else confirm();
        }),
        {
          tabIndex: -1,
          ariaPressed: allowsMultiple ? 'false' : null,
          className: startsUnit && index > 0 ? 'unit-start' : '',
        },
      ),
    );

    const list = Object.assign(document.createElement('div'), { role: 'group', ariaLabel: title });
    list.append(...buttons);
    list.onkeydown = (event) => {
      const { key, shiftKey } = event;
      const targets: Partial<Record<string, number>> = {
        ArrowLeft: cursor - 1,
        ArrowRight: cursor + 1,
        ArrowUp: words.findLastIndex(({ startsUnit }, index) => startsUnit && index < cursor),
        ArrowDown: Math.max(
          cursor,
          words.findIndex(({ startsUnit }, index) => startsUnit && index > cursor),
        ),
      };
      const [previous, target] = [cursor, targets[key]];
      if (target === undefined && key !== 'Enter') return;
      event.preventDefault();
      if (target === undefined) {
        confirm();
        return;
      }
      moveCursor(target);
      if (!shiftKey || !allowsMultiple) return;
      for (let index = Math.min(previous, cursor); index <= Math.max(previous, cursor); index++) {
        setSelected(index, true);
      }
    };
    const hint = allowsMultiple ? 'Space selects, Enter confirms.' : 'Click it, or go there and press Enter.';
    const header = document.createElement('header');
    header.append(
      Object.assign(document.createElement('span'), { textContent: `${title}. ${hint}` }),
      ...(allowsMultiple ? [createButton('Done', confirm), createButton('No words', () => finish([]))] : []),
      createButton('Cancel', () => finish(null)),
    );
    panel.replaceChildren(header, list);
    panel.onkeydown = (event) => {
      // The diagram's shortcuts do not apply here.
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
      if (event.key === 'Escape') finish(null);
    };
    panel.hidden = false;
    moveCursor(cursor);
  }
}
