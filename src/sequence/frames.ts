import { dirname } from 'node:path';
import { realPath } from '../files/identity.ts';
import { removeTemporaries } from '../files/temporary.ts';
import { writeAtomically } from '../files/write.ts';
import { Renderer, scaledSize } from '../render/renderer.ts';
import type { Camera } from '../scene/scene.ts';
import type { Job } from '../threads/job.ts';
import { type RunOptions, runJob } from '../threads/pool.ts';
import type { World } from '../world/world.ts';
import { type PoseSource, viewAt } from './poses/source.ts';

export interface Frames {
  readonly world: World;
  readonly poses: PoseSource;
  readonly scale: number;
  readonly output: string;
}

/** Casts, encodes and writes frames. An item's result is the size of its file. */
export const framesJob: Job<Frames, number> = {
  name: 'frames',
  start({ world, poses, scale, output }, checkpoint) {
    const renderer = new Renderer(world);
    const options = { stamp: { role: 'still' }, scale } as const;
    return (index) => {
      let size = 0;
      writeAtomically(output, (write) => {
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

const FILE_MS = 0.2;
const PIXELS_PER_MS = 200_000;

/** A rough cost of one frame's file on one core. */
export function frameMs(camera: Camera, scale: number): number {
  const { width, height } = scaledSize(camera, scale);
  const { samples = 1 } = camera;
  const rays = camera.width * camera.height * samples * samples;
  return FILE_MS + Math.max(rays, width * height) / PIXELS_PER_MS;
}

/** Writes all the frames into a folder that exists. However it ends, it leaves only whole files. */
export async function writeFrames(
  frames: Frames,
  options: Pick<RunOptions<number>, 'threads' | 'signal' | 'onResult'>,
): Promise<void> {
  const { poses, scale, output } = frames;
  const itemMs = frameMs(poses.start.camera, scale);
  try {
    await runJob(framesJob, frames, { ...options, count: poses.count, itemMs });
  } catch (error) {
    // A worker that died could not remove its own.
    removeTemporaries(dirname(realPath(output)));
    throw error;
  }
}
