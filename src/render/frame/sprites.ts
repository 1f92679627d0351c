// Finds the sprites that a frame may show, and hands them to their caster nearest first. Here places are (ahead, right),
// as the eye has them.

import { clamp } from '../../base/math/clamp.ts';
import { length } from '../../base/math/trig.ts';
import { BIN_MARGIN, binAlong, type SpriteBins } from '../level/sprite-bins.ts';
import type { Sprite } from '../model/scene.ts';
import type { Kernels } from '../wasm/kernels.ts';
import { type FrameContext, spriteAt } from './context.ts';
import { columnTowards } from './lens.ts';
import type { Ray } from './ray.ts';

/** Collects the sprites that lie near the columns' rays, so that a frame's cost follows what is in view. */
export class SpriteFinder {
  /** Sprites' numbers. */
  found: number[] = [];
  /** The search in which each bin, and each sprite, was last met. Nothing has to be cleared between searches. */
  private binMet = new Float64Array(0);
  private spriteMet = new Float64Array(0);
  private search = 0;

  begin({ level: { sprites, spriteBins }, movedSprites }: FrameContext): void {
    if (this.binMet.length <= spriteBins.strays) this.binMet = new Float64Array(spriteBins.strays + 1);
    if (this.spriteMet.length < sprites.length) this.spriteMet = new Float64Array(sprites.length);
    this.search++;
    this.found = [];
    // The bins know only where the scene put them.
    for (const index of movedSprites?.keys() ?? []) this.meet(index);
    this.lookIn(spriteBins, spriteBins.strays);
  }

  /** Looks along a column's ray, between two depths on the map. */
  lookAlong({ level: { grid, spriteBins }, ray }: FrameContext, near: number, far: number): void {
    const step = (2 * BIN_MARGIN) / length(ray.x, ray.y);
    for (let depth = near + step / 2; depth < far + step / 2; depth += step) {
      const row = binAlong(ray.eyeY + depth * ray.y, grid.height);
      this.lookIn(spriteBins, row * spriteBins.across + binAlong(ray.eyeX + depth * ray.x, grid.width));
    }
  }

  private lookIn({ starts, members }: SpriteBins, bin: number): void {
    if (this.binMet[bin] === this.search) return;
    this.binMet[bin] = this.search;
    for (let at = starts[bin]; at < starts[bin + 1]; at++) this.meet(members[at]);
  }

  private meet(index: number): void {
    if (this.spriteMet[index] !== this.search) this.found.push(index);
    this.spriteMet[index] = this.search;
  }
}

interface Billboard {
  readonly sprite: Sprite;
  readonly index: number;
  /** From the eye to its plane, and the unit vector that goes that way. */
  readonly distance: number;
  readonly normalAhead: number;
  readonly normalRight: number;
  /** How far right of that vector its middle lies. */
  readonly offset: number;
}

function billboardOf(ray: Ray, sprite: Sprite, index: number): Billboard {
  const { x, y } = sprite;
  const ahead = (x - ray.eyeX) * ray.aheadX + (y - ray.eyeY) * ray.aheadY;
  const right = (y - ray.eyeY) * ray.aheadX - (x - ray.eyeX) * ray.aheadY;
  if (ray.optics.lens !== 'panorama')
    return { sprite, index, distance: ahead, normalAhead: 1, normalRight: 0, offset: right };
  const distance = length(ahead, right);
  return { sprite, index, distance, normalAhead: ahead / distance, normalRight: right / distance, offset: 0 };
}

/** The column, fractional, that sees the point of a billboard's plane that is `offset` right of its normal. */
function columnAt(
  { optics }: Ray,
  { distance, normalAhead, normalRight }: Billboard,
  offset: number,
): number {
  return columnTowards(
    optics,
    distance * normalAhead - offset * normalRight,
    distance * normalRight + offset * normalAhead,
  );
}

/** Casts these sprites into columns `left` to `right`, whose opaque spans and panels must be complete. */
export function castSprites(
  frame: FrameContext,
  kernels: Kernels,
  indices: readonly number[],
  left: number,
  right: number,
): void {
  const { ray } = frame;
  const boards: Billboard[] = [];
  for (const index of indices) {
    const sprite = spriteAt(frame, index);
    const board = sprite && billboardOf(ray, sprite, index);
    if (board && board.distance > 0) boards.push(board);
  }
  // Nearest first. Dropping the last bits lets the later of two sprites in one plane come first.
  boards.sort((a, b) => Math.fround(a.distance) - Math.fround(b.distance) || b.index - a.index);
  for (const board of boards) {
    const { sprite, index, distance, normalAhead, normalRight, offset } = board;
    const { width, z, height } = sprite;
    const cast = (from: number, to: number): void =>
      kernels.castSprite(index, from, to, distance, normalAhead, normalRight, offset, width, z, height);
    const leftEdge = columnAt(ray, board, offset - width / 2);
    const rightEdge = columnAt(ray, board, offset + width / 2);
    const first = clamp(Math.floor(leftEdge), left, right);
    const end = clamp(Math.floor(rightEdge) + 1, left, right);
    // Behind a panorama's eye, a sprite leaves by the right edge of the frame and comes in by the left.
    if (leftEdge > rightEdge) cast(left, Math.min(end, first));
    cast(first, leftEdge > rightEdge ? right : end);
  }
}
