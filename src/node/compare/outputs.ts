// The names of diff images, and what they and reports may replace.

import { extname, join } from 'node:path';
import type { Stamp } from '../image/png/stamp.ts';
import type { Output, Replaceable } from '../outputs/clashes.ts';
import { isOurs } from '../outputs/ownership.ts';

export const DIFF_ROLES: readonly Stamp['role'][] = ['diff', 'folder diff'];

const DIFF_IMAGES: Replaceable = { test: (file) => isOurs(file, DIFF_ROLES), as: 'a diff image' };

/** Another kind of image keeps its extension, so that wall.bmp and wall.png get a diff image each. */
export function diffImageIn(folder: string, name: string): string {
  return join(folder, extname(name).toLowerCase() === '.png' ? name : `${name}.png`);
}

/** A report or a diff image whose name the user spelled out. */
export function namedOutput(file: string): Output {
  return { file, namedBy: 'user', takesDevice: true };
}

/** A diff image whose name gridcast chose. */
export function chosenOutput(file: string): Output {
  return { file, namedBy: 'gridcast', replaces: DIFF_IMAGES };
}
