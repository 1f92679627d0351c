// Bakes the shadow map of one patch, by the rule in docs/light.md: a square is the mean of its four rays to the sun,
// and a point is the mean of the squares that touch it.
//
// Rays are traced a row at a time. Ray n of a row leaves from `start + across · (n + shift) / 64`, and a set of them
// is an i64 with a bit for each.

import { SHADOW_FULL, SHADOW_SQUARES } from './layout';
import { aimRays, isLine, prepareOccluder, raysThrough } from './shadow-boxes';
import {
  BAKE_ACROSS,
  BAKE_CORNER,
  BAKE_DOWN,
  BAKE_HIGH,
  BAKE_LOW,
  BAKE_LOWEST_LIT,
  BAKE_OCCLUDERS,
  BAKE_PASSING,
  BAKE_POINTS,
  BAKE_SQUARES,
  BAKE_START,
  BOX_OCCLUDER_BYTES,
  SHADOW_POINTS,
  SHEET_BYTES,
  SQUARE_ROW_BYTES,
  X,
  Z,
} from './shadow-layout';
import { dimRays, lanesOf } from './shadow-sheets';

const RAYS_PER_SQUARE = 4;

/** Where the patch's rays leave from, in the row that is `v` of the way down it. */
function startRow(bake: usize, v: f64): void {
  for (let axis = bake + X; axis <= bake + Z; axis += 8) {
    const place = load<f64>(axis, BAKE_CORNER) + v * load<f64>(axis, BAKE_DOWN);
    const held = max(load<f64>(axis, BAKE_LOW), min(place, load<f64>(axis, BAKE_HIGH)));
    store<f64>(axis, load<f64>(axis, BAKE_ACROSS) === 0 ? held : place, BAKE_START);
  }
}

/** Returns those of the rays that some light reaches. How much does is then in `BAKE_PASSING`. */
function traceRays(bake: usize, sheets: usize, end: usize, rays: i64, shift: f64): i64 {
  for (let box = bake + BAKE_OCCLUDERS; box < sheets && rays !== 0; box += BOX_OCCLUDER_BYTES)
    rays &= ~inline.always(raysThrough(bake, box, shift));
  if (rays === 0) return 0;
  fillRow(bake + BAKE_PASSING, 1);
  for (let sheet = sheets; sheet < end && rays !== 0; sheet += SHEET_BYTES) {
    const near = rays & inline.always(raysThrough(bake, sheet, shift));
    if (near !== 0) rays &= ~dimRays(bake, sheet, near, shift);
  }
  return rays;
}

function fillRow(row: usize, value: f64): void {
  const values = f64x2.splat(value);
  const end = row + SHADOW_SQUARES * 8;
  do {
    v128.store(row, values);
    v128.store(row, values, 16);
    row += 32;
  } while (row < end);
}

/** Adds the light of some rays to their squares. */
function addRays(bake: usize, rays: i64, squares: usize): void {
  let passing = bake + BAKE_PASSING;
  do {
    const light = v128.and(v128.load(passing), inline.always(lanesOf(rays, 0)));
    v128.store(squares, f64x2.add(v128.load(squares), light));
    passing += 16;
    squares += 16;
    rays >>>= 2;
  } while (rays !== 0);
}

/** Sends one ray from each square of a row, from this share of the way across and down the square. */
function castRays(bake: usize, sheets: usize, end: usize, row: i32, across: f64, down: f64): void {
  startRow(bake, (<f64>row + down) / SHADOW_SQUARES);
  // One ray stands for the whole row of a line.
  const lit = traceRays(bake, sheets, end, isLine() ? 1 : -1, across);
  if (lit === 0) return;
  addRays(bake, lit, squaresOf(bake, row));
  store<f64>(bake, min(load<f64>(bake, BAKE_LOWEST_LIT), load<f64>(bake + Z, BAKE_START)), BAKE_LOWEST_LIT);
}

/** The first square of a row. Rows beyond the patch repeat its first and last. */
function squaresOf(bake: usize, row: i32): usize {
  return bake + BAKE_SQUARES + max(0, min(row, SHADOW_SQUARES - 1)) * SQUARE_ROW_BYTES + 8;
}

function castSquares(bake: usize, sheets: usize, end: usize, row: i32): void {
  const squares = squaresOf(bake, row);
  fillRow(squares, 0);
  // These places share no row and no column.
  castRays(bake, sheets, end, row, 0.37, 0.13);
  castRays(bake, sheets, end, row, 0.87, 0.38);
  castRays(bake, sheets, end, row, 0.12, 0.63);
  castRays(bake, sheets, end, row, 0.62, 0.88);
  if (isLine()) fillRow(squares, load<f64>(squares));
  store<f64>(squares - 8, load<f64>(squares));
  store<f64>(squares, load<f64>(squares, (SHADOW_SQUARES - 1) * 8), SHADOW_SQUARES * 8);
}

/** Works out a row of points. It writes a byte past their end, where the next row will go. */
function averageSquares(bake: usize, row: i32): void {
  let above = squaresOf(bake, row - 1) - 8;
  let below = squaresOf(bake, row) - 8;
  let point = bake + BAKE_POINTS + row * SHADOW_POINTS;
  const end = point + SHADOW_POINTS;
  do {
    const upper = f64x2.add(v128.load(above), v128.load(above, 8));
    const sum = f64x2.add(f64x2.add(upper, v128.load(below)), v128.load(below, 8));
    const level = f64x2.mul(sum, f64x2.splat(<f64>SHADOW_FULL / (4 * RAYS_PER_SQUARE)));
    const bytes = i32x4.trunc_sat_f64x2_s_zero(f64x2.add(level, f64x2.splat(0.5)));
    v128.store8_lane(point, bytes, 0);
    v128.store8_lane(point, bytes, 4, 1);
    above += 16;
    below += 16;
    point += 2;
  } while (point < end);
}

function isEven(points: usize): bool {
  // Every point but the last is compared with the next.
  const end = points + SHADOW_POINTS * SHADOW_POINTS - 1;
  for (let point = points; point < end; point += 16)
    if (v128.any_true(v128.xor(v128.load(point), v128.load(point, 1)))) return false;
  return true;
}

/**
 * Works out the patch's points, from the boxes before `sheets` and the sheets before `end`. Returns their one byte
 * where all are the same, and otherwise −1.
 */
export function castShadows(bake: usize, sheets: usize, end: usize): i32 {
  store<f64>(bake, Infinity, BAKE_LOWEST_LIT);
  aimRays(bake);
  startRow(bake, 0);
  for (let at = bake + BAKE_OCCLUDERS; at < end; at += at < sheets ? BOX_OCCLUDER_BYTES : SHEET_BYTES)
    prepareOccluder(bake, at);
  for (let row = 0; row < SHADOW_POINTS; row++) {
    if (row < SHADOW_SQUARES) castSquares(bake, sheets, end, row);
    averageSquares(bake, row);
  }
  return isEven(bake + BAKE_POINTS) ? load<u8>(bake, BAKE_POINTS) : -1;
}

/** Writes the points that were worked out last as a shadow map: each with the one below it. */
export function writeShadowMap(bake: usize, out: usize): void {
  for (let point = 0; point < SHADOW_SQUARES * SHADOW_POINTS; point += 8) {
    const upper = v128.load8x8_u(bake + point, BAKE_POINTS);
    const lower = v128.load8x8_u(bake + point, BAKE_POINTS + SHADOW_POINTS);
    v128.store(out + point * 2, v128.or(upper, i16x8.shl(lower, 8)));
  }
}
