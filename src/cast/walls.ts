// The wall caster. All of a column meets an upright face at one depth, so it shows one column of texels,
// stretched by the focal length over that depth.

import type { Box } from '../world/blocks.ts';
import { looksEastOrWest, makeLabel, SOUTH } from '../world/label.ts';
import type { Column } from './column.ts';
import { NO_SPAN } from './spans.ts';

/** How far across the face the line meets it, from the left for a viewer who faces it. */
function acrossFace({ fan, walk }: Column): number {
  const { face, near } = walk;
  const x = fan.eyeX - walk.i + near * fan.x;
  const y = fan.eyeY - walk.j + near * fan.y;
  const across = looksEastOrWest(face) ? y : x;
  const mirrored = 1 - across;
  return face >= SOUTH ? across : mirrored;
}

/** Casts the side of a box by which the walk entered its cell. */
export function castSide(column: Column, box: Box, kind: number): void {
  const { fan, walk, gaps, spans, cell, nearScale } = column;
  if (gaps.isClosed) return;
  let from = Math.max(fan.rowBelow(box.top, nearScale), gaps.top);
  const to = Math.min(fan.rowBelow(box.bottom, nearScale), gaps.bottom);
  if (from >= to) return;

  const { face, near } = walk;
  const texture = box.sides[face];
  const u = acrossFace(column);
  // The texture repeats at each whole height, so each storey in view is a span of its own.
  while (from < to) {
    const storey = fan.storeyAt(from, near, box.top);
    const end = Math.min(fan.rowAfterStorey(from, storey, nearScale), to);
    const span = gaps.claim(from, end);
    from = span === NO_SPAN ? end : spans.toOf(span);
    if (span === NO_SPAN) continue;
    spans.setSurface(span, column.pictureHere(texture), 0, makeLabel(kind, face, cell), near);
    spans.setMapping(span, u, storey - fan.eyeZ, 0, -near);
    const patch = column.patchOn(cell, kind, face, storey);
    column.light(span, texture, patch, column.tileBefore, looksEastOrWest(face));
  }
}
