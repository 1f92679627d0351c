// Which scenes a run has, and which files are their goldens. A golden is named after its scene's file
// alone, so neither the other arguments nor the working folder can change it.

import { basename, dirname, join, parse } from 'node:path';
import { GridcastError } from '../errors.ts';
import { isFolder } from '../files/folder.ts';
import { isWithin, realPath, statOf } from '../files/identity.ts';
import { foldName } from '../files/names.ts';
import { listFiles } from '../files/walk.ts';
import { isOurs } from '../outputs/ownership.ts';
import { isSceneFile } from '../scene/extensions.ts';
import type { Scene } from '../scene/scene.ts';

export const SCENES_FOLDER = 'scenes';

export interface SceneEntry {
  readonly file: string;
  /** Another scene whose goldens would have the same names. */
  readonly twin?: string;
}

export interface Golden {
  /** Its path within the snapshots folder. */
  readonly name: string;
  readonly shot?: string;
}

/** The named files, and the scenes in the named folders, once each. */
export function findScenes(paths: readonly string[]): SceneEntry[] {
  const files = distinct(paths.flatMap((path) => (isFolder(path) ? scenesIn(path) : [path])));
  if (files.length === 0) throw noScenes(paths);
  // A partial run must not write a golden that a scene left out of it has a claim to.
  const isPartOfDefault = isFolder(SCENES_FOLDER) && files.some((file) => isWithin(file, SCENES_FOLDER));
  const claims = new Map<string, string[]>();
  for (const file of distinct([...files, ...(isPartOfDefault ? scenesIn(SCENES_FOLDER) : [])])) {
    claims.set(stemKey(file), [...(claims.get(stemKey(file)) ?? []).slice(0, 1), file]);
  }
  return files.map((file) => ({ file, twin: claims.get(stemKey(file))?.find((other) => other !== file) }));
}

export function noScenes(paths: readonly string[]): GridcastError {
  return new GridcastError({
    cause: `there are no scenes in ${paths.join(' or ')}`,
    remedy: 'Name scene files or a folder of them, or run this in the folder that holds scenes/.',
  });
}

export function goldensOf({ file, twin }: SceneEntry, scene: Scene): Golden[] {
  const { name } = parse(file);
  if (twin !== undefined || /^\.+$/.test(name)) {
    throw new GridcastError({
      file,
      cause: twin ? `this scene and ${twin} would share their goldens` : 'this name cannot name a golden',
      remedy: "Rename it: goldens are named after the scene's file, without its folder, extension or case.",
    });
  }
  if (!scene.shots) return [{ name: `${name}.png` }];
  return [...scene.shots.keys()].map((shot) => ({ name: `${name}/${shot}.png`, shot }));
}

/** The files that gridcast wrote as goldens in this folder, other than the `wanted`. */
export function findObsolete(snapshots: string, wanted: readonly string[]): string[] {
  if (!isFolder(snapshots)) return [];
  const byFold = new Map(wanted.map((name) => [foldName(name), name]));
  return listFiles(snapshots, (name) => name === '.git' || name === 'node_modules').filter((name) => {
    const file = join(snapshots, name);
    const match = byFold.get(foldName(name));
    // Where a disk ignores case, a golden of another case is still the one in use.
    if (match && statOf(join(snapshots, match))?.ino === statOf(file)?.ino) return false;
    return /^([^/]+\/)?[^/]+\.png$/.test(name) && isOurs(file, ['golden']) && isWithin(file, snapshots);
  });
}

/** `gridcast init` puts a JSON Schema beside its scene. */
function scenesIn(folder: string): string[] {
  const isIgnored = (name: string): boolean => /^\.|^node_modules$|\.schema\.json$/.test(name);
  return listFiles(folder, isIgnored)
    .filter(isSceneFile)
    .map((name) => join(folder, name));
}

function distinct(files: readonly string[]): string[] {
  const byPlace = new Map<string, string>();
  for (const file of files) {
    const place = join(realPath(dirname(file)), basename(file));
    if (!byPlace.has(place)) byPlace.set(place, file);
  }
  return [...byPlace.values()];
}

function stemKey(file: string): string {
  return foldName(parse(file).name);
}
