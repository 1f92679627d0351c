// A scene as plain 3D geometry: upright boxes, each one cell across.

import type { Face, Scene, TextureId, Tile } from '../../src/core/scene/scene.ts';
import type { Hit } from './hit.ts';
import { fraction } from './numbers.ts';
import { enters, leaves, pointInCell, type Ray } from './rays.ts';

export type BoxFace = Face | 'top' | 'underside';

export interface Box {
  readonly part: 'ground' | 'ceiling';
  readonly bottom: number;
  readonly top: number;
  readonly textures: Readonly<Record<BoxFace, TextureId>>;
}

function allSides(texture: TextureId): Record<Face, TextureId> {
  return { north: texture, east: texture, south: texture, west: texture };
}

function boxesOf(tile: Tile, base: number, wallHeight: number): Box[] {
  const boxes: Box[] = [];
  const floor = tile.floor ?? tile.wall?.north;
  if (floor !== undefined) {
    const textures = { ...(tile.wall ?? allSides(floor)), top: floor, underside: floor };
    boxes.push({ part: 'ground', bottom: base, top: tile.height, textures });
  }
  const { ceiling } = tile;
  if (ceiling !== undefined && tile.ceilingHeight > tile.height) {
    const textures = { ...allSides(tile.lintel ?? ceiling), top: ceiling, underside: ceiling };
    boxes.push({ part: 'ceiling', bottom: tile.ceilingHeight, top: wallHeight, textures });
  }
  return boxes;
}

/** Outside the map it is void. */
export function tileAt({ grid, tiles }: Scene, i: number, j: number): Tile {
  const isOutside = i < 0 || j < 0 || i >= grid.width || j >= grid.height;
  return tiles[isOutside ? 0 : grid.cells[j * grid.width + i]];
}

export function hitBox(ray: Ray, i: number, j: number, box: Box): Hit | undefined {
  const { eye, direction } = ray;
  const inX = enters(eye.x, direction.x, i, i + 1);
  const inY = enters(eye.y, direction.y, j, j + 1);
  const inZ = enters(eye.z, direction.z, box.bottom, box.top);
  const depth = Math.max(inX, inY, inZ);
  const out = Math.min(
    leaves(eye.x, direction.x, i, i + 1),
    leaves(eye.y, direction.y, j, j + 1),
    leaves(eye.z, direction.z, box.bottom, box.top),
  );
  if (depth <= 0 || depth > out) return undefined;

  let face: BoxFace;
  if (depth === inZ) face = direction.z < 0 ? 'top' : 'underside';
  else if (depth === inY) face = direction.y > 0 ? 'north' : 'south';
  else face = direction.x > 0 ? 'west' : 'east';
  const point = pointInCell(ray, depth, i, j);
  const { x, y, z } = point;
  const u = { north: 1 - x, east: 1 - y, south: x, west: y, top: x, underside: x }[face];
  const v = depth === inZ ? y : fraction(-z);
  return { part: box.part, depth, i, j, point, face, texture: box.textures[face], u, v };
}

export class Boxes {
  /** No box reaches under `bottom` or over `top`. */
  readonly bottom: number;
  readonly top: number;
  private readonly grid: Scene['grid'];
  private readonly byTile: Box[][];

  constructor({ grid, tiles, wallHeight }: Scene) {
    const onMap = new Uint8Array(tiles.length);
    for (let cell = 0; cell < grid.cells.length; cell++) onMap[grid.cells[cell]] = 1;
    const heights = tiles.filter((_, index) => onMap[index]).map((tile) => tile.height);
    this.bottom = Math.min(0, ...heights);
    this.top = Math.max(wallHeight, ...heights);
    this.grid = grid;
    this.byTile = tiles.map((tile) => boxesOf(tile, this.bottom, wallHeight));
  }

  inCell(i: number, j: number): readonly Box[] {
    const { width, height, cells } = this.grid;
    return i < 0 || j < 0 || i >= width || j >= height ? [] : this.byTile[cells[j * width + i]];
  }

  /** Whether a point is in a box or on its surface, where no eye may be. */
  touch(x: number, y: number, z: number): boolean {
    const cellsAt = (at: number): number[] => [Math.floor(at), Math.ceil(at) - 1];
    const boxes = cellsAt(x).flatMap((i) => cellsAt(y).flatMap((j) => this.inCell(i, j)));
    return boxes.some((box) => box.bottom <= z && z <= box.top);
  }
}
