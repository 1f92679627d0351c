// A PNG without metadata may be a golden that went through an optimiser, or a user's own image that has a golden's
// name. Nothing in it tells which, so an update keeps a copy of it.

import { hash } from 'node:crypto';
import { join } from 'node:path';
import { LIMITS } from '../base/limits.ts';
import { readRegularFile } from '../io/read.ts';
import type { Executor } from '../outputs/executor.ts';
import { writeAside } from './aside.ts';

/** Room for the largest frame at eight bytes a pixel. */
const LARGEST_BYTES = 9 * LIMITS.frameSide * LIMITS.frameSide;

/** Copies the PNG `name` to a hidden folder that git ignores, and returns the copy's path. */
export async function keepCopy(snapshots: string, name: string, executor: Executor): Promise<string> {
  const png = readRegularFile(join(snapshots, name), LARGEST_BYTES);
  // The checksum keeps each copy from replacing an earlier one.
  const copy = `replaced/${name.replace(/\.png$/, `-${hash('sha1', png).slice(0, 12)}.png`)}`;
  return writeAside(snapshots, copy, png, executor);
}
