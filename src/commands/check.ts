// The work of `check`.

import { type ListedError, listErrors } from '../base/errors.ts';
import { pathFrom } from '../io/identity.ts';
import { levelsIn, levelTitle } from '../loading/classify.ts';
import { findScenes } from '../loading/find.ts';
import {
  type CommandHost,
  type FailScene,
  sayWarnings,
  sayWithNotes,
  sceneFailures,
} from '../loading/host.ts';
import { inputsOf, loadScene } from '../loading/load.ts';
import type { LoadOptions } from '../scene/options.ts';
import { withPathMistakes } from '../sequence/poses/path-panels.ts';
import { refuseUnrenderable } from '../sequence/renderable.ts';

interface CheckedScene {
  readonly scene: string;
  /** Present if the file has several. */
  readonly level?: string;
  /** The files that it reads, from the working folder. A broken scene has those that are known, even missing ones. */
  readonly inputs: readonly string[];
  readonly errors: readonly ListedError[];
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

export async function checkScenes(
  paths: string[],
  options: LoadOptions,
  host: CommandHost,
): Promise<{ passed: boolean; scenes: CheckedScene[]; warnings?: string[] }> {
  const { files, leftOut } = await findScenes(paths, { takesExtenders: true });
  const scenes: CheckedScene[] = [];
  const fail = sceneFailures(host);
  for (const file of files) {
    const levels = options.level === undefined ? await levelsIn(file) : [];
    for (const level of levels.length > 1 ? levels : [undefined])
      scenes.push(await checkScene(file, level, options, host, fail));
  }
  const warnings = await leftOut(scenes.flatMap(({ inputs }) => inputs));
  for (const warning of warnings) host.warn(warning);
  const passed = scenes.every(({ errors }) => errors.length === 0);
  return { passed, scenes, ...(warnings.length > 0 && { warnings }) };
}

/** `level` is one of the file's several. */
async function checkScene(
  file: string,
  level: string | undefined,
  options: LoadOptions,
  host: CommandHost,
  fail: FailScene,
): Promise<CheckedScene> {
  const title = levelTitle(file, level);
  let result: CheckedScene | undefined;
  try {
    const scene = withPathMistakes(await loadScene(file, { level, ...options, decodesEveryChoice: true }));
    sayWarnings(title, scene, host);
    const { warnings = [], mistakes = [], notes = [] } = scene;
    const inputs = fromHere(scene.inputs);
    result = { scene: file, level, inputs, errors: [], warnings: [...warnings, ...mistakes], notes };
    refuseUnrenderable(scene);
    sayWithNotes(`${title}: ok`, scene, host);
    return result;
  } catch (error) {
    result ??= {
      scene: file,
      level,
      inputs: fromHere(inputsOf(error, file)),
      errors: [],
      warnings: [],
      notes: [],
    };
    fail(file, level, error);
    return { ...result, errors: listErrors(error, file) };
  }
}

/** Each file once, as make spells it on every system. */
function fromHere(files: readonly string[]): string[] {
  return [...new Set(files)].map((file) => pathFrom('.', file));
}
