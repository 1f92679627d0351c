// The URL stores the view and the keyframes, so that a reload or a link restores them.

import { given } from '../../../base/entries.ts';
import { checkKeys } from './keyframes.ts';
import { type FlagValues, keepValid, parseNumbers, settingsOf } from './settings.ts';
import type { Keyframe, Viewer } from './viewer.ts';

const KEY_NAMES = ['key', 'cut'];
/** The names that are not flags of `render`. */
const PAGE_NAMES = [...KEY_NAMES, 'smooth', 'follow', 'fly'];

/** Shows the view in the URL, or else the starting view, and keeps the URL up to date. */
export function followAddress(viewer: Viewer): void {
  read(viewer, location.hash);
  viewer.update({ earlierKeys: [] });
  addEventListener('hashchange', ({ newURL }) => read(viewer, new URL(newURL).hash));
  viewer.watch(['rested', 'keys', 'isSmooth', 'path', 'choseFlying'], () => write(viewer));
}

function read(viewer: Viewer, hash: string): void {
  const settings = [...new URLSearchParams(hash.slice(1).replaceAll('+', '%2B'))];
  const texts = new Map(settings);
  const { start, isStartChosen } = viewer.contents;
  const flags = settings.filter(([name]) => !PAGE_NAMES.includes(name));
  const { result: keys, ignored } = keepValid(
    settings.filter(([name]) => KEY_NAMES.includes(name)),
    keysOf,
  );
  const follow = settings.length > 0 || isStartChosen ? texts.get('follow') : 'path';
  viewer.update({ followed: 'nothing', choseFlying: texts.get('fly') === 'true' });
  viewer.setKeys(keys, texts.get('smooth') !== 'false');
  if (flags.length > 0) viewer.jumpTo(flags, ignored);
  else viewer.jump({ state: start }, ignored);
  if (follow === 'path' || follow === 'keys') viewer.update({ followed: follow });
}

function keysOf(settings: FlagValues): Keyframe[] {
  const keys = settings.map(([name, text], id) => {
    const [time, x, y, angle, z, pitch, fov] = parseNumbers(name, text, [6, 7]);
    return { id, time, x, y, z, angle, pitch, ...given({ fov }), ...(name === 'cut' && { cut: true }) };
  });
  checkKeys(keys);
  return keys;
}

function write({ scene, rested, keys, isSmooth, path, followed, prefersFlying }: Viewer): void {
  const pairs = [
    ...settingsOf(scene, rested).map((pair) => pair.join('=')),
    ...keys.map(
      ({ time, x, y, angle, z, pitch, fov, cut }) =>
        `${cut ? 'cut' : 'key'}=${[time, x, y, angle, z, pitch, fov ?? []].flat()}`,
    ),
    !isSmooth && 'smooth=false',
    path && `follow=${followed}`,
    prefersFlying && 'fly=true',
  ];
  history.replaceState(null, '', `#${pairs.filter(Boolean).join('&')}`);
}
