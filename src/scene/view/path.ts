import { LIMITS } from '../../base/limits.ts';
import type { CameraPath } from '../../render/model/scene.ts';
import { type Problems, pathName } from '../problems.ts';
import type { SceneData } from '../schema/sift.ts';
import type { SceneSource } from '../source.ts';
import { checkLens } from './view.ts';

/** Slightly under the limit, so that 0.009 − 0.008 passes despite rounding. */
const MIN_GAP = LIMITS.pathKeyGap * 0.999;
const LONGEST_KEPT_LINE = 1000;

/** The rules between a path's values. Walls are left to `check` and `animate`, since a still needs no path. */
export function checkPath({ path, camera }: SceneData, report: Problems): void {
  const keys = path?.keys ?? [];
  for (const [index, key] of keys.entries()) {
    const refuse = (name: string, words: string, remedy: string): void => {
      const at = ['path', 'keys', index, name];
      report.add({
        path: at,
        kind: `path ${name}`,
        code: 'bad-path-key',
        cause: `${pathName(at)} ${words}`,
        remedy,
      });
    };
    const before = index > 0 ? keys[index - 1].time : null;
    if (before !== null && key.time !== null && key.time - before < (key.cut ? 0 : MIN_GAP)) {
      refuse(
        'time',
        `is ${key.time}, and the key before it is at ${before}`,
        `Put the keys in order, at least ${LIMITS.pathKeyGap} seconds apart unless the later has cut: true. Times count from the start, not from the key before.`,
      );
    }
    if (path?.look === 'ahead') {
      for (const name of ['angle', 'turn'] as const) {
        if (key[name] !== undefined)
          refuse(name, 'has no effect with look: ahead', 'Remove one or the other.');
      }
    } else if (index === 0 && key.turn) {
      refuse('turn', 'has no key before it to turn from', 'Put it on the key at which the turn ends.');
    } else if (key.cut && key.turn) {
      refuse('turn', 'has no effect with cut: true', 'Remove one or the other.');
    }
    if (key.fov && camera !== null) {
      checkLens({ lens: camera?.lens, fov: key.fov }, report, ['path', 'keys', index, 'fov']);
    }
  }
}

/** Notes where each key was written. Minified JSON is one long line, of which each key must not keep a copy. */
export function withPlaces(path: CameraPath, { locate }: Pick<SceneSource, 'locate'>): CameraPath {
  if (!locate) return path;
  const places = locate(path.keys.map((_, index) => ({ path: ['path', 'keys', index] }))).map((place) =>
    place && place.text.length > LONGEST_KEPT_LINE ? { ...place, text: '' } : place,
  );
  return { ...path, places };
}
