// The level, as the layers are laid on it one by one.

import { GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { LayerRole } from '../../../core/scene/schema/tiled.ts';
import type { Area } from './chunks.ts';
import type { Layer } from './layers.ts';
import type { Part } from './part.ts';
import { isSet, mergeProperties, type Properties } from './properties.ts';
import { roleOfName } from './roles.ts';
import type { Stamp } from './tilesets.ts';

export type Surface = 'wall' | 'floor' | 'ceiling' | 'panel';

/** One tile or object, as one surface of the cells that it covers. */
export interface Piece {
  readonly surface: Surface;
  readonly stamp?: Stamp;
  readonly properties: Properties;
  readonly part: Part;
  readonly layer?: Layer;
  readonly along?: 'x' | 'y';
}

/** What a cell holds: the top piece of each surface. */
export type Stack = Readonly<Partial<Record<Surface, Piece>>>;

/** A sprite, a light or both. */
export interface Thing {
  readonly box: Area;
  readonly stamp?: Stamp;
  readonly properties: Properties;
  readonly part: Part;
}

/** An object or tile that may be the start, at its place as Tiled counts. */
export interface Marker {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
  readonly title: string;
  readonly part: Part;
  readonly properties: Properties;
  /** The highest wins. */
  readonly rank: number;
  readonly isVisible: boolean;
  /** Whether only the word "spawn" marks it, which may mean a monster's place. */
  readonly isSpawn: boolean;
}

/** A shape with no texture. It is left out, except where tiles already show what it stands for. */
interface Outline {
  readonly layer: Layer;
  readonly label: string;
  readonly surface: Surface;
  /** Absent for a point or a line. */
  readonly area?: Area;
}

/** A layer's extent is read first. Its content is read only once the whole map is known to fit. */
export interface LayerPlan {
  readonly areas: readonly (Area & { readonly part: Part })[];
  hasTiles(): boolean;
  /** Whether it has objects that stand for walls, floors, ceilings or doors. */
  readonly hasShapes: boolean;
  markers(): Marker[];
  /** Gives what the layer was taken as, unless a warning says that. */
  lay(level: Level): string | undefined;
}

/** What a layer must know of the other layers and the scene. */
interface Context {
  readonly start?: Marker;
  /** Whether a layer of this surface has tiles. */
  isPainted(surface: Surface): boolean;
  /** Whether the scene has a texture for this surface. */
  hasDefault(surface: Surface): boolean;
}

const MOST_NAMED = 5;

export class Level {
  readonly cells: Cells;
  readonly things: Thing[] = [];
  readonly outlines: Outline[] = [];
  readonly start: Context['start'];
  readonly isPainted: Context['isPainted'];
  readonly hasDefault: Context['hasDefault'];
  /** By layer and then by reason: the objects, or none for the whole layer. */
  private readonly omissions = new Map<Layer, Map<string, string[]>>();

  constructor(area: Area, { start, isPainted, hasDefault }: Context) {
    this.cells = new Cells(area);
    this.start = start;
    this.isPainted = isPainted;
    this.hasDefault = hasDefault;
  }

  addThing(thing: Thing): void {
    if (this.things.push(thing) <= LIMITS.sprites) return;
    throw thing.part.error(`the map has more than ${LIMITS.sprites} sprites`, 'Place fewer.');
  }

  /** `reason` ends with the remedy. Without a `label`, it is the whole layer that is left out. */
  leaveOut(layer: Layer, reason: string, label?: string): void {
    if (!layer.isVisible) return;
    const reasons = this.omissions.get(layer) ?? new Map<string, string[]>();
    const labels = reasons.get(reason) ?? [];
    if (label) labels.push(label);
    this.omissions.set(layer, reasons.set(reason, labels));
  }

  /** For a picture that may be no more than an editor's mark: what cannot be drawn is left out, not refused. */
  drawIfAble(layer: Layer, label: string | undefined, draw: () => void): void {
    try {
      draw();
    } catch (error) {
      if (!(error instanceof GridcastError) || this.things.length > LIMITS.sprites) throw error;
      const [{ cause, remedy }] = error.faults;
      this.leaveOut(layer, `${cause}; ${remedy[0].toLowerCase()}${remedy.slice(1, -1)}`, label);
    }
  }

  /** Once every layer is laid: a sentence for each layer and reason. */
  leftOut(): string[] {
    for (const { layer, label, surface, area } of this.outlines.splice(0)) {
      if (area && this.cells.showsAll(surface, area)) continue;
      const remedy = `give the layer a custom property ${surface} with a texture, or gridcast: ignore`;
      this.leaveOut(layer, `no tile or texture is there to show; ${remedy}`, label);
    }
    return [...this.omissions].flatMap(([{ title }, reasons]) =>
      [...reasons].map(([reason, labels]) => {
        const named = [...new Set(labels)].slice(0, MOST_NAMED);
        const more = labels.length > named.length ? ` and ${labels.length - named.length} more` : '';
        const objects = labels.length > 0 ? `${named.join(', ')}${more} of ` : '';
        return `${objects}layer ${title} ${labels.length > 1 ? 'are' : 'is'} left out, since ${reason}`;
      }),
    );
  }
}

/** Cells that hold the same share a stack, so that the work per cell is one look-up. */
export class Cells {
  readonly area: Area;
  /** Indices into `stacks`, row by row. */
  readonly ids: Uint32Array;
  readonly stacks: Stack[] = [{}];
  /** Tiles that were laid over another of the same surface. */
  readonly covering = new Set<Piece>();
  private readonly results = new Map<Piece, Map<number, number>>();

  constructor(area: Area) {
    this.area = area;
    this.ids = new Uint32Array(area.width * area.height);
  }

  /** `x` and `y` are as Tiled counts them. */
  lay(piece: Piece, x: number, y: number): void {
    const index = (y - this.area.y) * this.area.width + x - this.area.x;
    this.ids[index] = this.stacked(piece, this.ids[index]);
  }

  fill(piece: Piece, area: Area): void {
    this.visit(area, (index) => {
      this.ids[index] = this.stacked(piece, this.ids[index]);
    });
  }

  /** The first stack that passes, of those that some cell still has. */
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
  showsAll(surface: Surface, area: Area): boolean {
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
    let result = results.get(id);
    if (result === undefined) {
      const below = this.stacks[id];
      const under = below[piece.surface];
      if (under && hasTexture(under)) this.covering.add(piece);
      // A rectangle with no texture only adds its properties to the tile beneath it.
      const top =
        under?.stamp && !hasTexture(piece)
          ? {
              ...under,
              ...piece,
              stamp: under.stamp,
              properties: mergeProperties(under.properties, piece.properties),
            }
          : piece;
      result = this.stacks.push({ ...below, [piece.surface]: top }) - 1;
      results.set(id, result);
      if (result > LIMITS.tiledStacks) {
        const cause = `the map's layers combine in more than ${LIMITS.tiledStacks} ways`;
        throw piece.part.error(cause, 'Use fewer different tiles.');
      }
    }
    return result;
  }
}

/** The least area that holds all of these, refused past the limits before anything is allocated for it. */
export function boundsOf(areas: readonly (Area & { readonly part: Part })[], map: Part): Area {
  const side = LIMITS.mapSide;
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height, part } of areas) {
    if (width * height === 0) continue;
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
    if (right - left <= side && bottom - top <= side) continue;
    const cause = `the map spans at least ${right - left}×${bottom - top} cells`;
    throw part.error(cause, `Keep it within ${side}×${side}. Look for a stray tile far from the rest.`);
  }
  if (left > right) throw map.error('the map has no cells', 'Paint some tiles.');
  // Where it fits, a cell keeps the coordinates that Tiled shows.
  const x = left > 0 && right <= side ? 0 : left;
  const y = top > 0 && bottom <= side ? 0 : top;
  return { x, y, width: right - x, height: bottom - y };
}

export const SURFACES: Partial<Record<LayerRole, Surface>> = {
  walls: 'wall',
  floor: 'floor',
  ceiling: 'ceiling',
  doors: 'panel',
};

/** Which surface of a cell a tile or object is, if any. */
export function surfaceOf(
  role: LayerRole | undefined,
  properties: Properties,
  stamp?: Stamp,
): Surface | undefined {
  const surface = role && SURFACES[role];
  if (surface === 'ceiling') return surface;
  if (properties.get('panel')?.value === false) return surface === 'panel' ? 'wall' : surface;
  // A floor whose panel has a texture of its own stays a floor.
  const hasOwnPanel = properties.has('panel.texture') && surface === 'floor';
  const isDoor = stamp && roleOfName(stamp.tileset.name) === 'doors';
  if (isDoor || (isSet(properties, 'panel') && !hasOwnPanel)) return 'panel';
  return properties.get('wall')?.value === true ? 'wall' : surface;
}

/** Whether a piece has a tile, or a property that gives its surface a texture. */
export function hasTexture({ stamp, surface, properties }: Piece): boolean {
  const key = surface === 'panel' ? 'panel.texture' : surface;
  const isTexture = ([name, { value }]: [string, Part]): boolean =>
    (name === key || name.startsWith(`${key}.`)) && typeof value !== 'boolean';
  return stamp !== undefined || [...properties].some(isTexture);
}
