// Where a scene's boxes are, for checking that the camera and the lights are not inside one.

import type { ErrorCode } from '../../base/error-codes.ts';
import { quote } from '../../base/words.ts';
import type { Grid, Scene, Tile } from './scene.ts';

export type Layout = Pick<Scene, 'grid' | 'tiles' | 'wallHeight'>;

export interface Obstacle {
  readonly code: ErrorCode;
  /** Finishes "it is …". */
  readonly cause: string;
  readonly remedy: string;
}

/** A point this near to a surface is on it. Two numbers can differ by so little only when both are close to zero. */
const TOUCHING = 1e-30;

/** The box that a point is in or on, if any. Looks at four cells at most. */
export function boxProblem(
  scene: Layout,
  x: number,
  y: number,
  z: number,
): (Obstacle & { name: string }) | undefined {
  const column = Math.floor(x);
  const row = Math.floor(y);
  // On a grid line a point touches the cells on both sides of it.
  for (let j = row; j >= Math.ceil(y) - 1; j--) {
    for (let i = column; i >= Math.ceil(x) - 1; i--) {
      const tile = tileAt(scene, i, j);
      const box = boxAt(scene, tile, z);
      if (!box) continue;
      const name = `the ${box} of cell (${i}, ${j}), ${tileTitle(tile)}`;
      if (i !== column || j !== row) {
        return {
          name,
          code: 'in-wall',
          cause: `on the surface of ${name}`,
          remedy: 'Move it off the grid line: the centres of cells end in .5.',
        };
      }
      const remedy =
        box === 'ceiling'
          ? `Move it, or give a z under ${tile.ceilingHeight} or above ${scene.wallHeight}.`
          : `Move it to an open cell, or give a z above ${tile.height}.`;
      return { name, code: 'in-wall', cause: `inside or on ${name}`, remedy };
    }
  }
  return undefined;
}

/** Whether a point is in or on the edge of an invalid tile, where its position cannot be checked. */
export function touchesInvalidTile(
  scene: Layout,
  invalidTiles: ReadonlySet<Tile>,
  x: number,
  y: number,
): boolean {
  return [Math.floor(y), Math.ceil(y) - 1].some((j) =>
    [Math.floor(x), Math.ceil(x) - 1].some((i) => invalidTiles.has(tileAt(scene, i, j))),
  );
}

/** For messages. */
export function tileTitle({ title, symbol }: Tile): string {
  return title ?? `symbol ${quote(symbol)}`;
}

export function hasCeiling(tile: Tile): boolean {
  return tile.ceiling !== undefined && tile.ceilingHeight > tile.height;
}

function boxAt(scene: Layout, tile: Tile, z: number): 'wall' | 'ground' | 'ceiling' | undefined {
  const hasGround = tile.wall !== undefined || tile.floor !== undefined;
  if (hasGround && z <= tile.height + TOUCHING && (z >= -TOUCHING || z >= mapBase(scene.tiles)))
    return tile.wall ? 'wall' : 'ground';
  return hasCeiling(tile) && z >= tile.ceilingHeight - TOUCHING && z <= scene.wallHeight + TOUCHING
    ? 'ceiling'
    : undefined;
}

const bases = new WeakMap<readonly Tile[], number>();

/** Where every ground box starts. Remembered, since a sequence asks for each pose. */
function mapBase(tiles: readonly Tile[]): number {
  const base = bases.get(tiles) ?? tiles.reduce((lowest, tile) => Math.min(lowest, tile.height), 0);
  bases.set(tiles, base);
  return base;
}

export function isOnMap({ grid }: Layout, x: number, y: number): boolean {
  return x >= 0 && y >= 0 && x < grid.width && y < grid.height;
}

/** Outside the map it is 0, the index of void. */
export function tileIndexAt({ width, height, cells }: Grid, i: number, j: number): number {
  return i >= 0 && j >= 0 && i < width && j < height ? cells[j * width + i] : 0;
}

export function tileAt({ grid, tiles }: Layout, i: number, j: number): Tile {
  return tiles[tileIndexAt(grid, i, j)];
}

/** The top of the ground under a point. */
export function groundAt(scene: Layout, x: number, y: number): number {
  return tileAt(scene, Math.floor(x), Math.floor(y)).height;
}
