// Walks a column's line across the map, and casts the boxes that it meets until no row is left open.

import type { Block } from '../world/blocks.ts';
import { CEILING, GROUND } from '../world/label.ts';
import type { Column } from './column.ts';
import { castLevels } from './floors.ts';
import { castSide } from './walls.ts';

/** The kernels count texels in 20 bits, which is this many cells of the largest texture, and more. */
const LONGEST_RUN = 32;

function castSides(column: Column, { ground, ceiling }: Block): void {
  if (ground) castSide(column, ground, GROUND);
  if (ceiling) castSide(column, ceiling, CEILING);
}

/** Whether every open row's ray has passed above or below all boxes, and is heading away from them. */
function hasLeftTheWorld({ world, fan, gaps, farScale }: Column): boolean {
  return (
    (fan.eyeZ <= world.summit && gaps.bottom <= fan.rowBelow(world.summit, farScale)) ||
    (fan.eyeZ >= world.base && gaps.top >= fan.rowBelow(world.base, farScale))
  );
}

/** The walk must have started. */
export function castBoxes(column: Column): void {
  const { world, fan, walk, gaps } = column;
  const { width, cells } = world.grid;
  column.farScale = fan.scaleAt(walk.near);
  column.tile = 0;
  do {
    column.cell = walk.j * width + walk.i;
    column.tileBefore = column.tile;
    column.tile = cells[column.cell];
    column.nearScale = column.farScale;
    const block = world.blocks[column.tile];
    // Between two cells of one tile, each box hides the side of the next.
    if (column.tile !== column.tileBefore && walk.near > 0) castSides(column, block);
    if (gaps.isClosed) return;
    if (block.panel) column.panelCells.push(column.cell);
    if (column.mayMerge && world.merges[column.tile]) walk.crossRun(LONGEST_RUN);
    column.farScale = fan.scaleAt(walk.far);
    castLevels(column, block);
  } while (!gaps.isClosed && !hasLeftTheWorld(column) && walk.advance());
}
