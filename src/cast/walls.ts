// The wall caster. All of a column meets an upright face at one depth, so it shows one column of texels,
// stretched by the focal length over that depth.

import { IS_SHADED } from '../kernels/layout.ts';
import type { Box } from '../world/boxes.ts';
import type { Column } from './column.ts';
import { EAST, makeLabel, NORTH, SOUTH, WEST } from './label.ts';
import { NO_SPAN } from './spans.ts';

/** How far across the face the line meets it, from the left for a viewer who faces it. */
function acrossFace({ fan, walk }: Column): number {
  const { face, near } = walk;
  const alongX = face === NORTH || face === SOUTH;
  const across = alongX ? fan.eyeX - walk.i + near * fan.x : fan.eyeY - walk.j + near * fan.y;
  return face === SOUTH || face === WEST ? across : 1 - across;
}

/** Casts the side of a box by which the walk entered its cell. */
export function castSide(column: Column, box: Box, kind: number): void {
  const { fan, walk, gaps, spans, nearScale } = column;
  if (gaps.isClosed) return;
  let from = Math.max(fan.rowBelow(box.top, nearScale), gaps.top);
  const to = Math.min(fan.rowBelow(box.bottom, nearScale), gaps.bottom);
  if (from >= to) return;

  const { face, near } = walk;
  const picture = column.pictureOf(box.sides[face]);
  const flags = face === EAST || face === WEST ? IS_SHADED : 0;
  const label = makeLabel(kind, face, column.cell);
  const u = acrossFace(column);
  // The texture repeats at each whole height, so each storey in view is a span of its own.
  while (from < to) {
    let storeyTop = Math.ceil(Math.min(fan.eyeZ + near * fan.slopeOf(from), box.top));
    if (fan.rowBelow(storeyTop - 1, nearScale) <= from) storeyTop--;
    const end = Math.min(Math.max(fan.rowBelow(storeyTop - 1, nearScale), from + 1), to);
    for (let span = gaps.claim(from, end); span !== NO_SPAN; span = gaps.claim(from, end)) {
      spans.setSurface(span, picture, flags, label, near);
      spans.setMapping(span, u, storeyTop - fan.eyeZ, 0, -near);
    }
    from = end;
  }
}
