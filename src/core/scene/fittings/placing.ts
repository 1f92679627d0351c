// Tiles place sprites and lights in every one of their cells.

import type { Grid } from '../scene.ts';

type Offset = readonly [dx: number, dy: number];

/** How many cells have each tile. Where no tile places anything, the map is not read. */
export function countPlaced({ cells }: Grid, byTile: readonly unknown[]): Uint32Array {
  const counts = new Uint32Array(byTile.length);
  if (byTile.some(Boolean)) for (let cell = 0; cell < cells.length; cell++) counts[cells[cell]]++;
  return counts.map((count, tile) => (byTile[tile] ? count : 0));
}

/** Visits what the tiles place, row by row, at its cell's centre plus its offset. */
export function forEachPlaced<Item extends { readonly offset?: Offset | null }>(
  { width, cells }: Grid,
  byTile: readonly (Item | undefined)[],
  visit: (item: Item, x: number, y: number, tile: number) => void,
): void {
  if (!byTile.some(Boolean)) return;
  for (let cell = 0; cell < cells.length; cell++) {
    const item = byTile[cells[cell]];
    if (!item) continue;
    const [dx, dy] = item.offset ?? [0, 0];
    visit(item, (cell % width) + 0.5 + dx, Math.floor(cell / width) + 0.5 + dy, cells[cell]);
  }
}

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

export function indexOfGreatest(numbers: readonly number[]): number {
  return numbers.reduce((best, number, index) => (number > numbers[best] ? index : best), 0);
}
