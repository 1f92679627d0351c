// The wall caster. All of a column meets an upright face at one depth, so it shows one column of texels,
// stretched by the focal length over that depth.

import { type Box, openPartOf } from '../level/blocks.ts';
import { onSide } from '../level/placement.ts';
import { looksEastOrWest, SOUTH, surfaceId } from '../level/surface-id.ts';
import type { Frame } from './frame.ts';
import { NO_SPAN, type Span } from './spans.ts';

/** How far across the face the ray meets it, from the left for a viewer who faces it. */
function acrossFace({ ray, dda }: Frame): number {
  const { face, near } = dda;
  const x = ray.eyeX - dda.i + near * ray.x;
  const y = ray.eyeY - dda.j + near * ray.y;
  const across = looksEastOrWest(face) ? y : x;
  const mirrored = 1 - across;
  return face >= SOUTH ? across : mirrored;
}

function placeOnWall(
  { level, ray, dda, spans, tileBefore }: Frame,
  span: Span,
  box: Box,
  storey: number,
): void {
  const { i, j, face, near } = dda;
  const placement = onSide(
    level.placings[box.sides[face]],
    i,
    j,
    face,
    storey,
    openPartOf(box, level.blocks[tileBefore]),
  );
  // On every side, u grows towards the viewer's right.
  spans.placeTexture(span, placement, near * Math.abs(ray.sweepAlong(looksEastOrWest(face))), 0);
}

/** Casts the side of a box by which the walk entered its cell. */
export function castWall(frame: Frame, box: Box, kind: number): void {
  const { ray, dda, gaps, spans, cell, nearScale } = frame;
  if (gaps.isClosed) return;
  let from = Math.max(ray.rowBelow(box.top, nearScale), gaps.top);
  const to = Math.min(ray.rowBelow(box.bottom, nearScale), gaps.bottom);
  if (from >= to) return;

  const { face, near } = dda;
  const texture = box.sides[face];
  const u = acrossFace(frame);
  // The texture repeats at each whole height, so each storey in view is a span of its own.
  while (from < to) {
    const storey = ray.storeyAt(from, near, box.top);
    const end = Math.min(ray.rowAfterStorey(from, storey, nearScale), to);
    const span = gaps.claim(from, end);
    from = span === NO_SPAN ? end : spans.toOf(span);
    if (span === NO_SPAN) continue;
    spans.setSurface(span, frame.pictureHere(texture), 0, surfaceId(kind, face, cell), near);
    spans.setMapping(span, u, storey - ray.eyeZ, 0, -near);
    frame.lightFace(span, texture, cell, kind, face, storey, frame.tileBefore);
    if (!frame.isPlain(texture)) placeOnWall(frame, span, box, storey);
  }
}
