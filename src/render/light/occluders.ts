// What may stand between a patch and the sun. Every coordinate is taken from the corner of the patch's own cell, so
// patches with the same surroundings have the same shadows, to the last bit.

import type { Placement } from '../level/placement.ts';
import type { Picture } from '../model/scene.ts';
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
