// The rectangles that the light map covers. docs/light.md has the rule.

import { columnAndRow } from '../../base/math/cells.ts';
import { CLEARANCE } from '../kernels/shadow-layout.ts';
import { type Box, openPartOf, type PlacedPanel, runsAlongY, type Terrain } from '../level/blocks.ts';
import { GROUND, looksEastOrWest, PANEL, TOP } from '../level/surface-id.ts';
import { tileIndexAt } from '../model/layout.ts';
import type { Sprite } from '../model/scene.ts';
import { FACES, OUTWARD } from '../model/scene.ts';

export type Vector = readonly [x: number, y: number, z: number];

/** Its point (u, v) is `corner + u · across + v · down`, held between `low` and `high`. */
export interface Patch {
  readonly corner: Vector;
  readonly across: Vector;
  readonly down: Vector;
  readonly low: Vector;
  readonly high: Vector;
  /** Absent where it is lit alike from all sides. */
  readonly normal: Vector | undefined;
}

export interface LitFace {
  /** An upright face repeats it for each storey. */
  readonly patch: Patch;
  /** The tile whose ambient light it has. */
  readonly tile: number;
  readonly isShaded: boolean;
}

const DOWNWARDS: Vector = [0, 0, -1];
/** In the order of `FACES`. */
export const SIDE_NORMALS: readonly Vector[] = FACES.map((face) => [...OUTWARD[face], 0]);

/** An upright patch one unit wide about (x, y). */
function upright(x: number, y: number, across: Vector, normal: Vector, bottom: number, top: number): Patch {
  const halfX = Math.abs(across[0]) * (0.5 - CLEARANCE);
  const halfY = Math.abs(across[1]) * (0.5 - CLEARANCE);
  return {
    corner: [x - across[0] / 2, y - across[1] / 2, 0],
    across,
    down: DOWNWARDS,
    low: [x - halfX, y - halfY, bottom + CLEARANCE],
    high: [x + halfX, y + halfY, top - CLEARANCE],
    normal,
  };
}

function sideOf(
  { grid, blocks }: Terrain,
  i: number,
  j: number,
  box: Box,
  face: number,
): LitFace | undefined {
  const normal = SIDE_NORMALS[face];
  const tile = tileIndexAt(grid, i + normal[0], j + normal[1]);
  const { bottom, top } = openPartOf(box, blocks[tile]);
  if (top <= bottom) return undefined;
  const x = i + 0.5 + normal[0] * (0.5 + CLEARANCE);
  const y = j + 0.5 + normal[1] * (0.5 + CLEARANCE);
  const patch = upright(x, y, [normal[1], -normal[0], 0], normal, bottom, top);
  return { patch, tile, isShaded: looksEastOrWest(face) };
}

function flatOf({ grid }: Terrain, i: number, j: number, box: Box, face: number): LitFace {
  const z = face === TOP ? box.top + CLEARANCE : box.bottom - CLEARANCE;
  const patch: Patch = {
    corner: [i, j, z],
    across: [1, 0, 0],
    down: [0, 1, 0],
    low: [i + CLEARANCE, j + CLEARANCE, z],
    high: [i + 1 - CLEARANCE, j + 1 - CLEARANCE, z],
    normal: [0, 0, face === TOP ? 1 : -1],
  };
  return { patch, tile: tileIndexAt(grid, i, j), isShaded: false };
}

function panelSideOf(
  terrain: Terrain,
  i: number,
  j: number,
  panel: PlacedPanel,
  face: number,
): LitFace | undefined {
  const alongY = runsAlongY(terrain, panel, i, j);
  if (face >= TOP || alongY !== looksEastOrWest(face)) return undefined;
  const offset = Math.max(CLEARANCE, Math.min(panel.offset, 1 - CLEARANCE));
  const patch = alongY
    ? upright(i + offset, j + 0.5, [0, 1, 0], SIDE_NORMALS[face], panel.bottom, panel.top)
    : upright(i + 0.5, j + offset, [1, 0, 0], SIDE_NORMALS[face], panel.bottom, panel.top);
  return { patch, tile: tileIndexAt(terrain.grid, i, j), isShaded: alongY };
}

/** One face of a cell's ground, ceiling or panel, if it has that face and some of it is in the open. */
export function faceOf(terrain: Terrain, cell: number, kind: number, face: number): LitFace | undefined {
  const { width, cells } = terrain.grid;
  const [i, j] = columnAndRow(cell, width);
  const { ground, ceiling, panel } = terrain.blocks[cells[cell]];
  if (kind === PANEL) return panel && panelSideOf(terrain, i, j, panel, face);
  const box = kind === GROUND ? ground : ceiling;
  return box && (face < TOP ? sideOf : flatOf)(terrain, i, j, box, face);
}

export function isUpright({ down }: Patch): boolean {
  return down === DOWNWARDS;
}

/** The part of an upright face from the whole height `top` to the one below. */
export function storeyOf({ corner, across, down, low, high, normal }: Patch, top: number): Patch {
  return {
    corner: [corner[0], corner[1], top],
    across,
    down,
    low: [low[0], low[1], Math.max(low[2], top - 1 + CLEARANCE)],
    high: [high[0], high[1], Math.min(high[2], top - CLEARANCE)],
    normal,
  };
}

/** A sprite turns with the view, so only its centre line stays where it is. */
export function spritePatch({ x, y, z, height }: Sprite): Patch {
  return {
    corner: [x, y, z + height],
    across: [0, 0, 0],
    down: [0, 0, -height],
    low: [x, y, z + CLEARANCE],
    high: [x, y, z + height - CLEARANCE],
    normal: undefined,
  };
}
