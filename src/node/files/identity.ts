// Tells which file a path is, however it is spelled.

import { type BigIntStats, lstatSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

/** Gives nothing in place of an error. Whoever later reads or writes the file will explain what is wrong with it. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Where a write to this path would land: links are followed, even one to a file that is yet to be. */
export function realPath(path: string): string {
  const real = attempt(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = realPath(dirname(path));
  // `statSync` throws for links that go round in a circle, which ends the search.
  const link = attempt(() => (statSync(path, { throwIfNoEntry: false }) ? undefined : readlinkSync(path)));
  if (link === undefined) return join(folder, basename(path));
  return realPath(isAbsolute(link) ? link : inFolder(folder, link));
}

/** Unlike `join`, keeps a `..` that follows a symbolic link for the system to resolve. */
export function inFolder(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

export function statOf(file: string): BigIntStats | undefined {
  return attempt(() => statSync(file, { bigint: true, throwIfNoEntry: false }));
}

/** What has this very name, even a link that leads nowhere. */
export function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Whether `path` is `folder` or lies in it, once links are followed. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(realPath(folder), realPath(path));
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
