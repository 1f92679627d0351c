// The work of `check`.

import { type ListedError, listErrors } from '../base/errors.ts';
import { levelsIn, levelTitle } from '../loading/classify.ts';
import { findScenes } from '../loading/find.ts';
import { type CommandHost, sayWarnings, withNotes } from '../loading/host.ts';
import { inputsOf, loadScene } from '../loading/load.ts';
import type { LoadOptions } from '../scene/options.ts';
import { refuseUnrenderable } from '../sequence/renderable.ts';

interface CheckedScene {
  readonly scene: string;
  /** Present if the file has several. */
  readonly level?: string;
  readonly errors: readonly ListedError[];
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

export async function checkScenes(
  paths: string[],
  options: LoadOptions,
  host: CommandHost,
): Promise<{ passed: boolean; scenes: CheckedScene[]; warnings?: string[] }> {
  const { files, leftOut } = await findScenes(paths);
  const scenes: CheckedScene[] = [];
  const read: (readonly string[])[] = [];
  for (const file of files) {
    const levels = options.level === undefined ? await levelsIn(file) : [];
    for (const level of levels.length > 1 ? levels : [undefined])
      scenes.push(await checkScene(file, level, options, read, host));
  }
  const warnings = await leftOut(read.flat());
  for (const warning of warnings) host.say(warning);
  const passed = scenes.every(({ errors }) => errors.length === 0);
  return { passed, scenes, ...(warnings.length > 0 && { warnings }) };
}

/** `level` is one of the file's several. The files that the scene needs are added to `read`. */
async function checkScene(
  file: string,
  level: string | undefined,
  options: LoadOptions,
  read: (readonly string[])[],
  host: CommandHost,
): Promise<CheckedScene> {
  const title = levelTitle(file, level);
  let result: CheckedScene = { scene: file, level, errors: [], warnings: [], notes: [] };
  try {
    const scene = await loadScene(file, { level, ...options, decodesEveryChoice: true });
    read.push(scene.inputs);
    sayWarnings(title, scene, host);
    const { warnings = [], mistakes = [], notes = [] } = scene;
    result = { ...result, warnings: [...warnings, ...mistakes], notes };
    refuseUnrenderable(scene);
    host.say(withNotes(`${title}: ok`, scene));
    return result;
  } catch (error) {
    read.push(inputsOf(error, file));
    if (level !== undefined) host.say(`${title}:`);
    host.fail(error);
    return { ...result, errors: listErrors(error, file) };
  }
}
