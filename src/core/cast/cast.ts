// Works out which surface each pixel of a frame shows, as spans. It touches no pixel.

import { CEILING, GROUND } from '../level/surface-id.ts';
import { castFloorAndCeiling } from './floors.ts';
import type { Frame } from './frame.ts';
import { castPanel } from './panels.ts';
import { castBackdrop } from './sky.ts';
import { NO_SPAN } from './spans.ts';
import { castSprites, type SpriteFinder } from './sprites.ts';
import { castWall } from './walls.ts';

/** A rectangle of a frame. Its right and bottom are exclusive. */
export interface Region {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** The kernels count texels in 20 bits, which is this many cells of the largest texture, and more. */
const LONGEST_RUN = 32;

export function castRegion(frame: Frame, { left, right, top, bottom }: Region, finder: SpriteFinder): void {
  const { level, ray, dda, gaps } = frame;
  const hasSprites = level.sprites.length > 0;
  const panelCells: number[] = [];
  frame.spans.clear();
  if (hasSprites) finder.begin(frame);
  for (let x = left; x < right; x++) {
    ray.aimAt(x);
    frame.opaque[x] = gaps.open(top, bottom);
    frame.masked[x] = NO_SPAN;
    let panels = 0;
    if (dda.start()) {
      const entry = dda.near;
      panels = castBoxes(frame, panelCells);
      if (hasSprites) finder.lookAlong(frame, entry, gaps.isClosed ? dda.far : dda.exit);
    }
    frame.farthest[x] = gaps.isClosed ? dda.far : Number.POSITIVE_INFINITY;
    castBackdrop(frame);
    for (let passed = 0; passed < panels; passed++) castPanel(frame, x, panelCells[passed]);
  }
  if (hasSprites) castSprites(frame, finder.found, left, right);
}

/**
 * The main loop: steps from cell to cell, nearest first, and casts each one's boxes until no row is left empty.
 * It lists the cells with panels that it passes, and says how many there are.
 */
function castBoxes(frame: Frame, panelCells: number[]): number {
  const { level, ray, dda, gaps } = frame;
  const { width, cells } = level.grid;
  frame.farScale = ray.scaleAt(dda.near);
  frame.tile = 0;
  let panels = 0;
  do {
    frame.cell = dda.j * width + dda.i;
    frame.tileBefore = frame.tile;
    frame.tile = cells[frame.cell];
    frame.nearScale = frame.farScale;
    const block = level.blocks[frame.tile];
    // Between two cells of one tile, each box hides the side of the next.
    if (frame.tile !== frame.tileBefore && dda.near > 0) {
      if (block.ground) castWall(frame, block.ground, GROUND);
      if (block.ceiling) castWall(frame, block.ceiling, CEILING);
    }
    if (gaps.isClosed) break;
    if (block.panel) panelCells[panels++] = frame.cell;
    if (frame.mayMerge && level.merges[frame.tile]) dda.crossRun(LONGEST_RUN, level.lighting?.slots);
    frame.farScale = ray.scaleAt(dda.far);
    castFloorAndCeiling(frame, block);
  } while (!gaps.isClosed && !hasLeftTheLevel(frame) && dda.step());
  return panels;
}

/** Whether every empty row's ray has passed above or below all boxes, and is heading away from them. */
function hasLeftTheLevel({ level, ray, gaps, farScale }: Frame): boolean {
  return (
    (ray.eyeZ <= level.top && gaps.bottom <= ray.rowBelow(level.top, farScale)) ||
    (ray.eyeZ >= level.base && gaps.top >= ray.rowBelow(level.base, farScale))
  );
}
