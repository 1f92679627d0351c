import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { GridcastError } from '../errors.ts';
import { errorCode, explainingFailure } from '../files/system-error.ts';
import { isFolder } from './frame-names.ts';

/** Makes an output folder and its parents. Node's own `recursive` spins for ever where no folder can be made, as in /proc. */
export function makeFolder(folder: string): void {
  if (isFolder(folder)) return;
  if (existsSync(folder)) {
    throw new GridcastError({
      file: folder,
      cause: 'this is not a folder',
      remedy: 'Name a folder, or one that can be made.',
    });
  }
  if (dirname(folder) !== folder) makeFolder(dirname(folder));
  explainingFailure(folder, 'write', () => {
    try {
      mkdirSync(folder);
    } catch (error) {
      // Another run may have just made it.
      if (isFolder(folder)) return;
      if (errorCode(error) !== 'ENOENT') throw error;
      throw new GridcastError({
        file: folder,
        cause: 'no folder can be made here',
        remedy: 'Choose another place.',
      });
    }
  });
}
