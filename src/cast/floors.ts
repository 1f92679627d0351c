// The floor and ceiling caster. A row's ray meets a level plane at depth rise / slope, whatever its column,
// and there it is at eye + depth · c on the map.

import { IS_LEVEL } from '../kernels/layout.ts';
import type { Box } from '../world/boxes.ts';
import type { Column } from './column.ts';
import { makeLabel, TOP, UNDERSIDE } from './label.ts';
import { NO_SPAN } from './spans.ts';

/** Casts the top of a box if the eye is above it, or its underside if the eye is below. */
export function castLevel(column: Column, box: Box, kind: number): void {
  const { fan, walk, gaps, spans, nearScale, farScale } = column;
  const fromAbove = fan.eyeZ > box.top;
  if (!fromAbove && fan.eyeZ >= box.bottom) return;

  const z = fromAbove ? box.top : box.bottom;
  const from = fan.rowBelow(z, fromAbove ? farScale : nearScale);
  const to = fan.rowBelow(z, fromAbove ? nearScale : farScale);
  const rise = z - fan.eyeZ;
  for (let span = gaps.claim(from, to); span !== NO_SPAN; span = gaps.claim(from, to)) {
    const label = makeLabel(kind, fromAbove ? TOP : UNDERSIDE, column.cell);
    spans.setSurface(span, column.pictureOf(box.level), IS_LEVEL, label, rise);
    spans.setMapping(span, fan.eyeX - walk.i, fan.eyeY - walk.j, rise * fan.x, rise * fan.y);
  }
}
