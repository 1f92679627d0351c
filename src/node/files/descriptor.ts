import { writeSync } from 'node:fs';
import { GridcastError } from '../../core/errors.ts';
import { errorCode, explainingFailure } from './system-error.ts';

export const STDOUT = 1;
/** Node refuses a single write of 2 GiB or more. */
const LONGEST_WRITE = 1 << 30;
export const FULL_PIPE_PAUSE_MS = 1;

/** Writes every byte, however few the system takes at a time, and waits while a pipe is full. */
export function writeAll(descriptor: number, bytes: Uint8Array): void {
  let written = 0;
  while (written < bytes.length) {
    try {
      written += writeSync(descriptor, bytes, written, Math.min(bytes.length - written, LONGEST_WRITE));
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

/** Call it before `what`, which is not text, goes to stdout. */
export async function refuseTerminal(what: string): Promise<void> {
  const { isatty } = await import('node:tty');
  if (!isatty(STDOUT)) return;
  throw new GridcastError({
    cause: `standard output is a terminal, which ${what} would garble`,
    remedy: 'Pipe or redirect it, or name a file with -o.',
  });
}

/** Returns once all is written: true, or false if the reader has closed the pipe. */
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
