// The name under which a scene's goldens and other outputs mirror its folders.

import { parse, relative, resolve, sep } from 'node:path';
import { foldName } from '../base/file-names.ts';
import { realPath, withParents } from '../io/identity.ts';
import { SCENES_FOLDER } from '../outputs/ownership.ts';

/**
 * The scene's path from the nearest folder that also holds `anchor`, without its extension or a leading scenes/.
 * It has `/` on every system, as in "act1/level01".
 */
export function mirroredName(scene: string, anchor: string): string {
  const { dir, name } = parse(resolve(scene));
  const folders = relative(commonFolder([dir, anchor]), dir).split(sep);
  if (folders[0] === '' || folders[0] === SCENES_FOLDER) folders.shift();
  return [...folders, name].join('/');
}

/** Equal for namesakes. */
export function stemKey(file: string): string {
  return foldName(parse(file).name);
}

/** The nearest folder that is or holds each of these, as the first one spells it. Failing that, the first one's root. */
export function commonFolder([first, ...others]: readonly string[]): string {
  const candidates = withParents(resolve(first));
  // A link counts where it lies, and a folder is the same however it is reached.
  const holders = [...new Set(others)].map((other) => withParents(resolve(other)).map(realPath));
  const isCommon = (folder: string): boolean => holders.every((each) => each.includes(folder));
  return candidates.find((folder) => isCommon(realPath(folder))) ?? candidates[candidates.length - 1];
}
