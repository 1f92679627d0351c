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
import type { Findings, Outcome } from './results.ts';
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
  const text = textOf(file);
  return SCENE_KEYS.some((keys) => keys.every((key) => key.test(text)));
}

function textOf(file: string): string {
  return attempt(() => readRegularFile(file, LIMITS.sceneFileBytes))?.toString('latin1') ?? '';
}

function stemOf(name: string): string {
  return join(dirname(name), parse(name).name);
}

/**
 * Pairs scenes by path. Any left over are paired without their extensions, since a change of format is not a
 * difference, and then by their text, to find those that were renamed.
 */
export function pairScenes(folders: Sides<string>, files: Sides<ReadonlySet<string>>): ScenePair[] {
  const names = [...new Set([...files[0], ...files[1]])]
    .filter((name) => folders.some((folder, side) => files[side].has(name) && isScene(join(folder, name))))
    .sort();
  const gone = new Set(names.filter((name) => !files[1].has(name)));
  const pairs = names
    .filter((name) => files[1].has(name))
    .map((name): ScenePair => {
      const old = files[0].has(name) ? name : [...gone].find((other) => stemOf(other) === stemOf(name));
      gone.delete(old as string);
      return [old, name];
    });
  const added = pairs.flatMap(([old, name]) => (old === undefined ? (name as string) : []));
  const oldNames = findRenames(folders, [[...gone], added]);
  for (const old of oldNames.values()) gone.delete(old);
  return [
    ...pairs.map(([old, name]): ScenePair => [old ?? oldNames.get(name as string), name]),
    ...Array.from(gone, (name): ScenePair => [name, undefined]),
  ];
}

/**
 * Maps new names to old ones. A scene was renamed if it kept its file name in another folder or, much as git judges it,
 * more than half of its lines. The closest matches are taken first.
 */
function findRenames(folders: Sides<string>, names: Sides<readonly string[]>): Map<string, string> {
  const oldNames = new Map<string, string>();
  if (names.some(({ length }) => length === 0)) return oldNames;
  const [removed, added] = names.map((some, side) =>
    some.map((name) => ({
      name,
      stem: parse(name).name,
      lines: new Set(textOf(join(folders[side], name)).match(/\S.*/g)),
    })),
  );
  const matches = removed.flatMap((old) =>
    added.flatMap(({ name, stem, lines }) => {
      let shared = 0;
      for (const line of lines) if (old.lines.has(line)) shared++;
      const likeness = shared / Math.max(lines.size, old.lines.size, 1) + Number(stem === old.stem);
      return likeness > 0.5 ? { old: old.name, name, likeness } : [];
    }),
  );
  const taken = new Set<string>();
  for (const { old, name } of matches.sort((a, b) => b.likeness - a.likeness)) {
    if (oldNames.has(name) || taken.has(old)) continue;
    oldNames.set(name, old);
    taken.add(old);
  }
  return oldNames;
}

/** A new name is a difference in itself, even if the scene is otherwise the same. */
export function renameOutcomes(pairs: readonly ScenePair[]): Outcome[] {
  return pairs.flatMap(([old, name]) =>
    old && name && stemOf(old) !== stemOf(name) ? { name: old, status: 'removed', renamedTo: name } : [],
  );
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
