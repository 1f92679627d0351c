// Doors, fences and grates: thin walls inside a cell, seen through where their texels are clear.

import { openingAt, type PlacedPanel, runsAlongY } from '../world/blocks.ts';
import { EAST, makeLabel, NORTH, PANEL, SOUTH, WEST } from '../world/label.ts';
import { CUT_OUT } from '../world/pictures.ts';
import type { Column } from './column.ts';
import { castMasked } from './masked.ts';

/** Casts the panel of a cell that column `x` passes through. The column's opaque spans must be complete. */
export function castPanel(column: Column, x: number, cell: number): void {
  const { world, view, fan, spans } = column;
  const tile = world.grid.cells[cell];
  const panel = world.blocks[tile].panel as PlacedPanel;
  const i = cell % world.grid.width;
  const j = (cell - i) / world.grid.width;
  const alongY = runsAlongY(world, panel, i, j);
  const depth = alongY ? (i + panel.offset - fan.eyeX) / fan.x : (j + panel.offset - fan.eyeY) / fan.y;
  const across = alongY ? fan.eyeY - j + depth * fan.y : fan.eyeX - i + depth * fan.x;
  const open = view.doors?.get(cell) ?? openingAt(panel.open, view.time ?? 0);
  if (!(depth > 0 && across >= open && across < 1)) return;

  const face = alongY ? (fan.x < 0 ? EAST : WEST) : fan.y < 0 ? SOUTH : NORTH;
  const scale = fan.scaleAt(depth);
  const picture = column.pictureOf(panel.texture, CUT_OUT + ((i + j) & 1));
  const to = fan.rowBelow(panel.bottom, scale);
  for (let from = fan.rowBelow(panel.top, scale); from < to; ) {
    const storey = fan.storeyAt(from, depth, panel.top);
    const end = Math.min(fan.rowAfterStorey(from, storey, scale), to);
    castMasked(column, x, from, end, depth, PANEL, (span) => {
      spans.setSurface(span, picture, 0, makeLabel(PANEL, face, cell), depth);
      spans.setMapping(span, across - open, storey - fan.eyeZ, 0, -depth);
      column.light(span, panel.texture, column.patchOn(cell, PANEL, face, storey), tile, alongY);
      // The texture slides with the door, and the light stays.
      spans.shiftLight(span, open);
    });
    from = end;
  }
}
