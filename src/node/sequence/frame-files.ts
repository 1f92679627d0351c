// The job that writes each layer of each frame to a file. A still is such a job of one frame, so that a long one
// runs on a worker while the main thread listens for Ctrl-C.

import type { Stamp } from '../image/png/stamp.ts';
import type { Output } from '../outputs/plan.ts';
import { writeAtomically } from '../outputs/write.ts';
import type { Job } from '../threads/job.ts';
import { runJob } from '../threads/pool.ts';
import { frameFingerprint } from './fingerprint.ts';
import { type Frames, frameAt, layerMs } from './frames.ts';
import { type Layer, writeLayer } from './layers.ts';
import { frameFile } from './series/frame-names.ts';
import { flawOf, type Series } from './series/series.ts';

export interface StillFile extends Output {
  readonly layer: Layer;
}

/** Where one layer goes. */
export type LayerFiles = Series | StillFile;

export function fileOf(files: LayerFiles, index: number): string {
  return 'file' in files ? files.file : frameFile(files.names, index);
}

export interface Progress {
  /** A GIF's `palette` comes before its `film`. Numbered `files` are written or verified. */
  readonly step: 'palette' | 'film' | 'files';
  readonly done: number;
  readonly total: number;
}

export interface JobOptions {
  readonly threads: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface FileWork {
  readonly frames: Frames;
  readonly layers: readonly LayerFiles[];
  /** Whether to keep the files that are right already. */
  readonly resume?: boolean;
}

/** Writes all the layers of the part's n-th frame, and counts the bytes: 0 where all were kept. */
export function frameWriter(
  { frames, layers, resume }: FileWork,
  checkpoint: () => void,
): (item: number) => number {
  const options = { scale: frames.scale, checkpoint };
  return (item) => {
    const index = frames.part.first + item;
    const { scene, state } = frameAt(frames, index);
    let size = 0;
    for (const files of layers) {
      const file = fileOf(files, index);
      const fingerprint = 'file' in files ? undefined : frameFingerprint(files.fingerprint, state, index);
      if (resume && fingerprint && !flawOf(file, fingerprint)) continue;
      const stamp: Stamp = { role: fingerprint ? 'frame' : 'still', fingerprint };
      writeAtomically(
        file,
        (write) =>
          writeLayer(scene, state, files.layer, stamp, options, (bytes) => {
            write(bytes);
            size += bytes.length;
          }),
        'file' in files ? undefined : files.tag + index,
      );
    }
    return size;
  };
}

export const filesJob: Job<FileWork, number> = { name: 'files', start: frameWriter };

/** Counts the bytes that were written, and the frames that were kept. */
export async function writeFrameFiles(
  work: FileWork,
  { onProgress, ...options }: JobOptions,
): Promise<{ bytes: number; kept: number }> {
  const { count } = work.frames.part;
  let [bytes, kept, done] = [0, 0, 0];
  function onResult(size: number): void {
    bytes += size;
    if (size === 0) kept++;
    onProgress?.({ step: 'files', done: ++done, total: count });
  }
  onProgress?.({ step: 'files', done, total: count });
  await runJob(filesJob, work, {
    ...options,
    count,
    itemMs: work.layers.length * layerMs(work.frames),
    onResult,
  });
  return { bytes, kept };
}
