// Sprites: upright rectangles that turn to the viewer. Here places are (ahead, right), as the eye has them.

import { columnAt } from '../kernels/frame';
import {
  COLUMN_FARTHEST,
  COLUMN_MIRROR,
  IS_MASKED,
  LENS_AHEAD,
  LENS_AHEAD_RATE,
  LENS_BYTES,
  LENS_RIGHT,
  LENS_RIGHT_RATE,
  SPAN_TO,
  SPRITE,
} from '../kernels/layout';
import { claimMasked, SAME_DEPTH } from './masked';
import { materialOf } from './materials';
import * as ray from './ray';
import { setAcross, showSurface, surfaceId } from './spans';

/** Casts one column of a sprite's picture. `across` is how much its u changes towards the next column. */
function castSlice(column: usize, id: u32, depth: f64, u: f64, across: f64, bottom: f64, height: f64): void {
  const top = bottom + height;
  const scale = ray.scaleAt(depth);
  const to = ray.rowBelowFoot(bottom, scale);
  for (let span = claimMasked(column, ray.rowBelow(top, scale), to, depth, SPRITE); span; ) {
    const material = materialOf(id, 0);
    const origin = f64x2(u, (top - ray.eyeZ) / height);
    if (showSurface(span, id, material, IS_MASKED, depth, origin, f64x2(0, -depth / height)))
      setAcross(span, material, across, 0);
    span = claimMasked(column, load<i32>(span, SPAN_TO), to, depth, SPRITE);
  }
}

/**
 * Casts a sprite into columns `left` to `right`, whose panels and mirrors must be complete. Its plane is `distance` away along a
 * unit normal, and its middle lies `offset` right of that.
 */
export function castSprite(
  index: i32,
  left: i32,
  right: i32,
  distance: f64,
  normalAhead: f64,
  normalRight: f64,
  offset: f64,
  width: f64,
  bottom: f64,
  height: f64,
): void {
  const id = surfaceId(SPRITE, 0, index);
  for (let x = left; x < right; x++) {
    const column = columnAt(x);
    const lens = ray.lens + x * LENS_BYTES;
    const ahead = load<f64>(lens, LENS_AHEAD);
    const sideways = load<f64>(lens, LENS_RIGHT);
    const depth = distance / (ahead * normalAhead + sideways * normalRight);
    if (!(depth > 0) || depth > load<f64>(column, COLUMN_FARTHEST) * SAME_DEPTH) continue;
    const u = 0.5 + (depth * (sideways * normalAhead - ahead * normalRight) - offset) / width;
    if (!(u >= 0 && u < 1)) continue;

    const sweep = ahead * load<f64>(lens, LENS_RIGHT_RATE) - sideways * load<f64>(lens, LENS_AHEAD_RATE);
    const across = (sweep * depth * depth) / distance / width;
    inline.always(castSlice(column, id, depth, u, across, bottom, height));
    for (
      let mirror = load<usize>(column, COLUMN_MIRROR);
      mirror;
      mirror = load<usize>(mirror, COLUMN_MIRROR)
    ) {
      ray.lookInto(mirror);
      castSlice(mirror, id, depth, u, across, bottom, height);
      ray.lookDirectly();
    }
  }
}
