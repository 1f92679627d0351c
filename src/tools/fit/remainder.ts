// Sorts out the pixels that still differ once a view is found: overlays, a wrong floor or ceiling, or wrong walls.

import type { Rectangle, Size } from '../../base/bitmap.ts';
import { columnAndRow } from '../../base/math/cells.ts';
import { sum } from '../../base/math/lists.ts';
import { blockSide } from './match.ts';
import { countByPart, isWall, PLANE_PARTS, wallTotal } from './parts.ts';

export interface Remainder {
  /** The share of the frame that differs. */
  readonly share: number;
  /** Boxes that are likely a minimap, a weapon or a crosshair. */
  readonly overlays: readonly Rectangle[];
  /** The floor and the ceiling, if they differ widely. */
  readonly wrongPlanes: readonly number[];
  /** Whether almost nothing else differs. */
  readonly areWallsRight: boolean;
  /** Whether so little differs, and only on walls, that it may be rounding. */
  readonly isSlight?: boolean;
}

const MOST_OVERLAYS = 4;
/** The share of a frame that may differ where its walls count as right. */
const STRAYS = 0.003;

export function sortRemainder(marks: Uint8Array, parts: Uint8Array, size: Size): Remainder {
  const [areas, marked] = [countByPart(parts), countByPart(parts, marks)];
  const share = sum(marked) / marks.length;
  const isSlight = share < STRAYS && wallTotal(marked) > 0.9 * sum(marked);
  const allOverlays = findOverlays(marks, parts, size);
  if (allOverlays.length > 0)
    return { share, overlays: allOverlays, wrongPlanes: [], areWallsRight: true, isSlight };
  const wrongPlanes = PLANE_PARTS.filter((part) => marked[part] > areas[part] / 4);
  // A wall's rounded edge shows the plane beside it, so it is wrong too.
  const isAtWrongPlane = (pixel: number): boolean =>
    wrongPlanes.includes(parts[pixel]) ||
    wrongPlanes.includes(parts[pixel - 2 * size.width]) ||
    wrongPlanes.includes(parts[pixel + 2 * size.width]);
  const rest =
    wrongPlanes.length > 0 ? marks.map((mark, pixel) => Number(mark && !isAtWrongPlane(pixel))) : marks;
  const overlays = wrongPlanes.length > 0 ? findOverlays(rest, parts, size) : [];
  const others = countByPart(parts, rest);
  const isClean = sum(others) < STRAYS * marks.length && wallTotal(others) < wallTotal(areas) / 20;
  return { share, overlays, wrongPlanes, areWallsRight: isClean || overlays.length > 0, isSlight };
}

/**
 * Whether a box lies almost wholly on walls, where an overlay cannot be told from a bug. A box does not count in the usual
 * place of a minimap, a weapon or a crosshair: a corner, the middle of the bottom, or the very centre.
 */
export function coversWall(box: Rectangle, parts: Uint8Array, size: Size): boolean {
  const margin = 2 * blockSide(size);
  const [left, right] = [box.x, size.width - box.x - box.width];
  const [top, bottom] = [box.y, size.height - box.y - box.height];
  const isInCorner = Math.min(left, right) <= margin && Math.min(top, bottom) <= margin;
  const isCentred = Math.abs(left - right) <= margin && (bottom === 0 || Math.abs(top - bottom) <= margin);
  if (isInCorner || isCentred) return false;
  let walls = 0;
  for (let y = box.y; y < box.y + box.height; y++)
    for (let x = box.x; x < box.x + box.width; x++) if (isWall(parts[y * size.width + x])) walls++;
  return walls > 0.9 * box.width * box.height;
}

/** Finds a few small boxes, at an edge or in the middle, that hold nearly all the marks and hide little of the view. */
function findOverlays(mask: Uint8Array, parts: Uint8Array, size: Size): Rectangle[] {
  const { width, height } = size;
  const block = blockSide(size);
  let boxes: { left: number; top: number; right: number; bottom: number; pixels: number }[] = [];
  for (let from = mask.indexOf(1); from >= 0 && boxes.length < 100; ) {
    const [left, top] = columnAndRow(from, width);
    let pixels = 1;
    while (left + pixels < width && mask[from + pixels]) pixels++;
    const box = { left, top, right: left + pixels, bottom: top + 1, pixels };
    const gap = 3 * block;
    from = mask.indexOf(1, from + pixels);
    boxes = boxes.filter((other) => {
      if (other.left > box.right + gap || box.left > other.right + gap || top > other.bottom + gap)
        return true;
      box.left = Math.min(box.left, other.left);
      box.top = Math.min(box.top, other.top);
      box.right = Math.max(box.right, other.right);
      box.pixels += other.pixels;
      return false;
    });
    boxes.push(box);
  }
  const large = boxes.filter(({ pixels }) => pixels > mask.length / 4000);
  const isPlaced = large.every(({ left, top, right, bottom }) => {
    const isCentred = Math.abs(left + right - width) + Math.abs(top + bottom - height) < 2 * block;
    const isAtHorizon = top < 0.58 * height && bottom > 0.42 * height;
    return isCentred || (!isAtHorizon && Math.min(top, height - bottom) < height / 10);
  });
  const regions = large.map(({ left, top, right, bottom }) => {
    const [x, y] = [Math.max(left - block, 0), Math.max(top - block, 0)];
    return { x, y, width: Math.min(right + block, width) - x, height: Math.min(bottom + block, height) - y };
  });
  const isFew = boxes.length <= 3 * MOST_OVERLAYS && regions.length > 0 && regions.length <= MOST_OVERLAYS;
  const isSmall = sum(regions.map((region) => region.width * region.height)) < 0.35 * mask.length;
  return isPlaced && isFew && isSmall && hidesLittle(regions, parts, size) ? regions : [];
}

/**
 * Whether ignoring the regions would leave enough to judge: most of every part, nearly all of the walls, and some wall
 * in every column. Otherwise a bug could be ignored as an overlay.
 */
function hidesLittle(regions: readonly Rectangle[], parts: Uint8Array, { width, height }: Size): boolean {
  const isHidden = new Uint8Array(parts.length);
  for (const region of regions)
    for (let y = region.y; y < region.y + region.height; y++)
      isHidden.fill(1, y * width + region.x, y * width + region.x + region.width);
  const [walls, hiddenWalls] = [new Uint32Array(width), new Uint32Array(width)];
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      if (!isWall(parts[pixel])) continue;
      walls[x]++;
      hiddenWalls[x] += isHidden[pixel];
    }
  }
  const [areas, hidden] = [countByPart(parts), countByPart(parts, isHidden)];
  return (
    hidden.every((count, part) => count <= areas[part] / 2) &&
    wallTotal(hidden) <= wallTotal(areas) / 5 &&
    hiddenWalls.every((count, x) => count <= 0.75 * walls[x])
  );
}
