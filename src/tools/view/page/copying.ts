// Copies the view as text, or saves it as a PNG. The user's files are never written.

import { encodeStill } from '../../../formats/png/still.ts';
import { drawColors } from '../../../render/draw.ts';
import { element, elements, make } from './dom.ts';
import { onKey } from './input.ts';
import { SNIPPETS } from './snippets.ts';
import type { Viewer } from './viewer.ts';

export function addCopying(viewer: Viewer): void {
  const box = element('#snippet');
  let shown = 'command';
  const show = (): void => {
    if (shown === 'path' && !viewer.draft) shown = 'command';
    const { text } = SNIPPETS[shown](viewer);
    // The same text keeps its selection.
    if (box.textContent !== text) box.textContent = text;
  };
  viewer.watch(['rested', 'draft'], show);

  async function copy(kind: string): Promise<void> {
    viewer.settle();
    shown = kind;
    show();
    const { text, note = '' } = SNIPPETS[kind](viewer);
    try {
      await navigator.clipboard.writeText(text);
      viewer.notify(`Copied the ${kind}. ${note}`);
    } catch {
      getSelection()?.selectAllChildren(box);
      viewer.notify(
        `The browser blocked the clipboard. The ${kind} is selected so that you can copy it. ${note}`,
      );
    }
  }
  for (const button of elements<HTMLButtonElement>('.copy')) button.onclick = () => copy(button.value);
  onKey('KeyC', () => copy('command'));

  element('#save').onclick = () => {
    viewer.settle();
    const { scene, state, contents } = viewer;
    const png = encodeStill(drawColors(scene, state, { scale: contents.scale })) as Uint8Array<ArrayBuffer>;
    const href = URL.createObjectURL(new Blob([png], { type: 'image/png' }));
    make('a', { href, download: `${contents.name.replace(/\.\w+$/, '')}-view.png` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
}
