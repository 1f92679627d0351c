import { type PoseSource, stateAt } from '../../../core/poses/source.ts';
import { drawColors, pngSourceOf, scaledSize } from '../../../core/render/layers.ts';
import type { Scene } from '../../../core/scene/scene.ts';
import { removeTemporaries } from '../../files/temporary.ts';
import { pngBytes } from '../../image/png/write.ts';
import { runInOrder } from '../../threads/in-order.ts';
import type { Job } from '../../threads/job.ts';
import { frameMs } from '../cost.ts';
import type { Part } from '../part.ts';
import type { Series } from '../runs/series.ts';
import { frameWriter } from '../runs/write-series.ts';

/** The frames that a film is made of. */
export interface Footage {
  readonly scene: Scene;
  readonly poses: PoseSource;
  readonly part: Part;
  readonly scale: number;
  readonly fps: number;
  /** Layers to write before each frame leaves, since a stream's reader may stop at any frame. */
  readonly series?: readonly Series[];
}

export interface FilmOptions {
  readonly threads: number;
  readonly signal?: AbortSignal;
  /** Called once for each frame of the part, in order. The bytes add up to the output's size. */
  readonly onFrame: (bytes: number) => void;
  /** Called as a step goes on that comes before the first frame. */
  readonly onPrepare?: (step: string, done: number, total: number) => void;
}

/** Takes a film's next pieces, and settles when there is room for more. */
export type Sink = (pieces: readonly Uint8Array[]) => Promise<void>;

type Coding = 'png' | 'rgba';

/** An item's result is a whole frame. */
export const footageJob: Job<Footage & { readonly coding: Coding }, Uint8Array> = {
  name: 'footage',
  start({ scene, poses, part, scale, coding, series = [] }, checkpoint) {
    const options = { scale, checkpoint };
    const writeLayers = frameWriter({ scene, poses, scale, series, resume: false }, checkpoint);
    return (index) => {
      if (series.length > 0) writeLayers(part.first + index);
      const state = stateAt(poses, part.first + index);
      if (coding === 'rgba') return drawColors(scene, state, options).data;
      return pngBytes(pngSourceOf(scene, state, { kind: 'color' }, options));
    };
  },
};

/** Roughly what one frame costs: time on one core, and the most bytes in any coding. */
export function frameCost({ poses, scale, series = [] }: Footage): { itemMs: number; itemBytes: number } {
  const { camera } = poses.start;
  const { width, height } = scaledSize(camera, scale);
  return { itemMs: (1 + series.length) * frameMs(camera, scale), itemBytes: width * height * 4 };
}

export async function pourFrames(
  footage: Footage,
  coding: Coding,
  { threads, signal, onFrame }: FilmOptions,
  sink: Sink,
): Promise<void> {
  async function consume(frames: Uint8Array[]): Promise<void> {
    await sink(frames);
    for (const frame of frames) onFrame(frame.length);
  }
  const options = { ...frameCost(footage), count: footage.part.count, threads, signal, consume };
  try {
    await runInOrder(footageJob, { ...footage, coding }, options);
  } catch (error) {
    // A worker that died could not remove its own.
    for (const { names } of footage.series ?? []) removeTemporaries(names.folder);
    throw error;
  }
}
