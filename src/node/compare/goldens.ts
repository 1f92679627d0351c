// Which files are a scene's goldens, and whose golden a file is. A golden is named after its scene's file
// alone, so neither the other arguments nor the working folder can change it. Its stamp records the scene.

import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { GridcastError } from '../../core/errors.ts';
import { foldName } from '../../core/scene/file-names.ts';
import type { Scene } from '../../core/scene/scene.ts';
import { FileSet } from '../files/file-set.ts';
import { isFolder } from '../files/folder.ts';
import { entryAt, isWithin, realPath, statOf } from '../files/identity.ts';
import { listFiles } from '../files/walk.ts';
import type { Stamp } from '../image/png/stamp.ts';
import { goldenName, recordedOwner, SCENES_FOLDER, SNAPSHOTS_FOLDER } from '../outputs/ownership.ts';
import type { Output } from '../outputs/plan.ts';
import { findScenes, scenesIn } from '../scene-files/find.ts';

export interface SceneEntry {
  readonly file: string;
  /** Another scene whose goldens would have the same names. */
  readonly twin?: string;
}

export interface Golden extends Output {
  /** Its path within the snapshots folder. */
  readonly name: string;
  /** The scene's file. */
  readonly scene: string;
  readonly shot?: string;
}

/** The scenes of a run, each with any other that it would share its goldens with. */
export async function listScenes(paths: readonly string[]): Promise<SceneEntry[]> {
  const files = await findScenes(paths);
  // A partial run must not write a golden that a scene left out of it has a claim to.
  const isPartOfDefault = isFolder(SCENES_FOLDER) && files.some((file) => isWithin(file, SCENES_FOLDER));
  const claims = new Map<string, string[]>();
  for (const file of isPartOfDefault ? await findScenes([...files, SCENES_FOLDER]) : files) {
    claims.set(stemKey(file), [...(claims.get(stemKey(file)) ?? []).slice(0, 1), file]);
  }
  return files.map((file) => ({ file, twin: claims.get(stemKey(file))?.find((other) => other !== file) }));
}

export function goldensOf({ file, twin }: SceneEntry, { shots }: Scene, snapshots: string): Golden[] {
  if (twin !== undefined || /^\.+$/.test(parse(file).name)) {
    throw new GridcastError({
      file,
      cause: twin ? `this scene and ${twin} would share their goldens` : 'this name cannot name a golden',
      remedy: "Rename it: goldens are named after the scene's file, without its folder, extension or case.",
    });
  }
  return [...(shots?.keys() ?? [undefined])].map((shot) => {
    const name = goldenName(file, shot);
    return { name, file: join(snapshots, name), role: 'golden', namedBy: 'gridcast', scene: file, shot };
  });
}

/** The path is from the golden to its scene, so the bytes are the same in every clone and on every system. */
export function stampFor({ file, scene, shot }: Golden): Stamp {
  const path = relative(realPath(dirname(file)), join(realPath(dirname(scene)), basename(scene)));
  return { role: 'golden', scene: path.replaceAll(sep, '/').normalize(), shot };
}

/** The scenes that `gridcast test` holds against this folder by default: those in scenes/, beside snapshots/. */
export function defaultScenesOf(snapshots: string): string[] {
  const folder = join(snapshots, '..', SCENES_FOLDER);
  return basename(resolve(snapshots)) === SNAPSHOTS_FOLDER && isFolder(folder) ? scenesIn(folder) : [];
}

/** Another scene that exists, and whose golden this is. One with no record goes to the default scene of its name. */
export function rivalFor({ file, scene }: Golden, defaultScenes: readonly string[]): string | undefined {
  if (!entryAt(file)) return undefined;
  const owner = recordedOwner(file);
  const claimant = owner?.exists
    ? owner.scene
    : defaultScenes.find((each) => stemKey(each) === stemKey(scene));
  return claimant !== undefined && new FileSet([scene]).find(claimant) === undefined ? claimant : undefined;
}

/** The files in this folder that are named like goldens, other than the `wanted`. */
export function findUnwanted(snapshots: string, wanted: readonly string[]): string[] {
  if (!isFolder(snapshots)) return [];
  const byFold = new Map(wanted.map((name) => [foldName(name), name]));
  const isIgnored = (name: string): boolean => /^(\._|\.git$|node_modules$)/.test(name);
  return listFiles(snapshots, isIgnored).filter((name) => {
    const file = join(snapshots, name);
    const match = byFold.get(foldName(name));
    // Where a disk ignores case, a golden of another case is still the one in use.
    if (match && statOf(join(snapshots, match))?.ino === statOf(file)?.ino) return false;
    return /^([^/]+\/)?[^/]+\.png$/.test(name) && isWithin(file, snapshots);
  });
}

export function stemKey(file: string): string {
  return foldName(parse(file).name);
}
