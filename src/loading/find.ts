// Turns the arguments of a command into a list of scene files. Windows' shells expand no patterns, so this does.

import { dirname, join, parse } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { quoteSome } from '../base/words.ts';
import { FORMATS, formatByName } from '../importers/formats.ts';
import { FileSet } from '../io/file-set.ts';
import { isFolder } from '../io/folder.ts';
import { entryAt, pathFrom, realEntry } from '../io/identity.ts';
import { listFiles } from '../io/walk.ts';
import { isSidecarFile } from '../outputs/ownership.ts';
import { levelsIn } from './classify.ts';
import { describeLeftOut } from './left-out.ts';
import { commonFolder } from './mirror.ts';
import { mapFileOf } from './read.ts';
import { SharedFiles } from './shared.ts';

const WILDCARD = /[*?]|\[.+\]|\{.+\}/;

export interface SceneSearch {
  /** In order, and once each. A named file that is missing is among them, for its reader to report. */
  readonly files: readonly string[];
  /** The files that it passed over because they are only extended. */
  readonly shared: readonly string[];
  /** Warnings that name the levels which the search left out. `read` are the files that its scenes read. */
  leftOut(read: readonly string[]): Promise<string[]>;
}

interface SearchOptions {
  /** An LDtk project in a folder is left to the scenes that use it, unless this asks for it too. */
  readonly isWanted?: (project: string) => boolean;
  /** Whether a file that is only extended brings its scenes, where none of them was asked for. */
  readonly takesExtenders?: boolean;
}

/**
 * The named files, the scenes in the named folders and whatever the patterns match, but no file that is only extended.
 * `folder` is the nearest one that holds all that was named.
 */
export async function findScenes(
  patternsFilesOrFolders: readonly string[],
  options?: SearchOptions,
): Promise<SceneSearch & { readonly folder: string }> {
  const paths: string[][] = [];
  for (const path of patternsFilesOrFolders) paths.push(entryAt(path) ? [path] : await expand(path));
  const search = await searchPaths(paths.flat(), options);
  if (search.files.length > 0)
    return { ...search, folder: commonFolder(patternsFilesOrFolders.map(existingFolderOf)) };
  const advice = ['Name scene files, or a folder that holds some.', ...(await search.leftOut([]))];
  throw new GridcastError({
    code: 'no-inputs',
    cause: `there are no scenes in ${patternsFilesOrFolders.join(' or ')}`,
    remedy: advice.join('\n  '),
  });
}

/** Like `findScenes`, but it takes no patterns, and may find nothing. */
export async function searchPaths(
  paths: readonly string[],
  { isWanted, takesExtenders }: SearchOptions = {},
): Promise<SceneSearch> {
  const named = new Set(paths);
  const all = distinct(
    paths.flatMap((path) => (isFolder(path) ? filesIn(path) : [path])),
    named,
  );
  const candidates = all.filter((file) => named.has(file) || formatByName(file)?.isSearched);
  const projects = candidates.filter(
    (file) => formatByName(file) === FORMATS.ldtk && !named.has(file) && !isWanted?.(file),
  );
  const used = await levelsUsed(projects, candidates);
  const sharing = new SharedFiles();
  const shared = await sharing.among(candidates);
  const listed = candidates.filter((file) => !used.has(file) && !shared.has(file));
  const strays = await sharing.nearby(listed);
  const files = listed.flatMap((file) =>
    strays.has(file) ? (takesExtenders && strays.get(file)) || [] : file,
  );
  const taken = new Set(candidates);
  return {
    files: [...new Set(files)],
    shared: [...shared.keys(), ...strays.keys()],
    async leftOut(read) {
      const warnings = await describeLeftOut(
        all.filter((file) => !taken.has(file)),
        read,
      );
      for (const [project, levels] of used) {
        const unused = (await levelsIn(project)).filter(
          (level, index) => !levels.has(level) && !(index === 0 && levels.has(undefined)),
        );
        if (unused.length > 0)
          warnings.push(
            `${project}: left out the levels that no scene uses: ${quoteSome(unused)}; name the file to include them`,
          );
      }
      for (const [file, scenes] of takesExtenders ? [] : strays)
        warnings.push(`${file}: left out, since it is only extended; name its scenes: ${quoteSome(scenes)}`);
      return warnings;
    },
  };
}

/** The files in a folder and those below it. `gridcast init` puts a JSON Schema beside its scene, and datasets have JSON files. */
function filesIn(folder: string): string[] {
  const isIgnored = (name: string): boolean => /^\.|^node_modules$|\.schema\.json$/.test(name);
  return listFiles(folder, isIgnored)
    .map((name) => join(folder, name))
    .filter((file) => !isSidecarFile(file));
}

/** For each of the projects that a scene takes its map from, the levels that scenes ask for. `undefined` is the first. */
async function levelsUsed(
  projects: readonly string[],
  files: readonly string[],
): Promise<Map<string, Set<string | undefined>>> {
  const used = new Map<string, Set<string | undefined>>();
  if (projects.length === 0) return used;
  const known = new FileSet(projects);
  for (const scene of files.filter((file) => formatByName(file) === FORMATS.scene)) {
    const map = await mapFileOf(scene);
    if (!map) continue;
    // A level's own file is in a folder that is named after its project.
    const isOwnFile = formatByName(map.file) === FORMATS.ldtkLevel;
    const project = known.find(isOwnFile ? `${dirname(map.file)}.ldtk` : map.file);
    const level = isOwnFile ? parse(map.file).name : map.level;
    if (project) used.set(project, (used.get(project) ?? new Set<string | undefined>()).add(level));
  }
  return used;
}

/** The path itself if it is a folder, or else the nearest folder above it. */
function existingFolderOf(path: string): string {
  return isFolder(path) || dirname(path) === path ? path : existingFolderOf(dirname(path));
}

/** The files and folders that a shell would put in the pattern's place. */
async function expand(pattern: string): Promise<string[]> {
  // The folders that exist are no part of the pattern, whatever their names hold.
  const folder = existingFolderOf(pattern);
  // To the library, but not to a shell, round brackets make a group and ! makes an exception.
  const rest = pathFrom(folder, pattern).replace(/[()|]|^!/g, '\\$&');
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
    code: 'file-not-found',
    cause: 'no file matches this pattern',
    remedy: 'Check the folder and the extension.',
  });
}

/** Each file once, at its first place. It keeps the spelling by which it was `named`, if it was. */
function distinct(files: readonly string[], named: ReadonlySet<string>): string[] {
  const byRealPath = new Map<string, string>();
  for (const file of files) {
    const real = realEntry(file);
    if (!named.has(byRealPath.get(real) ?? '') && (named.has(file) || !byRealPath.has(real)))
      byRealPath.set(real, file);
  }
  return [...byRealPath.values()];
}
