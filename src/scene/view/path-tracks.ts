// The scene's path, as a track for each channel of the view. Its cuts divide it into takes, which know nothing of each other.

import { LIMITS } from '../../base/limits.ts';
import { lastAtMost } from '../../base/math/lists.ts';
import { boundedValueAt, smoothTrack, straightTrack, type Track, valueAt } from '../../base/math/track.ts';
import { atan2, shortTurn } from '../../base/math/trig.ts';
import { terrainOf } from '../../render/level/blocks.ts';
import type { CameraPath, FrameState, PathKey, Pose, Scene } from '../../render/model/scene.ts';
import { eyeHeight, eyeProblem } from './eye.ts';
import { groundFor } from './ground.ts';
import { doorsAt, type PathDoors, planDoors } from './path-doors.ts';

const CHANNELS = ['x', 'y', 'z', 'angle', 'pitch', 'fov'] as const;
type Channel = (typeof CHANNELS)[number];
type Knot = Pose & { readonly time: number; readonly fov: number };

/** So that a frame at the time of a cut shows the new take, though 0.4 − 0.1 is more than 0.3. */
const ROUNDING = 1e-9;

/** The part of a path from one cut to the next. After its last key, the camera stays there. */
export interface Take {
  /** The index of its first key in the path. */
  readonly firstKey: number;
  readonly tracks: Readonly<Record<Channel, Track>>;
  readonly doors?: PathDoors;
}

export interface PathTracks {
  readonly start: FrameState;
  /** The first key's time. The tracks count from it. */
  readonly from: number;
  readonly takes: readonly Take[];
  /** When each take starts. */
  readonly starts: Float64Array;
  /** How many keys were written. A loop may have one more knot. */
  readonly keys: number;
  /** How many knots come before any eye height is given. These need ground to stand on. */
  readonly grounded: number;
}

export function trackPath(scene: Scene, start: FrameState, path: CameraPath): PathTracks {
  const knots = fillKeys(scene, start, path);
  const firstKeys = [...path.keys.keys()].filter((index) => index === 0 || path.keys[index].cut);
  // A path with cuts goes back to its start by another cut.
  const isLoop = path.loop && firstKeys.length === 1;
  if (isLoop) closeLoop(knots);
  const from = knots[0].time;
  const [terrain, ground] = [terrainOf(scene), groundFor(scene)];
  const takes = firstKeys.map((firstKey, take): Take => {
    const tracks = tracksThrough(knots.slice(firstKey, firstKeys[take + 1]), from, { ...path, loop: isLoop });
    return { firstKey, tracks, doors: planDoors(terrain, ground, tracks, isLoop) };
  });
  const firstHeight = scene.player.z === undefined ? path.keys.findIndex(({ z }) => z !== undefined) : 0;
  return {
    start,
    from,
    takes,
    starts: Float64Array.from(takes, ({ tracks }) => tracks.x.times[0]),
    keys: path.keys.length,
    grounded: firstHeight < 0 ? knots.length : firstHeight,
  };
}

function tracksThrough(knots: readonly Knot[], from: number, path: CameraPath): Take['tracks'] {
  const times = knots.map(({ time }) => time - from);
  const valuesOf = (channel: Channel): number[] => knots.map((knot) => knot[channel]);
  const track = (channel: Channel, across?: Channel): Track =>
    path.smooth
      ? smoothTrack(times, valuesOf(channel), path.loop, across && valuesOf(across))
      : straightTrack(times, valuesOf(channel));
  const [x, y] = [track('x', 'y'), track('y', 'x')];
  const angle = (path.look === 'ahead' && headingTrack(x, y, path.loop)) || track('angle');
  return { x, y, z: track('z'), angle, pitch: track('pitch'), fov: track('fov') };
}

/** The take that shows some seconds after the first key. */
export function takeAt({ takes, starts }: PathTracks, seconds: number): Take {
  return takes[lastAtMost(starts, seconds + ROUNDING)];
}

/** The view some seconds after the first key. Give the `take` to see its last moment, at which the next may start. */
export function pathStateAt(path: PathTracks, seconds: number, take = takeAt(path, seconds)): FrameState {
  const { start, from } = path;
  const { tracks } = take;
  const bounded = (channel: Channel): number => boundedValueAt(tracks[channel], seconds);
  const [x, y] = [valueAt(tracks.x, seconds), valueAt(tracks.y, seconds)];
  const doors = take.doors && doorsAt(take.doors, tracks, seconds);
  return {
    camera: { ...start.camera, fov: bounded('fov') },
    pose: { x, y, z: bounded('z'), angle: bounded('angle'), pitch: bounded('pitch') },
    time: (start.time ?? 0) + from + seconds,
    ...(doors && doors.size > 0 && { doors }),
  };
}

/** How long the path takes. */
export function secondsOf({ takes }: PathTracks): number {
  const { times } = takes[takes.length - 1].tracks.x;
  return times[times.length - 1];
}

/** What a key leaves out stays as it was. Angles are unwound, so that each differs from the last by its turn. */
function fillKeys(scene: Scene, { pose, camera }: FrameState, { keys }: CameraPath): Knot[] {
  // Added to a huge angle, a turn would be lost in rounding.
  let written = Math.abs(pose.angle) > LIMITS.coordinate ? pose.angle % 360 : pose.angle;
  let height = scene.player.z;
  let before = { ...pose, angle: written, fov: camera.fov };
  return keys.map((key, index) => {
    const { time, x = before.x, y = before.y, angle = written, pitch = before.pitch, fov = before.fov } = key;
    height = key.z ?? height;
    // A key in a wall must not lift the camera on top of it.
    const z = height ?? (eyeProblem(scene, { x, y }) ? before.z : eyeHeight(scene, { x, y }));
    before = {
      x,
      y,
      z,
      angle: index === 0 || key.cut ? angle : before.angle + turnOf(key, written, angle),
      pitch,
      fov,
    };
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
  if (
    Math.abs(turn) < 1e-6 &&
    CHANNELS.every((channel) => channel === 'angle' || first[channel] === last[channel])
  )
    return;
  const time = last.time + (last.time - first.time) / (knots.length - 1);
  knots.push({ ...first, angle: last.angle + turn, time });
}

/** Half the time that a straight path takes to look round a corner. */
const CORNER_SECONDS = 0.4;
const CURVE_SHARES = [1, 3, 5, 7, 9, 11].map((twelfths) => twelfths / 12);
/** The fraction of a leg over which its direction is measured. */
const TANGENT_SHARE = 1 / 64;

/**
 * The angle that faces the direction of travel, or undefined for a path that never moves. It is sampled within the legs that move,
 * so corners and pauses, which have no direction, turn smoothly from one leg to the next.
 */
function headingTrack(x: Track, y: Track, isLoop: boolean): Track | undefined {
  let samples: { time: number; angle: number }[] = [];
  for (let knot = 0; knot < x.times.length - 1; knot++) {
    if (x.values[knot] === x.values[knot + 1] && y.values[knot] === y.values[knot + 1]) continue;
    const span = x.times[knot + 1] - x.times[knot];
    const corner = Math.min(CORNER_SECONDS / span, 1 / 3);
    for (const share of x.slopes ? CURVE_SHARES : [corner, 1 - corner]) {
      const time = x.times[knot] + share * span;
      const step = span * Math.min(TANGENT_SHARE, corner);
      const change = (track: Track): number => valueAt(track, time + step) - valueAt(track, time - step);
      samples.push({ time, angle: atan2(-change(y), change(x)) });
    }
  }
  if (samples.length === 0) return undefined;
  if (isLoop) {
    const lap = x.times[x.times.length - 1];
    const shifted = (some: typeof samples, by: number): typeof samples =>
      some.map(({ time, angle }) => ({ time: time + by, angle }));
    samples = [...shifted(samples.slice(-2), -lap), ...samples, ...shifted(samples.slice(0, 2), lap)];
  }
  let unwound = 0;
  const angles = samples.map(({ angle }) => {
    unwound += shortTurn(unwound, angle);
    return unwound;
  });
  return smoothTrack(
    samples.map(({ time }) => time),
    angles,
    false,
  );
}
