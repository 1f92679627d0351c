// Sprites: upright rectangles that turn to the viewer. Here places are (ahead, right), as the eye has them.

import { columnAt } from '../kernels/frame';
import {
  COLUMN_FARTHEST,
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

/**
 * Casts a sprite into columns `left` to `right`, whose panels must be complete. Its plane is `distance` away along a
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
  const top = bottom + height;
  for (let x = left; x < right; x++) {
    const column = columnAt(x);
    const lens = ray.lens + x * LENS_BYTES;
    const ahead = load<f64>(lens, LENS_AHEAD);
    const sideways = load<f64>(lens, LENS_RIGHT);
    const depth = distance / (ahead * normalAhead + sideways * normalRight);
    if (!(depth > 0) || depth > load<f64>(column, COLUMN_FARTHEST) * SAME_DEPTH) continue;
    const u = 0.5 + (depth * (sideways * normalAhead - ahead * normalRight) - offset) / width;
    if (!(u >= 0 && u < 1)) continue;

    const scale = ray.scaleAt(depth);
    const to = ray.rowBelow(bottom, scale);
    for (let span = claimMasked(column, ray.rowBelow(top, scale), to, depth, SPRITE); span; ) {
      const material = materialOf(id, 0);
      const origin = f64x2(u, (top - ray.eyeZ) / height);
      if (showSurface(span, id, material, IS_MASKED, depth, origin, f64x2(0, -depth / height))) {
        const sweep = ahead * load<f64>(lens, LENS_RIGHT_RATE) - sideways * load<f64>(lens, LENS_AHEAD_RATE);
        setAcross(span, material, (sweep * depth * depth) / distance / width, 0);
      }
      span = claimMasked(column, load<i32>(span, SPAN_TO), to, depth, SPRITE);
    }
  }
}
