import { dimensions } from '../core/words.ts';
import { type FrameNames, frameFile } from '../node/sequence/frame-names.ts';
import type { Part } from '../node/sequence/part.ts';
import { interruptibly } from './interrupt.ts';
import { formatRate, type Progress, startProgress } from './progress.ts';

interface Tally<Result> {
  readonly result: Result;
  /** Size, time and rate for a closing line, given how many frames were rendered. */
  readonly figures: (frames: number) => string;
}

/** Runs work on `count` frames under a progress bar, and lets a signal stop it cleanly. */
export async function tallying<Result>(
  count: number,
  frame: { width: number; height: number },
  work: (
    signal: AbortSignal,
    onFrame: (bytes: number) => void,
    onPrepare?: Progress['prepare'],
  ) => Promise<Result>,
): Promise<Tally<Result>> {
  const start = process.uptime();
  let bytes = 0;
  const result = await interruptibly(async (signal) => {
    const progress = await startProgress(count);
    const onFrame = (size: number): void => {
      bytes += size;
      progress?.tick();
    };
    return work(signal, onFrame, progress?.prepare).finally(() => progress?.stop());
  });
  const seconds = process.uptime() - start;
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return {
    result,
    figures: (frames) =>
      `${dimensions(frame)}, ${size} in ${seconds.toFixed(2)} s, ${formatRate(frames / seconds)} frames/s`,
  };
}

export function describeFrames(names: FrameNames, { first, count }: Part): string {
  return count === 1
    ? frameFile(names, first)
    : `${frameFile(names, first)} to ${frameFile(names, first + count - 1)}`;
}
