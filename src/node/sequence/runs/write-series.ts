import { GridcastError } from '../../../core/errors.ts';
import { type PoseSource, stateAt } from '../../../core/poses/source.ts';
import type { Scene } from '../../../core/scene/scene.ts';
import { statOf } from '../../files/identity.ts';
import { removeTemporaries } from '../../files/temporary.ts';
import { writeShared } from '../../files/write.ts';
import { tidyAfter } from '../../threads/garbage.ts';
import type { Job } from '../../threads/job.ts';
import { type RunOptions, runJob } from '../../threads/pool.ts';
import { frameMs } from '../cost.ts';
import { frameFile } from '../frame-names.ts';
import { readLayerStamp, writeLayer } from '../layers.ts';
import { indicesOf, type Part } from '../part.ts';
import { frameFingerprint } from './fingerprint.ts';
import { flawOf, type Series } from './series.ts';

interface Work {
  readonly scene: Scene;
  readonly poses: PoseSource;
  readonly part: Part;
  readonly scale: number;
  readonly series: readonly Series[];
  /** Whether to keep the files that are right already. */
  readonly resume: boolean;
}

/** Writes all the layers of one frame, and counts the bytes: 0 where all were kept. */
export function frameWriter(
  { scene, poses, scale, series, resume }: Omit<Work, 'part'>,
  checkpoint: () => void,
): (index: number) => number {
  const options = { scale, checkpoint };
  return (index) => {
    const state = stateAt(poses, index);
    let size = 0;
    for (const { layer, names, fingerprint: ofLayer, tag } of series) {
      const file = frameFile(names, index);
      const fingerprint = frameFingerprint(ofLayer, state, index);
      if (resume && !flawOf(file, fingerprint)) continue;
      const produce = (write: (bytes: Uint8Array) => void): void =>
        writeLayer(scene, state, layer, { role: 'frame', fingerprint }, options, (bytes) => {
          write(bytes);
          size += bytes.length;
        });
      writeShared(file, produce, tag + index);
    }
    return size;
  };
}

/** An item is one frame, and its result is the bytes written. */
export const seriesJob: Job<Work, number> = {
  name: 'series',
  start(work, checkpoint) {
    const writeFrame = frameWriter(work, checkpoint);
    let done = 0;
    return async (item) => {
      const size = writeFrame(work.part.first + item);
      await tidyAfter(++done);
      return size;
    };
  },
};

/** Writes a part's files into folders that exist. However it ends, it leaves only whole files. */
export async function writeSeries(
  work: Work,
  options: Pick<RunOptions<number>, 'threads' | 'signal' | 'onResult'>,
): Promise<void> {
  const { poses, part, scale, series } = work;
  const itemMs = series.length * frameMs(poses.start.camera, scale);
  try {
    await runJob(seriesJob, work, { ...options, count: part.count, itemMs });
  } catch (error) {
    // A worker that died could not remove its own.
    for (const { names } of series) removeTemporaries(names.folder);
    throw error;
  }
}

/** Success must mean that the frames are there, whatever another run or program did to the folder meanwhile. */
export async function confirmSeries({
  poses,
  part,
  series,
}: Pick<Work, 'poses' | 'part' | 'series'>): Promise<void> {
  for (const index of indicesOf(part)) {
    const state = stateAt(poses, index);
    for (const { names, fingerprint } of series) {
      const file = frameFile(names, index);
      if (readLayerStamp(file)?.fingerprint === frameFingerprint(fingerprint, state, index)) continue;
      throw new GridcastError({
        file,
        cause: `something else ${statOf(file) ? 'replaced' : 'removed'} this frame during the run`,
        remedy: 'Give each sequence a folder or a name of its own, and run again with --resume.',
      });
    }
    await tidyAfter(index - part.first + 1);
  }
}
