// The level that is being cast: a tile for each cell, and the boxes of each tile.

import { BLOCK_BYTES } from '../kernels/layout';

export let width: i32 = 0;
export let height: i32 = 0;
/** No box or panel reaches below `base` or above `top`. */
export let base: f64 = 0;
export let top: f64 = 0;
let tiles: usize = 0;
let blocks: usize = 0;
let litCells: usize = 0;

/** `grid` has a u16 for each cell, and `lit` a bit, unless it is 0. */
export function setTerrain(
  across: i32,
  down: i32,
  grid: usize,
  lit: usize,
  records: usize,
  lowest: f64,
  highest: f64,
): void {
  width = across;
  height = down;
  tiles = grid;
  litCells = lit;
  blocks = records;
  base = lowest;
  top = highest;
}

/** The record of a cell's tile. */
export function blockAt(cell: i32): usize {
  return blocks + <usize>load<u16>(tiles + cell * 2) * BLOCK_BYTES;
}

/** The record of the tile that lies all round the map. */
export function outerBlock(): usize {
  return blocks;
}

/** Whether it has light of its own. */
export function isLit(cell: i32): bool {
  return litCells !== 0 && ((load<u8>(litCells + (cell >> 3)) >> (<u8>cell & 7)) & 1) !== 0;
}
