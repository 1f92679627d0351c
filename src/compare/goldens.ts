// Which files are a scene's goldens, and which scene a golden belongs to. Its PNG metadata (the `Stamp`) holds the
// scene's path.

import { dirname, join, parse } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GridcastError } from '../base/errors.ts';
import { foldName } from '../base/file-names.ts';
import type { Stamp } from '../formats/png/stamp.ts';
import { type FileSet, isSameFile } from '../io/file-set.ts';
import { isFolder } from '../io/folder.ts';
import { isWithin, pathFrom, realEntry, realPath, statOf } from '../io/identity.ts';
import { listFiles } from '../io/walk.ts';
import { levelsIn } from '../loading/classify.ts';
import { loadScene } from '../loading/load.ts';
import { goldenName, type Owner, recordedOwner, stampOf } from '../outputs/ownership.ts';
import type { Output } from '../outputs/plan.ts';
import type { Scene } from '../render/model/scene.ts';
import { resolveState } from '../scene/view/view.ts';
import { isJunk } from './junk.ts';
import { ifReadable } from './pictures.ts';
import { type Place, placeOf } from './places.ts';
import type { Project } from './project.ts';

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

export interface GoldenFile extends Output, Place {
  /** The file that it belongs to: its scene, or a test. */
  readonly scene: string;
  /** The shot or the level that it is named after. */
  readonly subname?: string;
  /** A scene that the existing file names as its own, but that no longer has its shot. */
  readonly formerOwner?: string;
}

export interface Golden extends GoldenFile {
  readonly shot?: string;
  /** What a run does without this golden. `--update` writes it, unless its absence is ignored. */
  readonly ifMissing: 'fail' | 'warn' | 'ignore';
}

/** A PNG among the goldens that the run neither renders nor reads. */
export interface Stray {
  readonly name: string;
  readonly file: string;
  readonly owner?: Owner;
  /** Whether gridcast wrote it, as a golden of this name. */
  readonly isProven: boolean;
}

/** The golden of a shot, or of the start view. */
export async function goldenOf(
  entry: SceneEntry,
  scene: Scene,
  shot: string | undefined,
  project: Project,
): Promise<Golden> {
  const { file, namesake } = entry;
  if (namesake !== undefined || /^\.+$/.test(parse(file).name)) {
    throw new GridcastError({
      file,
      code: 'golden-name-clash',
      cause: namesake
        ? `this scene and ${namesake} would share their goldens`
        : 'this file name cannot be used for a golden',
      remedy: "Rename it: goldens are named after the scene's path, without its extension or case.",
    });
  }
  const view = { scene: file, shot, subname: shot ?? entry.subname };
  const place = await placeOf(view, scene, project);
  const path = join(project.snapshots, place.name);
  return {
    ...view,
    ...place,
    file: path,
    formerOwner: await formerOwnerOf(path, file),
    role: 'golden',
    namedBy: 'gridcast',
    ifMissing: shot === undefined ? ifStartIsMissing(scene) : 'fail',
  };
}

/** 0.2.0 wrote no golden of the start view for a scene with shots. It needs none if a shot is that same view. */
function ifStartIsMissing(scene: Scene): Golden['ifMissing'] {
  if (!scene.shots) return 'fail';
  const viewOf = (shot?: string): object => ({ time: 0, ...resolveState(scene, { shot }) });
  const start = viewOf();
  return [...scene.shots.keys()].some((shot) => isDeepStrictEqual(viewOf(shot), start)) ? 'ignore' : 'warn';
}

/** The path is from the golden to its scene, so the bytes are the same in every clone and on every system. */
export function stampFor({ file, name, scene, subname }: GoldenFile): Stamp {
  const path = pathFrom(realPath(dirname(file)), realEntry(scene));
  return {
    role: 'golden',
    scene: path.normalize(),
    shot: subname,
    name: name === goldenName(parse(scene).name, subname) ? undefined : name.normalize(),
  };
}

/** The other existing scene that this golden names as its own, if any. */
export function otherOwnerOf({ file, scene, formerOwner }: GoldenFile): string | undefined {
  const owner = recordedOwner(file);
  const isOther = owner?.exists && owner.scene !== formerOwner && !isSameFile(scene, owner.scene);
  return isOther ? owner.scene : undefined;
}

async function formerOwnerOf(file: string, scene: string): Promise<string | undefined> {
  const owner = recordedOwner(file);
  if (owner?.shot === undefined || !owner.exists || isSameFile(scene, owner.scene)) return undefined;
  if ((await levelsIn(owner.scene)).includes(owner.shot)) return undefined;
  const loaded = await ifReadable(() => loadScene(owner.scene));
  return loaded && !loaded.shots?.has(owner.shot) ? owner.scene : undefined;
}

/** Leaves out gridcast's other outputs, and the goldens of another folder of goldens inside this one. */
export function findStrays(snapshots: string, wanted: readonly string[], read: FileSet): Stray[] {
  if (!isFolder(snapshots)) return [];
  const byFold = new Map(wanted.map((name) => [foldName(name), name]));
  return listFiles(snapshots, isJunk).flatMap((name) => {
    const file = join(snapshots, name);
    const match = byFold.get(foldName(name));
    // Where a disk ignores case, a golden of another case is still the one in use.
    if (match && statOf(join(snapshots, match))?.ino === statOf(file)?.ino) return [];
    if (!name.endsWith('.png') || !isWithin(file, snapshots) || read.find(file) !== undefined) return [];
    const [stamp, owner] = [stampOf(file), recordedOwner(file)];
    if ((stamp && stamp.role !== 'golden') || (owner && foldName(owner.name) !== foldName(name))) return [];
    // The first release named no scene, and wrote at most one folder deep. A golden that records another name is a copy.
    const isOfFirstRelease = stamp !== undefined && stamp.scene === undefined && name.split('/').length <= 2;
    return { name, file, owner, isProven: owner !== undefined || isOfFirstRelease };
  });
}
