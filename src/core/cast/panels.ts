// Doors, fences and grates: thin walls inside a cell, seen through where their texels are clear.

import { IS_MASKED } from '../kernels/layout.ts';
import { openingOf, type PlacedPanel, runsAlongY } from '../level/blocks.ts';
import { onPanel } from '../level/placement.ts';
import { EAST, NORTH, PANEL, SOUTH, surfaceId, WEST } from '../level/surface-id.ts';
import type { Frame } from './frame.ts';
import { castMasked } from './masked.ts';

/** Casts the panel of a cell that column `x` passes through. The column's opaque spans must be complete. */
export function castPanel(frame: Frame, x: number, cell: number): void {
  const { level, state, ray, spans } = frame;
  const tile = level.grid.cells[cell];
  const panel = level.blocks[tile].panel as PlacedPanel;
  const i = cell % level.grid.width;
  const j = (cell - i) / level.grid.width;
  const alongY = runsAlongY(level, panel, i, j);
  const depth = alongY ? (i + panel.offset - ray.eyeX) / ray.x : (j + panel.offset - ray.eyeY) / ray.y;
  const across = alongY ? ray.eyeY - j + depth * ray.y : ray.eyeX - i + depth * ray.x;
  const open = openingOf(panel, cell, state);
  if (!(depth > 0 && across >= open && across < 1)) return;

  const face = alongY ? (ray.x < 0 ? EAST : WEST) : ray.y < 0 ? SOUTH : NORTH;
  const scale = ray.scaleAt(depth);
  const picture = frame.pictures.pictureOf(panel.texture, (i + j) & 1);
  const isPlain = frame.isPlain(panel.texture) && open === 0 && Number.isInteger(panel.bottom);
  const to = ray.rowBelow(panel.bottom, scale);
  for (let from = ray.rowBelow(panel.top, scale); from < to; ) {
    const storey = ray.storeyAt(from, depth, panel.top);
    const end = Math.min(ray.rowAfterStorey(from, storey, scale), to);
    castMasked(frame, x, from, end, depth, PANEL, (span) => {
      spans.setSurface(span, picture, IS_MASKED, surfaceId(PANEL, face, cell), depth);
      spans.setMapping(span, across, storey - ray.eyeZ, 0, -depth);
      frame.lightFace(span, panel.texture, cell, PANEL, face, storey, tile);
      if (isPlain) return;
      const placement = onPanel(level.placings[panel.texture], panel, alongY ? j : i, storey, open);
      spans.placeTexture(span, placement, depth * ray.sweepAlong(alongY), 0);
    });
    from = end;
  }
}
