// Tiles place sprites and lights in every one of their cells.

import type { Grid, Tile } from '../scene.ts';
import type { TileLightInput, TileSpriteInput } from '../schema/fittings.ts';
import type { Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import type { TexturePlan } from '../textures/plan.ts';

/** A tile's sprite, whose textures get ids only if the map uses the tile. */
export type SpritePlan = NonNullable<Sifted<TileSpriteInput>> & { readonly plans: readonly TexturePlan[] };

export interface TileFittings {
  readonly sprite?: SpritePlan;
  readonly light?: Sifted<TileLightInput>;
  /** Where the tile was written, unless it is built in. */
  readonly path?: Path;
}

export interface Tiling {
  /** By symbol index. */
  readonly tiles: Tile[];
  /** Tiles that only stand in for faulty ones. */
  readonly doubtful: ReadonlySet<Tile>;
  /** What each tile places in its cells, by symbol index. */
  readonly fittings: readonly TileFittings[];
}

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
