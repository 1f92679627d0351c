// Finds the scenes among the files of two folders, and reviews them one by one.

import { dirname, join, parse } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { SceneError } from '../../core/scene/report.ts';
import { attempt } from '../files/identity.ts';
import { readRegularFile } from '../files/read.ts';
import { importerFor } from '../importers/formats.ts';
import { checkPlan } from '../outputs/plan.ts';
import { isSceneFile } from '../scene-files/extensions.ts';
import { type DiffOptions, diffFiles } from './diff-files.ts';
import { errorVerdict } from './pair.ts';
import { toOutcome } from './pictures.ts';
import type { Findings } from './results.ts';
import { sceneSide } from './side.ts';

type Sides<Value> = readonly [expected: Value, actual: Value];

/** A scene's path within each folder that has it. */
export type ScenePair = Sides<string | undefined>;

/**
 * A scene matches both patterns of the first pair, and a Tiled JSON map both of the second. A dataset's JSON matches
 * neither.
 */
const SCENE_KEYS = [
  ['map', 'player|maze|tiled'],
  ['layers', 'tilewidth'],
].map((keys) => keys.map((key) => new RegExp(`\\b(${key})["']?\\s*:`)));

function isScene(file: string): boolean {
  if (!isSceneFile(file) || file.endsWith('.schema.json')) return false;
  if (importerFor(file)) return true;
  const text = attempt(() => readRegularFile(file, LIMITS.sceneFileBytes))?.toString('latin1') ?? '';
  return SCENE_KEYS.some((keys) => keys.every((key) => key.test(text)));
}

/**
 * Pairs scenes by path. Any left over are paired without their extensions, since a change of format is not a
 * difference.
 */
export function pairScenes(folders: Sides<string>, files: Sides<ReadonlySet<string>>): ScenePair[] {
  const isOwn = (name: string): boolean => !/(^|\/)node_modules\//.test(name);
  const names = [...new Set([...files[0], ...files[1]])]
    .filter(
      (name) =>
        isOwn(name) && folders.some((folder, side) => files[side].has(name) && isScene(join(folder, name))),
    )
    .sort();
  const stemOf = (name: string): string => join(dirname(name), parse(name).name);
  const gone = new Set(names.filter((name) => !files[1].has(name)));
  const pairs = names
    .filter((name) => files[1].has(name))
    .map((name): ScenePair => {
      const old = files[0].has(name) ? name : [...gone].find((other) => stemOf(other) === stemOf(name));
      gone.delete(old as string);
      return [old, name];
    });
  return [...pairs, ...Array.from(gone, (name): ScenePair => [name, undefined])];
}

/** A scene that fails to load becomes an error outcome, so that the other scenes are still reviewed. */
export async function reviewScene(
  folders: Sides<string>,
  pair: ScenePair,
  options: DiffOptions,
): Promise<Findings & { readonly inputs: readonly string[] }> {
  const name = (pair[1] ?? pair[0]) as string;
  const [expected, actual] = pair.map((path, side) => path && join(folders[side], path));
  const { reports: outputs = [], gallery, view, scale } = options;
  // Loading a file that is not a scene would quote it in the error, and reports get published.
  const nonScene = [expected, actual].find((file) => file && !isScene(file));
  try {
    if (nonScene) {
      const cause = 'this does not look like a scene, though the other folder has a scene with this name';
      throw new SceneError(
        { file: nonScene, cause, remedy: 'If it is one, run gridcast check on it to see its errors.' },
        [nonScene],
      );
    }
    if (expected && actual) return await diffFiles(expected, actual, options, name);
    const { loadScene } = await import('../scene-files/load.ts');
    const { resolveState } = await import('../../core/scene/view/view.ts');
    const scene = await loadScene((expected ?? actual) as string, view);
    checkPlan({ outputs, inputs: scene.inputs });
    const side = sceneSide(scene, resolveState(scene), scale);
    const comparison = actual
      ? ({ verdict: { status: 'added' }, actual: side } as const)
      : ({ verdict: { status: 'removed' }, expected: side } as const);
    return { outcomes: [await toOutcome(name, comparison, gallery)], inputs: scene.inputs };
  } catch (error) {
    if (!(error instanceof SceneError)) throw error;
    checkPlan({ outputs, inputs: error.inputs });
    return { outcomes: [{ name, ...errorVerdict(error) }], inputs: error.inputs };
  }
}
