// Loads scenes for `test`. It needs extra care, since it reads whatever a folder holds and publishes errors in reports.

import { dirname, join, relative, resolve } from 'node:path';
import { GridcastError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { foldName } from '../../core/scene/file-names.ts';
import type { ImportOptions } from '../../core/scene/options.ts';
import type { Scene } from '../../core/scene/scene.ts';
import { FileSet } from '../files/file-set.ts';
import { attempt, isWithin, realPath } from '../files/identity.ts';
import { readRegularFile } from '../files/read.ts';
import { namesIn } from '../files/walk.ts';
import { importerFor } from '../importers/formats.ts';
import { gridFormatOf } from '../importers/grid/formats.ts';
import { goldenName } from '../outputs/ownership.ts';
import { isSceneFile } from '../scene-files/extensions.ts';
import { loadScene, SceneError } from '../scene-files/load.ts';

/** Every scene and Tiled map has at least two of these keys, and other configuration files rarely do. */
const SCENE_KEYS = /\b(map|maze|tiled|tiles|player|camera|shots|layers|tilewidth)(?=["']?\s*:)/g;

/** How many folders deep to look for a scene that has moved. */
const PROJECT_DEPTH = 6;

/** Like `loadScene`, but the error for a file that is not a scene quotes none of it, since it may hold secrets. */
export async function loadSuiteScene(file: string, options: ImportOptions): Promise<Scene> {
  try {
    return await loadScene(file, options);
  } catch (error) {
    if (!(error instanceof SceneError) || importerFor(file) || gridFormatOf(file)) throw error;
    const text = textOf(file);
    const isElsewhere = error.faults.every((fault) => fault.file !== file);
    const isUnread = !text?.trim() || text.includes('\0');
    if (isElsewhere || looksLikeScene(text)) throw error;
    if (isUnread && error.faults.every(({ place }) => !place)) throw error;
    const cause = 'this does not look like a scene, which has a map and a player';
    const remedy = 'Move it away from the scenes. If it is one, run gridcast check on it to see its errors.';
    throw new SceneError({ file, cause, remedy }, error.inputs);
  }
}

function textOf(file: string): string | undefined {
  return attempt(() => readRegularFile(file, LIMITS.sceneFileBytes))?.toString('latin1');
}

function looksLikeScene(text: string | undefined): boolean {
  return new Set(text?.match(SCENE_KEYS)).size >= 2;
}

/** Whether shots can be written into a level's file. Another program's level may be JSON too, but has no `map`. */
export function canHoldShots(file: string): boolean {
  return !importerFor(file) && !gridFormatOf(file) && /\bmap["']?\s*:/.test(textOf(file) ?? '');
}

/** A golden of a level that was partly guessed or partly left out would approve the wrong image. */
export function rejectIncompleteImport(file: string, { guessedStart, leftOut = [] }: Scene): void {
  const faults = leftOut.map((what) => ({
    file,
    cause: what,
    remedy: 'Fix this first: a golden would miss changes to what is left out.',
  }));
  if (guessedStart) {
    faults.push({
      file,
      cause: 'the level has no start, and a guessed one moves as the level is edited',
      remedy: 'Mark the start in the level, or test a scene that gives the player.',
    });
  }
  if (faults.length > 0) throw new GridcastError(faults);
}

/** The files that are read by the scenes beside the `tested` ones, and by the `others`. */
export async function inputsOfNeighbours(
  tested: readonly string[],
  others: readonly string[],
  options: ImportOptions,
): Promise<string[]> {
  const beside = [...new Set(tested.map(dirname))].flatMap((folder) =>
    (attempt(() => [...namesIn(folder)]) ?? []).filter(isSceneFile).map((name) => join(folder, name)),
  );
  const seen = new FileSet(tested);
  const inputs: (readonly string[])[] = [];
  for (const file of [...beside, ...others]) {
    if (seen.find(file) !== undefined) continue;
    seen.add(file);
    inputs.push(
      await loadScene(file, options).then(
        (scene) => scene.inputs,
        (error) => inputsOf(error, file),
      ),
    );
  }
  return inputs.flat();
}

/**
 * The scene files in the nearest folder that contains all these paths, or in the working folder if that is the disk's
 * root.
 */
export async function scenesOfProject(paths: readonly string[]): Promise<string[]> {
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
    .filter(isSceneFile)
    .sort()
    .map((name) => relative('.', join(cwd, name)));
}

/** Whether a scene has a golden of this name. A scene that fails to load might, once it is fixed. */
export async function mayOwnGolden(file: string, golden: string, options: ImportOptions): Promise<boolean> {
  try {
    const { shots } = await loadScene(file, options);
    return [...(shots?.keys() ?? [undefined])].some(
      (shot) => foldName(goldenName(file, shot)) === foldName(golden),
    );
  } catch (error) {
    if (!(error instanceof GridcastError)) throw error;
    return importerFor(file) !== undefined || looksLikeScene(textOf(file));
  }
}

/** The files that a scene needs, as far as is known after this error. */
export function inputsOf(error: unknown, file: string): readonly string[] {
  return error instanceof SceneError ? error.inputs : [resolve(file)];
}
