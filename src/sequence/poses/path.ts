// The scene's path, as a source of poses.

import { GridcastError } from '../../base/errors.ts';
import { lastAtMost } from '../../base/math/lists.ts';
import { named } from '../../options/names.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { type PathTracks, secondsOf, takeAt, trackPath } from '../../scene/view/path-tracks.ts';
import { type Pace, type Timing, timingOf } from './timing.ts';

export interface KeyedPath extends Timing, PathTracks {
  readonly kind: 'path';
}

export function followPath(scene: Scene, start: FrameState, pace: Pace): KeyedPath {
  const { path } = scene;
  if (!path) {
    throw new GridcastError({
      file: scene.file,
      code: 'no-path',
      cause: 'the scene has no path to follow',
      remedy: `Add one, such as path: { keys: [{ time: 0 }, { time: 2, x: 4.5 }] }, or give ${named('walkTo')}, ${named('poses')} or ${named('random')}.`,
    });
  }
  const tracked = trackPath(scene, start, path);
  return { kind: 'path', ...tracked, ...timingOf(secondsOf(tracked), path.loop, pace) };
}

/**
 * Locates a time on the path: a description for messages, the key that the camera is at or heading for, and whether
 * its height comes from the ground because no `z` was given.
 */
export function placeOnPath(
  path: PathTracks,
  seconds: number,
  { firstKey, tracks } = takeAt(path, seconds),
): { where: string; key: number; isGrounded: boolean } {
  const { keys, grounded } = path;
  const { times } = tracks.x;
  const inTake = lastAtMost(times, seconds);
  const knot = firstKey + inTake;
  const name = (index: number): string => `path.keys[${index % keys}]`;
  if (seconds <= times[inTake] || inTake === times.length - 1)
    return { where: `at ${name(knot)}`, key: knot % keys, isGrounded: knot < grounded };
  return {
    where: `between ${name(knot)} and ${name(knot + 1)}`,
    key: (knot + 1) % keys,
    isGrounded: knot + 1 < grounded,
  };
}
