import { writeSync, writev } from 'node:fs';
import { promisify } from 'node:util';
import { GridcastError } from '../base/errors.ts';
import { named } from '../options/names.ts';
import { errorCode, explainingFailure, fileError } from './system-error.ts';

export const STDOUT = 1;
export const STDERR = 2;
/** Linux takes longer writes more slowly, since it must find and clear larger blocks of memory to cache them. */
const LONGEST_WRITE = 1 << 17;
const FULL_PIPE_PAUSE_MS = 1;

/** Takes a file's next bytes, or in a regular file those that go at `position`. */
export type FileSink = (bytes: Uint8Array, position?: number) => void;

/** Writes every byte, however few the system takes at a time, and waits while a pipe is full. */
export function writeAll(descriptor: number, bytes: Uint8Array, position?: number): void {
  let written = 0;
  while (written < bytes.length) {
    try {
      const length = Math.min(bytes.length - written, LONGEST_WRITE);
      written += writeSync(
        descriptor,
        bytes,
        written,
        length,
        position === undefined ? null : position + written,
      );
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      pause(FULL_PIPE_PAUSE_MS);
    }
  }
}

/** Blocks this thread. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export function isClosedPipe(error: unknown): boolean {
  // A closed pipe is EOF on Windows, and a parent's "pipe" may be a socket.
  return ['EPIPE', 'EOF', 'ECONNRESET'].includes(errorCode(error) ?? '');
}

/** Throws if stdout is a terminal. Call it before writing binary data there; `what` names the data. */
export async function refuseTerminal(what: string): Promise<void> {
  const { isatty } = await import('node:tty');
  if (!isatty(STDOUT)) return;
  throw new GridcastError({
    code: 'stdout-is-terminal',
    cause: `standard output is a terminal, which ${what} would garble`,
    remedy: `Pipe or redirect it, or name a file with ${named('output')}.`,
  });
}

/** Blocks until everything is written. Returns false if the reader has closed the pipe. */
export function writeToStdout(bytes: Uint8Array): boolean {
  return explainingFailure('standard output', 'write', () => {
    try {
      writeAll(STDOUT, bytes);
      return true;
    } catch (error) {
      if (isClosedPipe(error)) return false;
      throw error;
    }
  });
}

/** Node writes on a thread of its own, so a full pipe stops neither the rendering nor Ctrl-C. A closed pipe throws. */
export async function streamToStdout(pieces: readonly Uint8Array[]): Promise<void> {
  const left = [...pieces];
  while (left.length > 0) {
    try {
      let { bytesWritten } = await promisify(writev)(STDOUT, left);
      while (left.length > 0 && bytesWritten >= left[0].length)
        bytesWritten -= (left.shift() as Uint8Array).length;
      if (bytesWritten > 0) left[0] = left[0].subarray(bytesWritten);
    } catch (error) {
      const code = errorCode(error);
      if (code === 'EAGAIN') await new Promise((resolve) => setTimeout(resolve, FULL_PIPE_PAUSE_MS));
      else throw code && !isClosedPipe(error) ? fileError(code, 'standard output', 'write') : error;
    }
  }
}
