// The floor and ceiling caster. A row's ray meets a horizontal plane at
//
//   depth = rise / slope             whatever its column, where rise is the plane's height above the eye
//   point = eye + depth · ray        on the map, which is also its place in the texture
//
// So the division is done once for each row of the frame, and a span holds the rest.

import { IS_HORIZONTAL } from '../kernels/layout.ts';
import type { Block, Box } from '../level/blocks.ts';
import { onFlat } from '../level/placement.ts';
import { CEILING, GROUND, surfaceId, TOP, UNDERSIDE } from '../level/surface-id.ts';
import type { Frame } from './frame.ts';
import { NO_SPAN } from './spans.ts';

/** Stands for 1 / 0 on the horizon, where infinity could make a NaN, whose bits differ between CPUs. */
const FAR_AWAY = 1e20;

/** The depth at which a row meets a plane one unit above the eye. */
export function depthPerRise(slope: number): number {
  return Math.abs(slope) * FAR_AWAY < 1 ? FAR_AWAY : 1 / slope;
}

export function castFloorAndCeiling(frame: Frame, { ground, ceiling }: Block): void {
  // Rays meet the ground first, unless they come from above the roof.
  const isAboveRoof = ceiling !== undefined && frame.ray.eyeZ > ceiling.top;
  if (isAboveRoof) castFlat(frame, ceiling, CEILING);
  if (ground) castFlat(frame, ground, GROUND);
  if (ceiling && !isAboveRoof) castFlat(frame, ceiling, CEILING);
}

/** Casts the top of a box that the eye is above, or the underside of one that it is below. */
function castFlat(frame: Frame, box: Box, kind: number): void {
  const { ray, dda, gaps, spans, cell, nearScale, farScale } = frame;
  const fromAbove = ray.eyeZ > box.top;
  if (!fromAbove && ray.eyeZ >= box.bottom) return;

  const z = fromAbove ? box.top : box.bottom;
  const face = fromAbove ? TOP : UNDERSIDE;
  const rise = z - ray.eyeZ;
  const to = ray.rowBelow(z, fromAbove ? nearScale : farScale);
  for (let from = ray.rowBelow(z, fromAbove ? farScale : nearScale); from < to; ) {
    const span = gaps.claim(from, to);
    if (span === NO_SPAN) return;
    from = spans.toOf(span);
    spans.setSurface(span, frame.pictureHere(box.flat), IS_HORIZONTAL, surfaceId(kind, face, cell), rise);
    spans.setMapping(span, ray.eyeX - dda.i, ray.eyeY - dda.j, rise * ray.x, rise * ray.y);
    frame.lightFace(span, box.flat, cell, kind, face, 0, frame.tile);
    if (frame.isPlain(box.flat)) continue;
    spans.placeTexture(
      span,
      onFlat(frame.level.placings[box.flat], dda.i, dda.j),
      rise * ray.rateX,
      rise * ray.rateY,
    );
  }
}
