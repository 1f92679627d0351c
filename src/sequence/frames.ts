// What every job renders: a scene and a state for each index. Stills, numbered files and videos differ only in where
// the pixels go.

import type { Size } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { guessMs } from '../io/threads/pool.ts';
import { named } from '../options/names.ts';
import type { Values } from '../options/option.ts';
import type { FRAME_SERIES } from '../options/table.ts';
import { scaledSize } from '../render/draw.ts';
import type { Camera, FrameState, Scene } from '../render/model/scene.ts';
import { isAfterCut, type PoseSource, rightView, stateAt } from './poses/source.ts';

/** Plain data, so that it can be sent to other threads. `frameAt` gives the frame at an index. */
export interface Frames {
  readonly scene: Scene;
  readonly poses: PoseSource;
  /** Each pixel is enlarged to `scale` by `scale` pixels. */
  readonly scale: number;
  /** The frames that this run renders. */
  readonly part: Part;
  /** The state after the last frame, for its optical flow. Only a still has one. */
  readonly after?: FrameState;
}

export interface Frame {
  readonly scene: Scene;
  readonly state: FrameState;
}

/** With a `baseline`, it is the right view of a stereo pair. */
export function frameAt({ scene, poses }: Frames, index: number, baseline?: number): Frame {
  const state = stateAt(poses, index);
  return { scene, state: baseline ? rightView(state, baseline) : state };
}

/** The next frame's state, for optical flow. The last frame of a sequence has none, nor has the last before a cut. */
export function stateAfter(frames: Frames, index: number, baseline?: number): FrameState | undefined {
  const { poses, after } = frames;
  if (index + 1 < poses.count)
    return isAfterCut(poses, index + 1) ? undefined : frameAt(frames, index + 1, baseline).state;
  return after && baseline ? rightView(after, baseline) : after;
}

/** How much longer a ray takes with the smooth filter. */
const SMOOTH_COST = 2;

/** A first guess at the time of one layer of one frame, which is enlarged to `size`. */
export function drawingMs(camera: Camera, { width, height }: Size): number {
  const { samples = 1 } = camera;
  const rays =
    camera.width * camera.height * samples * samples * (camera.filter === 'smooth' ? SMOOTH_COST : 1);
  return guessMs(Math.max(rays, width * height));
}

export function layerMs({ poses: { start }, scale }: Frames): number {
  return drawingMs(start.camera, scaledSize(start.camera, scale));
}

/** Consecutive frames of a sequence. */
export interface Part {
  readonly first: number;
  readonly count: number;
}

/** Both ends are included. */
export type PartChoice = Pick<Values<typeof FRAME_SERIES>, 'range' | 'shard'>;

/** Which of `total` frames to render. Shards divide the range, and their lengths differ by at most one. */
export function choosePart(total: number, { range, shard }: PartChoice, noun = 'frame'): Part {
  const { first, last } = range ?? { first: 0, last: total - 1 };
  if (last >= total) {
    throw new GridcastError({
      code: 'out-of-range',
      option: 'range',
      cause: `${named('range')} ends at ${noun} ${last}, and the sequence ends at ${noun} ${total - 1}`,
      remedy: `${noun[0].toUpperCase()}${noun.slice(1)}s count from 0, and a range includes both of its ends.`,
    });
  }
  const { number, of } = shard ?? { number: 1, of: 1 };
  const endOf = (shards: number): number => first + Math.ceil(((last - first + 1) * shards) / of);
  return { first: endOf(number - 1), count: endOf(number) - endOf(number - 1) };
}

export function* indicesOf({ first, count }: Part): Generator<number> {
  for (let index = first; index < first + count; index++) yield index;
}

export function isInPart({ first, count }: Part, index: number): boolean {
  return index >= first && index < first + count;
}
