import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Fault, GridcastError } from '../base/errors.ts';
import { MIB } from '../base/limits.ts';
import { attempt } from './identity.ts';
import { explainingFailure, fileError } from './system-error.ts';

/** Node refuses a single read of 2 GiB or more. */
const LONGEST_READ = 1024 * MIB;
const SCRATCH_BYTES = 8 * MIB;

/** A whole file. Folders, pipes, devices and files of more than `maxBytes` are refused unread. */
export function readRegularFile(file: string, maxBytes: number): Buffer {
  return readBytes(file, (size) => {
    if (size <= maxBytes) return Buffer.allocUnsafeSlow(size);
    throw new GridcastError({
      file,
      code: 'over-limit',
      cause: `the file is too big: ${describeSize(size)}, and the limit is ${describeSize(maxBytes)}`,
      remedy: 'Check that this is the file you meant, or make it smaller.',
    });
  });
}

/** The first `length` bytes of a regular file, or all of a shorter one. */
export function readFileStart(file: string, length: number): Buffer {
  return readBytes(file, (size) => Buffer.allocUnsafeSlow(Math.min(size, length)));
}

/** Reused by every small `peekFile`, so that checking a million frames creates no garbage. */
let scratch: Buffer | undefined;

/**
 * Like `readFileStart`, but returns undefined for a file that cannot be read. The bytes are valid until the next
 * call.
 */
export function peekFile(file: string, length: number): Buffer | undefined {
  return attempt(() =>
    readBytes(file, (size) => {
      const wanted = Math.min(size, length);
      scratch ??= Buffer.allocUnsafeSlow(SCRATCH_BYTES);
      return wanted > SCRATCH_BYTES ? Buffer.allocUnsafeSlow(wanted) : scratch.subarray(0, wanted);
    }),
  );
}

function readBytes(file: string, bufferFor: (size: number) => Buffer): Buffer {
  return explainingFailure(file, 'read', () => {
    // Opening a named pipe would otherwise wait for a writer.
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(descriptor);
      if (stats.isDirectory()) throw fileError('EISDIR', file, 'read');
      if (!stats.isFile()) {
        throw new GridcastError({
          file,
          code: 'not-a-file',
          cause: `this is a ${stats.isFIFO() ? 'pipe' : 'device'}, not a file`,
          remedy: 'Save its content to a file, and name that.',
        });
      }
      return fill(descriptor, bufferFor(stats.size));
    } finally {
      closeSync(descriptor);
    }
  });
}

function fill(descriptor: number, bytes: Buffer): Buffer {
  const { length } = bytes;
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

/** UTF-8 as text with no byte-order mark, in which every line ends in \n. Any other encoding is refused. */
export function decodeText(bytes: Uint8Array, advice: Pick<Fault, 'file' | 'remedy'>): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new GridcastError({ ...advice, code: 'not-utf8', cause: 'the file is not UTF-8 text' });
  }
}

/** Like `decodeText`, but what is not UTF-8 becomes U+FFFD. */
export function decodeLoosely(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}

/** The absolute path of a file that a scene or level names. Either slash separates folders, on every system. */
export function resolveTyped(folder: string, typed: string): string {
  return resolve(folder, typed.replaceAll('\\', '/'));
}
