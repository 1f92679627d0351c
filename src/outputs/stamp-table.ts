// A .npy file has no room for a stamp, so those of a series are kept in a hidden table. Each frame has a line at a fixed
// place, so any number of threads and parts can write theirs at once.

import { closeSync, constants, openSync, readSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Stamp } from '../formats/png/stamp.ts';
import { checksumOf } from '../io/checksum.ts';
import { writeAll } from '../io/descriptor.ts';
import { attempt, entryAt } from '../io/identity.ts';
import { explainingFailure } from '../io/system-error.ts';
import { findHiddenFile } from './hidden.ts';
import { isNpy } from './ownership.ts';
import { removeFile } from './write.ts';

export const TABLE_EXTENSION = '.stamps';
const [FINGERPRINT_DIGITS, CHECKSUM_DIGITS] = [56, 8];
/** A fingerprint, a space, the CRC-32 of the whole file, and a newline. */
const LINE_BYTES = FINGERPRINT_DIGITS + CHECKSUM_DIGITS + 2;
const { O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;

export function withTable<Result>(table: string, flags: number, use: (descriptor: number) => Result): Result {
  const descriptor = openSync(table, flags | O_NOFOLLOW | O_NONBLOCK);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Stamps the frame that is about to become `file`. Any other frame there is removed first, so that a killed run never
 * leaves a file that the table does not list.
 */
export function writeTableStamp(
  table: string,
  index: number,
  file: string,
  fingerprint: string,
  checksum: number,
): void {
  if (entryAt(file) && readTableStamp(table, index)?.checksum !== checksum) removeFile(file);
  const line = Buffer.from(`${fingerprint} ${checksum.toString(16).padStart(CHECKSUM_DIGITS, '0')}\n`);
  explainingFailure(table, 'write', () =>
    withTable(table, O_WRONLY | O_CREAT, (descriptor) => writeAll(descriptor, line, index * LINE_BYTES)),
  );
}

/** What was last written as this frame. The file may have been changed since. */
export function readTableStamp(table: string, index: number): Stamp | undefined {
  const line = Buffer.alloc(LINE_BYTES);
  attempt(() =>
    withTable(table, O_RDONLY, (descriptor) => readSync(descriptor, line, 0, LINE_BYTES, index * LINE_BYTES)),
  );
  const [, fingerprint, checksum] = /^([\da-f]+) ([\da-f]+)\n$/.exec(line.toString('latin1')) ?? [];
  return fingerprint ? { role: 'frame', fingerprint, checksum: Number.parseInt(checksum, 16) } : undefined;
}

/** The frame's stamp, if `file` is still the very file that got it. */
export function provenTableStamp(table: string, index: number, file: string): Stamp | undefined {
  const stamp = readTableStamp(table, index);
  return stamp && stamp.checksum === checksumOf(file) ? stamp : undefined;
}

/** Whether a file is a frame of any series with a table. Any number in its name may be the frame's. */
export function isTableFrame(file: string): boolean {
  const name = basename(file);
  return (
    isNpy(name) &&
    [...name.matchAll(/\d+/g)].some(({ 0: digits, index: at }) => {
      const pattern = join(
        dirname(file),
        name.slice(0, at) + '#'.repeat(digits.length) + name.slice(at + digits.length),
      );
      const table = findHiddenFile(pattern, TABLE_EXTENSION);
      return table !== undefined && provenTableStamp(table, Number(digits), file) !== undefined;
    })
  );
}
