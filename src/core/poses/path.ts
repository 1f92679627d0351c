// The scene's path, as a track for each part of the view.

import { GridcastError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { CameraPath, FrameState, PathKey, Pose, Scene } from '../scene/scene.ts';
import { eyeHeight, eyeProblem } from '../scene/view/eye.ts';
import { headingTrack } from './heading.ts';
import { type Pace, type Timing, timeJourney } from './timing.ts';
import {
  boundedValueAt,
  knotBefore,
  shortTurn,
  smoothTrack,
  straightTrack,
  type Track,
  valueAt,
} from './track.ts';

const PARTS = ['x', 'y', 'z', 'angle', 'pitch', 'fov'] as const;
type Part = (typeof PARTS)[number];
type Knot = Pose & { readonly time: number; readonly fov: number };

export interface KeyedPath extends Timing {
  readonly kind: 'path';
  readonly start: FrameState;
  /** The first key's time. The tracks count from it. */
  readonly from: number;
  readonly tracks: Readonly<Record<Part, Track>>;
  /** How many keys were written. A loop may have one more knot. */
  readonly keys: number;
  /** How many knots come before any eye height is given. These need ground to stand on. */
  readonly grounded: number;
}

export function followPath(scene: Scene, start: FrameState, pace: Pace): KeyedPath {
  const { path } = scene;
  if (!path) {
    throw new GridcastError({
      file: scene.file,
      cause: 'the scene has no path to follow',
      remedy:
        'Add one, such as path: { keys: [{ time: 0 }, { time: 2, x: 4.5 }] }, or give --walk-to, --poses or --random.',
    });
  }
  const knots = fillKeys(scene, start, path);
  if (path.loop) closeLoop(knots);
  const from = knots[0].time;
  const times = knots.map(({ time }) => time - from);
  const valuesOf = (part: Part): number[] => knots.map((knot) => knot[part]);
  const track = (part: Part, across?: Part): Track =>
    path.smooth
      ? smoothTrack(times, valuesOf(part), path.loop, across && valuesOf(across))
      : straightTrack(times, valuesOf(part));
  const [x, y] = [track('x', 'y'), track('y', 'x')];
  const angle = (path.look === 'ahead' && headingTrack(x, y, path.loop)) || track('angle');
  const firstHeight = scene.player.z === undefined ? path.keys.findIndex(({ z }) => z !== undefined) : 0;
  return {
    kind: 'path',
    start,
    ...timeJourney(times[times.length - 1], path.loop, pace),
    from,
    tracks: { x, y, z: track('z'), angle, pitch: track('pitch'), fov: track('fov') },
    keys: path.keys.length,
    grounded: firstHeight < 0 ? knots.length : firstHeight,
  };
}

/** The view some seconds after the first key. */
export function pathStateAt({ start, from, tracks }: KeyedPath, seconds: number): FrameState {
  const bounded = (part: Part): number => boundedValueAt(tracks[part], seconds);
  const [x, y] = [valueAt(tracks.x, seconds), valueAt(tracks.y, seconds)];
  return {
    camera: { ...start.camera, fov: bounded('fov') },
    pose: { x, y, z: bounded('z'), angle: bounded('angle'), pitch: bounded('pitch') },
    time: (start.time ?? 0) + from + seconds,
  };
}

/** Where a moment lies among the keys, in words, the key that it is at or heads for, and whether its eye height was left to the ground. */
export function placeOnPath(
  { tracks, keys, grounded }: KeyedPath,
  seconds: number,
): { where: string; key: number; isGrounded: boolean } {
  const { times } = tracks.x;
  const knot = knotBefore(times, seconds);
  const name = (index: number): string => `path.keys[${index % keys}]`;
  if (seconds === times[knot])
    return { where: `at ${name(knot)}`, key: knot % keys, isGrounded: knot < grounded };
  return {
    where: `between ${name(knot)} and ${name(knot + 1)}`,
    key: (knot + 1) % keys,
    isGrounded: knot + 1 < grounded,
  };
}

/** What a key leaves out stays as it was. Angles are unwound, so that each differs from the last by its turn. */
function fillKeys(scene: Scene, { pose, camera }: FrameState, { keys }: CameraPath): Knot[] {
  // Next to a vast angle, a turn would be lost in rounding.
  let written = Math.abs(pose.angle) > LIMITS.coordinate ? pose.angle % 360 : pose.angle;
  let height = scene.player.z;
  let before = { ...pose, angle: written, fov: camera.fov };
  return keys.map((key, index) => {
    const { time, x = before.x, y = before.y, angle = written, pitch = before.pitch, fov = before.fov } = key;
    height = key.z ?? height;
    // A key in a wall must not lift the eye over it.
    const z = height ?? (eyeProblem(scene, { x, y }) ? before.z : eyeHeight(scene, { x, y }));
    before = { x, y, z, angle: index === 0 ? angle : before.angle + turnOf(key, written, angle), pitch, fov };
    written = angle;
    return { ...before, time };
  });
}

function turnOf({ turn }: PathKey, from: number, to: number): number {
  const short = shortTurn(from, to);
  if (turn === 'left') return short > 0 ? short : short + 360;
  if (turn === 'right') return short < 0 ? short : short - 360;
  return turn === 'literal' ? to - from : short;
}

/** Unless the last key is the first again, adds the way back, which takes the mean time between keys. */
function closeLoop(knots: Knot[]): void {
  const [first, last] = [knots[0], knots[knots.length - 1]];
  const turn = shortTurn(last.angle, first.angle);
  if (Math.abs(turn) < 1e-6 && PARTS.every((part) => part === 'angle' || first[part] === last[part])) return;
  const time = last.time + (last.time - first.time) / (knots.length - 1);
  knots.push({ ...first, angle: last.angle + turn, time });
}
