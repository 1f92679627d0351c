// Which of a row's rays to the sun pass through a box, by the slab test.
//
// A ray is in the box over one stretch of its length: the part in which it is between the box's sides on every axis.
// A stretch is held as (enter, −leave), so that the overlap of two is their greater lanes.

import { SHADOW_SQUARES } from './layout';
import {
  BAKE_ACROSS,
  BAKE_DOWN,
  BAKE_START,
  BAKE_TO_SUN,
  OCCLUDER_HIGH,
  OCCLUDER_LOW,
  OCCLUDER_STRETCH,
  X,
  Y,
  Z,
} from './shadow-layout';

const NO_AXIS = -1;

/** The axis on which the rays of a row differ, and that on which the rows do. */
let acrossAxis: i32 = NO_AXIS;
let downAxis: i32 = NO_AXIS;

function axisOf(vector: usize): i32 {
  for (let axis = X; axis <= Z; axis += 8) if (load<f64>(vector + axis) !== 0) return axis;
  return NO_AXIS;
}

/** Call it first for each patch. */
export function aimRays(bake: usize): void {
  acrossAxis = axisOf(bake + BAKE_ACROSS);
  downAxis = load<f64>(bake + Y, BAKE_DOWN) !== 0 ? Y : Z;
}

/** A sprite's patch has no width. */
export function isLine(): bool {
  return acrossAxis === NO_AXIS;
}

function swapped(pair: v128): v128 {
  return v128.shuffle<f64>(pair, pair, 1, 0);
}

/** The lesser lane, and then the greater. */
function sorted(pair: v128): v128 {
  const other = swapped(pair);
  return v128.shuffle<f64>(f64x2.pmin(pair, other), f64x2.pmax(pair, other), 0, 3);
}

function sidesOf(occluder: usize, axis: i32): v128 {
  return f64x2(load<f64>(occluder + axis, OCCLUDER_LOW), load<f64>(occluder + axis, OCCLUDER_HIGH));
}

/** The part of a stretch in which the row's rays are between the box's sides on one axis. */
function narrow(stretch: v128, bake: usize, occluder: usize, axis: i32): v128 {
  const gaps = f64x2.sub(inline.always(sidesOf(occluder, axis)), v128.load64_splat(bake + axis, BAKE_START));
  const rate = load<f64>(bake + axis, BAKE_TO_SUN);
  if (rate !== 0) return f64x2.pmax(stretch, f64x2.div(rate > 0 ? gaps : swapped(gaps), f64x2(rate, -rate)));
  const isBetween = f64x2.extract_lane(gaps, 0) <= 0 && f64x2.extract_lane(gaps, 1) > 0;
  return isBetween ? stretch : f64x2.splat(Infinity);
}

/** Works out what all the patch's rays share of their stretches in a box. Any of its rows must have been started. */
export function prepareOccluder(bake: usize, occluder: usize): void {
  let stretch = f64x2(0, -Infinity);
  for (let axis = X; axis <= Z; axis += 8)
    if (axis !== acrossAxis && axis !== downAxis) stretch = narrow(stretch, bake, occluder, axis);
  v128.store(occluder, stretch, OCCLUDER_STRETCH);
}

/** The rays that are between the box's sides, across the row, at some length from `enter` to `leave`. */
function raysBetween(bake: usize, occluder: usize, enter: f64, leave: f64, shift: f64): i64 {
  const axis = bake + acrossAxis;
  const drifts = f64x2.mul(f64x2(enter, leave), v128.load64_splat(axis, BAKE_TO_SUN));
  const places = f64x2.sub(sidesOf(occluder, acrossAxis), swapped(inline.always(sorted(drifts))));
  const raysPerTile = f64x2.splat(load<f64>(axis, BAKE_ACROSS) * SHADOW_SQUARES);
  const rays = f64x2.mul(f64x2.sub(places, v128.load64_splat(axis, BAKE_START)), raysPerTile);
  const ends = f64x2.sub(inline.always(sorted(rays)), f64x2.splat(shift));
  const whole = i32x4.trunc_sat_f64x2_s_zero(v128.shuffle<f64>(f64x2.ceil(ends), f64x2.floor(ends), 0, 3));
  const first = max(i32x4.extract_lane(whole, 0), 0);
  const last = min(i32x4.extract_lane(whole, 1), SHADOW_SQUARES - 1);
  const all: i64 = -1;
  return first <= last ? (all << first) & (all >>> (SHADOW_SQUARES - 1 - last)) : 0;
}

/** Those of the row's rays that pass through an occluder's box. */
export function raysThrough(bake: usize, occluder: usize, shift: f64): i64 {
  const stretch = inline.always(narrow(v128.load(occluder, OCCLUDER_STRETCH), bake, occluder, downAxis));
  const enter = f64x2.extract_lane(stretch, 0);
  const leave = -f64x2.extract_lane(stretch, 1);
  if (enter > leave || leave <= 0) return 0;
  return isLine() ? -1 : inline.always(raysBetween(bake, occluder, enter, leave, shift));
}
