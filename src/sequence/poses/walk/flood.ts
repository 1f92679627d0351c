// A flood fill of the walkable cells, using one byte per cell. With a goal it is breadth first, so it finds the
// shortest route.

import {
  ALL_SIDES,
  canStep,
  cellOf,
  EAST,
  exitsFrom,
  type Ground,
  isFencedOff,
  middleOf,
  NORTH,
  SOUTH,
  WEST,
} from '../../../scene/view/ground.ts';
import type { Point } from '../turn.ts';

/**
 * A cell's mark is 0 until it is reached, and then 1 + the direction of the step that reached it. The start has this
 * mark.
 */
const START = 5;
/** For each mark, the sides that do not lead back. */
const ONWARD = [0, ~WEST, ~NORTH, ~EAST, ~SOUTH, ALL_SIDES];
const SIDE_BITS = 7;
/** The higher bits count how many more rounds the search waits in the cell, which is how clutter is penalised. */
const ONE_ROUND = 8;
/** How many cells of detour a cluttered cell is worth. */
const DETOUR = 8;

interface Search {
  /** The search ends once it has this cell. */
  readonly goal: number;
  /** Cells to go round where there is a way. */
  readonly clutter: ReadonlySet<number>;
}

/** Gives each cell's mark. A start that is fenced off from its own cell's middle leaves that cell unmarked. */
export function flood(ground: Ground, start: Point, search?: Search): Uint8Array {
  const { width, cells } = ground.grid;
  const { footings } = ground;
  const marks = new Uint8Array(cells.length);
  const isWalkable = Uint8Array.from(footings, (footing) => Number(footing.isWalkable));
  const strides = stridesOf(ground);
  const first = cellOf(ground, start);
  const clutter = search?.clutter.size ? search.clutter : undefined;
  const admits = (cell: number, side: number): boolean => {
    const middle = middleOf(ground, cell);
    return !isFencedOff(ground, middle) && (exitsFrom(ground, middle) & (1 << (side ^ 2))) !== 0;
  };

  let edge = [first];
  let size = 1;
  const spreadFrom = (cell: number): void => {
    const from = footings[cells[cell]];
    const column = cell % width;
    // Computed without branching on the map, since such branches are unpredictable in a maze.
    let sides =
      (column < width - 1 ? isWalkable[cells[cell + 1]] * EAST : 0) |
      (cell + width < cells.length ? isWalkable[cells[cell + width]] * SOUTH : 0) |
      (column > 0 ? isWalkable[cells[cell - 1]] * WEST : 0) |
      (cell >= width ? isWalkable[cells[cell - width]] * NORTH : 0);
    sides &= ONWARD[marks[cell]];
    if (from.panel) sides &= exitsFrom(ground, cell === first ? start : middleOf(ground, cell));
    for (; sides !== 0; sides &= sides - 1) {
      const side = 31 - Math.clz32(sides & -sides);
      const next = cell + strides[side];
      if (marks[next] !== 0) continue;
      const to = footings[cells[next]];
      if ((to !== from && !canStep(ground, from, to)) || (to.panel && !admits(next, side))) continue;
      marks[next] = 1 + side + (clutter?.has(next) ? DETOUR * ONE_ROUND : 0);
      edge[size++] = next;
    }
  };

  marks[first] = START;
  // Without a goal the order does not matter, and depth first is kinder to the cache.
  while (!search && size > 0) spreadFrom(edge[--size]);
  for (let spare: number[] = []; search && size > 0 && marks[search.goal] === 0; ) {
    const round = edge;
    const count = size;
    edge = spare;
    size = 0;
    for (let index = 0; index < count; index++) {
      const cell = round[index];
      if (marks[cell] < ONE_ROUND) spreadFrom(cell);
      else {
        marks[cell] -= ONE_ROUND;
        edge[size++] = cell;
      }
    }
    spare = round;
  }
  if (isFencedOff(ground, start)) marks[first] = 0;
  return marks;
}

/** The cells from the start of a flood to one that it reached. */
export function traceBack(ground: Ground, marks: Uint8Array, start: Point, goal: number): number[] {
  const strides = stridesOf(ground);
  const first = cellOf(ground, start);
  const route = [goal];
  for (let cell = goal; cell !== first; route.push(cell)) cell -= strides[(marks[cell] & SIDE_BITS) - 1];
  return route.reverse();
}

/** East, south, west and north. */
function stridesOf({ grid }: Ground): number[] {
  return [1, grid.width, -1, -grid.width];
}
