// The floor and ceiling caster. A row's ray meets a level plane at depth rise / slope, whatever its column,
// and there it is at eye + depth · c on the map.

import { IS_LEVEL } from '../kernels/layout.ts';
import type { Block } from '../world/blocks.ts';
import { CEILING, GROUND, makeLabel, TOP, UNDERSIDE } from '../world/label.ts';
import type { Column } from './column.ts';
import { NO_SPAN } from './spans.ts';

/**
 * Casts the top of each box that the eye is above, and the underside of each that it is below. One function does
 * both boxes, because V8 inlines a shorter one into the walk and then has no budget left for its helpers.
 */
export function castLevels(column: Column, { ground, ceiling }: Block): void {
  const { fan, walk, gaps, spans, cell, nearScale, farScale } = column;
  // Rays meet the ground first, unless they come from above the roof.
  const ceilingsTurn = ceiling && fan.eyeZ > ceiling.top ? 0 : 1;
  for (let turn = 0; turn < 2; turn++) {
    const kind = turn === ceilingsTurn ? CEILING : GROUND;
    const box = kind === CEILING ? ceiling : ground;
    if (!box) continue;
    const fromAbove = fan.eyeZ > box.top;
    if (!fromAbove && fan.eyeZ >= box.bottom) continue;

    const z = fromAbove ? box.top : box.bottom;
    const face = fromAbove ? TOP : UNDERSIDE;
    const rise = z - fan.eyeZ;
    const to = fan.rowBelow(z, fromAbove ? nearScale : farScale);
    for (let from = fan.rowBelow(z, fromAbove ? farScale : nearScale); from < to; ) {
      const span = gaps.claim(from, to);
      if (span === NO_SPAN) break;
      from = spans.toOf(span);
      spans.setSurface(span, column.pictureHere(box.level), IS_LEVEL, makeLabel(kind, face, cell), rise);
      spans.setMapping(span, fan.eyeX - walk.i, fan.eyeY - walk.j, rise * fan.x, rise * fan.y);
      column.light(span, box.level, column.patchOn(cell, kind, face, 0), column.tile, false);
    }
  }
}
