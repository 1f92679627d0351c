// The floor and ceiling caster. A row's ray meets a level plane at depth rise / slope, whatever its column,
// and there it is at eye + depth · c on the map.

import { IS_LEVEL } from '../kernels/layout.ts';
import type { Box } from '../world/blocks.ts';
import { makeLabel, TOP, UNDERSIDE } from '../world/label.ts';
import type { Column } from './column.ts';
import { NO_SPAN } from './spans.ts';

/** Casts the top of a box if the eye is above it, or its underside if the eye is below. */
export function castLevel(column: Column, box: Box, kind: number): void {
  const { fan, walk, gaps, spans, nearScale, farScale } = column;
  const fromAbove = fan.eyeZ > box.top;
  if (!fromAbove && fan.eyeZ >= box.bottom) return;

  const z = fromAbove ? box.top : box.bottom;
  let from = fan.rowBelow(z, fromAbove ? farScale : nearScale);
  const to = fan.rowBelow(z, fromAbove ? nearScale : farScale);
  const rise = z - fan.eyeZ;
  while (from < to) {
    const span = gaps.claim(from, to);
    if (span === NO_SPAN) return;
    from = spans.toOf(span);
    const face = fromAbove ? TOP : UNDERSIDE;
    spans.setSurface(span, column.pictureHere(box.level), IS_LEVEL, makeLabel(kind, face, column.cell), rise);
    spans.setMapping(span, fan.eyeX - walk.i, fan.eyeY - walk.j, rise * fan.x, rise * fan.y);
    column.light(span, box.level, column.patchOn(column.cell, kind, face, 0), column.tile, false);
  }
}
