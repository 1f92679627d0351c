// The names that a scene's goldens may have. They depend only on where the scene and the folder of goldens are.

import { basename, parse } from 'node:path';
import { foldName } from '../base/file-names.ts';
import { mirroredName, stemKey } from '../loading/mirror.ts';
import { goldenName } from '../outputs/ownership.ts';

/**
 * A new golden gets the `mirrored` name. Goldens from before 0.3.0 stay at the `flat` one, which has no folders. If one
 * of those holds the mirrored name of another scene, that scene uses the `spare` one, which keeps its extension.
 */
export function namesOf(
  scene: string,
  subname: string | undefined,
  snapshots: string,
): readonly [mirrored: string, flat: string, spare: string] {
  const [mirrored, { name, ext }] = [mirroredName(scene, snapshots), parse(scene)];
  return [goldenName(mirrored, subname), goldenName(name, subname), goldenName(mirrored + ext, subname)];
}

/** Whether a golden of this scene, or of any shot of it, could have this name. */
export function isNamedAfter(name: string, scene: string, snapshots: string): boolean {
  if (!foldName(name).includes(stemKey(scene))) return false;
  return [undefined, basename(name, '.png')].some((subname) =>
    namesOf(scene, subname, snapshots).some((each) => foldName(each) === foldName(name)),
  );
}
