import { writeSync } from 'node:fs';
import { errorCode, explainingFailure } from './system-error.ts';

const STDOUT = 1;
/** Node refuses a single write of 2 GiB or more. */
const LONGEST_WRITE = 1 << 30;
const FULL_PIPE_PAUSE_MS = 1;

/** Writes every byte, however few the system takes at a time, and waits while a pipe is full. */
export function writeAll(descriptor: number, bytes: Uint8Array): void {
  let written = 0;
  while (written < bytes.length) {
    try {
      written += writeSync(descriptor, bytes, written, Math.min(bytes.length - written, LONGEST_WRITE));
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FULL_PIPE_PAUSE_MS);
    }
  }
}

/** Returns once all is written: true, or false if the reader has closed the pipe. */
export function writeToStdout(bytes: Uint8Array): boolean {
  return explainingFailure('standard output', 'write', () => {
    try {
      writeAll(STDOUT, bytes);
      return true;
    } catch (error) {
      // A closed pipe is EOF on Windows, and a parent's "pipe" may be a socket.
      if (['EPIPE', 'EOF', 'ECONNRESET'].includes(errorCode(error) ?? '')) return false;
      throw error;
    }
  });
}
