// Writes a file atomically: under a temporary name first, and then renamed.

import {
  closeSync,
  constants,
  linkSync,
  lstatSync,
  openSync,
  readlinkSync,
  renameSync,
  statSync,
  unlinkSync,
} from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { type FileSink, pause, writeAll } from '../io/descriptor.ts';
import { inFolder, realPath } from '../io/identity.ts';
import { errorCode, explainingFailure, fileError } from '../io/system-error.ts';
import { discard, temporaryFor } from './temporary.ts';

/** Hands a file's bytes to `write`, piece by piece. It may be called again, and must then give the same bytes. */
export type Producer = (write: FileSink) => void;

const MOST_LINKS = 40;
/** The errors that local and network file systems give for a file that someone else has removed. */
const VANISHED: readonly unknown[] = ['ENOENT', 'ESTALE'];
/** The errors that Windows gives for a file that a virus scanner or an indexer has open. */
const HELD: readonly unknown[] = ['EPERM', 'EBUSY', 'EACCES'];
const HELD_PAUSES_MS = [10, 20, 50, 100, 200, 400, 800];
const PERMISSIONS = 0o777;
/** Where /dev/stdout and a shell's `>(command)` lead. */
const OPEN_DESCRIPTOR = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/;

/** Symbolic links are followed. Devices and pipes are written to directly. `tag` goes into the temporary's name. */
export function writeAtomically(file: string, produce: Producer, tag?: string): void {
  explainingFailure(file, 'write', () => {
    let path = file;
    for (let links = 0; links <= MOST_LINKS; links++) {
      // The shell may have a regular file open there, which a rename would take from under it.
      const descriptor = OPEN_DESCRIPTOR.exec(path)?.[1];
      if (descriptor) return produce((bytes, position) => writeAll(Number(descriptor), bytes, position));

      const stats = lstatSync(path, { throwIfNoEntry: false });
      // A private file stays private.
      if (!stats || stats.isFile()) return replace(path, produce, tag, stats && stats.mode & PERMISSIONS);
      if (!stats.isSymbolicLink()) return fillAndClose(openSync(path, constants.O_WRONLY), produce);
      const link = readlinkSync(path);
      path = isAbsolute(link) ? link : inFolder(dirname(path), link);
    }
    throw fileError('ELOOP', file, 'write');
  });
}

function replace(file: string, produce: Producer, tag?: string, mode?: number, isRetry = false): void {
  const temporary = temporaryFor(file, tag, isRetry);
  try {
    fillAndClose(openSync(temporary, 'wx', mode), produce);
    renameFile(temporary, file);
  } catch (error) {
    discard(temporary);
    if (isRetry || !VANISHED.includes(errorCode(error))) throw error;
    // Another run removed the temporary file, mistaking it for a killed run's. A retry's is never removed that way.
    replace(file, produce, tag, mode, true);
  }
}

/** Like `writeAtomically`, for a regular file that is filled asynchronously or by another program. */
export async function replaceWhenFilled<Result>(
  file: string,
  fill: (write: FileSink, temporary: string) => Promise<Result>,
  onFilled?: (temporary: string) => void,
): Promise<Result> {
  const explaining = <Value>(work: () => Value): Value => explainingFailure(file, 'write', work);
  // This also refuses links that go round in a circle.
  const stats = explaining(() => statSync(file, { throwIfNoEntry: false }));
  const target = realPath(file);
  const temporary = temporaryFor(target);
  // Its owner must be able to open it again, even where it replaces a read-only file.
  const descriptor = explaining(() => openSync(temporary, 'wx', stats && (stats.mode & PERMISSIONS) | 0o600));
  try {
    const write: FileSink = (bytes, position) => explaining(() => writeAll(descriptor, bytes, position));
    const result = await fill(write, temporary).finally(() => explaining(() => closeSync(descriptor)));
    onFilled?.(temporary);
    explaining(() => renameFile(temporary, target));
    return result;
  } finally {
    discard(temporary);
  }
}

/** Fails if anything has that name already. */
export function createExclusively(file: string, produce: Producer): void {
  const temporary = temporaryFor(file);
  explainingFailure(file, 'write', () => {
    try {
      fillAndClose(openSync(temporary, 'wx'), produce);
      nameExclusively(temporary, file);
    } finally {
      discard(temporary);
    }
  });
}

/** A hard link, unlike a rename, fails where the name is taken. */
function nameExclusively(temporary: string, file: string): void {
  try {
    linkSync(temporary, file);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') throw error;
    // Memory sticks and some network folders have no hard links: claim the name, then fill it.
    closeSync(openSync(file, 'wx'));
    renameFile(temporary, file);
  }
}

function fillAndClose(descriptor: number, produce: Producer): void {
  try {
    produce((bytes, position) => writeAll(descriptor, bytes, position));
  } finally {
    closeSync(descriptor);
  }
}

/** It is not an error if another run has already removed the file. */
export function removeFile(file: string): void {
  explainingFailure(file, 'write', () => {
    try {
      retryWhileHeld(() => unlinkSync(file));
    } catch (error) {
      if (!VANISHED.includes(errorCode(error))) throw error;
    }
  });
}

function renameFile(from: string, to: string): void {
  retryWhileHeld(() => renameSync(from, to));
}

function retryWhileHeld(step: () => void): void {
  for (const ms of HELD_PAUSES_MS) {
    try {
      step();
      return;
    } catch (error) {
      if (!HELD.includes(errorCode(error))) throw error;
      pause(ms);
    }
  }
  step();
}
