// Tells which file a path is, however it is spelled.

import { type BigIntStats, lstatSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

/** Returns undefined instead of throwing. The code that later reads or writes the file will report the problem. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Where a write to this path would go. Symbolic links are followed, even to a file that does not exist yet. */
export function realPath(path: string): string {
  const real = attempt(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = realPath(dirname(path));
  // `statSync` throws for links that go round in a circle, which ends the search.
  const link = attempt(() => (statSync(path, { throwIfNoEntry: false }) ? undefined : readlinkSync(path)));
  if (link === undefined) return join(folder, basename(path));
  return realPath(isAbsolute(link) ? link : inFolder(folder, link));
}

/** Like `realPath`, but a file that is itself a link counts where it lies. */
export function realEntry(file: string): string {
  return join(realPath(dirname(file)), basename(file));
}

/** A relative path with `/` on every system. */
export function pathFrom(folder: string, file: string): string {
  return relative(folder, file).replaceAll(sep, '/');
}

/** Unlike `join`, keeps a `..` that follows a symbolic link for the system to resolve. */
export function inFolder(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

export function withParents(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];
}

export function statOf(file: string): BigIntStats | undefined {
  return attempt(() => statSync(file, { bigint: true, throwIfNoEntry: false }));
}

/** Like `statOf`, but describes a symbolic link itself, even a broken one. */
export function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Whether `path` is `folder` or lies in it, once links are followed. */
export function isWithin(path: string, folder: string): boolean {
  const relativePath = relative(realPath(folder), realPath(path));
  return relativePath.split(sep)[0] !== '..' && !isAbsolute(relativePath);
}
