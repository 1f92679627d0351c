import { join } from 'node:path';
import { collectGarbage } from '../threads/garbage.ts';
import type { Job } from '../threads/job.ts';
import { diffImageIn } from './outputs.ts';
import { type Allowance, type Comparison, compareSides, errorVerdict } from './pair.ts';
import { ifReadable, toOutcome } from './pictures.ts';
import type { Outcome } from './results.ts';
import { fileSide } from './side.ts';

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
  /** Folders for diff images, and for a report's pictures. */
  readonly output?: string;
  readonly gallery?: string;
}

/** Less than one decoded pair of large frames leaves behind. */
const MOST_GARBAGE_BYTES = 24 * 1024 * 1024;

/** Compares the images of two folders. No pixels outlive their item. */
export const pairsJob: Job<Pairs, Outcome> = {
  name: 'pairs',
  start({ pairs, allowance, output, gallery, ...folders }) {
    async function comparePair({ name, onlyIn }: Pair): Promise<Comparison> {
      if (!onlyIn) {
        return compareSides(
          fileSide(join(folders.expected, name)),
          fileSide(join(folders.actual, name)),
          allowance,
        );
      }
      const side = await ifReadable(() => fileSide(join(folders[onlyIn], name)));
      return { verdict: { status: onlyIn === 'actual' ? 'added' : 'removed' }, [onlyIn]: side };
    }

    async function judge(index: number): Promise<Outcome> {
      const { name } = pairs[index];
      const comparison = await comparePair(pairs[index]).catch((error) => ({ verdict: errorVerdict(error) }));
      return toOutcome(name, comparison, {
        diffImage: output ? { file: diffImageIn(output, name), stamp: { role: 'folder diff' } } : undefined,
        gallery: gallery ? { folder: gallery, index } : undefined,
      });
    }

    return async (index) => {
      const outcome = await judge(index);
      if (process.memoryUsage().arrayBuffers > MOST_GARBAGE_BYTES) await collectGarbage();
      return outcome;
    };
  },
};
