// Loads a file that was found in a folder. It needs extra care, since its errors are published in reports.

import { LIMITS } from '../base/limits.ts';
import { formatByName } from '../importers/formats.ts';
import { attempt } from '../io/identity.ts';
import { readRegularFile } from '../io/read.ts';
import type { Scene } from '../render/model/scene.ts';
import type { LoadOptions } from '../scene/options.ts';
import { classify } from './classify.ts';
import { loadScene, SceneError } from './load.ts';

/**
 * Like `loadScene`, but the error for a file that may not be a level quotes none of it, since it may hold secrets.
 * Unless `mayQuote` is set, no file is quoted.
 */
export async function loadFoundScene(file: string, options: LoadOptions, mayQuote = true): Promise<Scene> {
  try {
    return await loadScene(file, options);
  } catch (error) {
    if (!(error instanceof SceneError) || (mayQuote && (await mayShow(file, error)))) throw error;
    const cause =
      'this does not look like a scene, which has a map and a player, and it does not load as a level';
    const remedy = 'Move it away from the scenes. If it is one, run gridcast check on it to see its errors.';
    throw new SceneError({ file, code: 'not-a-scene', cause, remedy }, error.inputs);
  }
}

async function mayShow(file: string, { faults }: SceneError): Promise<boolean> {
  const isElsewhere = faults.every((fault) => fault.file !== file);
  if (isElsewhere || formatByName(file)?.grid || (await classify(file))?.isCertain) return true;
  // A file that is missing, empty, too large or not text has nothing to quote.
  const text = attempt(() => readRegularFile(file, LIMITS.sceneFileBytes))?.toString('latin1');
  return (!text?.trim() || text.includes('\0')) && faults.every(({ place }) => !place);
}
