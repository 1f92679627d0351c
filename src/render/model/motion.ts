// Where sprites are at a moment.

import { lastAtMost } from '../../base/math/lists.ts';
import { shortTurn } from '../../base/math/trig.ts';
import { groundAt, type Layout } from './layout.ts';
import type { FrameState, Motion, Scene, Sprite, Stance } from './scene.ts';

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
