// Sprites: upright rectangles that turn to the viewer. Here places are (ahead, right), as the eye has them.

import { atan2, length } from '../math/trig.ts';
import type { Sprite, TextureId } from '../scene/scene.ts';
import { tileAt } from '../world/blocks.ts';
import { makeLabel, SPRITE } from '../world/label.ts';
import { CUT_OUT } from '../world/pictures.ts';
import type { Column } from './column.ts';
import type { Fan } from './fan.ts';
import { columnTowards } from './lens.ts';
import { castMasked, SAME_DEPTH } from './masked.ts';
import type { Span } from './spans.ts';

interface Billboard {
  readonly index: number;
  /** From the eye to its plane, and the unit vector that goes that way. */
  readonly distance: number;
  readonly normalAhead: number;
  readonly normalRight: number;
  /** How far right of that vector its middle lies. */
  readonly offset: number;
}

/** The view of a sprite that faces the eye. */
export function viewFacing({ views, x, y, angle }: Sprite, eyeX: number, eyeY: number): TextureId {
  if (views.length === 1) return views[0];
  const turns = (atan2(y - eyeY, eyeX - x) - (angle % 360)) / 360;
  return views.at(Math.round(turns * views.length) % views.length) as TextureId;
}

function billboardOf(fan: Fan, { x, y }: Sprite, index: number): Billboard {
  const ahead = (x - fan.eyeX) * fan.aheadX + (y - fan.eyeY) * fan.aheadY;
  const right = (y - fan.eyeY) * fan.aheadX - (x - fan.eyeX) * fan.aheadY;
  if (fan.optics.lens !== 'panorama')
    return { index, distance: ahead, normalAhead: 1, normalRight: 0, offset: right };
  const distance = length(ahead, right);
  return { index, distance, normalAhead: ahead / distance, normalRight: right / distance, offset: 0 };
}

/** The column, fractional, that sees the point of a billboard's plane that is `offset` right of its normal. */
function columnAt(
  { optics }: Fan,
  { distance, normalAhead, normalRight }: Billboard,
  offset: number,
): number {
  return columnTowards(
    optics,
    distance * normalAhead - offset * normalRight,
    distance * normalRight + offset * normalAhead,
  );
}

function castBillboard(column: Column, board: Billboard, left: number, right: number): void {
  const { world, fan, spans, lists } = column;
  const { index, distance, normalAhead, normalRight, offset } = board;
  const sprite = world.sprites[index];
  const top = sprite.z + sprite.height;
  const texture = viewFacing(sprite, fan.eyeX, fan.eyeY);
  const tile = tileAt(world.grid, Math.floor(sprite.x), Math.floor(sprite.y));
  const hit = { depth: Number.NaN, u: Number.NaN };
  const dress = (span: Span): void => {
    spans.setSurface(span, column.pictureOf(texture, CUT_OUT), 0, makeLabel(SPRITE, 0, index), hit.depth);
    spans.setMapping(span, hit.u, (top - fan.eyeZ) / sprite.height, 0, -hit.depth / sprite.height);
    column.light(span, texture, world.lightMap?.sprites[index] ?? 0, tile, false);
  };

  const { ahead, right: sideways } = fan.optics;
  for (let x = left; x < right; x++) {
    const depth = distance / (ahead[x] * normalAhead + sideways[x] * normalRight);
    if (!(depth > 0) || depth > lists.farthest[x] * SAME_DEPTH) continue;
    hit.depth = depth;
    hit.u = 0.5 + (depth * (sideways[x] * normalAhead - ahead[x] * normalRight) - offset) / sprite.width;
    if (!(hit.u >= 0 && hit.u < 1)) continue;
    const scale = fan.scaleAt(depth);
    castMasked(column, x, fan.rowBelow(top, scale), fan.rowBelow(sprite.z, scale), depth, SPRITE, dress);
  }
}

/** Casts these sprites into columns `left` to `right`, whose opaque spans and panels must be complete. */
export function castSprites(column: Column, indices: readonly number[], left: number, right: number): void {
  const { world, fan } = column;
  const boards = indices
    .map((index) => billboardOf(fan, world.sprites[index], index))
    .filter(({ distance }) => distance > 0)
    // Nearest first. Dropping the last bits lets the later of two sprites in one plane come first.
    .sort((a, b) => Math.fround(a.distance) - Math.fround(b.distance) || b.index - a.index);
  const held = (x: number): number => Math.max(left, Math.min(x, right)) | 0;
  for (const board of boards) {
    const half = world.sprites[board.index].width / 2;
    const leftEdge = columnAt(fan, board, board.offset - half);
    const rightEdge = columnAt(fan, board, board.offset + half);
    const first = held(Math.floor(leftEdge));
    const end = held(Math.floor(rightEdge) + 1);
    // Behind a panorama's eye, a sprite leaves by the right edge of the frame and comes in by the left.
    if (leftEdge > rightEdge) castBillboard(column, board, left, Math.min(end, first));
    castBillboard(column, board, first, leftEdge > rightEdge ? right : end);
  }
}
