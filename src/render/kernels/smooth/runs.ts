// A quicker way still to paint a column whose texels are taller than its rows. A box is as tall as a row, so only the one
// row that a texel's upper edge passes through is a mix of two. The rows down to the next edge are a run of one colour.
// Here each lane of a vector is one of four edges.

import { horizon, rowsPerSlope, slopes, strips } from '../frame';
import { LANES, PICTURE_HEIGHT, SHORT_LIST, TAP_LIST } from '../layout';
import {
  clamp,
  DOUBLE_ROUNDER,
  evenLanes,
  firsts,
  lane0,
  lane1,
  lane2,
  lane3,
  loadTwo,
  lowHalves,
  seconds,
} from '../vectors';
import { SIZE, sharesAt } from './boxes';
import * as column from './column';
import { mixFour, mixTwo, pixelsAt } from './mix';
import { along, TEXEL, TEXEL_BITS } from './places';

/** Texels to a row. Shorter runs are no quicker than single rows. */
const MOST_DOWN: f64 = 0.5;
/** A box is never less than one place, so far below this it would be taller than a row. */
const LEAST_DOWN: f64 = 0.001;
/**
 * Rows are found from where their centres should be, and then painted from where rounding puts them. That finds every mix
 * while the two are within a quarter of a place, as they are in a picture of at most this many texels.
 */
const TALLEST_PICTURE: f64 = 512;
/** In rows. With a horizon within this, v stays within the 20 bits of its fixed point. */
const FARTHEST_HORIZON: f64 = 262144;

/** Four edges: the offset of a vector for each of these. */
const ROWS = 0; // whole numbers: the rows that they pass through, counted from the first that is painted
const SHARES = 16; // pairs: those of the box in that row
const EDGE_BYTES = 32;
/** What is written at once. */
const STROKE_ROWS = 2 * LANES;

function roundedDown(value: f64): i32 {
  return <i32>reinterpret<i64>(floor(value) + DOUBLE_ROUNDER);
}

/** The first edge is at row `first`, with its fraction. Those outside the `rows` are moved to their ends. */
function findRows(first: f64, run: f64, rows: i32, edge: usize, end: usize): void {
  const rounder = f64x2.splat(DOUBLE_ROUNDER);
  const twoRuns = f64x2.splat(2 * run);
  let upper = f64x2(first, first + run);
  do {
    const lower = f64x2.add(upper, twoRuns);
    const nearest = evenLanes(f64x2.add(upper, rounder), f64x2.add(lower, rounder));
    v128.store(edge, clamp(nearest, i32x4.splat(0), i32x4.splat(rows)), ROWS);
    upper = f64x2.add(lower, twoRuns);
    edge += EDGE_BYTES;
  } while (edge < end);
}

/** The first edge is the upper one of row `texel` of the picture. `weights` holds each row's w as a double. */
function findShares(texel: i32, weights: usize, edge: usize, end: usize): void {
  let places = i32x4.shl(i32x4.add(i32x4.splat(texel), i32x4(0, 1, 2, 3)), TEXEL_BITS);
  do {
    const upperW = loadTwo(weights + load<usize>(edge, ROWS) * 8, weights + load<usize>(edge, ROWS + 4) * 8);
    const lowerW = loadTwo(
      weights + load<usize>(edge, ROWS + 8) * 8,
      weights + load<usize>(edge, ROWS + 12) * 8,
    );
    const beyond = i32x4.sub(inline.always(column.cornersAt(upperW, lowerW)), places);
    const cornerV = clamp(beyond, i32x4.splat(0), i32x4.splat(<i32>TEXEL - 1));
    v128.store(edge, sharesAt(lowHalves(column.cornerU, cornerV), column.box), SHARES);
    places = i32x4.add(places, i32x4.splat(LANES << TEXEL_BITS));
    edge += EDGE_BYTES;
  } while (edge < end);
}

function stroke(at: usize, pixels: v128): void {
  v128.store(at, pixels);
  v128.store(at, pixels, LANES * 4);
}

/** `above` is the address of the texel above the first edge. No run has more than `longest` rows after its first. */
function paintEdges(
  edge: usize,
  edgesEnd: usize,
  above: usize,
  longest: i32,
  strip: usize,
  end: usize,
  keepsAlpha: bool,
): void {
  const sums = strips + SHORT_LIST;
  const toRight = column.columnBytes;
  const lastStroke = (longest & -STROKE_ROWS) * 4;
  do {
    const shares = v128.load(edge, SHARES);
    const right = firsts(shares);
    const upperLefts = v128.load(above);
    const upperRights = v128.load(above + toRight);
    const lowerLefts = v128.load(above, 4);
    const lowerRights = v128.load(above + toRight, 4);
    inline.always(mixFour(sums, upperLefts, upperRights, lowerLefts, lowerRights, right, seconds(shares)));
    const mixes = inline.always(pixelsAt(sums, keepsAlpha));
    inline.always(mixTwo(sums, lowerLefts, lowerRights, right));
    const colors = inline.always(pixelsAt(sums, keepsAlpha));

    const first = strip + load<usize>(edge, ROWS) * 4;
    const second = strip + load<usize>(edge, ROWS + 4) * 4;
    const third = strip + load<usize>(edge, ROWS + 8) * 4;
    const fourth = strip + load<usize>(edge, ROWS + 12) * 4;
    // From the bottom of the runs up, so that each paints over what the one above it ran over.
    for (let offset = lastStroke; offset > 0; offset -= STROKE_ROWS * 4) {
      stroke(min(first + offset, end), lane0(colors));
      stroke(min(second + offset, end), lane1(colors));
      stroke(min(third + offset, end), lane2(colors));
      stroke(min(fourth + offset, end), lane3(colors));
    }
    stroke(first, lane0(colors));
    stroke(second, lane1(colors));
    stroke(third, lane2(colors));
    stroke(fourth, lane3(colors));
    v128.store32_lane(first, mixes, 0);
    v128.store32_lane(second, mixes, 1);
    v128.store32_lane(third, mixes, 2);
    v128.store32_lane(fourth, mixes, 3);
    above += LANES * 4;
    edge += EDGE_BYTES;
  } while (edge < edgesEnd);
}

function suitsRuns(down: f64, height: f64): bool {
  return (
    down > LEAST_DOWN && down < MOST_DOWN && height <= TALLEST_PICTURE && abs(horizon) < FARTHEST_HORIZON
  );
}

/** Paints rows of the column that was begun last. False if they do not suit runs, and nothing was painted. */
export function paintRuns(picture: usize, row: i32, strip: usize, end: usize, keepsAlpha: bool): bool {
  const height = load<f64>(picture, PICTURE_HEIGHT);
  const down = (-f64x2.extract_lane(column.step, 0) * height) / rowsPerSlope;
  if (!suitsRuns(down, height)) return false;

  const rows = <i32>(end - strip) >> 2;
  const weights = slopes + row * 8;
  const ends = along(column.origin, column.step, loadTwo(weights, weights + (rows - 1) * 8));
  const isInOneCopy = i32x4.extract_lane(ends, 1) === i32x4.extract_lane(ends, 3);
  if (!isInOneCopy) return false;

  // The middle of the first row's box, in texels. One of an odd height lies half a place above the row's centre.
  const centre = <f64>(<u32>i32x4.extract_lane(ends, 0)) * (1.0 / 4294967296) * height;
  const v = centre - <f64>(load<u16>(column.box, SIZE + 2) & 1) * (0.5 / TEXEL);
  const firstTexel = roundedDown(v - down * 0.5);
  const lastTexel = roundedDown(v + down * (<f64>rows - 0.5));
  const run = 1 / down;
  const edges = strips + TAP_LIST;
  const edgesEnd = edges + (((lastTexel - firstTexel) >> 2) + 1) * EDGE_BYTES;
  findRows((<f64>firstTexel - v) * run, run, rows, edges, edgesEnd);
  findShares(firstTexel, weights, edges, edgesEnd);
  const longest = min(roundedDown(run), rows);
  paintEdges(edges, edgesEnd, column.texels + firstTexel * 4, longest, strip, end, keepsAlpha);
  return true;
}
