// Which files are a scene's goldens, and which scene a golden belongs to. A golden's name depends only on its scene's
// file name, not on the other arguments or the working folder. Its PNG metadata (the `Stamp`) holds the scene's path.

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
  readonly namesake?: string;
}

export interface Golden extends Output {
  /** Its path within the snapshots folder. */
  readonly name: string;
  /** The scene's file. */
  readonly scene: string;
  readonly shot?: string;
}

/** The scenes to test, each with any other scene whose goldens would have the same names. */
export async function listScenes(paths: readonly string[]): Promise<SceneEntry[]> {
  const files = await findScenes(paths);
  // Testing only part of scenes/ must not overwrite the golden of another scene in that folder.
  const isPartOfDefault = isFolder(SCENES_FOLDER) && files.some((file) => isWithin(file, SCENES_FOLDER));
  const claims = new Map<string, string[]>();
  for (const file of isPartOfDefault ? await findScenes([...files, SCENES_FOLDER]) : files) {
    claims.set(stemKey(file), [...(claims.get(stemKey(file)) ?? []).slice(0, 1), file]);
  }
  return files.map((file) => ({
    file,
    namesake: claims.get(stemKey(file))?.find((other) => other !== file),
  }));
}

export function goldensOf({ file, namesake }: SceneEntry, { shots }: Scene, snapshots: string): Golden[] {
  if (namesake !== undefined || /^\.+$/.test(parse(file).name)) {
    throw new GridcastError({
      file,
      cause: namesake
        ? `this scene and ${namesake} would share their goldens`
        : 'this file name cannot be used for a golden',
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

/** The scenes that `gridcast test` would compare with this folder by default: those in the scenes/ beside snapshots/. */
export function defaultScenesOf(snapshots: string): string[] {
  const folder = join(snapshots, '..', SCENES_FOLDER);
  return basename(resolve(snapshots)) === SNAPSHOTS_FOLDER && isFolder(folder) ? scenesIn(folder) : [];
}

/**
 * The other existing scene that owns this golden, if any. A golden without metadata belongs to the default scene of its
 * name.
 */
export function otherOwnerOf({ file, scene }: Golden, defaultScenes: readonly string[]): string | undefined {
  if (!entryAt(file)) return undefined;
  const owner = recordedOwner(file);
  const ownerScene = owner?.exists
    ? owner.scene
    : defaultScenes.find((each) => stemKey(each) === stemKey(scene));
  return ownerScene !== undefined && new FileSet([scene]).find(ownerScene) === undefined
    ? ownerScene
    : undefined;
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
