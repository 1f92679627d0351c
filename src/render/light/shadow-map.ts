// Draws the shadows that fall on one patch. Every coordinate is taken from the corner of the patch's own cell, so
// patches with the same surroundings have the same shadows, to the last bit.

import { SHADOW_FULL, SHADOW_SQUARES, SHADOW_STRIDE } from '../kernels/layout.ts';
import type { Placement } from '../level/placement.ts';
import type { Picture } from '../model/scene.ts';
import { alphaAt } from './panel-watch.ts';
import { CLEARANCE, type Patch, type Vector } from './patches.ts';

/** A box, or the box around a panel or a sprite. */
export interface Occluder {
  readonly low: Vector;
  readonly high: Vector;
  /** An upright rectangle. The placement takes the distance along it from `corner`, and minus the height. */
  readonly sheet?: {
    readonly picture: Picture;
    readonly corner: readonly [x: number, y: number];
    readonly along: readonly [x: number, y: number];
    readonly placement: Placement;
    /** For a sprite, which shows one copy of its picture: how far its shadow reaches on the map. */
    readonly farthest?: number;
  };
}

/** Each square sends a ray from each of these places, which share no row and no column. */
const RAYS_ACROSS = [0.37, 0.87, 0.12, 0.62];
const RAYS_DOWN = [0.13, 0.38, 0.63, 0.88];

const POINTS = SHADOW_SQUARES + 1;
export const SHADOW_BYTES = SHADOW_SQUARES * SHADOW_STRIDE;

/** What passes along each ray of a row, and the sum for each square. */
const passing = new Float64Array(SHADOW_SQUARES);
const squares = new Float64Array(SHADOW_SQUARES * SHADOW_SQUARES);
const points = new Uint8Array(POINTS * POINTS);
const start = new Float64Array(3);

/** Dims the rays of one row. They leave from `start`, each moved by its u times `across` on one axis. */
function dimRow(
  { low, high, sheet }: Occluder,
  toSun: Vector,
  axis: number,
  across: number,
  shift: number,
): void {
  // The other two axes are the same for the whole row, and say over what length a ray may be in the obstacle.
  let enter = 0;
  let leave = Number.POSITIVE_INFINITY;
  for (let other = 0; other < 3; other++) {
    if (other === axis && across !== 0) continue;
    const near = low[other] - start[other];
    const far = high[other] - start[other];
    const rate = toSun[other];
    if (rate === 0 && !(near <= 0 && far > 0)) return;
    if (rate === 0) continue;
    enter = Math.max(enter, (rate > 0 ? near : far) / rate);
    leave = Math.min(leave, (rate > 0 ? far : near) / rate);
  }
  if (enter > leave || leave <= 0) return;

  let first = 0;
  let last = SHADOW_SQUARES - 1;
  if (across !== 0) {
    const rate = toSun[axis];
    const from = ((low[axis] - Math.max(enter * rate, leave * rate) - start[axis]) / across) * SHADOW_SQUARES;
    const to = ((high[axis] - Math.min(enter * rate, leave * rate) - start[axis]) / across) * SHADOW_SQUARES;
    first = Math.min(Math.max(first, Math.ceil(Math.min(from, to) - shift)), SHADOW_SQUARES) | 0;
    last = Math.max(Math.min(last, Math.floor(Math.max(from, to) - shift)), -1) | 0;
  }
  if (!sheet) {
    passing.fill(0, first, last + 1);
    return;
  }
  const { picture, corner, along, placement, farthest } = sheet;
  const closing = toSun[0] * along[1] - toSun[1] * along[0];
  for (let ray = first; ray <= last && closing !== 0; ray++) {
    const moved = ((ray + shift) / SHADOW_SQUARES) * across;
    const x = start[0] + (axis === 0 ? moved : 0) - corner[0];
    const y = start[1] + (axis === 1 ? moved : 0) - corner[1];
    const length = (y * along[0] - x * along[1]) / closing;
    const distance = (x + length * toSun[0]) * along[0] + (y + length * toSun[1]) * along[1];
    const u = (distance + placement.shiftU) * placement.scaleU;
    const v = (placement.shiftV - start[2] - length * toSun[2]) * placement.scaleV;
    const isOnSprite = u >= 0 && u < 1 && v >= 0 && v < 1 && length > CLEARANCE;
    if (farthest !== undefined && !(isOnSprite && length * Math.abs(closing) < farthest)) continue;
    passing[ray] *= 1 - alphaAt(picture, texelOf(u, picture.width), texelOf(v, picture.height)) / 255;
  }
}

function texelOf(place: number, size: number): number {
  return Math.min(Math.floor((place - Math.floor(place)) * size), size - 1);
}

/** Works out the patch's points. The result is their one share where all are the same, and otherwise nothing. */
export function castShadows(patch: Patch, obstacles: readonly Occluder[], toSun: Vector): number | undefined {
  const { corner, across, down, low, high } = patch;
  const axis = across[1] === 0 ? 0 : 1;
  squares.fill(0);
  for (let row = 0; row < SHADOW_SQUARES; row++) {
    for (let which = 0; which < RAYS_ACROSS.length; which++) {
      const v = (row + RAYS_DOWN[which]) / SHADOW_SQUARES;
      for (let other = 0; other < 3; other++) {
        const place = corner[other] + v * down[other];
        start[other] = across[other] === 0 ? Math.max(low[other], Math.min(place, high[other])) : place;
      }
      passing.fill(1);
      for (const obstacle of obstacles) dimRow(obstacle, toSun, axis, across[axis], RAYS_ACROSS[which]);
      for (let ray = 0; ray < SHADOW_SQUARES; ray++) squares[row * SHADOW_SQUARES + ray] += passing[ray];
    }
  }

  // A point is the mean of the squares that touch it.
  let isEven = true;
  for (let row = 0, at = 0; row < POINTS; row++) {
    const above = Math.max(row - 1, 0) * SHADOW_SQUARES;
    const below = Math.min(row, SHADOW_SQUARES - 1) * SHADOW_SQUARES;
    for (let column = 0; column < POINTS; column++, at++) {
      const left = Math.max(column - 1, 0);
      const right = Math.min(column, SHADOW_SQUARES - 1);
      const sum =
        squares[above + left] + squares[above + right] + squares[below + left] + squares[below + right];
      points[at] = (sum * SHADOW_FULL) / (4 * RAYS_ACROSS.length) + 0.5;
      isEven &&= points[at] === points[0];
    }
  }
  return isEven ? points[0] / SHADOW_FULL : undefined;
}

/** Writes the points that were worked out last, as the kernels read them. */
export function writeShadowMap(out: Uint8Array): void {
  for (let at = 0; at < SHADOW_SQUARES * POINTS; at++) {
    out[2 * at] = points[at];
    out[2 * at + 1] = points[at + POINTS];
  }
}
