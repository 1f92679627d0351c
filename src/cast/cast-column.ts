import { IS_BACKDROP } from '../kernels/layout.ts';
import type { Boxes } from '../world/boxes.ts';
import type { Column } from './column.ts';
import { castLevel } from './floors.ts';
import { BACKGROUND, CEILING, GROUND, makeLabel } from './label.ts';
import { castSide } from './walls.ts';

/** The kernels count texels in 20 bits, which is this many cells of the largest texture, and more. */
const LONGEST_RUN = 32;

function castSides(column: Column, { ground, ceiling }: Boxes): void {
  if (ground) castSide(column, ground, GROUND);
  if (ceiling) castSide(column, ceiling, CEILING);
}

/** In the order that a ray can meet them. */
function castLevels(column: Column, { ground, ceiling }: Boxes): void {
  const roofFirst = ceiling !== undefined && column.fan.eyeZ > ceiling.top;
  if (roofFirst) castLevel(column, ceiling, CEILING);
  if (ground) castLevel(column, ground, GROUND);
  if (ceiling && !roofFirst) castLevel(column, ceiling, CEILING);
}

/** Whether every open row's ray has passed above or below all boxes, and is heading away from them. */
function hasLeftTheWorld({ world, fan, gaps, farScale }: Column): boolean {
  return (
    (fan.eyeZ <= world.summit && gaps.bottom <= fan.rowBelow(world.summit, farScale)) ||
    (fan.eyeZ >= world.base && gaps.top >= fan.rowBelow(world.base, farScale))
  );
}

function castBoxes(column: Column): void {
  const { world, fan, walk, gaps } = column;
  const { width, cells } = world.grid;
  if (!walk.start()) return;
  column.farScale = fan.scaleAt(walk.near);
  let lastTile = -1;
  do {
    column.cell = walk.j * width + walk.i;
    column.nearScale = column.farScale;
    const tile = cells[column.cell];
    // Between two cells of one tile, each box hides the side of the next.
    if (tile !== lastTile && walk.near > 0) castSides(column, world.boxes[tile]);
    if (gaps.isClosed) return;
    lastTile = tile;
    if (column.mayMerge && world.merges[tile]) walk.crossRun(LONGEST_RUN);
    column.farScale = fan.scaleAt(walk.far);
    castLevels(column, world.boxes[tile]);
  } while (!gaps.isClosed && !hasLeftTheWorld(column) && walk.advance());
}

function castBackground({ world, gaps, spans }: Column): void {
  while (!gaps.isClosed) {
    const span = gaps.claim(gaps.top, gaps.bottom);
    spans.setSurface(span, world.background, IS_BACKDROP, makeLabel(BACKGROUND, 0, 0), 0);
    spans.setMapping(span, 0, 0, 0, 0);
  }
}

/** Covers the open rows of a column with spans. */
export function castColumn(column: Column): void {
  castBoxes(column);
  castBackground(column);
}
