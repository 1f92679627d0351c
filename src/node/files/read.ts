import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { GridcastError } from '../../core/errors.ts';
import { MIB } from '../../core/limits.ts';
import { explainingFailure, fileError } from './system-error.ts';

/** Node refuses a single read of 2 GiB or more. */
const LONGEST_READ = 1024 * MIB;

/** A whole file. Folders, pipes, devices and files of more than `maxBytes` are refused unread. */
export function readRegularFile(file: string, maxBytes: number): Buffer {
  return readPart(file, (size) => {
    if (size <= maxBytes) return size;
    throw new GridcastError({
      file,
      cause: `the file is too big: ${describeSize(size)}, and the limit is ${describeSize(maxBytes)}`,
      remedy: 'Check that this is the file you meant, or make it smaller.',
    });
  });
}

/** The first `length` bytes of a regular file, or all of a shorter one. */
export function readFileStart(file: string, length: number): Buffer {
  return readPart(file, (size) => Math.min(size, length));
}

function readPart(file: string, chooseLength: (size: number) => number): Buffer {
  return explainingFailure(file, 'read', () => {
    // Opening a named pipe would otherwise wait for a writer.
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(descriptor);
      if (stats.isDirectory()) throw fileError('EISDIR', file, 'read');
      if (!stats.isFile()) {
        throw new GridcastError({
          file,
          cause: `this is a ${stats.isFIFO() ? 'pipe' : 'device'}, not a file`,
          remedy: 'Save its content to a file, and name that.',
        });
      }
      return readUpTo(descriptor, chooseLength(stats.size));
    } finally {
      closeSync(descriptor);
    }
  });
}

function readUpTo(descriptor: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(length);
  let filled = 0;
  while (filled < length) {
    const count = readSync(descriptor, bytes, filled, Math.min(length - filled, LONGEST_READ), filled);
    if (count === 0) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

/** Rounds up, so that a file just past a limit does not seem to equal it. */
function describeSize(bytes: number): string {
  return bytes < MIB ? `${bytes} bytes` : `${Math.ceil((bytes / MIB) * 10) / 10} MiB`;
}
