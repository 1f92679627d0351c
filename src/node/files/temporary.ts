// A temporary is named .gridcast-<tag>-<process>-<moment>.tmp. The tag tells what it is to become,
// through a checksum, so the temporary's name is short however long the real one is.

import { unlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { attempt, inFolder, statOf } from './identity.ts';
import { errorCode } from './system-error.ts';
import { namesIn } from './walk.ts';

const TEMPORARY_NAME = /^\.gridcast-(\w+)-(\w+\.\d+)-\w+\.tmp$/;
/** A temporary that has not grown for this long is taken for dead, where its process cannot be asked. */
const LONGEST_PAUSE_MS = 60 * 60 * 1000;

let knownProcessTag: string | undefined;

/** The same in all threads of this process, and different on other machines that share the folder. */
function processTag(): string {
  knownProcessTag ??= `${checksum(hostname())}.${process.pid}`;
  return knownProcessTag;
}

function checksum(text: string): string {
  return crc32(text).toString(36);
}

export function tagFor(file: string): string {
  return checksum(basename(file));
}

/** The tag of a temporary. Any other name has none. */
export function tagIn(name: string): string | undefined {
  return TEMPORARY_NAME.exec(name)?.[1];
}

/** A fresh hidden name beside `file`. Threads never share one: their targets or their nanoseconds differ. */
export function temporaryFor(file: string, tag = tagFor(file)): string {
  const parts = [tag, processTag(), process.hrtime.bigint().toString(36)];
  return inFolder(dirname(file), `.gridcast-${parts.join('-')}.tmp`);
}

/** Removes a temporary if it can. */
export function discard(temporary: string): void {
  // Tidying up must not hide the trouble that called for it.
  attempt(() => unlinkSync(temporary));
}

/**
 * Removes the temporaries that this process left in `folder`: call it once its workers have stopped.
 * Those of other processes go only if they were to become one of `targets`, which all write with `writeShared`.
 */
export function removeTemporaries(folder: string, targets: Iterable<string> = []): void {
  const claimed = new Set(Array.from(targets, tagFor));
  attempt(() => {
    for (const name of namesIn(folder)) {
      const match = TEMPORARY_NAME.exec(name);
      if (match && (match[2] === processTag() || claimed.has(match[1]))) discard(inFolder(folder, name));
    }
  });
}

/** Removes what killed runs left of `file`, and spares a run that is still writing it. Call it before starting one. */
export function removeAbandoned(file: string): void {
  const [folder, tag] = [dirname(file), tagFor(file)];
  attempt(() => {
    for (const name of namesIn(folder)) {
      const match = TEMPORARY_NAME.exec(name);
      if (match?.[1] !== tag) continue;
      const temporary = inFolder(folder, name);
      const pause = Date.now() - Number(statOf(temporary)?.mtimeMs);
      if (hasEnded(match[2]) || pause > LONGEST_PAUSE_MS) discard(temporary);
    }
  });
}

/** Known only of this machine's processes. Our own number is an earlier holder's, as in a container that restarts. */
function hasEnded(owner: string): boolean {
  const [machine, pid] = owner.split('.');
  if (machine !== checksum(hostname())) return false;
  try {
    process.kill(Number(pid), 0);
    return owner === processTag();
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}
