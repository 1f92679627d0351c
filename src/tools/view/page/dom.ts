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

/**
 * Returns the function that gives a list a row for each id. A row lasts as long as its id, so it keeps the focus, what is
 * being typed in it, and a click that has begun.
 */
export function lastingRows<Id, Row extends { item: HTMLElement }>(
  list: HTMLElement,
  makeRow: (id: Id) => Row,
): (ids: readonly Id[]) => Row[] {
  let rows = new Map<Id, Row>();
  return (ids) => {
    const [earlier, focused] = [rows, document.activeElement as HTMLElement];
    rows = new Map(ids.map((id) => [id, earlier.get(id) ?? makeRow(id)]));
    for (const [id, { item }] of earlier) if (!rows.has(id)) item.remove();
    let next = list.firstChild;
    for (const { item } of rows.values()) {
      if (item === next) next = item.nextSibling;
      else list.insertBefore(item, next);
    }
    // A row that is moved loses the focus.
    if (document.activeElement !== focused) focused.focus();
    return [...rows.values()];
  };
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
