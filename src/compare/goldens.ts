// Which files are a scene's goldens, and which scene a golden belongs to. A golden's name depends only on its scene's
// file name, not on the other arguments or the working folder. Its PNG metadata (the `Stamp`) holds the scene's path.

import { basename, dirname, join, parse, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GridcastError } from '../base/errors.ts';
import { foldName } from '../base/file-names.ts';
import type { Stamp } from '../formats/png/stamp.ts';
import { FileSet } from '../io/file-set.ts';
import { isFolder } from '../io/folder.ts';
import { entryAt, isWithin, realPath, statOf } from '../io/identity.ts';
import { listFiles } from '../io/walk.ts';
import { goldenName, recordedOwner } from '../outputs/ownership.ts';
import type { Output } from '../outputs/plan.ts';
import type { Scene } from '../render/model/scene.ts';
import { resolveState } from '../scene/view/view.ts';
import { isJunk } from './junk.ts';

export interface SceneEntry {
  readonly file: string;
  /** Another scene whose goldens would have the same names. */
  readonly namesake?: string;
  /** The level to load, if the file has several. */
  readonly level?: string;
  /** Set if the level's golden is in the file's folder of goldens, as a shot's is. */
  readonly subname?: string;
  /** The goldens of the levels that --level leaves out. They are not obsolete. */
  readonly untested?: readonly string[];
}

export interface Golden extends Output {
  /** Its path within the snapshots folder. */
  readonly name: string;
  /** The scene's file. */
  readonly scene: string;
  readonly shot?: string;
  /** The shot or the level that it is named after. */
  readonly subname?: string;
  /** What a run does without this golden. `--update` writes it, unless its absence is ignored. */
  readonly ifMissing: 'fail' | 'warn' | 'ignore';
}

/** The goldens of the start view and of each shot. */
export function goldensOf(entry: SceneEntry, scene: Scene, snapshots: string): Golden[] {
  const { file, namesake } = entry;
  if (namesake !== undefined || /^\.+$/.test(parse(file).name)) {
    throw new GridcastError({
      file,
      code: 'golden-name-clash',
      cause: namesake
        ? `this scene and ${namesake} would share their goldens`
        : 'this file name cannot be used for a golden',
      remedy: "Rename it: goldens are named after the scene's file, without its folder, extension or case.",
    });
  }
  return [undefined, ...(scene.shots?.keys() ?? [])].map((shot) => {
    const subname = shot ?? entry.subname;
    const name = goldenName(file, subname);
    const ifMissing = shot === undefined ? ifStartIsMissing(scene) : 'fail';
    return {
      name,
      file: join(snapshots, name),
      role: 'golden',
      namedBy: 'gridcast',
      scene: file,
      shot,
      subname,
      ifMissing,
    };
  });
}

/** A scene with shots passes without a golden of its start view. It needs none if a shot is that same view. */
function ifStartIsMissing(scene: Scene): Golden['ifMissing'] {
  if (!scene.shots) return 'fail';
  const viewOf = (shot?: string): object => ({ time: 0, ...resolveState(scene, { shot }) });
  const start = viewOf();
  return [...scene.shots.keys()].some((shot) => isDeepStrictEqual(viewOf(shot), start)) ? 'ignore' : 'warn';
}

/** The path is from the golden to its scene, so the bytes are the same in every clone and on every system. */
export function stampFor({ file, scene, subname }: Golden): Stamp {
  const path = relative(realPath(dirname(file)), join(realPath(dirname(scene)), basename(scene)));
  return { role: 'golden', scene: path.replaceAll(sep, '/').normalize(), shot: subname };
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
  return listFiles(snapshots, isJunk).filter((name) => {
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
