// Where a walker of the player's height can stand and step.

import { SOLID_ALPHA } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { cellCentre } from '../../base/math/cells.ts';
import { runsAlongY } from '../../render/level/blocks.ts';
import { hasCeiling, tileIndexAt } from '../../render/model/layout.ts';
import type { Grid, Panel, Picture, Pose, Scene } from '../../render/model/scene.ts';
import { EYE_ABOVE_GROUND } from './eye.ts';

type Point = Pick<Pose, 'x' | 'y'>;

/** What one kind of tile is like to walk on. */
interface Footing {
  readonly floor: number;
  /** Infinite where there is none. */
  readonly ceiling: number;
  /** The highest ground on which the walker would still fit under this cell's ceiling. */
  readonly highestFloor: number;
  readonly isWalkable: boolean;
  readonly hasWall: boolean;
  readonly panel: (Panel & { readonly passage: Passage }) | undefined;
}

export interface Ground {
  readonly grid: Grid;
  /** One for each tile. */
  readonly footings: readonly Footing[];
  /** The eye's height above the ground. */
  readonly eye: number;
  /** The highest step, up or down. */
  readonly step: number;
  readonly hasDoors: boolean;
}

/** The walker comes no closer than this to a wall, ledge or barrier. One who starts closer only moves away or along. */
export const WALKER_RADIUS = 0.2;
const HIGHEST_STEP = 0.4;
const STEP_TO_EYE = 0.8;
const HEADROOM = 0.1;
/** So that the step from 0.8 to 1.2 is not more than 0.4. */
const ROUNDING = 1e-9;
/** A panel nearer than this to the middle of its cell leaves no room to walk along it. */
const ELBOW_ROOM = 0.25;

/** Bits for the sides of a cell, clockwise. */
export const [EAST, SOUTH, WEST, NORTH] = [1, 2, 4, 8];
export const ALL_SIDES = EAST | SOUTH | WEST | NORTH;

export function surveyGround(scene: Scene, { x, y, z }: Pick<Pose, 'x' | 'y' | 'z'>): Ground {
  const { grid, tiles, wallHeight } = scene;
  const home = tiles[tileIndexAt(grid, Math.floor(x), Math.floor(y))];
  const eye = z - home.height;
  const room = hasCeiling(home) ? home.ceilingHeight - z : HEADROOM;
  if (home === tiles[0] || home.height >= wallHeight || eye <= 0 || room <= 0) {
    throw new GridcastError({
      file: scene.file,
      code: 'no-open-cell',
      cause: `the player at x ${x}, y ${y}, z ${z} does not stand in an open cell, and so can walk nowhere`,
      remedy: 'Give a pose between the floor and the ceiling of an open cell.',
    });
  }
  return groundFor(scene, eye, Math.min(HEADROOM, room));
}

/** The map for a walker of this eye height, wherever the player is. */
export function groundFor(scene: Scene, eye = EYE_ABOVE_GROUND, headroom = HEADROOM): Ground {
  const { grid, tiles, wallHeight } = scene;
  const footings = tiles.map((tile, index): Footing => {
    const { height: floor, panel } = tile;
    const highestFloor = hasCeiling(tile) ? tile.ceilingHeight - eye - headroom + ROUNDING : Number.MAX_VALUE;
    return {
      floor,
      ceiling: hasCeiling(tile) ? tile.ceilingHeight : Infinity,
      highestFloor,
      isWalkable: index > 0 && floor < wallHeight && floor <= highestFloor,
      hasWall: tile.wall !== undefined,
      panel: panel && { ...panel, passage: passageOf(scene, panel, tile.ceilingHeight - floor, eye) },
    };
  });
  const step = Math.min(HIGHEST_STEP, eye * STEP_TO_EYE) + ROUNDING;
  return { grid, footings, eye, step, hasDoors: footings.some(({ panel }) => panel?.passage === 'door') };
}

export function footingAt({ grid, footings }: Ground, x: number, y: number): Footing {
  return footings[tileIndexAt(grid, Math.floor(x), Math.floor(y))];
}

export function cellOf({ grid }: Ground, { x, y }: Point): number {
  return Math.floor(y) * grid.width + Math.floor(x);
}

export function middleOf({ grid }: Ground, cell: number): Point {
  return cellCentre(cell, grid.width);
}

/** Whether heights let the walker from one cell to its neighbour. */
export function canStep({ step }: Ground, from: Footing, to: Footing): boolean {
  return (
    to.isWalkable &&
    Math.abs(to.floor - from.floor) <= step &&
    from.floor <= to.highestFloor &&
    to.floor <= from.highestFloor
  );
}

export function panelRunsAlongY({ grid, footings }: Ground, panel: Panel, { x, y }: Point): boolean {
  return runsAlongY({ grid, blocks: footings }, panel, Math.floor(x), Math.floor(y));
}

/** How far a point is east or south of the panel of its cell. */
export function pastPanel(ground: Ground, panel: Panel, point: Point): number {
  const across = panelRunsAlongY(ground, panel, point) ? point.x : point.y;
  return across - Math.floor(across) - panel.offset;
}

/** Whether a barrier fills the point's cell, or stands between the point and the cell's middle. */
export function isFencedOff(ground: Ground, point: Point): boolean {
  const { panel } = footingAt(ground, point.x, point.y);
  if (panel?.passage !== 'barrier') return false;
  return (
    Math.abs(panel.offset - 0.5) < ELBOW_ROOM || pastPanel(ground, panel, point) * (0.5 - panel.offset) <= 0
  );
}

/** The sides by which a panel lets a walker at this point leave its cell. */
export function exitsFrom(ground: Ground, point: Point): number {
  const { panel } = footingAt(ground, point.x, point.y);
  if (!panel || panel.passage === 'door') return ALL_SIDES;
  const [near, far] = panelRunsAlongY(ground, panel, point) ? [WEST, EAST] : [NORTH, SOUTH];
  if (panel.passage === 'archway') return Math.abs(panel.offset - 0.5) < ELBOW_ROOM ? near | far : ALL_SIDES;
  const [away, towards] = pastPanel(ground, panel, point) < 0 ? [near, far] : [far, near];
  return isFencedOff(ground, point) ? away : ALL_SIDES - towards;
}

/** A door slides open, an archway needs no opening, and a barrier stops the walker. */
export type Passage = 'door' | 'archway' | 'barrier';

/** A door may have a keyhole or a hatch. */
const LEAST_SOLID_SHARE = 0.9;
/** The part of a panel's width that the walker passes through. */
export const BODY = { left: 0.35, right: 0.65 };
/** A threshold this high is stepped over. */
const SILL = 0.05;
const PROBES = 61;

/** `height` is the panel's own, and `eye` is above its foot. */
export function passageOf({ textures }: Scene, panel: Panel, height: number, eye: number): Passage {
  if (panel.door !== undefined) return panel.door ? 'door' : 'barrier';
  if (panel.slide || panel.open.some(({ open }) => open > 0)) return 'door';
  const { picture, placing } = textures[panel.texture];
  const { size = [1, 1], offset = [0, 0], fit = false } = placing ?? {};
  // All the cells of a tile share one result, so a texture that is wider than a cell is judged as it lies in column
  // or row 0.
  const uAt = (across: number): number => (across - offset[0]) / size[0];
  const vAt = (up: number): number => ((fit ? 1 - up / height : -up) - offset[1]) / size[1];
  if (solidShare(picture, uAt(BODY.left), uAt(BODY.right), vAt(SILL), vAt(eye)) === 0) return 'archway';
  return solidShare(picture, 0, 1, 0, -1) >= LEAST_SOLID_SHARE ? 'door' : 'barrier';
}

/** The opaque fraction of a rectangle of a repeating texture, given by two values of u and two of v. */
function solidShare(picture: Picture, left: number, right: number, bottom: number, top: number): number {
  let solid = 0;
  for (let up = 0.5; up < PROBES; up++) {
    const v = bottom + ((top - bottom) * up) / PROBES;
    for (let across = 0.5; across < PROBES; across++)
      if (isSolidAt(picture, left + ((right - left) * across) / PROBES, v)) solid++;
  }
  return solid / (PROBES * PROBES);
}

/** Whether a repeating texture stops a ray at these texture coordinates. */
export function isSolidAt({ bitmap, x, y, width, height }: Picture, u: number, v: number): boolean {
  const [column, row] = [x + texelAt(u, width), y + texelAt(v, height)];
  return bitmap.data[4 * (row * bitmap.width + column) + 3] >= SOLID_ALPHA;
}

function texelAt(place: number, side: number): number {
  return Math.min(side - 1, Math.floor((place - Math.floor(place)) * side));
}
