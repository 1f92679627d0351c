// The job that writes each layer of each frame to a file. A still is such a job of one frame, so that a long one
// runs on a worker while the main thread listens for Ctrl-C.

import { crc32 } from 'node:zlib';
import type { Stamp } from '../formats/png/stamp.ts';
import type { Job } from '../io/threads/job.ts';
import { type RunOptions, runJob } from '../io/threads/pool.ts';
import type { Output } from '../outputs/plan.ts';
import { writeTableStamp } from '../outputs/stamp-table.ts';
import { type Producer, writeAtomically } from '../outputs/write.ts';
import type { FrameState } from '../render/model/scene.ts';
import { frameFingerprint } from './fingerprint.ts';
import { type Frames, frameAt, layerMs, stateAfter } from './frames.ts';
import type { LayerKinds, ViewLayer } from './layers.ts';
import { flawOf } from './series/flaws.ts';
import { frameFile } from './series/frame-names.ts';
import type { Series } from './series/series.ts';

export interface StillFile extends Output, ViewLayer {
  /** The file's bytes, where several threads have made them already. */
  readonly pieces?: readonly Uint8Array[];
}

/** Where one layer goes. */
export type LayerFiles = Series | StillFile;

export function fileOf(files: Series | { readonly file: string }, index: number): string {
  return 'file' in files ? files.file : frameFile(files.names, index);
}

export interface Progress {
  /** A GIF's `palette` comes before its `film`. Numbered `files` are written or verified, and `coco` comes after them. */
  readonly step: 'palette' | 'film' | 'files' | 'coco';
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
  kinds: LayerKinds,
  checkpoint: () => void,
): (item: number) => number {
  const { scale } = frames;
  const baselines = [...new Set(layers.map(({ baseline }) => baseline))];
  const views = baselines.map(
    (baseline) => [baseline, layers.filter((files) => files.baseline === baseline)] as const,
  );
  const hasFlow = layers.some(({ layer }) => kinds[layer.kind].needsNextFrame);
  /** The frame that the last flow led to. The renderer still has its spans, and knows them by the state object. */
  let ahead: { index: number; baseline?: number; state?: FrameState } | undefined;
  return (item) => {
    const index = frames.part.first + item;
    let size = 0;
    for (const [baseline, ofView] of views) {
      const frame = frameAt(frames, index, baseline);
      const state = (ahead?.index === index && ahead.baseline === baseline && ahead.state) || frame.state;
      if (hasFlow) ahead = { index: index + 1, baseline, state: stateAfter(frames, index, baseline) };
      for (const files of ofView) {
        const { layer } = files;
        const kind = kinds[layer.kind];
        const file = fileOf(files, index);
        const series = 'file' in files ? undefined : files;
        const next = kind.needsNextFrame ? ahead?.state : undefined;
        const fingerprint = series && frameFingerprint(series.fingerprint, state, index, next);
        const table = series?.table;
        if (resume && fingerprint && !flawOf(file, fingerprint, index, table)) continue;
        const stamp: Stamp = { role: series ? 'frame' : 'still', fingerprint };
        const produce: Producer = (write) => {
          let checksum = 0;
          const take = (bytes: Uint8Array): void => {
            write(bytes);
            size += bytes.length;
            if (table) checksum = crc32(bytes, checksum);
          };
          if ('pieces' in files) files.pieces?.forEach(take);
          else kind.write({ scene: frame.scene, state, next, layer, stamp, scale, checkpoint }, take);
          if (table && fingerprint) writeTableStamp(table, index, file, fingerprint, checksum);
        };
        writeAtomically(file, produce, series && series.tag + index);
      }
    }
    return size;
  };
}

export function filesJob(kinds: LayerKinds): Job<FileWork, number> {
  return { name: 'files', start: (work, checkpoint) => frameWriter(work, kinds, checkpoint) };
}

export function writeFrameFiles(work: FileWork, kinds: LayerKinds, options: JobOptions): Promise<Tally> {
  const itemMs = work.layers.filter((files) => !('pieces' in files)).length * layerMs(work.frames);
  return runCounting(filesJob(kinds), work, { count: work.frames.part.count, itemMs }, options);
}

/** The bytes that a job wrote, and how many of its items it kept as they were. */
export interface Tally {
  readonly bytes: number;
  readonly kept: number;
}

/** Runs a job whose items each write files and count their bytes. Progress is counted in frames. */
export async function runCounting<Input>(
  job: Job<Input, number>,
  input: Input,
  {
    framesEach = 1,
    ...items
  }: Pick<RunOptions<number>, 'count' | 'itemMs' | 'makesScenes'> & { framesEach?: number },
  { onProgress, ...options }: JobOptions,
): Promise<Tally> {
  let [bytes, kept, done] = [0, 0, 0];
  const total = items.count * framesEach;
  function onResult(size: number): void {
    bytes += size;
    if (size === 0) kept++;
    done += framesEach;
    onProgress?.({ step: 'files', done, total });
  }
  onProgress?.({ step: 'files', done, total });
  await runJob(job, input, { ...options, ...items, onResult });
  return { bytes, kept };
}
