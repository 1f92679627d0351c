// Finds the scenes among the files of two folders, and pairs them.

import { dirname, join, parse } from 'node:path';
import { LIMITS } from '../base/limits.ts';
import { formatByName } from '../importers/formats.ts';
import { attempt } from '../io/identity.ts';
import { readRegularFile } from '../io/read.ts';
import { classify } from '../loading/classify.ts';
import type { Outcome } from './results.ts';

export type Sides<Value> = readonly [expected: Value, actual: Value];

/** A scene's path within each folder that has it. */
export type ScenePair = Sides<string | undefined>;

/** Those of the `names` that may be a level in either folder. */
export async function levelsAmong(
  names: readonly string[],
  folders: Sides<string>,
  files: Sides<ReadonlySet<string>>,
): Promise<string[]> {
  const isLevel = async (name: string, side: number): Promise<boolean> =>
    files[side].has(name) && (await classify(join(folders[side], name))) !== undefined;
  const levels: string[] = [];
  for (const name of names) if ((await isLevel(name, 0)) || (await isLevel(name, 1))) levels.push(name);
  return levels;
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
export async function pairScenes(
  folders: Sides<string>,
  files: Sides<ReadonlySet<string>>,
): Promise<ScenePair[]> {
  const searched = [...new Set([...files[0], ...files[1]])].filter((name) => formatByName(name)?.isSearched);
  const names = await levelsAmong(searched.sort(), folders, files);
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
