// The URL stores the view and the keyframes, so that a reload or a link restores them.

import { given } from '../../../base/entries.ts';
import { type Fault, GridcastError } from '../../../base/errors.ts';
import type { PathKey } from '../../../render/model/scene.ts';
import { Problems } from '../../../scene/problems.ts';
import { pathKeySchema } from '../../../scene/schema/path.ts';
import { sift } from '../../../scene/schema/sift.ts';
import { checkPath } from '../../../scene/view/path.ts';
import { type FlagValues, parseNumbers, proposalOf, settingsOf } from './settings.ts';
import type { Viewer } from './viewer.ts';

/** Shows the view in the URL, or else the starting view, and keeps the URL up to date. */
export function followAddress(viewer: Viewer): void {
  function read(): void {
    const settings = [...new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B'))];
    try {
      const proposal =
        settings.length > 0 ? proposalOf(viewer.scene, settings) : { state: viewer.contents.start };
      viewer.keys = keysOf(settings);
      viewer.isSmooth = new Map(settings).get('smooth') !== 'false';
      viewer.jump(proposal);
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
      viewer.jump({ state: viewer.state });
      const [{ cause, remedy }] = error.faults;
      viewer.notify(`The view in the URL was ignored: ${cause}. ${remedy}`);
    }
    viewer.emit('keys');
  }
  viewer.on(['rest', 'keys'], () => {
    const settings: FlagValues = [
      ...settingsOf(viewer.scene, viewer.state),
      ...viewer.keys.map(
        ({ time, x, y, angle, z, pitch, fov, cut }) =>
          [cut ? 'cut' : 'key', [time, x, y, angle, z, pitch, fov ?? []].flat().join()] as const,
      ),
      ...(viewer.isSmooth ? [] : [['smooth', 'false'] as const]),
    ];
    history.replaceState(null, '', `#${settings.map((pair) => pair.join('=')).join('&')}`);
  });
  addEventListener('hashchange', read);
  read();
}

function keysOf(settings: FlagValues): PathKey[] {
  const keys = settings
    .filter(([name]) => name === 'key' || name === 'cut')
    .map(([name, text]) => {
      const [time, x, y, angle, z, pitch, fov] = parseNumbers(name, text, [6, 7]);
      return { time, x, y, z, angle, pitch, ...given({ fov }), ...(name === 'cut' && { cut: true }) };
    });
  const faults = keyFaults(keys);
  if (faults.length > 0) throw new GridcastError(faults);
  return keys;
}

/** What a scene file would be told of these keyframes. */
export function keyFaults(keys: readonly PathKey[]): Fault[] {
  const report = new Problems();
  for (const [index, key] of keys.entries()) sift(pathKeySchema, key, ['path', 'keys', index], report);
  checkPath({ path: { keys }, camera: null } as Parameters<typeof checkPath>[0], report);
  return report.faults();
}
