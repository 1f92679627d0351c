// What the layers put on each cell: a wall, a floor, a ceiling or a door.

import { LIMITS } from '../../../core/limits.ts';
import type { LayerRole } from '../../../core/scene/schema/tiled.ts';
import type { CellPart } from '../../../core/scene/source.ts';
import type { TiledLayer } from '../tiled/layers.ts';
import { isSet, mergeProperties, type Properties } from '../tiled/properties.ts';
import type { TiledNode } from '../tiled/tiled-node.ts';
import type { PlacedTile } from '../tiled/tilesets.ts';
import { roleOfName } from './roles.ts';

/** In cells. */
export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export type CellSurface = 'wall' | 'floor' | 'ceiling' | 'panel';

/** One tile or object, as one surface of the cells that it covers. */
export interface Piece {
  readonly surface: CellSurface;
  readonly placed?: PlacedTile;
  readonly properties: Properties;
  readonly node: TiledNode;
  readonly layer?: TiledLayer;
  readonly along?: 'x' | 'y';
  /** The piece below this tile on the same surface. It shows wherever the tile is transparent. */
  readonly under?: Piece;
  /** For a shape with no texture: the piece whose tile it shows. */
  readonly showing?: Piece;
}

/** What a cell holds: the top piece of each surface. */
export type Stack = Readonly<Partial<Record<CellSurface, Piece>>>;

/** Cells with the same contents share a stack, so adding a piece to a cell takes one look-up. */
export class CellGrid {
  /** Indices into `stacks`, row by row. */
  readonly ids: Uint32Array;
  readonly stacks: Stack[] = [{}];
  /** Tiles that were laid over another of the same surface. */
  readonly covering = new Set<PlacedTile>();
  /** Caches the stack that results from adding a piece to a stack. */
  private readonly results = new Map<Piece, Map<number, number>>();

  constructor(readonly area: Area) {
    this.ids = new Uint32Array(area.width * area.height);
  }

  /** `x` and `y` are Tiled's coordinates. */
  lay(piece: Piece, x: number, y: number): void {
    const index = (y - this.area.y) * this.area.width + x - this.area.x;
    this.ids[index] = this.stacked(piece, this.ids[index]);
  }

  /** Off the map, a cell is empty. */
  at(x: number, y: number): Stack {
    const index = (y - this.area.y) * this.area.width + x - this.area.x;
    return this.stacks[this.holds({ x, y, width: 1, height: 1 }) ? this.ids[index] : 0];
  }

  fill(piece: Piece, area: Area): void {
    this.visit(area, (index) => {
      this.ids[index] = this.stacked(piece, this.ids[index]);
    });
  }

  /** The first stack that passes the test and is still used by some cell. */
  find(test: (stack: Stack) => unknown): Stack | undefined {
    const passes = this.stacks.map(test);
    const id = passes.some(Boolean) ? this.ids.find((id) => Boolean(passes[id])) : undefined;
    return id === undefined ? undefined : this.stacks[id];
  }

  holds({ x, y, width, height }: Area): boolean {
    const { area } = this;
    return (
      x >= area.x && y >= area.y && x + width <= area.x + area.width && y + height <= area.y + area.height
    );
  }

  /** Whether every cell of the area has a texture on this surface, or else a wall or door in its place. */
  showsAll(surface: CellSurface, area: Area): boolean {
    const ids = new Set<number>();
    this.visit(area, (index) => ids.add(this.ids[index]));
    const shows = ({ [surface]: piece, wall, panel }: Stack): unknown =>
      (piece && hasTexture(piece)) || wall || panel;
    return [...ids].every((id) => shows(this.stacks[id]));
  }

  fillFloorless(wall: Piece): void {
    const results = [...this.stacks].map((stack, id) =>
      stack.floor || stack.wall || stack.panel ? id : this.stacked(wall, id),
    );
    for (let index = 0; index < this.ids.length; index++) this.ids[index] = results[this.ids[index]];
  }

  /** Each cell of the area that is on the map. */
  private visit({ x, y, width, height }: Area, each: (index: number) => void): void {
    const { area } = this;
    const right = Math.min(x + width - area.x, area.width);
    const bottom = Math.min(y + height - area.y, area.height);
    for (let j = Math.max(y - area.y, 0); j < bottom; j++) {
      for (let i = Math.max(x - area.x, 0); i < right; i++) each(j * area.width + i);
    }
  }

  private stacked(piece: Piece, id: number): number {
    let results = this.results.get(piece);
    if (!results) {
      results = new Map();
      this.results.set(piece, results);
    }
    const known = results.get(id);
    if (known !== undefined) return known;
    const under = this.stacks[id][piece.surface];
    let top = piece;
    if (under && hasTexture(under) && piece.placed && !hasOwnTexture(piece)) {
      this.covering.add(piece.placed);
      top = { ...piece, under };
    }
    // A rectangle with no texture only adds its properties to the tile beneath it.
    if (under?.placed && !hasTexture(piece)) {
      const properties = mergeProperties(under.properties, piece.properties);
      top = { ...under, ...piece, placed: under.placed, properties, showing: under.showing ?? under };
    }
    const result = this.stacks.push({ ...this.stacks[id], [piece.surface]: top }) - 1;
    results.set(id, result);
    if (result <= LIMITS.tiledStacks) return result;
    const cause = `the map's layers combine in more than ${LIMITS.tiledStacks} ways`;
    throw piece.node.error(cause, 'Use fewer different tiles.');
  }
}

export const SURFACES: Partial<Record<LayerRole, CellSurface>> = {
  walls: 'wall',
  floor: 'floor',
  ceiling: 'ceiling',
  doors: 'panel',
};

/** Which surface of a cell a tile or object is, if any. */
export function cellSurfaceOf(
  role: LayerRole | undefined,
  properties: Properties,
  placed?: PlacedTile,
): CellSurface | undefined {
  const surface = role && SURFACES[role];
  if (surface === 'ceiling') return surface;
  if (properties.get('panel')?.value === false) return surface === 'panel' ? 'wall' : surface;
  // A floor whose panel has a texture of its own stays a floor.
  const hasOwnPanel = properties.has('panel.texture') && surface === 'floor';
  const isDoor = placed && roleOfName(placed.tileset.name) === 'doors';
  if (isDoor || (isSet(properties, 'panel') && !hasOwnPanel)) return 'panel';
  return properties.get('wall')?.value === true ? 'wall' : surface;
}

/** Whether a piece has a tile, or a property that gives its surface a texture. */
export function hasTexture(piece: Piece): boolean {
  return piece.placed !== undefined || hasOwnTexture(piece);
}

/** Whether a property gives the piece a texture, which then replaces its tile. */
export function hasOwnTexture({ surface, properties }: Piece): boolean {
  return textureProperty(properties, surface) !== undefined;
}

/** The name and value of the first property that gives a part of a cell its texture. */
export function textureProperty(properties: Properties, part: CellPart): [string, TiledNode] | undefined {
  const key = part === 'panel' ? 'panel.texture' : part;
  return [...properties].find(
    ([name, { value }]) => (name === key || name.startsWith(`${key}.`)) && typeof value !== 'boolean',
  );
}
