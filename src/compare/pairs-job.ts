import { join } from 'node:path';
import { attempt } from '../io/identity.ts';
import type { Job } from '../io/threads/job.ts';
import { writeOutput } from '../outputs/executor.ts';
import { compareBytes, compareData, isComparedByBytes, isSamePng } from './bytes.ts';
import { Gallery } from './gallery.ts';
import { type Allowance, type Comparison, compareSides, errorVerdict, sameOnlyByBytes } from './pair.ts';
import { diffImageIn, ifReadable, toOutcome, withPixels } from './pictures.ts';
import type { Outcome } from './results.ts';
import { fileSide, type Side } from './side.ts';

export interface Pair {
  /** The path within both folders. */
  readonly name: string;
  readonly onlyIn?: 'expected' | 'actual';
}

interface Pairs {
  readonly expected: string;
  readonly actual: string;
  readonly pairs: readonly Pair[];
  readonly allowance: Allowance;
  /** The folders for diff images and for a report's images. */
  readonly output?: string;
  readonly gallery?: string;
}

export interface PairResult {
  readonly outcome: Outcome;
  readonly warning?: string;
}

/** Compares the files of two folders, one pair at a time. Each pair's pixels are released before the next. */
export const pairsJob: Job<Pairs, PairResult> = {
  name: 'pairs',
  start({ pairs, allowance, output, gallery: galleryFolder, ...folders }) {
    const gallery = galleryFolder ? new Gallery(galleryFolder, true) : undefined;

    const opened: Side[] = [];
    const open = (file: string): Side => opened[opened.push(fileSide(file)) - 1];

    async function comparePair({ name, onlyIn }: Pair): Promise<Comparison & { warning?: string }> {
      if (onlyIn) {
        const side = await ifReadable(() => open(join(folders[onlyIn], name)));
        return { verdict: { status: onlyIn === 'actual' ? 'added' : 'removed' }, [onlyIn]: side };
      }
      const [expected, actual] = [folders.expected, folders.actual].map((folder) => join(folder, name));
      try {
        if (isComparedByBytes(name)) return { verdict: await compareData(expected, actual) };
        const sides = [open(expected), open(actual)] as const;
        if (isSamePng(expected, actual)) return { verdict: { status: 'same' } };
        return await compareSides(...sides, allowance);
      } catch (error) {
        // Undecodable files with equal bytes are the same. With different bytes we cannot tell, so that stays an error.
        const verdict = errorVerdict(error);
        if (attempt(() => compareBytes(expected, actual))?.status !== 'same') return { verdict };
        const warning = sameOnlyByBytes(name, verdict.message);
        return { verdict: { status: 'same' }, warning };
      }
    }

    return async (index) => {
      const { name } = pairs[index];
      const { warning, ...comparison } = await comparePair(pairs[index]);
      const diffImage = output ? diffImageIn(output, name) : undefined;
      if (diffImage && comparison.drawDiff) writeOutput(withPixels(diffImage, comparison.drawDiff()));
      const outcome = await toOutcome(name, comparison, gallery, diffImage?.file);
      for (const side of opened.splice(0)) side.release?.();
      return { outcome, warning };
    };
  },
};
