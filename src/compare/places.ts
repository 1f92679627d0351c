// Which of its possible names a golden has. A golden that exists stays where it is, and no other scene takes it.

import { join } from 'node:path';
import { FileSet } from '../io/file-set.ts';
import { entryAt } from '../io/identity.ts';
import { loadScene } from '../loading/load.ts';
import { stemKey } from '../loading/mirror.ts';
import { isGoldenOf, isStripped, type Owner, recordedOwner } from '../outputs/ownership.ts';
import type { Scene } from '../render/model/scene.ts';
import { resolveState } from '../scene/view/view.ts';
import { namesOf } from './golden-names.ts';
import { compareSides } from './pair.ts';
import { ifReadable } from './pictures.ts';
import type { Project } from './project.ts';
import { fileSide, sceneSide } from './side.ts';

interface View {
  /** The scene's file. */
  readonly scene: string;
  readonly shot?: string;
  /** The shot or the level that its golden is named after. */
  readonly subname?: string;
}

export interface Place {
  /** The golden's path within the snapshots folder. */
  readonly name: string;
  /** Another scene with as good a claim to a golden that does not name its own. */
  readonly rival?: string;
}

export async function placeOf(view: View, scene: Scene, project: Project): Promise<Place> {
  const { snapshots } = project;
  const names = namesOf(view.scene, view.subname, snapshots);
  const [mirrored, flat, spare] = names;
  const exists = (name: string): boolean => entryAt(join(snapshots, name)) !== undefined;
  const ownerAt = (name: string): Owner | undefined => recordedOwner(join(snapshots, name));
  const own = names.find((name) => isGoldenOf(join(snapshots, name), view.scene));
  if (own !== undefined) return { name: own };
  const holder = ownerAt(mirrored);
  const isHeldByFlat = holder?.exists && namesOf(holder.scene, holder.shot, snapshots)[0] !== mirrored;
  if (isHeldByFlat || exists(spare)) return { name: spare };
  // If the flat one's scene is gone, the search for renames decides whose it is.
  if (!exists(flat) || ownerAt(flat) || (mirrored !== flat && exists(mirrored))) return { name: mirrored };

  // It names no scene, so only its pixels can tell whose it is.
  const file = join(snapshots, flat);
  const rivals = await rivalsFor(file, view, scene, project);
  if (rivals.length === 0) return { name: flat };
  const matching = rivals.find(({ matches }) => matches);
  if (await shows(file, scene, view.shot)) return { name: flat, rival: matching?.level };
  return matching ? { name: mirrored === flat ? spare : mirrored } : { name: flat, rival: rivals[0].level };
}

/** The scene's namesakes that would also use this file, since they have the view and no other golden of it. */
async function rivalsFor(
  file: string,
  view: View,
  scene: Scene,
  project: Project,
): Promise<{ level: string; matches?: boolean }[]> {
  const { snapshots } = project;
  const own = new FileSet([view.scene, ...scene.inputs]);
  const defaults = new FileSet(await project.defaultScenes());
  // A stripped golden never comes to name its scene, so a draft or a built copy would contest it for good.
  const isOfDefaults = isStripped(file) && defaults.find(view.scene) !== undefined;
  const namesakes = await project.levels((level) => stemKey(level) === stemKey(view.scene));
  const rivals = [];
  for (const level of namesakes) {
    if (own.find(level) !== undefined || (isOfDefaults && defaults.find(level) === undefined)) continue;
    const places = namesOf(level, view.subname, snapshots).map((name) => join(snapshots, name));
    if (places.some((place) => place !== file && entryAt(place))) continue;
    const other = await ifReadable(() => loadScene(level));
    if (other && view.shot !== undefined && !other.shots?.has(view.shot)) continue;
    rivals.push({ level, matches: other && (await shows(file, other, view.shot)) });
  }
  return rivals;
}

async function shows(file: string, scene: Scene, shot: string | undefined): Promise<boolean> {
  const view = sceneSide(scene, resolveState(scene, { shot }));
  return (await ifReadable(() => compareSides(fileSide(file), view)))?.verdict.status === 'same';
}
