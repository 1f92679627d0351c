// A scene as plain 3D geometry: upright boxes, each one cell across.

import type { Face, Scene, TextureId, Tile } from '../../src/render/model/scene.ts';
import type { Hit } from './hit.ts';
import { fraction } from './numbers.ts';
import { enters, leaves, pointInCell, type Ray, type Vector } from './rays.ts';

export type BoxFace = Face | 'top' | 'underside';

export const NORMALS: Record<BoxFace, Vector> = {
  north: { x: 0, y: -1, z: 0 },
  east: { x: 1, y: 0, z: 0 },
  south: { x: 0, y: 1, z: 0 },
  west: { x: -1, y: 0, z: 0 },
  top: { x: 0, y: 0, z: 1 },
  underside: { x: 0, y: 0, z: -1 },
};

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
  private readonly wallHeight: number;
  private readonly byTile: Box[][];

  constructor({ grid, tiles, wallHeight }: Scene) {
    const onMap = new Uint8Array(tiles.length);
    for (let cell = 0; cell < grid.cells.length; cell++) onMap[grid.cells[cell]] = 1;
    const heights = tiles.filter((_, index) => onMap[index]).map((tile) => tile.height);
    this.bottom = Math.min(0, ...heights);
    this.top = Math.max(wallHeight, ...heights);
    this.grid = grid;
    this.wallHeight = wallHeight;
    this.byTile = tiles.map((tile) => boxesOf(tile, this.bottom, wallHeight));
  }

  inCell(i: number, j: number): readonly Box[] {
    const { width, height, cells } = this.grid;
    return i < 0 || j < 0 || i >= width || j >= height ? [] : this.byTile[cells[j * width + i]];
  }

  /** Of the side of a box that was hit. */
  openPart({ part, face, i, j }: Hit): [low: number, high: number] {
    const { bottom, top } = this.inCell(i, j).find((box) => box.part === part);
    const facing = this.inCell(i + NORMALS[face].x, j + NORMALS[face].y);
    const [ground, ceiling] = ['ground', 'ceiling'].map((name) => facing.find((box) => box.part === name));
    return [
      ground ? Math.max(bottom, ground.top) : bottom,
      ceiling && top <= this.wallHeight ? Math.min(top, ceiling.bottom) : top,
    ];
  }

  /**
   * Cuts a ray into pieces a tile long, and visits the cells around each piece, once each.
   * `visit` returns the depth beyond which nothing matters.
   */
  visitCells({ eye, direction }: Ray, visit: (i: number, j: number) => number): void {
    const { width, height } = this.grid;
    const first = Math.max(0, enters(eye.x, direction.x, 0, width), enters(eye.y, direction.y, 0, height));
    let last = Math.min(
      leaves(eye.x, direction.x, 0, width),
      leaves(eye.y, direction.y, 0, height),
      leaves(eye.z, direction.z, this.bottom, this.top),
    );
    const step = 1 / Math.max(Math.abs(direction.x), Math.abs(direction.y), 1e-9);
    const reachX = Math.abs(direction.x * step) / 2 + 0.001;
    const reachY = Math.abs(direction.y * step) / 2 + 0.001;

    let [west, east, north, south] = [0, -1, 0, -1];
    for (let from = first; from <= last; from += step) {
      const x = eye.x + (from + step / 2) * direction.x;
      const y = eye.y + (from + step / 2) * direction.y;
      for (let j = Math.floor(y - reachY); j <= y + reachY; j++) {
        for (let i = Math.floor(x - reachX); i <= x + reachX; i++) {
          if (i < west || i > east || j < north || j > south) last = Math.min(last, visit(i, j));
        }
      }
      [west, east, north, south] = [Math.floor(x - reachX), x + reachX, Math.floor(y - reachY), y + reachY];
    }
  }

  /** Whether a box of cell (i, j) stops light along a ray, up to depth `end`, where it is at height `endZ`. */
  stop({ eye, direction }: Ray, end: number, i: number, j: number, endZ = Infinity): boolean {
    // A line along the grid belongs to the cells east or south of it.
    if ((direction.x === 0 && eye.x === i + 1) || (direction.y === 0 && eye.y === j + 1)) return false;
    const [inY, outX] = [enters(eye.y, direction.y, j, j + 1), leaves(eye.x, direction.x, i, i + 1)];
    const from = Math.max(0, enters(eye.x, direction.x, i, i + 1), inY);
    const to = Math.min(end, outX, leaves(eye.y, direction.y, j, j + 1));
    // A line exactly through a corner goes north or south first, or it would slip between two walls.
    if (from >= to && !(from === to && from > 0 && inY === outX)) return false;
    const heightAt = (depth: number): number => (depth === end ? endZ : eye.z + depth * direction.z);
    const [low, high] = [Math.min(heightAt(from), heightAt(to)), Math.max(heightAt(from), heightAt(to))];
    return this.inCell(i, j).some((box) => high > box.bottom && low < box.top);
  }

  /** Whether a point is in a box or on its surface, where no eye may be. */
  touch(x: number, y: number, z: number): boolean {
    const cellsAt = (at: number): number[] => [Math.floor(at), Math.ceil(at) - 1];
    const boxes = cellsAt(x).flatMap((i) => cellsAt(y).flatMap((j) => this.inCell(i, j)));
    return boxes.some((box) => box.bottom <= z && z <= box.top);
  }
}
