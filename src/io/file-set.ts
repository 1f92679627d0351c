// The API's type declarations include this file, so its exports must not mention Node's types.

import { foldName } from '../base/file-names.ts';
import { realEntry, realPath, statOf } from './identity.ts';

/** Two paths are one file, here or on a disk that ignores case, if they share any of these. */
function identities(file: string): string[] {
  const stats = statOf(file);
  const paths = [realPath(file), realEntry(file)].map(foldName);
  // Some network file systems give every file the inode number 0.
  return stats?.ino ? [...paths, `${stats.dev}:${stats.ino}`] : paths;
}

export function isSameFile(one: string, other: string): boolean {
  return new FileSet([one]).find(other) !== undefined;
}

/** Finds which of a set of files a path is, however it is spelled. */
export class FileSet {
  private readonly byIdentity = new Map<string, string>();

  constructor(files: readonly string[] = []) {
    for (const file of new Set(files)) this.add(file);
  }

  add(file: string): void {
    for (const identity of identities(file)) this.byIdentity.set(identity, file);
  }

  find(file: string): string | undefined {
    return identities(file)
      .map((identity) => this.byIdentity.get(identity))
      .find((found) => found !== undefined);
  }
}
