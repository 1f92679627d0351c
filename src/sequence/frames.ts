import { dirname } from 'node:path';
import { removeTemporaries } from '../files/temporary.ts';
import { writeAtomically } from '../files/write.ts';
import { Renderer, scaledSize } from '../render/renderer.ts';
import type { Job } from '../threads/job.ts';
import { type RunOptions, runJob } from '../threads/pool.ts';
import type { World } from '../world/world.ts';
import { type FrameNames, frameFile } from './frame-names.ts';
import { type PoseSource, viewAt } from './poses/source.ts';

export interface Frames {
  readonly world: World;
  readonly poses: PoseSource;
  readonly scale: number;
  /** A still's file, or a sequence's names. */
  readonly output: string | FrameNames;
}

/** Casts, encodes and writes frames. An item's result is the size of its file. */
export const framesJob: Job<Frames, number> = {
  name: 'frames',
  start({ world, poses, scale, output }, checkpoint) {
    const renderer = new Renderer(world);
    const isStill = typeof output === 'string';
    const options = { stamp: { role: isStill ? 'still' : 'frame' }, scale } as const;
    return (index) => {
      let size = 0;
      writeAtomically(isStill ? output : frameFile(output, index), (write) => {
        renderer.writePng(viewAt(poses, index), options, (bytes) => {
          checkpoint();
          write(bytes);
          size += bytes.length;
        });
      });
      return size;
    };
  },
};

/** A rough cost of one frame on one core. */
const FILE_MS = 0.2;
const PIXELS_PER_MS = 200_000;

/** Writes all the frames into a folder that exists. However it ends, it leaves only whole files. */
export async function writeFrames(
  frames: Frames,
  options: Pick<RunOptions<number>, 'threads' | 'signal' | 'onResult'>,
): Promise<void> {
  const { poses, scale, output } = frames;
  const { width, height } = scaledSize(poses.start.camera, scale);
  const { samples = 1, ...cast } = poses.start.camera;
  const rays = cast.width * cast.height * samples * samples;
  const itemMs = FILE_MS + Math.max(rays, width * height) / PIXELS_PER_MS;
  try {
    await runJob(framesJob, frames, { ...options, count: poses.count, itemMs });
  } catch (error) {
    // A worker that died could not remove its own.
    removeTemporaries(typeof output === 'string' ? dirname(output) : output.folder);
    throw error;
  }
}
