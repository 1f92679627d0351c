// Ambient occlusion: how much of a point's light the boxes and sprites around it leave. docs/light.md has the rule.

import { columnAndRow } from '../../base/math/cells.ts';
import { clamp } from '../../base/math/clamp.ts';
import type { Block } from '../level/blocks.ts';
import type { Level } from '../level/level.ts';
import { GROUND, TOP, UNDERSIDE } from '../level/surface-id.ts';
import { tileIndexAt } from '../model/layout.ts';
import type { FrameState, Sprite } from '../model/scene.ts';
import { atEachPoint, evenShades } from './bake.ts';
import type { Patch } from './patches.ts';

/** In tiles. It is less than 1, so only the eight cells around a surface's own can darken it. */
const REACH = 0.75;
/** A sprite's shade has a radius of this share of its width, within these bounds. */
const RADIUS_TO_WIDTH = 0.75;
const LEAST_RADIUS = 0.5;
const MOST_RADIUS = 1;
/** How much of the light a sprite takes from the point that it stands on. */
const SPRITE_SHADE = 0.85;

/** The share of the space around a point that lies less than `distance` past it on one axis. Nearer space counts for more. */
function shareUpTo(distance: number): number {
  const rest = Math.max(0, 1 - Math.abs(distance) / REACH);
  return distance < 0 ? (rest * rest) / 2 : 1 - (rest * rest) / 2;
}

/** The same for the space in front of a surface, whose normal has this part along the axis. */
function shareInFront(distance: number, normal: number): number {
  const share = shareUpTo(distance);
  return normal === 0 ? share : clamp(normal > 0 ? 2 * share - 1 : 2 * share, 0, 1);
}

/** The share of the heights around `z` that a cell's boxes fill. Ground has no bottom, and a ceiling no far side. */
function filledAround({ ground, ceiling }: Block, z: number, normal: number): number {
  const below = ground ? shareInFront(ground.top - z, normal) : 0;
  if (!ceiling) return below;
  const above = Math.min(1 - shareInFront(ceiling.bottom - z, normal), shareInFront(ceiling.top - z, normal));
  return Math.min(1, below + above);
}

/** The share of the space in front of a point that boxes fill. The point is in or on cell (i, j). */
function filledAt(
  { grid, blocks }: Level,
  i: number,
  j: number,
  point: Float64Array,
  normal: readonly number[],
): number {
  const between = (axis: number, line: number): number =>
    shareInFront(line + 1 - point[axis], normal[axis]) - shareInFront(line - point[axis], normal[axis]);
  let filled = 0;
  for (let row = j - 1; row <= j + 1; row++) {
    for (let column = i - 1; column <= i + 1; column++) {
      const inCell = filledAround(blocks[tileIndexAt(grid, column, row)], point[2], normal[2]);
      if (inCell > 0) filled += between(1, row) * between(0, column) * inCell;
    }
  }
  return filled;
}

function radiusOf(width: number): number {
  return clamp(RADIUS_TO_WIDTH * width, LEAST_RADIUS, MOST_RADIUS);
}

/** Visits the cells whose ground a sprite may darken. */
export function forEachCellUnder(
  { grid, scene }: Level,
  sprite: Sprite | undefined,
  visit: (cell: number) => void,
): void {
  if (!sprite || sprite.blend === 'add' || scene.textures[sprite.views[0]].glows) return;
  const { x, y } = sprite;
  const radius = radiusOf(sprite.width);
  for (let j = Math.max(0, Math.floor(y - radius)); j < Math.min(grid.height, y + radius); j++)
    for (let i = Math.max(0, Math.floor(x - radius)); i < Math.min(grid.width, x + radius); i++)
      visit(j * grid.width + i);
}

/** Visits, some more than once, the cells whose floor or ceiling may be darkened unevenly while no sprite has moved. */
export function forEachUnevenCell(level: Level, visit: (cell: number) => void): void {
  const { width, height, cells } = level.grid;
  for (const sprite of level.sprites) forEachCellUnder(level, sprite, visit);
  for (let j = 0, cell = 0; j < height; j++) {
    for (let i = 0; i < width; i++, cell++) {
      const isInside = i > 0 && j > 0 && i < width - 1 && j < height - 1;
      if (isInside && cells[cell] === cells[cell + 1] && cells[cell] === cells[cell + width]) continue;
      for (let row = Math.max(0, j - 1); row < Math.min(height, j + 2); row++)
        for (let column = Math.max(0, i - 1); column < Math.min(width, i + 2); column++)
          visit(row * width + column);
    }
  }
}

/** From 0 to 1, on a point of the ground. */
function shadeUnder({ x, y, z, width, height }: Sprite, point: Float64Array): number {
  const [east, south] = [x - point[0], y - point[1]];
  const radius = radiusOf(width);
  const nearness = Math.max(0, 1 - (east * east + south * south) / (radius * radius));
  const lowness = z + height > point[2] ? clamp(1 - (z - point[2]) / REACH, 0, 1) : 0;
  // The light map is too coarse for a smaller shade, so a small sprite's is fainter instead.
  return SPRITE_SHADE * Math.min(1, width / LEAST_RADIUS) * nearness * nearness * lowness;
}

export class Occlusion {
  /** By cell: the sprites that may darken its ground. */
  private readonly sprites = new Map<number, Sprite[]>();
  private moved: NonNullable<FrameState['sprites']> = new Map();
  /** By cell: what to call when those sprites change. */
  private readonly forgets = new Map<number, Map<object, () => void>>();

  constructor(
    private readonly level: Level,
    private readonly strength: number,
  ) {
    for (const sprite of level.sprites) this.add(sprite);
  }

  /** Forgets what was baked under the sprites that differ in this frame. */
  update(moved: FrameState['sprites'] = new Map()): void {
    for (const index of new Set([...this.moved.keys(), ...moved.keys()])) {
      const [before, now] = [this.moved, moved].map((some) =>
        some.has(index) ? some.get(index) : this.level.sprites[index],
      );
      if (before === now) continue;
      this.remove(before);
      this.add(now);
    }
    this.moved = new Map(moved);
  }

  /** The sprites that may darken a face. */
  spritesOn(cell: number, kind: number, face: number): readonly Sprite[] {
    return (kind === GROUND && face === TOP && this.sprites.get(cell)) || [];
  }

  /** `forget` is called once they change. It replaces what the same `owner` gave for that face before. */
  watch(cell: number, kind: number, face: number, owner: object, forget: () => void): void {
    if (kind === GROUND && face === TOP)
      this.forgets.set(cell, (this.forgets.get(cell) ?? new Map()).set(owner, forget));
  }

  /** `shade` times what is left of the light, at each point of a patch on that face. */
  shadesOn(patch: Patch, cell: number, kind: number, face: number, shade: number): number[] {
    if (kind === GROUND && face === UNDERSIDE) return evenShades(shade);
    const [i, j] = columnAndRow(cell, this.level.grid.width);
    const sprites = this.spritesOn(cell, kind, face);
    return atEachPoint(patch, (point) => {
      const open = 1 - filledAt(this.level, i, j, point, patch.normal as readonly number[]);
      let darkest = 0;
      for (const sprite of sprites) darkest = Math.max(darkest, shadeUnder(sprite, point));
      return shade * (1 - this.strength * (1 - open * open * (1 - darkest)));
    });
  }

  private add(sprite: Sprite | undefined): void {
    forEachCellUnder(this.level, sprite, (cell) => {
      const near = this.sprites.get(cell);
      if (near) near.push(sprite as Sprite);
      else this.sprites.set(cell, [sprite as Sprite]);
      this.forgetGround(cell);
    });
  }

  private remove(sprite: Sprite | undefined): void {
    forEachCellUnder(this.level, sprite, (cell) => {
      const near = this.sprites.get(cell) as Sprite[];
      near.splice(near.lastIndexOf(sprite as Sprite), 1);
      this.forgetGround(cell);
    });
  }

  private forgetGround(cell: number): void {
    for (const forget of this.forgets.get(cell)?.values() ?? []) forget();
    this.forgets.delete(cell);
  }
}
