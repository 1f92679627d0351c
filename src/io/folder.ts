import { mkdirSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { statOf } from './identity.ts';
import { errorCode, explainingFailure } from './system-error.ts';

/**
 * Whether an output names a folder. A file must have the `expected` extension, so that a typo cannot replace another
 * kind of file. `hint` ends that error, and says how else the caller's command can write other types.
 */
export function namesFolder(output: string, expected = '.png', hint?: string): boolean {
  if (looksLikeFolder(output)) return true;
  const extension = extname(output).toLowerCase();
  if (extension === expected) return false;
  if (expected === '.npz') {
    const remedy =
      'Name a folder, or a pattern such as run_%04d.npz. To preview episodes, name a .png or a .gif.';
    throw new GridcastError({
      file: output,
      code: 'wrong-extension',
      cause: `episodes are written as .npz, not ${extension}`,
      remedy,
    });
  }
  throw new GridcastError({
    file: output,
    code: 'wrong-extension',
    cause: `images are written as ${expected}, not ${extension}`,
    remedy: `End the name with ${expected}, or with / for a folder.${hint ? ` ${hint}` : ''}`,
  });
}

/** Whether an output is a folder, ends with a slash, or has no file type. The end of `take-1.5` is none. */
export function looksLikeFolder(output: string): boolean {
  return /[\\/]$/.test(output) || /^(\.\d*)?$/.test(extname(output)) || isFolder(output);
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

/** Throws if a file is in the way of this folder or of one of its parents. It creates nothing. */
export function refuseBlockedFolder(folder: string): void {
  // Another run may be creating the folder, so use a single stat. A trailing slash would make a file seem absent.
  const stats = statOf(folder.replace(/(?<=[^:])[\\/]+$/, ''));
  if (stats?.isDirectory()) return;
  if (stats) {
    throw new GridcastError({
      file: folder,
      code: 'not-a-folder',
      cause: 'this is not a folder',
      remedy: 'Name a folder, or one that can be made.',
    });
  }
  if (dirname(folder) !== folder) refuseBlockedFolder(dirname(folder));
}

/** Makes an output folder and its parents. Node's own `recursive` spins for ever where no folder can be made, as in /proc. */
export function makeFolder(folder: string): void {
  if (isFolder(folder)) return;
  refuseBlockedFolder(folder);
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
        code: 'not-a-folder',
        cause: 'no folder can be made here',
        remedy: 'Choose another place.',
      });
    }
  });
}
