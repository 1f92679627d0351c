// Maps whose floor and walls share a layer: which of the tiles are walls.

import type { Rectangle } from '../../base/bitmap.ts';
import { nearest } from '../../base/nearest.ts';
import { quote } from '../../base/words.ts';
import { type Tiles, tileName } from '../layered/model.ts';
import type { StartMarker } from '../layered/start.ts';
import type { TiledNode } from './tiled-node.ts';
import type { TilesetList } from './tilesets.ts';

/** The fraction of a layer's border that must be walls. Below this, the layer is taken to be open ground. */
const WALLED_SHARE = 0.75;

/** The tiles that a scene's `walls` lists, if it is a list. */
export function listedWallTiles(
  walls: TiledNode | undefined,
  tilesets: TilesetList,
): Set<string> | undefined {
  if (!Array.isArray(walls?.value)) return undefined;
  const names: string[] = walls.value;
  for (const name of names) {
    const id = Number(/\d+$/.exec(name)?.[0] ?? 0);
    const known = tilesets.flatMap(({ tileset }) => (tileset.has(id) ? tileName({ tileset, id }) : []));
    if (known.includes(name)) continue;
    const example = nearest(name, known) ?? known[0] ?? 'atlas-13';
    const remedy = `Name a tile by its tileset and the ID that Tiled shows for it, as in ${example}.`;
    throw walls.error('unknown-tile', `the Tiled map has no tile ${quote(name)}`, remedy);
  }
  return new Set(names);
}

/**
 * Walls surround a level, so they are the tiles on the border of the painted area. The tile under the start is floor,
 * and so is the most common one inside.
 */
export function likelyWallTiles(tiles: Tiles, area: Rectangle, start?: StartMarker): string[] {
  const { width, height } = area;
  const numbers = new Map<string, number>();
  // A border of empty cells lets every tile have four neighbours.
  const stride = width + 2;
  const cells = new Uint32Array(stride * (height + 2));
  const indexOf = (x: number, y: number): number => (y - area.y + 1) * stride + x - area.x + 1;
  tiles.visit(({ placed }) => {
    const number = numbers.get(tileName(placed)) ?? numbers.size + 1;
    numbers.set(tileName(placed), number);
    return (x, y) => {
      cells[indexOf(x, y)] = number;
    };
  });
  const [onBorder, within] = [new Uint32Array(numbers.size + 1), new Uint32Array(numbers.size + 1)];
  for (let at = 0; at < cells.length; at++) {
    if (cells[at] === 0) continue;
    const isWithin = cells[at - 1] && cells[at + 1] && cells[at - stride] && cells[at + stride];
    (isWithin ? within : onBorder)[cells[at]]++;
  }
  const commonest = within.reduce((best, count, number) => (count > within[best] ? number : best), 0);
  const underStart = start && cells[indexOf(Math.floor(start.x), Math.floor(start.y))];
  const walls = [...numbers].filter(
    ([, number]) => onBorder[number] > 0 && number !== commonest && number !== underStart,
  );
  const walled = walls.reduce((sum, [, number]) => sum + onBorder[number], 0);
  const isRoom = commonest > 0 && walled >= WALLED_SHARE * onBorder.reduce((sum, count) => sum + count);
  return isRoom ? walls.map(([name]) => name) : [];
}
