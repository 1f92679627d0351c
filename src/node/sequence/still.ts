// A still is a job of one item, so that a long one runs on a worker while the main thread listens for Ctrl-C.

import { dirname } from 'node:path';
import type { FrameState, Scene } from '../../core/scene/scene.ts';
import { realPath } from '../files/identity.ts';
import { removeTemporaries } from '../files/temporary.ts';
import { writeAtomically } from '../files/write.ts';
import type { Job } from '../threads/job.ts';
import { runJob } from '../threads/pool.ts';
import { frameMs } from './cost.ts';
import { writeLayer } from './layers.ts';

interface Still {
  readonly scene: Scene;
  readonly state: FrameState;
  readonly scale: number;
  readonly output: string;
}

export const stillJob: Job<Still, void> = {
  name: 'still',
  start({ scene, state, scale, output }, checkpoint) {
    return () =>
      writeAtomically(output, (write) =>
        writeLayer(scene, state, { kind: 'color' }, { role: 'still' }, { scale, checkpoint }, write),
      );
  },
};

/** Writes one PNG, whole or not at all, into a folder that exists. */
export async function writeStill(still: Still, signal: AbortSignal, onWritten: () => void): Promise<void> {
  const itemMs = frameMs(still.state.camera, still.scale);
  try {
    await runJob(stillJob, still, { count: 1, itemMs, threads: 1, signal, onResult: onWritten });
  } catch (error) {
    // A worker that died could not remove its own.
    removeTemporaries(dirname(realPath(still.output)));
    throw error;
  }
}
