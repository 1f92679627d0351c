// Turns the arguments of a command into a list of scene files. Windows' shells expand no patterns, so this does.

import { basename, dirname, join, relative, sep } from 'node:path';
import { GridcastError } from '../../core/errors.ts';
import { isFolder } from '../files/folder.ts';
import { entryAt, realPath } from '../files/identity.ts';
import { listFiles } from '../files/walk.ts';
import { isSceneFile } from './extensions.ts';

const WILDCARD = /[*?]|\[.+\]|\{.+\}/;

/**
 * The named files, the scenes in the named folders and whatever the patterns match, in order and once each.
 * A named file that is missing stays in the list, for its reader to report.
 */
export async function findScenes(patternsFilesOrFolders: readonly string[]): Promise<string[]> {
  const paths: string[][] = [];
  for (const path of patternsFilesOrFolders) paths.push(entryAt(path) ? [path] : await expand(path));
  const files = distinct(paths.flat().flatMap((path) => (isFolder(path) ? scenesIn(path) : [path])));
  if (files.length > 0) return files;
  throw new GridcastError({
    cause: `there are no scenes in ${patternsFilesOrFolders.join(' or ')}`,
    remedy: 'Name scene files, or a folder that holds some.',
  });
}

/** The scenes in a folder and those below it. `gridcast init` puts a JSON Schema beside its scene. */
export function scenesIn(folder: string): string[] {
  const isIgnored = (name: string): boolean => /^\.|^node_modules$|\.schema\.json$/.test(name);
  return listFiles(folder, isIgnored)
    .filter(isSceneFile)
    .map((name) => join(folder, name));
}

/** The files and folders that a shell would put in the pattern's place. */
async function expand(pattern: string): Promise<string[]> {
  // The folders that exist are no part of the pattern, whatever their names hold.
  let folder = dirname(pattern);
  while (!isFolder(folder) && dirname(folder) !== folder) folder = dirname(folder);
  // To the library, but not to a shell, round brackets make a group and ! makes an exception.
  const rest = relative(folder, pattern)
    .replaceAll(sep, '/')
    .replace(/[()|]|^!/g, '\\$&');
  if (!WILDCARD.test(rest)) return [pattern];
  const { glob } = await import('tinyglobby');
  const matches = await glob(rest, {
    cwd: folder,
    onlyFiles: false,
    expandDirectories: false,
    caseSensitiveMatch: process.platform !== 'win32',
  });
  if (matches.length > 0) return matches.sort().map((match) => join(folder, match));
  throw new GridcastError({
    file: pattern,
    cause: 'no file matches this pattern',
    remedy: 'Check the folder and the extension.',
  });
}

function distinct(files: readonly string[]): string[] {
  const byRealPath = new Map<string, string>();
  for (const file of files) {
    const real = join(realPath(dirname(file)), basename(file));
    if (!byRealPath.has(real)) byRealPath.set(real, file);
  }
  return [...byRealPath.values()];
}
