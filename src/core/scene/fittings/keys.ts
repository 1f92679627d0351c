// The timed keys of doors and sprites.

import { lastAtMost } from '../../math/lists.ts';
import { shortTurn } from '../../math/trig.ts';
import { groundAt, type Layout } from '../layout.ts';
import { pathName, type Report } from '../report.ts';
import type { FrameState, Motion, Scene, Sprite, Stance } from '../scene.ts';
import type { Path } from '../source.ts';

/** `path` leads to the list. */
export function checkKeyOrder(
  keys: readonly { readonly time: number | null }[],
  path: Path,
  report: Report,
): void {
  for (let index = 1; index < keys.length; index++) {
    const [before, time] = [keys[index - 1].time, keys[index].time];
    if (before === null || time === null || time > before) continue;
    const at = [...path, index, 'time'];
    const cause = `${pathName(at)} is ${time}, which is not after the ${before} of the key before it`;
    report.add({
      path: at,
      kind: 'key order',
      cause,
      remedy: 'Put the keys in order of time, with no two at the same time.',
    });
  }
}

/** What a frame's sprites depend on. */
export type Moment = Pick<FrameState, 'time' | 'sprites'>;

/**
 * The sprites that differ from `scene.sprites` in a frame, by index: first moved by their keys, and then by the frame's
 * own changes. A hidden one is `undefined`. Sprites with no keys cost nothing here.
 */
export function movedSprites(scene: Scene, { time = 0, sprites: changed }: Moment): FrameState['sprites'] {
  const { sprites = [], motions } = scene;
  if (!motions) return changed;
  const moved = new Map<number, Sprite | undefined>();
  for (const motion of motions) {
    if (time <= motion.times[0]) continue;
    moved.set(motion.sprite, { ...sprites[motion.sprite], ...stanceAt(scene, motion, time) });
  }
  for (const [index, sprite] of changed ?? []) moved.set(index, sprite);
  return moved;
}

/** Every sprite that is not hidden in a frame, at its position in that frame. */
export function shownSprites(scene: Scene, moment: Moment): readonly Sprite[] {
  const { sprites = [] } = scene;
  const moved = movedSprites(scene, moment);
  return moved
    ? sprites.flatMap((sprite, index) => (moved.has(index) ? (moved.get(index) ?? []) : sprite))
    : sprites;
}

/** For a time after the first key. */
function stanceAt(layout: Layout, { times, stances, followsGround }: Motion, time: number): Stance {
  const key = lastAtMost(times, time);
  const [from, to] = [stances[key], stances.at(key + 1)];
  if (!to) return from;
  const share = (time - times[key]) / (times[key + 1] - times[key]);
  const along = (axis: 'x' | 'y' | 'z'): number => from[axis] + (to[axis] - from[axis]) * share;
  const [x, y] = [along('x'), along('y')];
  const angle = from.angle + shortTurn(from.angle, to.angle) * share;
  return { x, y, z: followsGround ? groundAt(layout, x, y) : along('z'), angle };
}
