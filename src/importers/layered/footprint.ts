// Which cells a tile or an object covers, and which part of a tile each cell shows.

import type { Rectangle } from '../../base/bitmap.ts';
import { type Entries, given } from '../../base/entries.ts';
import type { PlacedTile, Stamp } from './model.ts';

/** How far from a grid line, in cells, the edge of a dragged rectangle may be. */
export const SLACK = 0.125;
/** Less than a pixel of any tile, and more than any rounding error. */
const HAIR = 1e-6;

/** By flip bits. An editor swaps x and y first and then mirrors; a texture flips first and then turns. */
export const TURNS = [
  {},
  { flip: 'y', rotate: 90 },
  { flip: 'y' },
  { rotate: 270 },
  { flip: 'x' },
  { rotate: 90 },
  { rotate: 180 },
  { flip: 'x', rotate: 90 },
] as const;

/** One cell's share of a tile. */
export interface Share {
  readonly x: number;
  readonly y: number;
  readonly placed: PlacedTile;
  /** Whether the tile only reaches into the cell, which is not one of those that it fills. */
  readonly isOverhang: boolean;
}

/** The cells whose centres a box covers. One that is thin, like a door, fills the cell that holds its own centre. */
export function cellsOf(box: Rectangle): Rectangle {
  const span = (start: number, length: number): [number, number] =>
    length < 1 + SLACK
      ? [Math.floor(start + length / 2), 1]
      : [Math.round(start), Math.round(start + length) - Math.round(start)];
  const [[x, width], [y, height]] = [span(box.x, box.width), span(box.y, box.height)];
  return { x, y, width, height };
}

export function contains(outer: Rectangle, { x, y, width, height }: Rectangle): boolean {
  return (
    x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height
  );
}

export function anyOverlap(areas: readonly Rectangle[]): boolean {
  const sorted = areas.toSorted((a, b) => a.y - b.y);
  return sorted.some(({ x, y, width, height }, index) => {
    for (let next = index + 1; sorted[next]?.y < y + height; next++)
      if (sorted[next].x < x + width && x < sorted[next].x + sorted[next].width) return true;
    return false;
  });
}

/** Where a tile lies as a wall, floor or ceiling. One that is smaller than its slot is stretched to fill it. */
export function surfaceBox({ box, slot }: Stamp): Rectangle {
  const { x, width } = box.width < slot.width ? slot : box;
  const { y, height } = box.height < slot.height ? slot : box;
  return { x, y, width, height };
}

/** Cuts a tile that is drawn in `box` along the grid lines. */
export function cutToCells(placed: PlacedTile, box: Rectangle): Share[] {
  const filled = cellsOf(box);
  const shares: Share[] = [];
  for (let y = Math.floor(box.y + HAIR); y < box.y + box.height - HAIR; y++) {
    for (let x = Math.floor(box.x + HAIR); x < box.x + box.width - HAIR; x++) {
      const [width, height] = [1 / box.width, 1 / box.height];
      const part = { x: (x - box.x) * width, y: (y - box.y) * height, width, height };
      const isWhole = [part.x, part.y, width - 1, height - 1].every((gap) => Math.abs(gap) < HAIR);
      const isOverhang = !contains(filled, { x, y, width: 1, height: 1 });
      shares.push({ x, y, placed: isWhole ? placed : { ...placed, part }, isOverhang });
    }
  }
  return shares;
}

/** A tile's size in pixels, once it is flipped. */
export function sizeOf({ cutout: { width, height }, flips }: PlacedTile): [number, number] {
  return flips & 1 ? [height, width] : [width, height];
}

/** The pixels of its image that a tile shows, and the transparent ones that fill the rest of its cell. */
export function cropOf(placed: PlacedTile): { rect?: readonly number[]; pad?: number[] } {
  const { cutout, flips, part } = placed;
  if (!part) return { rect: cutout.rect };
  const crop = (start: number, length: number, size: number, isMirrored: unknown): number[] => {
    const [near, far] = [Math.round(start * size), Math.round((start + length) * size)];
    const from = Math.min(Math.max(near, 0), size - 1);
    const to = Math.max(Math.min(far, size), from + 1);
    return [isMirrored ? size - to : from, to - from, Math.max(-near, 0), Math.max(far - size, 0)];
  };
  const [across, down] = sizeOf(placed);
  const [x, width, left, right] = crop(part.x, part.width, across, flips & 4);
  const [y, height, top, bottom] = crop(part.y, part.height, down, flips & 2);
  const [originX, originY] = cutout.rect ?? [0, 0];
  const pad = [left, top, right, bottom];
  return {
    rect: flips & 1 ? [originX + y, originY + x, height, width] : [originX + x, originY + y, width, height],
    pad: pad.some(Boolean) ? pad : undefined,
  };
}

/** A tile as a scene's image texture. `file` is the scene's path to its image. */
export function imageTexture(placed: PlacedTile, file: string): Entries {
  const { cutout, flips, tint, opacity } = placed;
  const { rect, pad } = cropOf(placed);
  return given({ file, rect, ...TURNS[flips], pad, transparent: cutout.transparent, tint, opacity });
}

/** Where a sprite that is drawn in `box` stands: a tall one at the centre of the square at its base. */
export function footOf({ x, y, width, height }: Rectangle): { x: number; y: number } {
  return { x: x + width / 2, y: y + height - Math.min(width, height) / 2 };
}
