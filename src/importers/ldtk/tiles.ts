// The tiles of an LDtk layer, with their places in cells.

import type { Rectangle } from '../../base/bitmap.ts';
import { resolveTyped } from '../../io/read.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import type { Placer, Stamp, Tile, Tiles } from '../layered/model.ts';
import { NO_PROPERTIES } from '../layered/properties.ts';
import { SourceNode } from '../layered/source-node.ts';
import type { LayerDefinition, LayerInstance, OpenLevel } from './project.ts';

/** What it takes to read a layer. */
export interface LayerContext {
  readonly instance: LayerInstance;
  /** Absent for a level file without its project. */
  readonly definition?: LayerDefinition;
  readonly node: SourceNode;
  /** In pixels. */
  readonly offset: readonly [number, number];
  readonly cellSize: number;
  readonly tilesets: Tilesets;
  statedRole(name: string | undefined): LayerRole | undefined;
}

type TileInstance = LayerInstance['gridTiles'][number];

/** LDtk's flip bits are 1 for x and 2 for y. */
const FLIPS = [0, 4, 2, 6];
/** A tileset's name has no meaning in LDtk, where entities and layers say what is a door. */
const TILESET = { name: '', prefix: 'tile' };

/** Cuts tiles from a project's images. */
export class Tilesets {
  private readonly tiles = new Map<string, Tile>();

  constructor(private readonly project: OpenLevel) {}

  /** By its number if there is one, and otherwise by its image. */
  definition(uid?: number | null, path?: string | null): { relPath?: string | null; tileGridSize?: number } {
    const all = this.project.defs?.tilesets ?? [];
    return all.find((each) => each.uid === uid) ?? all.find(({ relPath }) => path && relPath === path) ?? {};
  }

  /** `path` is as the project names the image. The same pixels always give the same tile. */
  cut(path: string, rect: readonly [number, number, number, number]): Tile {
    const key = `${rect} ${path}`;
    let tile = this.tiles.get(key);
    if (!tile) {
      const { folder, node } = this.project;
      const source = new SourceNode(node.document, resolveTyped(folder, path), node.path);
      const cutout = { source, rect, width: rect[2], height: rect[3] };
      tile = { tileset: TILESET, id: this.tiles.size, className: '', properties: NO_PROPERTIES, cutout };
      this.tiles.set(key, tile);
    }
    return tile;
  }
}

export function readTiles(context: LayerContext): Tiles {
  const { instance, offset, cellSize } = context;
  const tiles = [...instance.autoLayerTiles, ...instance.gridTiles].filter(({ a }) => a !== 0);
  const visit: Tiles['visit'] = (placerOf) => {
    const placers = new Map<string, Placer>();
    for (const tile of tiles) {
      const [left, top] = [tile.px[0] + offset[0], tile.px[1] + offset[1]];
      const [x, y] = [Math.floor(left / cellSize), Math.floor(top / cellSize)];
      const [dx, dy] = [left - x * cellSize, top - y * cellSize];
      const key = `${tile.src[0]} ${tile.src[1]} ${tile.f} ${tile.a} ${dx} ${dy}`;
      let place = placers.get(key);
      if (!place) {
        place = placerOf(stampOf(tile, dx, dy, context));
        placers.set(key, place);
      }
      place(x, y);
    }
    return tiles.length;
  };
  return { areas: [], isEmpty: () => tiles.length === 0, visit };
}

/**
 * A tile has the size of its tileset's grid, which need not be the layer's. The layer's pivot then says where it lies
 * in its slot, and a flip mirrors that. `dx` and `dy` are the slot's place in its cell, in pixels.
 */
function stampOf({ src, f = 0, a = 1 }: TileInstance, dx: number, dy: number, context: LayerContext): Stamp {
  const { instance, definition, tilesets, cellSize } = context;
  const { __gridSize: slotSide, __tilesetDefUid: uid, __tilesetRelPath: path } = instance;
  const side = tilesets.definition(uid, path).tileGridSize ?? slotSide;
  const shift = (pivot = 0, isFlipped = 0): number => (isFlipped ? 1 - pivot : pivot) * (slotSide - side);
  const square = (x: number, y: number, length: number): Rectangle => ({
    x: x / cellSize,
    y: y / cellSize,
    width: length / cellSize,
    height: length / cellSize,
  });
  // A layer that is used despite an opacity of 0 is drawn opaque.
  const opacity = (instance.__opacity || 1) * a;
  return {
    placed: {
      ...tilesets.cut(path ?? '', [...src, side, side]),
      flips: FLIPS[f],
      ...(opacity < 1 && { opacity }),
    },
    slot: square(dx, dy, slotSide),
    box: square(dx + shift(definition?.tilePivotX, f & 1), dy + shift(definition?.tilePivotY, f & 2), side),
  };
}
