// The one test of whether a grid looks like a level: it is mostly walled in, and its floor is in one piece.

import type { Grid } from '../../render/model/scene.ts';
import { flood } from '../flood.ts';

/**
 * - `closed`: a level with no gap in its outer wall.
 * - `walled`: a level whose outer wall has gaps.
 * - `field`: open ground, or a pattern of only two symbols. It can be drawn, but nothing shows that it is a level.
 * - `none`: anything else, such as a font or a table of numbers.
 */
export type Shape = 'closed' | 'walled' | 'field' | 'none';

/** The connected pieces of a grid's open cells. They are numbered from 1. */
export interface Pieces {
  /** The piece of each cell, or 0 for a wall. */
  readonly labels: Uint32Array;
  readonly sizes: readonly number[];
  /** The largest piece that is mostly walled in, or 0. */
  readonly main: number;
  /** The other pieces that reach the grid's edge, which lie outside the level. */
  readonly outside: ReadonlySet<number>;
  /** How many cells are in the rest, which walls cut off from the main piece. */
  readonly cutOff: number;
  readonly shape: Shape;
}

/** Completes "a level, which …" in errors. */
export const LOOKS_LIKE_LEVEL = 'is mostly walled in and has its floor in one piece';

export function isLevel(shape: Shape): boolean {
  return shape === 'closed' || shape === 'walled';
}

/** `isOpen` says for each symbol whether its cells can be walked through. */
export function findPieces(grid: Grid, isOpen: readonly boolean[]): Pieces {
  const { width, height, cells } = grid;
  const labels = new Uint32Array(cells.length);
  const sizes = [0];
  /** How many cells of each piece that reaches the edge are not spaces, which may only pad the rows. */
  const leaking = new Map<number, number>();
  let [largest, largestClosed, largestWalled, enclosed] = [0, 0, 0, 0];
  for (let seed = 0; seed < cells.length; seed++) {
    if (labels[seed] || !isOpen[cells[seed]]) continue;
    const label = sizes.length;
    // `leaks` counts the sides of its cells that lie on the grid's edge.
    let [size, drawn, leaks, left, right, bottom] = [0, 0, 0, width, 0, 0];
    flood(grid, seed, isOpen, labels, label, (cell, i, j) => {
      size++;
      if (cells[cell] > 0) drawn++;
      leaks += Number(i === 0) + Number(i === width - 1) + Number(j === 0) + Number(j === height - 1);
      left = Math.min(left, i);
      right = Math.max(right, i);
      bottom = Math.max(bottom, j);
    });
    sizes.push(size);
    largest = Math.max(largest, size);
    const halfOutline = right - left + 1 + (bottom - Math.floor(seed / width) + 1);
    if (leaks > 0) leaking.set(label, drawn);
    else enclosed += size;
    if (leaks === 0 && size > sizes[largestClosed]) largestClosed = label;
    if (leaks > 0 && leaks < halfOutline && size > sizes[largestWalled]) largestWalled = label;
  }
  // A bay in the margin around a building is mostly walled in too, but the rooms together are larger.
  const isClosed = enclosed >= sizes[largestWalled];
  const main = isClosed ? largestClosed : largestWalled;
  const cutOff = enclosed - (isClosed ? sizes[main] : 0);
  leaking.delete(main);
  const drawnOutside = [...leaking.values()].reduce((sum, drawn) => sum + drawn, 0);

  // A pocket of zeros in a table is no level: a level has more floor than kinds of wall, and is not lost in its margin.
  const wallKinds = isOpen.filter((open) => !open).length;
  const looksLikeLevel = main > 0 && sizes[main] >= Math.max(cutOff, wallKinds, drawnOutside / 4);
  const isField = 2 * largest > cells.length || isOpen.length <= 3;
  const shape = looksLikeLevel ? (isClosed ? 'closed' : 'walled') : isField ? 'field' : 'none';
  return { labels, sizes, main, outside: new Set(leaking.keys()), cutOff, shape };
}
