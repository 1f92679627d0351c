// The view as a command, and as lines for the scene file.

import { syntaxOf } from '../../../base/inline-syntax.ts';
import { CAMERA_KEYS, fullCamera, type Player } from '../../../render/model/scene.ts';
import { cameraFlag } from '../../../scene/view/camera-flags.ts';
import { playerOf, settingsOf } from './settings.ts';
import type { Viewer } from './viewer.ts';

/** `note` says what the text cannot express, or what it replaces. */
type Snippet = (viewer: Viewer) => { readonly text: string; readonly note?: string };

function settingsByFlag({ scene, rested, contents }: Viewer): Map<string, string> {
  return new Map(settingsOf(scene, rested, contents.givenFlags));
}

function written({ x, y, z, angle, pitch }: Player, saysPitch: boolean): object {
  return { x, y, z, angle, pitch: saysPitch ? pitch : undefined };
}

/** Whether the scene's own file has the heading. Inherited shots are under another file's. */
function hasShotsHeading({ scene, contents: { lines } }: Viewer): boolean {
  const mark = lines?.entries.get('shots');
  return scene.shots !== undefined && (!mark || lines?.excerpts[mark[0]].file === scene.file);
}

export const SNIPPETS: Readonly<Record<string, Snippet>> = {
  command({ scene, rested, contents }) {
    const flags = settingsOf(scene, rested, contents.givenFlags).map(([name, value]) => `--${name} ${value}`);
    return { text: [contents.command, ...flags].join(' ') };
  },

  player(viewer) {
    const player = playerOf(viewer.scene, viewer.rested);
    const saysPitch = player.pitch !== 0 || viewer.scene.player.pitch !== 0;
    return { text: syntaxOf(viewer.contents.name).entry('player', written(player, saysPitch)) };
  },

  shot(viewer) {
    const { scene, rested: state } = viewer;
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
    const { entry, isJson } = syntaxOf(viewer.contents.name);
    const line = entry(`view-${number}`, shot);
    const withHeading = isJson ? `"shots": { ${line} }` : `shots:\n  ${line}`;
    const note = flags.has('door')
      ? 'A shot cannot hold a door open: it shows doors as they are at its time.'
      : undefined;
    return { text: hasShotsHeading(viewer) ? `  ${line}` : withHeading, note };
  },

  path(viewer) {
    const { scene, contents, rested, keys, isSmooth } = viewer;
    const { inline, entry, isJson } = syntaxOf(contents.name);
    const widest = Math.max(...keys.map(({ fov = 0 }) => fov));
    const isTooWide = widest >= 180 && contents.fileLens !== 'panorama';
    const rows = keys.map(({ id: _id, ...key }) => inline(isTooWide ? { ...key, fov: undefined } : key));
    // The scene's path may be inherited, and then only what is written here is replaced.
    const { look, loop } = scene.path ?? {};
    const rules = [
      entry('smooth', isSmooth),
      look === 'ahead' && entry('look', 'keys'),
      loop && entry('loop', false),
    ].filter(Boolean);
    const text = isJson
      ? `"path": {\n  ${rules.join(',\n  ')},\n  "keys": [\n    ${rows.join(',\n    ')}\n  ]\n}`
      : `path:\n  ${rules.join('\n  ')}\n  keys:\n    - ${rows.join('\n    - ')}`;
    const { lens } = rested.camera;
    const ofLens = isTooWide
      ? `Its fov is left out, as too wide for the scene's lens. Animate it with --lens panorama --fov ${widest}.`
      : lens !== contents.fileLens && `A path has no lens, so animate it with --lens ${lens}.`;
    const ofShots = scene.path && scene.shots && 'Any shot on that path needs a time within this one.';
    return {
      text,
      note: [scene.path && "It replaces the scene's path.", ofShots, ofLens].filter(Boolean).join(' '),
    };
  },
};
