// The view as a command, as lines for the scene file, and as a PNG. The user's files are never written.

import { given } from '../../../base/entries.ts';
import { encodeStill } from '../../../formats/png/still.ts';
import { drawColors } from '../../../render/draw.ts';
import { CAMERA_KEYS, fullCamera, type Player } from '../../../render/model/scene.ts';
import { cameraFlag } from '../../../scene/view/camera-flags.ts';
import { element, elements, make, onKey } from './dom.ts';
import { playerOf, settingsOf } from './settings.ts';
import type { Viewer } from './viewer.ts';

/** `lacks` explains any part of the view that the text cannot express. */
type Snippet = (viewer: Viewer) => { readonly text: string; readonly lacks?: string };

/** Writes JSON or YAML, to match the scene file. No text comes from the user, so YAML needs no quotes. */
function syntaxOf({ contents }: Viewer): {
  entry(key: string, value: unknown): string;
  inline(value: unknown): string;
  isJson: boolean;
} {
  const isJson = /\.jsonc?$/i.test(contents.name);
  const word = (value: unknown): string => (isJson ? JSON.stringify(value) : String(value));
  const entry = (key: string, value: unknown): string => `${word(key)}: ${inline(value)}`;
  function inline(value: unknown): string {
    if (typeof value !== 'object' || value === null) return word(value);
    const entries = Object.entries(given(value)).map(([key, part]) => entry(key, part));
    return `{ ${entries.join(', ')} }`;
  }
  return { entry, inline, isJson };
}

function settingsByFlag({ scene, state, contents }: Viewer): Map<string, string> {
  return new Map(settingsOf(scene, state, contents.givenFlags));
}

function written({ x, y, z, angle, pitch }: Player, saysPitch: boolean): object {
  return { x, y, z, angle, pitch: saysPitch ? pitch : undefined };
}

const SNIPPETS: Readonly<Record<string, Snippet>> = {
  command({ scene, state, contents }) {
    const flags = settingsOf(scene, state, contents.givenFlags).map(([name, value]) => `--${name} ${value}`);
    return { text: [contents.command, ...flags].join(' ') };
  },

  player(viewer) {
    const player = playerOf(viewer.scene, viewer.state);
    return { text: syntaxOf(viewer).entry('player', written(player, player.pitch !== 0)) };
  },

  shot(viewer) {
    const { scene, state } = viewer;
    const flags = settingsByFlag(viewer);
    const full = fullCamera(state.camera);
    const camera = CAMERA_KEYS.filter((key) => flags.has(cameraFlag(key))).map((key) => [key, full[key]]);
    const shot = {
      player: written(playerOf(scene, state), flags.has('pitch')),
      camera: camera.length > 0 ? Object.fromEntries(camera) : undefined,
      time: flags.has('time') ? (state.time ?? 0) : undefined,
    };
    let number = 1;
    while (scene.shots?.has(`view-${number}`)) number++;
    const { entry, isJson } = syntaxOf(viewer);
    const line = entry(`view-${number}`, shot);
    const withHeading = isJson ? `"shots": { ${line} }` : `shots:\n  ${line}`;
    const lacks = flags.has('door')
      ? 'A shot cannot hold a door open: it shows doors as they are at its time.'
      : undefined;
    return { text: scene.shots ? `  ${line}` : withHeading, lacks };
  },

  path(viewer) {
    const { inline, entry, isJson } = syntaxOf(viewer);
    const [smooth, keys] = [entry('smooth', viewer.isSmooth), viewer.keys.map(inline)];
    const text = isJson
      ? `"path": {\n  ${smooth},\n  "keys": [\n    ${keys.join(',\n    ')}\n  ]\n}`
      : `path:\n  ${smooth}\n  keys:\n    - ${keys.join('\n    - ')}`;
    return { text };
  },
};

export function addCopying(viewer: Viewer): void {
  const box = element('#snippet');
  let shown = 'command';
  const show = (): void => {
    if (shown === 'path' && !viewer.draft) shown = 'command';
    box.textContent = SNIPPETS[shown](viewer).text;
  };
  viewer.on(['rest', 'keys'], show);

  async function copy(kind: string): Promise<void> {
    viewer.settle();
    shown = kind;
    show();
    const { text, lacks = '' } = SNIPPETS[kind](viewer);
    try {
      await navigator.clipboard.writeText(text);
      viewer.notify(`Copied the ${kind}. ${lacks}`);
    } catch {
      getSelection()?.selectAllChildren(box);
      viewer.notify(
        `The browser blocked the clipboard. The ${kind} is selected so that you can copy it. ${lacks}`,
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
