// A temporary file is named .gridcast-<tag>-<machine>.<process>-<moment>.tmp. The tag is a checksum of the final
// name, so the temporary name is short however long that is.

import { unlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { attempt, inFolder, statOf } from '../io/identity.ts';
import { errorCode } from '../io/system-error.ts';
import { namesIn } from '../io/walk.ts';

export interface Temporary {
  readonly file: string;
  readonly tag: string;
  /** The machine and the process that made it. */
  readonly owner: string;
  /** Whether its owner is writing the file a second time, because another run removed the first temporary. */
  readonly isRetry: boolean;
}

const TEMPORARY_NAME = /^\.gridcast-(\w+)-(\w+\.\d+)-(retry_)?\w+\.tmp$/;
/** A temporary that has not grown for this long counts as abandoned, even if its process cannot be asked. */
const LONGEST_PAUSE_MS = 60 * 60 * 1000;

const MACHINE = checksum(hostname());
/** The same in all threads of this process, and different on other machines that share the folder. */
export const THIS_PROCESS = `${MACHINE}.${process.pid}`;

function checksum(text: string): string {
  return crc32(text).toString(36);
}

export function tagFor(file: string): string {
  return checksum(basename(file));
}

export function isTemporary(name: string): boolean {
  return TEMPORARY_NAME.test(name);
}

/** A fresh hidden name beside `file`. Threads never share one: their targets or their nanoseconds differ. */
export function temporaryFor(file: string, tag = tagFor(file), isRetry = false): string {
  const moment = (isRetry ? 'retry_' : '') + process.hrtime.bigint().toString(36);
  return inFolder(dirname(file), `.gridcast-${tag}-${THIS_PROCESS}-${moment}.tmp`);
}

export function temporariesIn(folder: string): Temporary[] {
  const found: Temporary[] = [];
  attempt(() => {
    for (const name of namesIn(folder)) {
      const match = TEMPORARY_NAME.exec(name);
      if (match)
        found.push({ file: inFolder(folder, name), tag: match[1], owner: match[2], isRetry: !!match[3] });
    }
  });
  return found;
}

/** Whether the run that made a temporary has ended without removing it. */
export function isAbandoned({ file, owner }: Temporary): boolean {
  const pauseMs = Date.now() - Number(statOf(file)?.mtimeMs);
  // An earlier process may have had the same process id, as in a container that restarts.
  if (owner === THIS_PROCESS) return pauseMs > process.uptime() * 1000;
  const [machine, pid] = owner.split('.');
  return pauseMs > LONGEST_PAUSE_MS || (machine === MACHINE && !isRunning(Number(pid)));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

/** Removes a file and ignores any error, so that cleaning up cannot hide the original problem. */
export function discard(file: string): void {
  attempt(() => unlinkSync(file));
}
