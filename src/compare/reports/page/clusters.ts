// Groups a diff image's differing pixels into clusters, so that each can be marked and visited.

import type { Rectangle } from '../../../base/bitmap.ts';

export interface Cluster extends Rectangle {
  /** Small boxes that between them hold its pixels. */
  readonly parts: readonly Rectangle[];
}

/** The image is cut into square cells, at most this many a side, which bounds the number of clusters. */
const MOST_CELLS = 64;
const SMALLEST_CELL = 8;
/** A diff image is grey but for the differing pixels, whose red exceeds their green by far more than this. */
const REDNESS = 100;

/** The clusters, from the top down. `bounds` is the box around all the differing pixels. */
export function findClusters(diff: HTMLImageElement, bounds: Rectangle): Cluster[] {
  const longest = Math.max(diff.naturalWidth, diff.naturalHeight);
  const cell = Math.max(Math.ceil(longest / MOST_CELLS), SMALLEST_CELL);
  // A row of cells at a time, since a browser rejects a canvas as large as the largest frames.
  const canvas = new OffscreenCanvas(bounds.width, cell);
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  const rows: (Rectangle | undefined)[][] = [];
  for (let top = 0; top < bounds.height; top += cell) {
    context.drawImage(diff, -bounds.x, -bounds.y - top);
    const band = context.getImageData(0, 0, bounds.width, Math.min(cell, bounds.height - top));
    const row: (Rectangle | undefined)[] = [];
    for (let left = 0; left < bounds.width; left += cell) {
      const box = redBox(band, left, Math.min(left + cell, bounds.width));
      row.push(box && { ...box, x: bounds.x + box.x, y: bounds.y + top + box.y });
    }
    rows.push(row);
  }
  return joinNeighbours(rows, cell / 2).sort((a, b) => a.y - b.y || a.x - b.x);
}

/** The box around the red pixels in the columns from `start` up to `end`. */
function redBox({ data, width, height }: ImageData, start: number, end: number): Rectangle | undefined {
  let [left, right, top, bottom] = [end, -1, height, -1];
  for (let y = 0; y < height; y++) {
    for (let x = start, at = (y * width + start) * 4; x < end; x++, at += 4) {
      if (data[at] - data[at + 1] < REDNESS) continue;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = y;
    }
  }
  return right < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** A flood fill over the cells, which joins boxes that are at most `gap` apart. It empties `rows`. */
function joinNeighbours(rows: (Rectangle | undefined)[][], gap: number): Cluster[] {
  const clusters: Cluster[] = [];
  for (const [row, boxes] of rows.entries()) {
    for (const [column, first] of boxes.entries()) {
      if (!first) continue;
      boxes[column] = undefined;
      const members = [{ row, column, box: first }];
      for (const member of members) {
        for (let j = member.row - 1; j <= member.row + 1; j++) {
          for (let i = member.column - 1; i <= member.column + 1; i++) {
            const box = rows[j]?.[i];
            if (!box || gapBetween(box, member.box) > gap) continue;
            rows[j][i] = undefined;
            members.push({ row: j, column: i, box });
          }
        }
      }
      const parts = members.map(({ box }) => box);
      clusters.push({ ...parts.reduce(union), parts });
    }
  }
  return clusters;
}

function gapBetween(a: Rectangle, b: Rectangle): number {
  const { width, height } = union(a, b);
  return Math.max(width - a.width - b.width, height - a.height - b.height);
}

function union(a: Rectangle, b: Rectangle): Rectangle {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const [right, bottom] = [Math.max(a.x + a.width, b.x + b.width), Math.max(a.y + a.height, b.y + b.height)];
  return { x, y, width: right - x, height: bottom - y };
}
