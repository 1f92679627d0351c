// A breadth-first search of the cells, at a byte a cell.

import type { Point } from '../turn.ts';
import { ALL_SIDES, canStep, cellOf, exitsFrom, type Ground, isFencedOff, middleOf } from './ground.ts';

/** A cell's mark is 0 until it is reached, and then 1 + the side by which the cell before it was left. */
const START = 5;
const SIDE_BITS = 7;
/** Above those bits, it counts the rounds for which the search is held up there. */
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
  const strides = stridesOf(ground);
  const first = cellOf(ground, start);
  const clutter = search?.clutter.size ? search.clutter : undefined;
  const admits = (cell: number, side: number): boolean => {
    const middle = middleOf(ground, cell);
    return !isFencedOff(ground, middle) && (exitsFrom(ground, middle) & (1 << (side ^ 2))) !== 0;
  };

  marks[first] = START;
  let [edge, nextEdge] = [[first], [first]];
  for (
    let size = 1, nextSize = 0;
    size > 0 && !(search && marks[search.goal]);
    size = nextSize, nextSize = 0
  ) {
    for (let index = 0; index < size; index++) {
      const cell = edge[index];
      if (marks[cell] >= ONE_ROUND) {
        marks[cell] -= ONE_ROUND;
        nextEdge[nextSize++] = cell;
        continue;
      }
      const from = footings[cells[cell]];
      const exits = from.panel
        ? exitsFrom(ground, cell === first ? start : middleOf(ground, cell))
        : ALL_SIDES;
      const column = cell % width;
      for (let side = 0; side < 4; side++) {
        const next = cell + strides[side];
        const wraps = side === 0 ? column === width - 1 : side === 2 && column === 0;
        if (wraps || next < 0 || next >= cells.length || marks[next] !== 0 || !(exits & (1 << side)))
          continue;
        const to = footings[cells[next]];
        if (!canStep(ground, from, to) || (to.panel && !admits(next, side))) continue;
        marks[next] = 1 + side + (clutter?.has(next) ? DETOUR * ONE_ROUND : 0);
        nextEdge[nextSize++] = next;
      }
    }
    [edge, nextEdge] = [nextEdge, edge];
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
