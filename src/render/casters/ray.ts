// The ray of the column that is being cast, on the map. Each row of the column looks along it at a slope of its own.

import { height, horizon, rowsPerSlope, slopes, useRows } from '../kernels/frame';
import {
  LENS_AHEAD,
  LENS_AHEAD_RATE,
  LENS_BYTES,
  LENS_RIGHT,
  LENS_RIGHT_RATE,
  MIRROR_HEIGHT,
} from '../kernels/layout';
import { DOUBLE_ROUNDER } from '../kernels/vectors';

export let eyeX: f64 = 0;
export let eyeY: f64 = 0;
export let eyeZ: f64 = 0;
let cameraZ: f64 = 0;
/** Nothing is seen at or below this height. */
export let lowest: f64 = -Infinity;
/** The view direction. The camera plane runs to its right, along (−aheadY, aheadX). */
let aheadX: f64 = 0;
let aheadY: f64 = 0;
/** A record for each column. */
export let lens: usize = 0;

export function setCamera(columns: usize, east: f64, south: f64, up: f64, viewX: f64, viewY: f64): void {
  lens = columns;
  eyeX = east;
  eyeY = south;
  cameraZ = up;
  aheadX = viewX;
  aheadY = viewY;
}

export function lookDirectly(): void {
  eyeZ = cameraZ;
  lowest = -Infinity;
  useRows(false);
}

/** Moves the eye to its mirror image. From there, a ray is above the floor just where its reflection is. */
export function lookInto(mirror: usize): void {
  lowest = load<f64>(mirror, MIRROR_HEIGHT);
  eyeZ = 2 * lowest - cameraZ;
  useRows(true);
}

/** The column's direction: depth t is at eye + t · (x, y). */
export let x: f64 = 0;
export let y: f64 = 0;
/** How much that changes from this column to the next. */
export let rateX: f64 = 0;
export let rateY: f64 = 0;

/** Points the ray through a column's place on the camera plane. */
export function aimAt(column: i32): void {
  const record = lens + column * LENS_BYTES;
  const ahead = load<f64>(record, LENS_AHEAD);
  const right = load<f64>(record, LENS_RIGHT);
  x = aheadX * ahead - aheadY * right;
  y = aheadY * ahead + aheadX * right;
  const aheadRate = load<f64>(record, LENS_AHEAD_RATE);
  const rightRate = load<f64>(record, LENS_RIGHT_RATE);
  rateX = aheadX * aheadRate - aheadY * rightRate;
  rateY = aheadY * aheadRate + aheadX * rightRate;
}

/** The distance on the map for each unit of depth. */
export function length(): f64 {
  return sqrt(x * x + y * y);
}

/** The area that the ray sweeps on its way to the next column. */
export function sweep(): f64 {
  return x * rateY - y * rateX;
}

/** How far east or south along an upright plane the next column meets it, for each unit of this one's depth. */
export function sweepAlong(runsAlongY: bool): f64 {
  return sweep() / (runsAlongY ? x : -y);
}

/** How many rows tall one unit is at a depth. It stays finite at the eye, so that no row is NaN. */
export function scaleAt(depth: f64): f64 {
  return rowsPerSlope / (depth + 1e-100);
}

function ceiling(value: f64): i32 {
  return <i32>reinterpret<i64>(ceil(value) + DOUBLE_ROUNDER);
}

/** The first row at or after a fractional one, within the frame. */
function rowAfter(row: f64): i32 {
  return row <= 0 ? 0 : row >= <f64>height ? height : inline.always(ceiling(row));
}

/** The first row whose ray passes below height `z` where a unit is `scale` rows tall. */
export function rowBelow(z: f64, scale: f64): i32 {
  return inline.always(rowAfter(horizon - (z - eyeZ) * scale));
}

/** The same for the bottom of something upright, which a mirror may cut off. */
export function rowBelowFoot(z: f64, scale: f64): i32 {
  return inline.always(rowBelow(z > lowest ? z : lowest, scale));
}

export function rowBelowSlope(slope: f64): i32 {
  return rowAfter(horizon - slope * rowsPerSlope);
}

/** The whole height just above where a row's ray is at a depth, on a face that reaches up to `top`. */
export function storeyAt(row: i32, depth: f64, top: f64): i32 {
  const z = eyeZ + depth * load<f64>(slopes + row * 8);
  return ceiling(z < top ? z : top);
}

/** Where that storey ends: always after `row`, whatever the rounding. */
export function rowAfterStorey(row: i32, storey: i32, scale: f64): i32 {
  return max(rowBelow(<f64>(storey - 1), scale), row + 1);
}
