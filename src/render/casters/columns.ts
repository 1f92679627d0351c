// Works out which surface each pixel of a column shows, as spans. It touches no pixel.

import { columnAt, height } from '../kernels/frame';
import {
  BLOCK_CEILING,
  BLOCK_FLAGS,
  BLOCK_GROUND,
  CAN_MERGE,
  CEILING,
  COLUMN_CURSOR,
  COLUMN_ENTRY,
  COLUMN_EXIT,
  COLUMN_FARTHEST,
  COLUMN_MASKED,
  COLUMN_MIRROR,
  COLUMN_OPAQUE,
  COLUMN_RAY_LENGTH,
  GROUND,
  HAS_CEILING,
  HAS_GROUND,
  HAS_PANEL,
  OFF_THE_MAP,
  PANEL_LIST_BYTES,
} from '../kernels/layout';
import * as dda from './dda';
import { castFloorAndCeiling } from './floors';
import * as gaps from './gaps';
import { castPanel } from './panels';
import * as ray from './ray';
import { castBackdrop } from './sky';
import * as terrain from './terrain';
import { castWall } from './walls';

/** The painters count texels in 20 bits, which is this many cells of the largest texture, and more. */
const LONGEST_RUN = 32;

/** Whether every empty row's ray has passed above or below all boxes, and is heading away from them. */
function hasLeftTheLevel(scale: f64): bool {
  return (
    (ray.eyeZ <= terrain.top && gaps.bottom() <= inline.always(ray.rowBelow(terrain.top, scale))) ||
    (ray.eyeZ >= terrain.base && gaps.top() >= inline.always(ray.rowBelow(terrain.base, scale)))
  );
}

/**
 * The main loop: steps from cell to cell, nearest first, and casts each one's boxes until no row is left empty.
 * It lists the cells with panels that it passes, and returns the end of that list.
 */
function castBoxes(cell: i32, mayMerge: bool, panels: usize): usize {
  let before = terrain.outerBlock();
  let nearScale = ray.scaleAt(dda.near);
  do {
    const block = terrain.blockAt(cell);
    const flags = load<i32>(block, BLOCK_FLAGS);
    // Between two cells of one tile, each box hides the side of the next.
    if (block !== before && dda.near > 0) {
      if (flags & HAS_GROUND) castWall(block + BLOCK_GROUND, GROUND, cell, nearScale);
      if (flags & HAS_CEILING) castWall(block + BLOCK_CEILING, CEILING, cell, nearScale);
    }
    if (gaps.areClosed()) break;
    if (flags & HAS_PANEL) {
      store<i32>(panels, cell);
      panels += 4;
    }
    if (mayMerge && flags & CAN_MERGE) dda.crossRun(block, LONGEST_RUN);
    const farScale = ray.scaleAt(dda.far);
    castFloorAndCeiling(block, cell, nearScale, farScale);
    if (gaps.areClosed() || hasLeftTheLevel(farScale)) break;
    before = block;
    nearScale = farScale;
    cell = inline.always(dda.stepWalk());
  } while (cell !== OFF_THE_MAP);
  return panels;
}

/** `scratch` is working memory, for the list of panels and then for the gaps. */
function openColumn(column: usize, top: i32, bottom: i32, scratch: usize): void {
  gaps.open(scratch + PANEL_LIST_BYTES, column + COLUMN_OPAQUE, top, bottom);
  store<usize>(column, 0, COLUMN_MASKED);
  store<usize>(column, 0, COLUMN_MIRROR);
  store<f64>(column, ray.length(), COLUMN_RAY_LENGTH);
  store<f64>(column, Infinity, COLUMN_FARTHEST);
}

/** Casts all but the sprites into some rows of the column that the ray is aimed at, from depth `nearest` on. */
export function castColumn(
  column: usize,
  top: i32,
  bottom: i32,
  nearest: f64,
  mayMerge: bool,
  scratch: usize,
): void {
  inline.always(openColumn(column, top, bottom, scratch));
  const cell = dda.startWalk(terrain.width, terrain.height, ray.eyeX, ray.eyeY, ray.x, ray.y, nearest);
  const entry = dda.near;
  const panelsEnd = cell === OFF_THE_MAP ? scratch : castBoxes(cell, mayMerge, scratch);
  if (gaps.areClosed()) store<f64>(column, dda.far, COLUMN_FARTHEST);
  store<f64>(column, entry, COLUMN_ENTRY);
  store<f64>(column, gaps.areClosed() ? dda.far : dda.exit, COLUMN_EXIT);
  castBackdrop();
  store<usize>(column, load<usize>(column, COLUMN_OPAQUE), COLUMN_CURSOR);
  for (let panel = scratch; panel < panelsEnd; panel += 4) castPanel(column, load<i32>(panel));
}

/** Casts a rectangle of the frame. With `mayMerge`, one span may cross several cells. */
export function castColumns(
  left: i32,
  right: i32,
  top: i32,
  bottom: i32,
  mayMerge: bool,
  scratch: usize,
): void {
  ray.lookDirectly();
  for (let x = left; x < right; x++) {
    ray.aimAt(x);
    castColumn(columnAt(x), top, bottom, 0, mayMerge, scratch);
  }
}

/** Casts columns of a world that is empty, but for the panel of `cell` unless that is off the map. */
export function castEmptyColumns(left: i32, right: i32, cell: i32, scratch: usize): void {
  ray.lookDirectly();
  for (let x = left; x < right; x++) {
    ray.aimAt(x);
    openColumn(columnAt(x), 0, height, scratch);
    castBackdrop();
    if (cell !== OFF_THE_MAP) castPanel(columnAt(x), cell);
  }
}
