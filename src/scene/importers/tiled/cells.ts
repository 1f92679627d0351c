// The grid, as the layers are laid on it one by one.

import { LIMITS } from '../../../limits.ts';
import type { Area } from './chunks.ts';
import type { Layer } from './layers.ts';
import type { Part } from './part.ts';
import type { Properties } from './properties.ts';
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

  fill(piece: Piece, { x, y, width, height }: Area): void {
    const { area } = this;
    const [right, bottom] = [
      Math.min(x + width, area.x + area.width),
      Math.min(y + height, area.y + area.height),
    ];
    for (let j = Math.max(y, area.y); j < bottom; j++) {
      for (let i = Math.max(x, area.x); i < right; i++) this.lay(piece, i, j);
    }
  }

  fillFloorless(wall: Piece): void {
    const results = [...this.stacks].map((stack, id) =>
      stack.floor || stack.wall || stack.panel ? id : this.stacked(wall, id),
    );
    for (let index = 0; index < this.ids.length; index++) this.ids[index] = results[this.ids[index]];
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
      if (below[piece.surface]) this.covering.add(piece);
      result = this.stacks.push({ ...below, [piece.surface]: piece }) - 1;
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
