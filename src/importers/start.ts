// Chooses the player's position in a level that marks no start.

import type { Entries } from '../base/entries.ts';
import { cos, sin } from '../base/math/trig.ts';
import { flood } from './flood.ts';

export type Start = { x: number; y: number; angle: number };

/** A level's cells, row by row. Each is an index into `tileOf`, where the void has no tile. */
export interface TileGrid {
  readonly width: number;
  readonly height: number;
  readonly ids: ArrayLike<number>;
  readonly tileOf: readonly (Entries | undefined)[];
}

/** Degrees between the views that are tried. */
const TURN = 5;
/** The step along a line of sight, in cells. It needs as much clearance on each side, so it cannot pass through a crack. */
const STEP = 0.125;
/** By a cell's value in a mask. */
const IS_OPEN = [false, true];

/** The middle of the largest open area inside the walls, facing the longest view. */
export function guessedStart(cells: TileGrid, sprites: readonly Entries[] = []): Start | undefined {
  const { width, tileOf } = cells;
  const stride = width + 2;
  const hasFloors = tileOf.some((tile) => tile?.floor);
  const open = maskOf(cells, (tile) => !tile.wall && !tile.panel && (tile.floor || !hasFloors));
  const blocking = maskOf(cells, (tile) => tile.wall || tile.panel);
  const sides = wallsAround(blocking, stride);
  const clear = open.slice();
  for (const { x, y } of sprites) {
    const [i, j] = [Math.floor(Number(x)), Math.floor(Number(y))];
    if (i >= 0 && i < width) clear[(j + 1) * stride + i + 1] = 0;
  }
  // Avoid cells with sprites, unless sprites fill every room.
  let best = bestArea(clear, sides, stride, hasFloors);
  if (!best.isInside) {
    const crowded = bestArea(open, sides, stride, hasFloors);
    if (crowded.isInside || best.area.length === 0) best = crowded;
  }
  return best.area.length > 0 ? middleOf(best.area, best.open, stride) : undefined;
}

/** For each cell, in how many of the four directions there is a wall. */
function wallsAround(blocking: Uint8Array, stride: number): Uint8Array {
  const sides = new Uint8Array(blocking.length);
  for (const way of [1, -1]) {
    const inColumn = new Uint8Array(stride);
    let inRow = 0;
    for (let step = 0; step < blocking.length; step++) {
      const cell = way > 0 ? step : blocking.length - 1 - step;
      const column = step % stride;
      inRow = column === 0 ? 0 : inRow | blocking[cell];
      inColumn[column] |= blocking[cell];
      sides[cell] += inRow + inColumn[column];
    }
  }
  return sides;
}

function middleOf(area: Uint32Array, open: Uint8Array, stride: number): Start {
  const clearance = clearances(open, stride);
  const meanX = area.reduce((sum, cell) => sum + (cell % stride), 0) / area.length;
  const meanY = area.reduce((sum, cell) => sum + Math.floor(cell / stride), 0) / area.length;
  const offCentre = (cell: number): number =>
    Math.abs((cell % stride) - meanX) + Math.abs(Math.floor(cell / stride) - meanY);
  const middle = area.reduce((best, cell) =>
    clearance[cell] > clearance[best] ||
    (clearance[cell] === clearance[best] && offCentre(cell) < offCentre(best))
      ? cell
      : best,
  );
  const [x, y] = [(middle % stride) + 0.5, Math.floor(middle / stride) + 0.5];
  return { x: x - 1, y: y - 1, angle: bestAngle(open, stride, x, y) };
}

/** The angle of the longest view from a start that has no angle. */
export function longestView(cells: TileGrid, { x, y }: Omit<Start, 'angle'>): number {
  return bestAngle(
    maskOf(cells, (tile) => !tile.wall && !tile.panel),
    cells.width + 2,
    x + 1,
    y + 1,
  );
}

function bestAngle(open: Uint8Array, stride: number, x: number, y: number): number {
  const views = Array.from({ length: 360 / TURN }, (_, turn) => stepsInView(open, stride, x, y, turn * TURN));
  return TURN * views.indexOf(Math.max(...views));
}

/** A mask of the cells that pass the test, with a border of 0 around the map. */
function maskOf({ width, height, ids, tileOf }: TileGrid, test: (tile: Entries) => unknown): Uint8Array {
  const passes = tileOf.map((tile) => tile && test(tile));
  const bits = new Uint8Array((width + 2) * (height + 2));
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) if (passes[ids[j * width + i]]) bits[(j + 1) * (width + 2) + i + 1] = 1;
  }
  return bits;
}

function stepsInView(open: Uint8Array, stride: number, x: number, y: number, angle: number): number {
  const [dx, dy] = [STEP * cos(angle), -STEP * sin(angle)];
  const isOpen = (steps: number, side: number): boolean =>
    open[Math.floor(y + steps * dy + side * dx) * stride + Math.floor(x + steps * dx - side * dy)] === 1;
  let steps = 0;
  while (isOpen(steps, -1) && isOpen(steps, 1)) steps++;
  return steps;
}

/**
 * A cell is inside if it has walls on all four sides, near or far. Where a doorway joins a room to the outdoors,
 * only the room counts. A map without floors has no outdoors, so there an area that is closed beats any that is not.
 */
function bestArea(
  open: Uint8Array,
  sides: Uint8Array,
  stride: number,
  hasFloors: boolean,
): { open: Uint8Array; area: Uint32Array; isInside: boolean } {
  const grid = { width: stride, height: open.length / stride, cells: open };
  const seen = new Uint8Array(open.length);
  const visited = new Uint32Array(open.length);
  let best = { open, area: visited.subarray(0, 0), isInside: false };
  let [bestScore, end] = [0, 0];
  for (let seed = 0; seed < open.length; seed++) {
    if (!open[seed] || seen[seed]) continue;
    const start = end;
    let [touchesEdge, inside] = [false, 0];
    flood(grid, seed, IS_OPEN, seen, 1, (cell, i, j) => {
      visited[end++] = cell;
      if (sides[cell] === 4) inside++;
      touchesEdge ||= i === 1 || i === stride - 2 || j === 1 || j === grid.height - 2;
    });
    const isWhole = inside === 0 || 2 * inside > end - start;
    const tier = (inside > 0 ? 1 : 0) + (hasFloors || touchesEdge ? 0 : 1);
    const score = tier * open.length + (isWhole ? end - start : inside);
    if (score <= bestScore) continue;
    const whole = visited.subarray(start, end);
    best = { open, area: isWhole ? whole : whole.filter((cell) => sides[cell] === 4), isInside: inside > 0 };
    bestScore = score;
  }
  return best;
}

/** For each cell, the Chebyshev distance to the nearest cell that is not open. */
function clearances(open: Uint8Array, stride: number): Uint16Array {
  const clearance = new Uint16Array(open.length);
  const behind = (cell: number, way: number): number => {
    const row = cell - way * stride;
    return 1 + Math.min(clearance[cell - way], clearance[row - 1], clearance[row], clearance[row + 1]);
  };
  for (let cell = 0; cell < open.length; cell++) if (open[cell]) clearance[cell] = behind(cell, 1);
  for (let cell = open.length - 1; cell >= 0; cell--) {
    if (open[cell]) clearance[cell] = Math.min(clearance[cell], behind(cell, -1));
  }
  return clearance;
}
