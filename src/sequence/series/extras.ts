// Extras are files that are named like a sequence's frames but are not part of it, usually left by a longer sequence.

import { basename, join } from 'node:path';
import { type Fault, GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { sum } from '../../base/math/lists.ts';
import { counted } from '../../base/words.ts';
import { FileSet } from '../../io/file-set.ts';
import { entryAt } from '../../io/identity.ts';
import { named } from '../../options/names.ts';
import { readAnyStamp } from '../../outputs/ownership.ts';
import { removeFile } from '../../outputs/write.ts';
import { fieldsOf } from '../fingerprint.ts';
import { provenStamp } from './flaws.ts';
import { digitsReader, type FrameNames } from './frame-names.ts';
import { type Numbered, numberedFiles } from './series.ts';

interface Extras {
  readonly count: number;
  /** The paths of the first and the last in order. */
  readonly first: string;
  readonly last: string;
}

export function findExtras(names: FrameNames, total: number): Extras | undefined {
  let [count, first, last] = [0, '', ''];
  for (const { file, digits, index } of numberedFiles(names, total)) {
    if (index !== undefined || (!digits.startsWith('0') && isOfOtherPattern(file, digits))) continue;
    if (count++ === 0 || file < first) first = file;
    if (file > last) last = file;
  }
  return count > 0 ? { count, first, last } : undefined;
}

/** Whether the frame belongs to another pattern: shot10007.png may be frame 7 of shot1%04d.png. */
function isOfOtherPattern(file: string, digits: string): boolean {
  const index = fieldsOf(readAnyStamp(file)?.fingerprint)?.index;
  return index !== undefined && index !== Number(digits);
}

export function describeExtras({ count, first, last }: Extras): string {
  return count === 1 ? first : `${first} to ${basename(last)} (${counted(count, 'file')})`;
}

export function refuseExtras(all: readonly Numbered[]): void {
  const faults = all.flatMap(({ role, names, total, part }): Fault[] => {
    const extras = findExtras(names, total);
    if (!extras) return [];
    const remedy =
      part.count === total
        ? `Choose another folder, or remove them. ${named('clean')} removes the ones that gridcast wrote.`
        : `Choose another folder, or remove them first. ${named('clean')} can do that, but only in a run without ${named('range')} and ${named('shard')}.`;
    const isOfOtherWidth = digitsReader(names)(basename(extras.first))?.length !== names.digits;
    const which = isOfOtherWidth ? `whose numbers do not have the ${names.digits} digits` : 'beyond the end';
    const cause = `${role}s ${which} of this sequence of ${total} are in its folder: ${describeExtras(extras)}`;
    return [{ code: 'leftover-frames', cause, remedy }];
  });
  if (faults.length > 0) throw new GridcastError(faults);
}

/** What --clean did: how many files it removed, a summary, and a warning for any that it had to leave. */
export interface Cleaning {
  readonly removed: number;
  readonly summary?: string;
  readonly warnings: readonly string[];
}

/** Removes the extras that gridcast wrote. */
export function cleanExtras(all: readonly Numbered[], inputs: readonly string[]): Cleaning {
  const removed = sum(all.map((numbered) => removeExtras(numbered, inputs)));
  const left = all.flatMap(({ names, total }) => findExtras(names, total) ?? []);
  return {
    removed,
    summary: removed > 0 ? `removed ${counted(removed, 'file')} beyond the end of the sequence` : undefined,
    warnings: left.map(leftWarning),
  };
}

export function leftWarning(extras: Extras): string {
  return `left ${describeExtras(extras)}: gridcast removes only the frames that it wrote under these names`;
}

/** Removes the extras that gridcast wrote in this role under these names, and counts them. */
export function removeExtras(
  { role, names, table, total }: Pick<Numbered, 'role' | 'names' | 'table' | 'total'>,
  inputs: readonly string[],
): number {
  const read = new FileSet(inputs);
  const fileFor = (digits: string): string => join(names.folder, names.prefix + digits + names.suffix);
  // A frame from version 0.1.0 does not record its number. It counts as frame 10007 only if frame 09999 exists too.
  const reachedWidths = Array.from(String(LIMITS.sequenceFrames), (_, nines) => nines + 1).filter((width) =>
    entryAt(fileFor('0'.padEnd(width, '9'))),
  );
  let removed = 0;
  for (const { file, digits, index } of numberedFiles(names, total)) {
    if (index !== undefined || file !== fileFor(digits)) continue;
    const stamp = entryAt(file)?.isFile() ? provenStamp(file, Number(digits), table) : undefined;
    const number = fieldsOf(stamp?.fingerprint)?.index;
    const hasOwnNumber =
      number === undefined
        ? digits.startsWith('0') || reachedWidths.includes(digits.length)
        : number === Number(digits);
    if (stamp?.role !== role || !hasOwnNumber || read.find(file)) continue;
    removeFile(file);
    removed++;
  }
  return removed;
}
