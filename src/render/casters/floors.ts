// The floor and ceiling caster. A row's ray meets a horizontal plane at
//
//   depth = rise / slope             whatever its column, where rise is the plane's height above the eye
//   point = eye + depth · ray        on the map, which is also its place in the texture
//
// So the division is done once for each row of the frame, and a span holds the rest.

import {
  BLOCK_CEILING,
  BLOCK_FLAGS,
  BLOCK_GROUND,
  BOX_BOTTOM,
  BOX_TOP,
  CEILING,
  GROUND,
  HAS_CEILING,
  HAS_GROUND,
  IS_HORIZONTAL,
  SPAN_TO,
  TOP,
  UNDERSIDE,
} from '../kernels/layout';
import * as dda from './dda';
import * as gaps from './gaps';
import { materialOf } from './materials';
import * as ray from './ray';
import { setAcross, showSurface, surfaceId } from './spans';
import * as terrain from './terrain';

/** Casts the top of a box that the eye is above, or the underside of one that it is below. */
function castFlat(box: usize, kind: i32, cell: i32, nearScale: f64, farScale: f64): void {
  const fromAbove = ray.eyeZ > load<f64>(box, BOX_TOP);
  if (!fromAbove && ray.eyeZ >= load<f64>(box, BOX_BOTTOM)) return;

  const z = fromAbove ? load<f64>(box, BOX_TOP) : load<f64>(box, BOX_BOTTOM);
  if (z <= ray.lowest) return;
  const face = fromAbove ? TOP : UNDERSIDE;
  const rise = z - ray.eyeZ;
  const to = inline.always(ray.rowBelow(z, fromAbove ? nearScale : farScale));
  for (let from = inline.always(ray.rowBelow(z, fromAbove ? farScale : nearScale)); from < to; ) {
    const span = inline.always(gaps.claim(from, to));
    if (!span) return;
    from = load<i32>(span, SPAN_TO);
    // A run of cells is named after its first, and its texture is placed from its last.
    const material = inline.always(materialOf(surfaceId(kind, face, dda.j * terrain.width + dda.i), 0));
    const origin = f64x2(ray.eyeX - <f64>dda.i, ray.eyeY - <f64>dda.j);
    const step = f64x2(rise * ray.x, rise * ray.y);
    if (
      inline.always(
        showSurface(span, surfaceId(kind, face, cell), material, IS_HORIZONTAL, rise, origin, step),
      )
    )
      setAcross(span, material, rise * ray.rateX, rise * ray.rateY);
  }
}

/** One unit is `nearScale` rows tall where the walk enters the cell, and `farScale` where it leaves. */
export function castFloorAndCeiling(block: usize, cell: i32, nearScale: f64, farScale: f64): void {
  const flags = load<i32>(block, BLOCK_FLAGS);
  const hasCeiling = (flags & HAS_CEILING) !== 0;
  // Rays meet the ground first, unless they come from above the roof.
  const isAboveRoof = hasCeiling && ray.eyeZ > load<f64>(block, BLOCK_CEILING + BOX_TOP);
  if (isAboveRoof) castFlat(block + BLOCK_CEILING, CEILING, cell, nearScale, farScale);
  if (flags & HAS_GROUND) castFlat(block + BLOCK_GROUND, GROUND, cell, nearScale, farScale);
  if (hasCeiling && !isAboveRoof) castFlat(block + BLOCK_CEILING, CEILING, cell, nearScale, farScale);
}
