// Whatever comes from a scene goes into the page through these, as text and never as markup.

import { printable } from '../../../base/words.ts';

export { element, elements } from '../../../compare/reports/page/dom.ts';

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.map((child) => (typeof child === 'string' ? printable(child) : child)));
  return made;
}

/** A row of buttons of which one is pressed. Returns the function that shows which. */
export function choices(selector: string, choose: (value: string) => void): (value: string) => void {
  const buttons = Array.from(document.querySelectorAll<HTMLButtonElement>(`${selector} button`));
  for (const button of buttons) button.addEventListener('click', () => choose(button.value));
  return (value) => {
    for (const button of buttons) button.setAttribute('aria-pressed', String(button.value === value));
  };
}

/** Whether the page should handle a key press, instead of the browser or the focused control. */
export function isPageKey({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey) return false;
  const isIn = (selector: string): boolean => target instanceof Element && target.matches(selector);
  if (isIn('[type=number]')) return false;
  if (code.startsWith('Arrow')) return !isIn('[type=range], #map, pre');
  return !(/^(Space|Enter)$/.test(code) && isIn('button, summary, [type=checkbox]'));
}

/** `code` is a physical key position, so shortcuts work on any keyboard layout. */
export function onKey(code: string, act: () => void): void {
  addEventListener('keydown', (event) => {
    if (event.code !== code || event.repeat || !isPageKey(event)) return;
    event.preventDefault();
    act();
  });
}

const [CHARACTERS_BEFORE_MARK, CHARACTERS_AFTER_MARK] = [22, 240];

/** A line of a file, with the character at an index marked, or with `isWord` the word that starts there. */
export function markedLine(text: string, at: number | undefined, isWord = false): HTMLElement {
  const line = text.replace(/\p{Cc}/gu, ' ');
  if (at === undefined) return make('code', {}, line.trim());
  const before = line.slice(0, at).trimStart();
  const rest = line.slice(at, at + CHARACTERS_AFTER_MARK);
  const [marked] = (isWord && /^("[^"]*"|[\w.]+)/.exec(rest)) || /^./u.exec(rest) || [' '];
  return make(
    'code',
    {},
    before.length > CHARACTERS_BEFORE_MARK ? `…${before.slice(-CHARACTERS_BEFORE_MARK)}` : before,
    make('mark', {}, marked),
    rest.slice(marked.length),
  );
}
