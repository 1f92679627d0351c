// A scene as plain 3D geometry: upright boxes, each one cell across.

import type { Face, Scene, TextureId, Tile } from '../../src/scene/scene.ts';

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
