// Which part of the level a map shows, and where on the sheet.

import type { Rectangle } from '../../../base/bitmap.ts';
import { GridcastError } from '../../../base/errors.ts';
import { clamp } from '../../../base/math/clamp.ts';
import type { Grid, Pose } from '../../../render/model/scene.ts';
import type { Point, Sheet } from './sheet.ts';

/** By default, the map's longer side fits in this many pixels. */
const DEFAULT_SIDE = 1024;
const LARGEST_DEFAULT_CELL = 64;
/** The image grows to include a camera that is off the map by up to this many cells, or by the map's own size. */
const NEARBY = 16;

export interface Plot {
  readonly sheet: Sheet;
  /** The cells shown. Some may be off the map. */
  readonly cells: Rectangle;
  /** The pixels that show them. */
  readonly area: Rectangle;
  /** Pixels per cell. */
  readonly cellSize: number;
}

export function toSheet({ cells, area, cellSize }: Plot, x: number, y: number): Point {
  return [area.x + (x - cells.x) * cellSize, area.y + (y - cells.y) * cellSize];
}

export function contains({ x: left, y: top, width, height }: Rectangle, x: number, y: number): boolean {
  return x >= left && y >= top && x <= left + width && y <= top + height;
}

/** The whole map, extended to include the camera unless that is far away. */
export function defaultCells({ width, height }: Grid, { x, y }: Pose): Rectangle {
  const margin = Math.max(width, height, NEARBY);
  const near = { x: -margin, y: -margin, width: width + 2 * margin, height: height + 2 * margin };
  if (!contains(near, x, y)) return { x: 0, y: 0, width, height };
  const [left, top] = [x, y].map((at) => (at > 0 ? 0 : Math.floor(at) - 1));
  const end = (at: number, side: number): number => (at < side ? side : Math.floor(at) + 2);
  return { x: left, y: top, width: end(x, width) - left, height: end(y, height) - top };
}

/** The part of `crop` that lies within `whole`. */
export function cropped(whole: Rectangle, crop: Rectangle): Rectangle {
  const [left, top] = [Math.max(whole.x, crop.x), Math.max(whole.y, crop.y)];
  const [right, bottom] = [whole.x + whole.width, whole.y + whole.height];
  const width = Math.min(right, crop.x + crop.width) - left;
  const height = Math.min(bottom, crop.y + crop.height) - top;
  if (width > 0 && height > 0) return { x: left, y: top, width, height };
  throw new GridcastError({
    code: 'out-of-range',
    cause: `the crop from cell (${crop.x}, ${crop.y}) is outside the map`,
    remedy: `Give x,y,width,height in cells, with x from ${whole.x} to ${right - 1} and y from ${whole.y} to ${bottom - 1}.`,
  });
}

export function defaultCellSize({ width, height }: Rectangle): number {
  return clamp(Math.floor(DEFAULT_SIDE / Math.max(width, height)), 1, LARGEST_DEFAULT_CELL);
}
