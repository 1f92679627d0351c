// Where gridcast keeps what it knows about an output: in a hidden file beside the output's folder, so that a program
// that lists the folder finds only images. The name comes from the output's path, so nothing is searched for.

import { accessSync, constants } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { foldName } from '../base/file-names.ts';
import { attempt, entryAt, isWithin, pathFrom, realPath, statOf } from '../io/identity.ts';

/** Enough to leave views/depth/right, where all three folders hold frames. */
const MOST_LEVELS_UP = 3;
const LONGEST_LABEL = 60;

/** Every place where the hidden file of `path` may be: in its folder, and then in each folder above. */
function placesFor(path: string, extension: string): string[] {
  const real = realPath(path);
  const places: string[] = [];
  for (let home = dirname(real); places.length <= MOST_LEVELS_UP; home = dirname(home)) {
    const name = pathFrom(home, real);
    const label = (name.includes('/') ? dirname(name) : basename(name)).replace(/[^\w-]+/g, '-');
    const tag = crc32(foldName(name)).toString(36);
    places.push(join(home, `.gridcast-${label.slice(0, LONGEST_LABEL)}-${tag}${extension}`));
    if (dirname(home) === home) break;
  }
  return places;
}

/** The hidden file of `path`, if it has one. */
export function findHiddenFile(path: string, extension: string): string | undefined {
  return placesFor(path, extension).find((place) => entryAt(place));
}

/** Where the hidden file of `path` is, or else where it should go: outside all the `imageFolders`, if it can be. */
export function hiddenFileFor(path: string, extension: string, imageFolders: readonly string[]): string {
  const places = placesFor(path, extension);
  const avoided = imageFolders.map(realPath);
  const mustStay = (folder: string): boolean => !avoided.includes(folder) || !canLeave(folder);
  return (
    places.find((place) => entryAt(place)) ??
    places.find((place) => mustStay(dirname(place))) ??
    places[MOST_LEVELS_UP]
  );
}

/**
 * Whether a file may go beside this folder. Nothing goes above the working folder, into the disk's root, or off a
 * mounted volume, where it would not be kept or shared with the frames.
 */
function canLeave(folder: string): boolean {
  const parent = dirname(folder);
  if (dirname(parent) === parent || isWithin('.', folder)) return false;
  const stats = statOf(folder);
  return !stats || (stats.dev === statOf(parent)?.dev && isWritable(parent));
}

function isWritable(folder: string): boolean {
  return attempt(() => [accessSync(folder, constants.W_OK)]) !== undefined;
}
