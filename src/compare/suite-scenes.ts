// The scenes of `test`: which ones a run renders, and which others may own a golden.

import { basename, dirname, join, relative, resolve } from 'node:path';
import { type Fault, GridcastError } from '../base/errors.ts';
import { FORMATS, formatByName } from '../importers/formats.ts';
import { FileSet } from '../io/file-set.ts';
import { isFolder } from '../io/folder.ts';
import { entryAt, isWithin, realPath } from '../io/identity.ts';
import { levelsIn } from '../loading/classify.ts';
import { findScenes, type SceneSearch, searchPaths } from '../loading/find.ts';
import { loadFoundScene } from '../loading/load-found.ts';
import type { ImportOptions } from '../options/importing.ts';
import { goldenName, recordedOwner, SCENES_FOLDER, SNAPSHOTS_FOLDER } from '../outputs/ownership.ts';
import type { Scene } from '../render/model/scene.ts';
import { type SceneEntry, stemKey } from './goldens.ts';

/** How many folders deep to look for a scene that has moved. */
const PROJECT_DEPTH = 6;

/** The scenes to test. A project has an entry for each of its levels, unless `level` chooses one. */
export async function listScenes(
  paths: readonly string[],
  snapshots: string,
  level: string | undefined,
): Promise<{ entries: SceneEntry[] } & Pick<SceneSearch, 'leftOut'>> {
  // A project that has a golden is still tested once a scene uses it.
  const hasGolden = (project: string): boolean => {
    const owner = recordedOwner(join(snapshots, goldenName(project, undefined)));
    return owner !== undefined && new FileSet([project]).find(owner.scene) !== undefined;
  };
  const { files, leftOut } = await findScenes(paths, hasGolden);
  // Testing only part of scenes/ must not overwrite the golden of another scene in that folder.
  const isPartOfDefault = isFolder(SCENES_FOLDER) && files.some((file) => isWithin(file, SCENES_FOLDER));
  const claims = new Map<string, string[]>();
  for (const file of isPartOfDefault ? (await searchPaths([...files, SCENES_FOLDER])).files : files) {
    claims.set(stemKey(file), [...(claims.get(stemKey(file)) ?? []).slice(0, 1), file]);
  }
  const entries: SceneEntry[] = [];
  for (const file of files) {
    const namesake = claims.get(stemKey(file))?.find((other) => other !== file);
    const levels = namesake === undefined ? await levelsIn(file) : [];
    if (levels.length < 2) entries.push({ file, namesake });
    else if (level === undefined)
      entries.push(
        ...levels.map((each, index) => ({ file, level: each, subname: index > 0 ? each : undefined })),
      );
    else {
      const subname = entryAt(join(snapshots, goldenName(file, level))) && level;
      entries.push({
        file,
        level,
        subname,
        untested: [undefined, ...levels].map((each) => goldenName(file, each)),
      });
    }
  }
  return { entries, leftOut };
}

export function loadEntry({ file, level }: SceneEntry, options: ImportOptions): Promise<Scene> {
  return loadFoundScene(file, { ...options, level: level ?? options.level });
}

/** A golden of a level that was partly guessed or partly left out would approve the wrong image. */
export function rejectIncompleteImport(file: string, { guessedStart, leftOut = [] }: Scene): void {
  const faults: Fault[] = leftOut.map((what) => ({
    file,
    code: 'incomplete-level',
    cause: what,
    remedy: 'Fix this first: a golden would miss changes to what is left out.',
  }));
  if (guessedStart) {
    faults.push({
      file,
      code: 'no-start',
      cause: 'the level has no start, and a guessed one moves as the level is edited',
      remedy: 'Mark the start in the level, or test a scene that gives the player.',
    });
  }
  if (faults.length > 0) throw new GridcastError(faults);
}

/** The scenes that `gridcast test` would compare with this folder by default: those in the scenes/ beside snapshots/. */
export async function defaultScenesOf(snapshots: string): Promise<readonly string[]> {
  const folder = join(snapshots, '..', SCENES_FOLDER);
  const isDefault = basename(resolve(snapshots)) === SNAPSHOTS_FOLDER && isFolder(folder);
  return isDefault ? (await searchPaths([folder])).files : [];
}

/**
 * The files that may be levels by their names, in the nearest folder that contains all these paths, or in the working
 * folder if that is the disk's root. Images are left out, since goldens are images too.
 */
export async function levelsOfProject(paths: readonly string[]): Promise<string[]> {
  let folder = dirname(realPath(paths[0]));
  const isRoot = (): boolean => dirname(folder) === folder;
  for (const path of paths) while (!isRoot() && !isWithin(path, folder)) folder = dirname(folder);
  const cwd = isRoot() ? resolve() : folder;
  const { glob } = await import('tinyglobby');
  const names = await glob('**', {
    cwd,
    deep: PROJECT_DEPTH,
    ignore: ['**/node_modules'],
    followSymbolicLinks: false,
  });
  return names
    .filter((name) => (formatByName(name) ?? FORMATS.image) !== FORMATS.image)
    .sort()
    .map((name) => relative('.', join(cwd, name)));
}
