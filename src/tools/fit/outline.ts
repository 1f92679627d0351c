// Finds the tops and bottoms of the walls in a screenshot. Colours are classified as ceiling, wall or floor, and each
// column is cut where that classification fits best. The two steps alternate, so they adapt to the screenshot's own
// shading and bugs.

import type { Bitmap, Color } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import type { Picture, Scene, TextureId } from '../../render/model/scene.ts';

export const OUTLINE_COLUMNS = 96;
/** The screenshot is read as if it were this tall. */
export const OUTLINE_ROWS = 240;
/** A wall's scale is the rows that one tile of it covers. Any greater than this fills its column. */
export const MOST_SCALE = 255;

/** For each column and then each scale: how badly a wall of that scale fits there, from 0 to 1. */
export type Outline = Float32Array;

/** The row that looks straight ahead, and how far walls reach above and below eye height. */
export interface Horizon {
  readonly row: number;
  readonly above: number;
  readonly below: number;
}

const [CEILING, WALL, FLOOR] = [0, 1, 2];
const COLORS = 1 << 15;
const LEFT_OUT = -1;
const PASSES = 5;
/** A colour that is as common in walls as elsewhere is taken for wall: a near wall fills the outer rows too. */
const WALL_BIAS = 1.5;

const colorIndex = (red: number, green: number, blue: number): number =>
  ((red >> 3) << 10) | ((green >> 3) << 5) | (blue >> 3);

/** The first guess at the colours is from `scene`'s textures, or else from the middle and outer rows. */
export function findOutline(screenshot: Bitmap, horizon: Horizon, scene?: Scene): Outline {
  const colors = sampleColumns(screenshot);
  const outline = new Float32Array(OUTLINE_COLUMNS * (MOST_SCALE + 1));
  let counts = scene ? countTextures(scene) : countLikelyColors(screenshot, colors, horizon);
  for (let round = 0; round < PASSES; round++) {
    const scales = cutColumns(colors, counts, horizon, outline);
    counts = countColors(colors, (column, row) => {
      const rise = (horizon.row - row - 0.5) / scales[column];
      return rise > horizon.above ? CEILING : rise < -horizon.below ? FLOOR : WALL;
    });
  }
  return outline;
}

/**
 * The row edge that the walls are centred on, if most columns agree. That is the horizon when the eye is halfway up the
 * walls. It needs a plain floor and ceiling.
 */
export function findHorizon(screenshot: Bitmap): number | undefined {
  const { width, height, data } = screenshot;
  const runFrom = (first: number, step: number): number => {
    const isLikeFirst = (at: number): boolean =>
      [0, 1, 2, 3].every((channel) => Math.abs(data[at + channel] - data[first + channel]) <= 3);
    let rows = 1;
    while (rows < height && isLikeFirst(first + rows * step * width * 4)) rows++;
    return rows;
  };
  const middles: number[] = [];
  for (let column = 0; column < OUTLINE_COLUMNS; column++) {
    const x = Math.floor(((column + 0.5) * width) / OUTLINE_COLUMNS);
    const [above, below] = [runFrom(x * 4, 1), runFrom(((height - 1) * width + x) * 4, -1)];
    // A short run is part of a wall that reaches the edge of the frame.
    if (Math.min(above, below) > height / 20 && above + below < height)
      middles.push((above + height - below) / 2);
  }
  const median = middles.sort((one, other) => one - other)[middles.length >> 1];
  const agreeing = middles.filter((middle) => Math.abs(middle - median) <= 1.5).length;
  return agreeing >= Math.max(OUTLINE_COLUMNS / 8, 0.7 * middles.length) ? median : undefined;
}

/** Where the screenshot's bytes are for a column and row of the outline. */
function sampleAt({ width, height }: Bitmap, column: number, row: number): number {
  const x = Math.floor(((column + 0.5) * width) / OUTLINE_COLUMNS);
  return (Math.floor(((row + 0.5) * height) / OUTLINE_ROWS) * width + x) * 4;
}

function sampleColumns(screenshot: Bitmap): Int32Array {
  const { data } = screenshot;
  return Int32Array.from({ length: OUTLINE_COLUMNS * OUTLINE_ROWS }, (_, index) => {
    const at = sampleAt(screenshot, Math.floor(index / OUTLINE_ROWS), index % OUTLINE_ROWS);
    return data[at + 3] ? colorIndex(data[at], data[at + 1], data[at + 2]) : LEFT_OUT;
  });
}

/** How often each colour is in each part, and then the part's total. */
type Counts = Float32Array[];

const noCounts = (): Counts => [CEILING, WALL, FLOOR].map(() => new Float32Array(COLORS + 1));

function countColors(colors: Int32Array, partOf: (column: number, row: number) => number): Counts {
  const counts = noCounts();
  for (let at = 0; at < colors.length; at++) {
    const part = partOf(Math.floor(at / OUTLINE_ROWS), at % OUTLINE_ROWS);
    if (part === LEFT_OUT || colors[at] === LEFT_OUT) continue;
    counts[part][colors[at]]++;
    counts[part][COLORS]++;
  }
  return counts;
}

/**
 * Assumes that the middle rows are wall, and that the outer rows and any smooth gradient from them are ceiling and
 * floor.
 */
function countLikelyColors(screenshot: Bitmap, colors: Int32Array, horizon: Horizon): Counts {
  const [outer, middle] = [12, 10];
  const isWithin = (one: number, other: number, levels: number): boolean =>
    [0, 1, 2].every(
      (channel) => Math.abs(screenshot.data[one + channel] - screenshot.data[other + channel]) <= levels,
    );
  const runFrom = (column: number, first: number, step: number): number => {
    for (let rows = 1; rows < OUTLINE_ROWS / 2; rows++) {
      const row = first + rows * step;
      const at = sampleAt(screenshot, column, row);
      const isSmooth =
        isWithin(at, sampleAt(screenshot, column, row - step), 6) &&
        isWithin(at, sampleAt(screenshot, column ^ 1, row), 2);
      if (!isSmooth) return Math.max(rows, outer);
    }
    // What runs on to the middle is a plain wall.
    return outer;
  };
  const runs = Array.from({ length: OUTLINE_COLUMNS }, (_, column) => [
    runFrom(column, 0, 1),
    runFrom(column, OUTLINE_ROWS - 1, -1),
  ]);
  return countColors(colors, (column, row) => {
    if (row < runs[column][0]) return CEILING;
    if (row >= OUTLINE_ROWS - runs[column][1]) return FLOOR;
    return Math.abs(row + 0.5 - horizon.row) < middle ? WALL : LEFT_OUT;
  });
}

function countTextures({ tiles, textures, sky }: Scene): Counts {
  const counts = noCounts();
  const parts: (TextureId | undefined)[][] = [
    tiles.map(({ ceiling }) => ceiling ?? sky),
    tiles.flatMap(({ wall, panel }) => [...Object.values(wall ?? {}), panel?.texture]),
    tiles.map(({ floor }) => floor),
  ];
  for (const [part, ids] of parts.entries()) {
    const pictures = [...new Set(ids)].flatMap((id) => (id === undefined ? [] : textures[id].picture));
    for (const [red, green, blue] of pictures.flatMap(someTexels)) {
      // A texel may appear darkened by any amount, but is most likely at full brightness.
      for (let shade = 16; shade > 2; shade--) {
        const weight = shade === 16 ? 8 : 1;
        counts[part][colorIndex((red * shade) >> 4, (green * shade) >> 4, (blue * shade) >> 4)] += weight;
        counts[part][COLORS] += weight;
      }
    }
  }
  return counts;
}

function someTexels({ bitmap, x, y, width, height }: Picture): Color[] {
  const side = 23;
  return Array.from({ length: side * side }, (_, index) => {
    const column = x + Math.floor(((index % side) * width) / side);
    const at = ((y + Math.floor((Math.floor(index / side) * height) / side)) * bitmap.width + column) * 4;
    return [bitmap.data[at], bitmap.data[at + 1], bitmap.data[at + 2]];
  });
}

/** Fills `outline`, and returns each column's best scale. */
function cutColumns(colors: Int32Array, counts: Counts, horizon: Horizon, outline: Outline): number[] {
  const share = (part: number, color: number): number =>
    counts[part][color] / (counts[part][COLORS] + 1) + 1e-4;
  /** The votes for wall in the rows above each. */
  const votes = new Float32Array(OUTLINE_ROWS + 1);
  const votesAbove = (row: number): number => votes[clamp(Math.round(row), 0, OUTLINE_ROWS)];
  const scores = new Float32Array(MOST_SCALE + 1);
  return Array.from({ length: OUTLINE_COLUMNS }, (_, column) => {
    for (let row = 0; row < OUTLINE_ROWS; row++) {
      const color = colors[column * OUTLINE_ROWS + row];
      votes[row + 1] = votes[row];
      if (color === LEFT_OUT) continue;
      const [wall, other] = [
        WALL_BIAS * share(WALL, color),
        share(row < horizon.row ? CEILING : FLOOR, color),
      ];
      votes[row + 1] += (wall - other) / (wall + other);
    }
    let best = 1;
    for (let scale = 0; scale <= MOST_SCALE; scale++) {
      scores[scale] =
        votesAbove(horizon.row + scale * horizon.below) - votesAbove(horizon.row - scale * horizon.above);
      if (scale > 0 && scores[scale] >= scores[best]) best = scale;
    }
    for (let scale = 0; scale <= MOST_SCALE; scale++) {
      // Relative to the wall's size, and bounded, so that a column under an overlay cannot outvote the rest.
      const loss = (scores[best] - scores[scale]) / (best + 20);
      outline[column * (MOST_SCALE + 1) + scale] = loss / (loss + 0.15);
    }
    return best;
  });
}
