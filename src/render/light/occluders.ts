// What may stand between a patch and the sun. Every coordinate is taken from the corner of the patch's own cell, so
// patches with the same surroundings have the same shadows, to the last bit.

import type { Placement } from '../level/placement.ts';
import type { Picture } from '../model/scene.ts';
import { alphaAt } from './panel-watch.ts';
import type { Vector } from './patches.ts';

/** A box, which stops all light. */
export interface Occluder {
  readonly low: Vector;
  readonly high: Vector;
}

/** A panel or a sprite: an upright rectangle in such a box, which lets light through where its picture is clear. */
export interface Sheet extends Occluder {
  readonly picture: Picture;
  readonly corner: readonly [x: number, y: number];
  readonly along: readonly [x: number, y: number];
  /** It takes the distance along the sheet from `corner`, and minus the height. */
  readonly placement: Omit<Placement, 'repeats'>;
  /** For a sprite, which shows one copy of its picture: how far its shadow reaches on the map. */
  readonly farthest: number | undefined;
}

const pictureNumbers = new WeakMap<Picture, number>();
let numbered = 0;

/** Stands for a picture in the keys by which shadows are kept. */
export function numberOf(picture: Picture): number {
  const number = pictureNumbers.get(picture) ?? numbered++;
  pictureNumbers.set(picture, number);
  return number;
}

const clearRows = new WeakMap<Picture, number>();

/** How many rows at the top of a picture are wholly clear. */
export function clearRowsOf(picture: Picture): number {
  let rows = clearRows.get(picture);
  if (rows === undefined) {
    const { width, height } = picture;
    let texel = 0;
    while (texel < width * height && alphaAt(picture, texel % width, Math.floor(texel / width)) === 0)
      texel++;
    rows = Math.floor(texel / width);
    clearRows.set(picture, rows);
  }
  return rows;
}
