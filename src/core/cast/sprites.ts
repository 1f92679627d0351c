// Sprites: upright rectangles that turn to the viewer. Here places are (ahead, right), as the eye has them.

import { IS_MASKED, NO_TINT } from '../kernels/layout.ts';
import { AS_IT_IS } from '../level/placement.ts';
import { BIN_MARGIN, binAlong, type SpriteBins, viewFacing } from '../level/sprite-bins.ts';
import { SPRITE, surfaceId } from '../level/surface-id.ts';
import { length } from '../math/trig.ts';
import { tileIndexAt } from '../scene/layout.ts';
import type { Sprite } from '../scene/scene.ts';
import type { Frame } from './frame.ts';
import { columnTowards } from './lens.ts';
import { castMasked, SAME_DEPTH } from './masked.ts';
import type { Ray } from './ray.ts';
import type { Span } from './spans.ts';

/** Collects the sprites that lie near the columns' rays, so that a frame's cost follows what is in view. */
export class SpriteFinder {
  /** Sprites' numbers. */
  found: number[] = [];
  /** The search in which each bin, and each sprite, was last met. Nothing has to be cleared between searches. */
  private binMet = new Float64Array(0);
  private spriteMet = new Float64Array(0);
  private search = 0;

  begin({ level: { sprites, spriteBins }, movedSprites }: Frame): void {
    if (this.binMet.length <= spriteBins.strays) this.binMet = new Float64Array(spriteBins.strays + 1);
    if (this.spriteMet.length < sprites.length) this.spriteMet = new Float64Array(sprites.length);
    this.search++;
    this.found = [];
    // The bins know only where the scene put them.
    for (const index of movedSprites?.keys() ?? []) this.meet(index);
    this.lookIn(spriteBins, spriteBins.strays);
  }

  /** Looks along a column's ray, between two depths on the map. */
  lookAlong({ level: { grid, spriteBins }, ray }: Frame, near: number, far: number): void {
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

/** The frame, fractional, that sees the point of a billboard's plane that is `offset` right of its normal. */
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

function castBillboard(frame: Frame, board: Billboard, left: number, right: number): void {
  const { level, ray, spans } = frame;
  const { sprite, index, distance, normalAhead, normalRight, offset } = board;
  const top = sprite.z + sprite.height;
  const texture = viewFacing(sprite, ray.eyeX, ray.eyeY);
  const tile = tileIndexAt(level.grid, Math.floor(sprite.x), Math.floor(sprite.y));
  const glows = level.glows[texture] === 1;
  let patch: number | undefined;
  let sun: number | undefined;
  const hit = { depth: Number.NaN, u: Number.NaN, sweep: Number.NaN };
  const fillIn = (span: Span): void => {
    spans.setSurface(
      span,
      frame.pictures.pictureOf(texture, 0),
      IS_MASKED,
      surfaceId(SPRITE, 0, index),
      hit.depth,
    );
    spans.setMapping(span, hit.u, (top - ray.eyeZ) / sprite.height, 0, -hit.depth / sprite.height);
    // Only now is the sprite known to be in view, and worth baking.
    patch ??= glows ? 0 : (frame.lightMap?.patchOf(sprite, index) ?? 0);
    sun ??= glows ? 0 : (frame.sunMap?.sunOf(sprite, index) ?? 0);
    spans.setLight(span, patch, glows ? NO_TINT : level.tints[tile * 2], sun);
    if (frame.isSmooth) spans.placeTexture(span, AS_IT_IS, hit.sweep / sprite.width, 0);
  };

  const { ahead, right: sideways, aheadRate, rightRate } = ray.optics;
  for (let x = left; x < right; x++) {
    const depth = distance / (ahead[x] * normalAhead + sideways[x] * normalRight);
    if (!(depth > 0) || depth > frame.farthest[x] * SAME_DEPTH) continue;
    hit.depth = depth;
    hit.u = 0.5 + (depth * (sideways[x] * normalAhead - ahead[x] * normalRight) - offset) / sprite.width;
    if (!(hit.u >= 0 && hit.u < 1)) continue;
    hit.sweep = ((ahead[x] * rightRate[x] - sideways[x] * aheadRate[x]) * depth * depth) / distance;
    const scale = ray.scaleAt(depth);
    castMasked(frame, x, ray.rowBelow(top, scale), ray.rowBelow(sprite.z, scale), depth, SPRITE, fillIn);
  }
}

/** Casts these sprites into columns `left` to `right`, whose opaque spans and panels must be complete. */
export function castSprites(frame: Frame, indices: readonly number[], left: number, right: number): void {
  const { ray } = frame;
  const boards: Billboard[] = [];
  for (const index of indices) {
    const sprite = frame.spriteAt(index);
    const board = sprite && billboardOf(ray, sprite, index);
    if (board && board.distance > 0) boards.push(board);
  }
  // Nearest first. Dropping the last bits lets the later of two sprites in one plane come first.
  boards.sort((a, b) => Math.fround(a.distance) - Math.fround(b.distance) || b.index - a.index);
  const held = (x: number): number => Math.max(left, Math.min(x, right)) | 0;
  for (const board of boards) {
    const half = board.sprite.width / 2;
    const leftEdge = columnAt(ray, board, board.offset - half);
    const rightEdge = columnAt(ray, board, board.offset + half);
    const first = held(Math.floor(leftEdge));
    const end = held(Math.floor(rightEdge) + 1);
    // Behind a panorama's eye, a sprite leaves by the right edge of the frame and comes in by the left.
    if (leftEdge > rightEdge) castBillboard(frame, board, left, Math.min(end, first));
    castBillboard(frame, board, first, leftEdge > rightEdge ? right : end);
  }
}
