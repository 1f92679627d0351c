// Decides whether a key press is for the view, for the focused control, or for the browser.

const isIn = (target: EventTarget | null, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

/** Whether the page should handle a key press, instead of the browser or the focused control. */
export function isPageKey({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey || isIn(target, '[type=number]')) return false;
  if (code.startsWith('Arrow')) return !isIn(target, '[type=range], #map, pre');
  return !(code === 'Space' && isIn(target, 'button, summary'));
}

/** `code` is a physical key position, so shortcuts work on any keyboard layout. */
export function onKey(code: string, act: () => void): void {
  addEventListener('keydown', (event) => {
    if (event.code !== code || event.repeat || !isPageKey(event)) return;
    event.preventDefault();
    act();
  });
}

export function onUndoKey(undo: () => void): void {
  addEventListener('keydown', (event) => {
    if (event.key !== 'z' || !(event.ctrlKey || event.metaKey) || isIn(event.target, '[type=number]')) return;
    event.preventDefault();
    undo();
  });
}

/**
 * Only Tab leaves the focus on a button or a slider, so after a click Space still plays and the arrows still walk. A time
 * that is being typed is entered by the click and not by the press, which could move the button from under the pointer.
 */
export function keepKeysFromClickedControls(): void {
  const pressable = 'button, summary, #map';
  const blur = (): void => (document.activeElement as HTMLElement).blur();
  addEventListener('mousedown', (event) => isIn(event.target, pressable) && event.preventDefault());
  // A click that a key made has no detail.
  addEventListener('click', ({ target, detail }) => detail > 0 && isIn(target, pressable) && blur(), true);
  addEventListener('mouseup', () => isIn(document.activeElement, '[type=range]') && blur());
}
