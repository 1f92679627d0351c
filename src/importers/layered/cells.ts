// What the layers put on each cell: a wall, a floor, a ceiling or a door.

import type { Rectangle } from '../../base/bitmap.ts';
import { LIMITS } from '../../base/limits.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import type { CellPart } from '../../scene/source.ts';
import { contains } from './footprint.ts';
import type { Layer, PlacedTile, Value } from './model.ts';
import { roleOfName } from './names.ts';
import { isSet, mergeProperties, type Properties } from './properties.ts';
import type { SourceNode } from './source-node.ts';

export type CellSurface = 'wall' | 'floor' | 'ceiling' | 'panel';

/** One tile or object, as one surface of the cells that it covers. */
export interface Piece {
  readonly surface: CellSurface;
  readonly placed?: PlacedTile;
  readonly properties: Properties;
  readonly node: SourceNode;
  readonly layer?: Layer;
  readonly along?: 'x' | 'y';
  /** Whether it only textures a surface that something else makes. */
  readonly isPaint?: boolean;
  /** Whether it is the edge of a neighbouring cell's tile, which shows only with a tile of this cell. */
  readonly isOverhang?: boolean;
  /** The piece below this tile on the same surface. It shows wherever the tile is transparent. */
  readonly under?: Piece;
  /** For a shape with no texture: the piece whose tile it shows. */
  readonly showing?: Piece;
}

/** A value, and the role that it was given. */
export type CellValue = Value & { readonly role: LayerRole; readonly node: SourceNode };

type Surfaces = Readonly<Partial<Record<CellSurface, Piece>>>;

/** What a cell holds: the top piece of each surface. */
export interface Stack extends Surfaces {
  /** From the bottom up. */
  readonly values?: readonly CellValue[];
  /** Paint and overhangs that have nothing to lie on yet. A higher layer may still bring that. */
  readonly waiting?: Surfaces;
}

/** Cells with the same contents share a stack, so adding a piece to a cell takes one look-up. */
export class CellGrid {
  /** Indices into `stacks`, row by row. */
  readonly ids: Uint32Array;
  readonly stacks: Stack[] = [{}];
  /** Tiles that were laid over another of the same surface. */
  readonly covering = new Set<PlacedTile>();
  /** Caches the stack that results from adding a piece to a stack. */
  private readonly results = new Map<Piece | CellValue, Map<number, number>>();

  constructor(readonly area: Rectangle) {
    this.ids = new Uint32Array(area.width * area.height);
  }

  /** `x` and `y` are the editor's coordinates. What lies off the map is cut off. */
  lay(item: Piece | CellValue, x: number, y: number): void {
    const index = this.indexOf(x, y);
    if (index >= 0) this.ids[index] = this.stacked(item, this.ids[index]);
  }

  /** Off the map, a cell is empty. */
  at(x: number, y: number): Stack {
    return this.stacks[this.ids[this.indexOf(x, y)] ?? 0];
  }

  fill(piece: Piece, area: Rectangle): void {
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

  holds(area: Rectangle): boolean {
    return contains(this.area, area);
  }

  /** Whether every cell of the area has a texture on this surface, or else a wall or door in its place. */
  showsAll(surface: CellSurface, area: Rectangle): boolean {
    const ids = new Set<number>();
    this.visit(area, (index) => ids.add(this.ids[index]));
    const shows = ({ [surface]: piece, wall, panel }: Stack): unknown =>
      (piece && hasTexture(piece)) || wall || panel;
    return [...ids].every((id) => shows(this.stacks[id]));
  }

  /** Lays a piece on every cell whose stack passes the test. */
  fillWhere(test: (stack: Stack) => unknown, piece: Piece): void {
    const results = [...this.stacks].map((stack, id) => (test(stack) ? this.stacked(piece, id) : id));
    for (let index = 0; index < this.ids.length; index++) this.ids[index] = results[this.ids[index]];
  }

  /** Gives -1 off the map. */
  private indexOf(x: number, y: number): number {
    const { area } = this;
    const i = x - area.x;
    const j = y - area.y;
    return i >= 0 && j >= 0 && i < area.width && j < area.height ? j * area.width + i : -1;
  }

  /** Each cell of the area that is on the map. */
  private visit({ x, y, width, height }: Rectangle, each: (index: number) => void): void {
    const { area } = this;
    const right = Math.min(x + width - area.x, area.width);
    const bottom = Math.min(y + height - area.y, area.height);
    for (let j = Math.max(y - area.y, 0); j < bottom; j++) {
      for (let i = Math.max(x - area.x, 0); i < right; i++) each(j * area.width + i);
    }
  }

  private stacked(item: Piece | CellValue, id: number): number {
    let results = this.results.get(item);
    if (!results) {
      results = new Map();
      this.results.set(item, results);
    }
    const known = results.get(id);
    if (known !== undefined) return known;
    const stack = this.stacks[id];
    const next =
      'role' in item ? { ...stack, values: [...(stack.values ?? []), item] } : this.withPiece(stack, item);
    const result = this.stacks.push(next) - 1;
    results.set(id, result);
    if (result <= LIMITS.tiledStacks) return result;
    const cause = `the map's layers combine in more than ${LIMITS.tiledStacks} ways`;
    throw item.node.error('over-limit', cause, 'Use fewer different tiles.');
  }

  private withPiece(stack: Stack, piece: Piece): Stack {
    const { surface } = piece;
    const present = stack[surface];
    const isTextured = present && hasTexture(present);
    const waiting = isTextured ? undefined : stack.waiting?.[surface];
    const under = waiting && (piece.placed || hasOwnTile(waiting)) ? waiting : present;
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
    const mustWait = piece.isOverhang ? !isTextured : piece.isPaint && !present;
    return mustWait
      ? { ...stack, waiting: { ...stack.waiting, [surface]: top } }
      : { ...stack, [surface]: top };
  }
}

/** Whether a piece, or one beneath it, is more than an overhang. */
function hasOwnTile(top: Piece): boolean {
  let piece: Piece | undefined = top;
  while (piece?.isOverhang) piece = piece.under;
  return piece !== undefined;
}

/** The pieces of one surface that can be seen, from the bottom. */
export function blendedPieces(top: Piece, isSolid: (placed: PlacedTile) => boolean): Piece[] {
  const pieces = [top];
  while (true) {
    const { placed, under } = pieces[0];
    if (!under || !placed || isSolid(placed)) return pieces;
    // A door takes only the tiles of the wall that it shows.
    pieces.unshift(
      under.surface === top.surface ? under : { ...top, placed: under.placed, under: under.under },
    );
    if (pieces.length <= LIMITS.textureLayers) continue;
    const cause = `more than ${LIMITS.textureLayers} transparent tiles overlap`;
    throw top.node.error('over-limit', cause, 'Merge or ignore some of their layers.');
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
export function textureProperty(properties: Properties, part: CellPart): [string, SourceNode] | undefined {
  const key = part === 'panel' ? 'panel.texture' : part;
  return [...properties].find(
    ([name, { value }]) => (name === key || name.startsWith(`${key}.`)) && typeof value !== 'boolean',
  );
}
