import {
  closeSync,
  constants,
  linkSync,
  lstatSync,
  openSync,
  readlinkSync,
  renameSync,
  unlinkSync,
} from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { pause, writeAll } from './descriptor.ts';
import { inFolder } from './identity.ts';
import { errorCode, explainingFailure, fileError } from './system-error.ts';
import { discard, temporaryFor } from './temporary.ts';

/** Hands a file's bytes to `write`, piece by piece. A piece may be reused as soon as `write` returns. */
type Producer = (write: (bytes: Uint8Array) => void) => void;

const MOST_LINKS = 40;
/** What a local and a network disk say of a file that someone else has removed. */
const VANISHED: readonly unknown[] = ['ENOENT', 'ESTALE'];
/** A run tidies only once, so each failed attempt takes another run. */
const MOST_ATTEMPTS = 1000;
/** What Windows says of a file that a virus scanner or an indexer has open. */
const HELD: readonly unknown[] = ['EPERM', 'EBUSY', 'EACCES'];
const HELD_PAUSES_MS = [10, 20, 50, 100, 200, 400, 800];
const PERMISSIONS = 0o777;
/** Where /dev/stdout and a shell's `>(command)` lead. */
const OPEN_DESCRIPTOR = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/;

/**
 * Writes `file` so that it is whole or as it was before, whatever stops the program.
 * Symbolic links are followed. Devices and pipes are written to directly.
 */
export function writeAtomically(file: string, produce: Producer): void {
  writeThrough(file, produce, (path, mode) => replace(path, temporaryFor(path), produce, mode));
}

/**
 * As `writeAtomically`, for a file that other runs may write too. None can tell a live run's temporary from a
 * killed one's, so it may be removed under us: `produce` is then called again, and must give the same bytes.
 */
export function writeShared(file: string, produce: Producer, tag?: string): void {
  writeThrough(file, produce, (path, mode) => {
    for (let attempts = 1; ; attempts++) {
      try {
        return replace(path, temporaryFor(path, tag), produce, mode);
      } catch (error) {
        if (!VANISHED.includes(errorCode(error)) || attempts === MOST_ATTEMPTS) throw error;
      }
    }
  });
}

function writeThrough(
  file: string,
  produce: Producer,
  replaceFile: (path: string, mode: number | undefined) => void,
): void {
  explainingFailure(file, 'write', () => {
    let path = file;
    for (let links = 0; links <= MOST_LINKS; links++) {
      // The shell may have a regular file open there, which a rename would take from under it.
      const descriptor = OPEN_DESCRIPTOR.exec(path)?.[1];
      if (descriptor) return produce((bytes) => writeAll(Number(descriptor), bytes));

      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats || stats.isFile()) return replaceFile(path, stats && stats.mode & PERMISSIONS);
      if (!stats.isSymbolicLink()) return fillAndClose(openSync(path, constants.O_WRONLY), produce);
      const link = readlinkSync(path);
      path = isAbsolute(link) ? link : inFolder(dirname(path), link);
    }
    throw fileError('ELOOP', file, 'write');
  });
}

/** Writes a new text file, whole or not at all. Fails if anything has that name already. */
export function createExclusively(file: string, text: string): void {
  explainingFailure(file, 'write', () => {
    const temporary = temporaryFor(file);
    const descriptor = openSync(temporary, 'wx');
    try {
      fillAndClose(descriptor, (write) => write(Buffer.from(text)));
      nameExclusively(temporary, file);
    } finally {
      discard(temporary);
    }
  });
}

export function removeFile(file: string): void {
  explainingFailure(file, 'write', () => retryWhileHeld(() => unlinkSync(file)));
}

export function renameFile(from: string, to: string): void {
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

/** `mode` is that of the file to be replaced, so that a private file stays private. */
function replace(file: string, temporary: string, produce: Producer, mode: number | undefined): void {
  const descriptor = openSync(temporary, 'wx', mode);
  try {
    fillAndClose(descriptor, produce);
    renameFile(temporary, file);
  } catch (error) {
    discard(temporary);
    throw error;
  }
}

function fillAndClose(descriptor: number, produce: Producer): void {
  try {
    produce((bytes) => writeAll(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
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
