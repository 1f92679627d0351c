// The rectangles that the light map covers. docs/light.md has the rule.

import type { Sprite, TextureId } from '../../scene/scene.ts';
import { type Box, type PlacedPanel, runsAlongY, type Terrain, tileAt } from '../blocks.ts';
import {
  CEILING,
  EAST,
  GROUND,
  looksEastOrWest,
  NORTH,
  PANEL,
  SOUTH,
  TOP,
  UNDERSIDE,
  WEST,
} from '../label.ts';

/** Keeps a point off the surfaces around it, so that they neither shadow it by rounding nor let light through. */
export const CLEARANCE = 1 / 1_048_576;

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

/** One face of a cell's box or panel. An upright one repeats its patch for each storey, with the corner at its top. */
export interface LitFace extends Patch {
  readonly kind: number;
  readonly face: number;
  /** The tile whose ambient light it has. */
  readonly tile: number;
  readonly isShaded: boolean;
  readonly texture: TextureId;
}

const DOWNWARDS: Vector = [0, 0, -1];
/** In the order of `FACES`. */
const SIDE_NORMALS: readonly Vector[] = [
  [0, -1, 0],
  [1, 0, 0],
  [0, 1, 0],
  [-1, 0, 0],
];

/** An upright patch one unit wide about (x, y). */
function upright(x: number, y: number, across: Vector, bottom: number, top: number): Omit<Patch, 'normal'> {
  const reachX = Math.abs(across[0]) * (0.5 - CLEARANCE);
  const reachY = Math.abs(across[1]) * (0.5 - CLEARANCE);
  return {
    corner: [x - across[0] / 2, y - across[1] / 2, 0],
    across,
    down: DOWNWARDS,
    low: [x - reachX, y - reachY, bottom + CLEARANCE],
    high: [x + reachX, y + reachY, top - CLEARANCE],
  };
}

function* boxFaces(terrain: Terrain, i: number, j: number, box: Box, kind: number): Generator<LitFace> {
  const { grid, blocks } = terrain;
  for (const [face, normal] of SIDE_NORMALS.entries()) {
    const tile = tileAt(grid, i + normal[0], j + normal[1]);
    const { ground, ceiling } = blocks[tile];
    const bottom = Math.max(box.bottom, ground?.top ?? box.bottom);
    const top = Math.min(box.top, ceiling && box.top <= ceiling.top ? ceiling.bottom : box.top);
    if (top <= bottom) continue;
    const x = i + 0.5 + normal[0] * (0.5 + CLEARANCE);
    const y = j + 0.5 + normal[1] * (0.5 + CLEARANCE);
    const isShaded = looksEastOrWest(face);
    yield {
      ...upright(x, y, [normal[1], -normal[0], 0], bottom, top),
      normal,
      kind,
      face,
      tile,
      isShaded,
      texture: box.sides[face],
    };
  }
  for (const face of [TOP, UNDERSIDE]) {
    const z = face === TOP ? box.top + CLEARANCE : box.bottom - CLEARANCE;
    yield {
      corner: [i, j, z],
      across: [1, 0, 0],
      down: [0, 1, 0],
      low: [i + CLEARANCE, j + CLEARANCE, z],
      high: [i + 1 - CLEARANCE, j + 1 - CLEARANCE, z],
      normal: [0, 0, face === TOP ? 1 : -1],
      kind,
      face,
      tile: tileAt(grid, i, j),
      isShaded: false,
      texture: box.level,
    };
  }
}

function* panelFaces(terrain: Terrain, i: number, j: number, panel: PlacedPanel): Generator<LitFace> {
  const { texture, bottom, top } = panel;
  const offset = Math.max(CLEARANCE, Math.min(panel.offset, 1 - CLEARANCE));
  const tile = tileAt(terrain.grid, i, j);
  const isShaded = runsAlongY(terrain, panel, i, j);
  const patch = isShaded
    ? upright(i + offset, j + 0.5, [0, 1, 0], bottom, top)
    : upright(i + 0.5, j + offset, [1, 0, 0], bottom, top);
  for (const face of isShaded ? [EAST, WEST] : [NORTH, SOUTH]) {
    yield { ...patch, normal: SIDE_NORMALS[face], kind: PANEL, face, tile, isShaded, texture };
  }
}

export function* facesOf(terrain: Terrain, i: number, j: number): Generator<LitFace> {
  const { ground, ceiling, panel } = terrain.blocks[tileAt(terrain.grid, i, j)];
  if (ground) yield* boxFaces(terrain, i, j, ground, GROUND);
  if (ceiling) yield* boxFaces(terrain, i, j, ceiling, CEILING);
  if (panel) yield* panelFaces(terrain, i, j, panel);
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
