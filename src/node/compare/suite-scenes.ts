// Reading scenes for `test`, which takes whatever a folder holds and publishes its errors in reports.

import { dirname, join, resolve } from 'node:path';
import { GridcastError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { ImportOptions } from '../../core/scene/options.ts';
import type { Scene } from '../../core/scene/scene.ts';
import { attempt, FileSet } from '../files/identity.ts';
import { readRegularFile } from '../files/read.ts';
import { namesIn } from '../files/walk.ts';
import { importerFor } from '../importers/formats.ts';
import { isSceneFile } from '../scene-files/extensions.ts';
import { loadScene, SceneError } from '../scene-files/load.ts';

/** Any scene or Tiled map has two of these keys, and a file of settings hardly ever. */
const SCENE_KEYS = /\b(map|maze|tiled|tiles|player|camera|shots|layers|tilewidth)(?=["']?\s*:)/g;

/** A stray file may hold secrets, so nothing that it says is quoted. */
export async function loadWithoutQuotingStrays(file: string, options: ImportOptions): Promise<Scene> {
  try {
    return await loadScene(file, options);
  } catch (error) {
    if (!(error instanceof SceneError) || importerFor(file)) throw error;
    const text = attempt(() => readRegularFile(file, LIMITS.sceneFileBytes))?.toString('latin1');
    const isElsewhere = error.faults.every((fault) => fault.file !== file);
    const isUnread = !text?.trim() || text.includes('\0');
    if (isElsewhere || new Set(text?.match(SCENE_KEYS)).size >= 2) throw error;
    if (isUnread && error.faults.every(({ place }) => !place)) throw error;
    const cause = 'this does not look like a scene, which has a map and a player';
    const remedy = 'Keep it apart from the scenes. If it is one, gridcast check shows its faults.';
    throw new SceneError({ file, cause, remedy }, error.inputs);
  }
}

/** A golden of a level that was partly guessed, or partly left out, would vouch for the wrong picture. */
export function refuseGuesswork(file: string, { guessedStart, leftOut = [] }: Scene): void {
  const faults = leftOut.map((what) => ({
    file,
    cause: what,
    remedy: 'Settle this first: a golden would miss changes to what is left out.',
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

/** The files that a scene needs, as far as is known after this error. */
export function inputsOf(error: unknown, file: string): readonly string[] {
  return error instanceof SceneError ? error.inputs : [resolve(file)];
}
