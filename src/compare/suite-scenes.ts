// The scenes that a run of `test` renders.

import { join } from 'node:path';
import { type Fault, GridcastError } from '../base/errors.ts';
import { foldName } from '../base/file-names.ts';
import { isFolder } from '../io/folder.ts';
import { entryAt, isWithin } from '../io/identity.ts';
import { levelsIn } from '../loading/classify.ts';
import { findScenes, type SceneSearch, searchPaths } from '../loading/find.ts';
import { loadFoundScene } from '../loading/load-found.ts';
import { mirroredName } from '../loading/mirror.ts';
import type { ImportOptions } from '../options/importing.ts';
import { isGoldenOf, SCENES_FOLDER } from '../outputs/ownership.ts';
import type { Scene } from '../render/model/scene.ts';
import { namesOf } from './golden-names.ts';
import type { SceneEntry } from './goldens.ts';

/** The scenes to test. A project has an entry for each of its levels, unless `level` chooses one. */
export async function listScenes(
  paths: readonly string[],
  snapshots: string,
  level: string | undefined,
): Promise<{ entries: SceneEntry[] } & Omit<SceneSearch, 'files'>> {
  // A project that has a golden is still tested once a scene uses it.
  const hasGolden = (project: string): boolean =>
    namesOf(project, undefined, snapshots).some((name) => isGoldenOf(join(snapshots, name), project));
  const { files, shared, leftOut } = await findScenes(paths, { isWanted: hasGolden });
  // Testing only part of scenes/ must not overwrite the golden of another scene in that folder.
  const isPartOfDefault = isFolder(SCENES_FOLDER) && files.some((file) => isWithin(file, SCENES_FOLDER));
  const keyOf = (file: string): string => foldName(mirroredName(file, snapshots));
  const claims = new Map<string, string[]>();
  for (const file of isPartOfDefault ? (await searchPaths([...files, SCENES_FOLDER])).files : files) {
    claims.set(keyOf(file), [...(claims.get(keyOf(file)) ?? []).slice(0, 1), file]);
  }
  const entries: SceneEntry[] = [];
  for (const file of files) {
    const namesake = claims.get(keyOf(file))?.find((other) => other !== file);
    const levels = namesake === undefined ? await levelsIn(file) : [];
    if (levels.length < 2) entries.push({ file, namesake });
    else if (level === undefined)
      entries.push(
        ...levels.map((each, index) => ({ file, level: each, subname: index > 0 ? each : undefined })),
      );
    else entries.push(entryOfLevel(file, level, levels, snapshots));
  }
  return { entries, shared, leftOut };
}

/** A level that is tested alone keeps the golden that a test of the whole project gave it. */
function entryOfLevel(file: string, level: string, levels: readonly string[], snapshots: string): SceneEntry {
  const hasOwnName = namesOf(file, level, snapshots).some((name) => entryAt(join(snapshots, name)));
  const untested = [undefined, ...levels].flatMap((each) => namesOf(file, each, snapshots));
  return { file, level, subname: hasOwnName ? level : undefined, untested };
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
