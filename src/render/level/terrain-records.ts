// A level's geometry as the casters read it, in the kernels' memory.

import {
  BLOCK_BYTES,
  BLOCK_CEILING,
  BLOCK_FLAGS,
  BLOCK_GROUND,
  BLOCK_PANEL_OFFSET,
  BOX_BOTTOM,
  BOX_TOP,
  CAN_MERGE,
  HAS_CEILING,
  HAS_GROUND,
  HAS_PANEL,
} from '../kernels/layout.ts';
import { forEachCellUnder, forEachUnevenCell } from '../light/occlusion.ts';
import { storeTints, type Tints } from '../light/tints.ts';
import type { FrameState } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Arena, Memory } from '../wasm/memory.ts';
import type { Box } from './blocks.ts';
import type { Level } from './level.ts';

export interface StoredTerrain {
  /** The grid. */
  readonly cells: Address;
  /** A bit for each cell that has light of its own, from a lamp or from occlusion, or 0 where none has. */
  readonly lit: Address;
  /** The cells whose bits are set only for the last frame's moved sprites. */
  readonly litInPassing: number[];
  /** A record for each tile. */
  readonly blocks: Address;
  readonly tints: Tints;
}

export function storeTerrain(level: Level, cells: Address, memory: Memory, arena: Arena): StoredTerrain {
  const blocks = arena.take(level.blocks.length * BLOCK_BYTES);
  const { words, doubles } = memory;
  level.blocks.forEach(({ ground, ceiling, panel }, tile) => {
    const record = blocks + tile * BLOCK_BYTES;
    const write = (box: Box | undefined, at: number, flag: number): number => {
      if (!box) return 0;
      doubles[(record + at + BOX_BOTTOM) / 8] = box.bottom;
      doubles[(record + at + BOX_TOP) / 8] = box.top;
      return flag;
    };
    doubles[(record + BLOCK_PANEL_OFFSET) / 8] = panel?.offset ?? 0;
    words[(record + BLOCK_FLAGS) / 4] =
      write(ground, BLOCK_GROUND, HAS_GROUND) |
      write(ceiling, BLOCK_CEILING, HAS_CEILING) |
      (panel ? HAS_PANEL : 0) |
      (level.merges[tile] ? CAN_MERGE : 0);
  });
  const tints = storeTints(level.scene, memory, arena);
  const { lighting, scene } = level;
  if (!lighting && !scene.occlusion) return { cells, lit: 0, litInPassing: [], blocks, tints };

  const litBytes = Math.ceil(level.grid.cells.length / 8);
  const lit = arena.take(litBytes);
  const bits = memory.bytesAt(lit, litBytes).fill(0);
  const mark = (cell: number): void => {
    bits[cell >> 3] |= 1 << (cell & 7);
  };
  for (const { cell } of lighting?.cells ?? []) mark(cell);
  if (scene.occlusion) forEachUnevenCell(level, mark);
  return { cells, lit, litInPassing: [], blocks, tints };
}

/** Occlusion follows the sprites that a frame has moved, so the cells under them have light of their own in that frame. */
export function markUnderMoved(
  { lit, litInPassing }: StoredTerrain,
  level: Level,
  moved: FrameState['sprites'],
  memory: Memory,
): void {
  const bits = memory.bytesAt(lit, Math.ceil(level.grid.cells.length / 8));
  for (const cell of litInPassing.splice(0)) bits[cell >> 3] &= ~(1 << (cell & 7));
  for (const sprite of moved?.values() ?? []) {
    forEachCellUnder(level, sprite, (cell) => {
      if (bits[cell >> 3] & (1 << (cell & 7))) return;
      bits[cell >> 3] |= 1 << (cell & 7);
      litInPassing.push(cell);
    });
  }
}
