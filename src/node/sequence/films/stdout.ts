import { writev } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { FULL_PIPE_PAUSE_MS, isClosedPipe, STDOUT } from '../../files/descriptor.ts';
import { errorCode, fileError } from '../../files/system-error.ts';
import type { Sink } from './footage.ts';

/** Node writes on a thread of its own, so a full pipe stops neither the rendering nor Ctrl-C. */
async function send(pieces: readonly Uint8Array[]): Promise<void> {
  const left = [...pieces];
  while (left.length > 0) {
    try {
      let { bytesWritten } = await promisify(writev)(STDOUT, left);
      while (left.length > 0 && bytesWritten >= left[0].length)
        bytesWritten -= (left.shift() as Uint8Array).length;
      if (bytesWritten > 0) left[0] = left[0].subarray(bytesWritten);
    } catch (error) {
      const code = errorCode(error);
      if (code === 'EAGAIN') await setTimeout(FULL_PIPE_PAUSE_MS);
      else throw code && !isClosedPipe(error) ? fileError(code, 'standard output', 'write') : error;
    }
  }
}

export async function intoStdout(pour: (sink: Sink) => Promise<void>): Promise<'done' | 'closed'> {
  try {
    await pour(send);
    return 'done';
  } catch (error) {
    if (isClosedPipe(error)) return 'closed';
    throw error;
  }
}
