// What stays the same while a frame is cast and filled.

import { COLUMN_BYTES, ROW_TABLE_BYTES } from './layout';

export let layer: i32 = 0;

export function setLayer(next: i32): void {
  layer = next;
}

export let strips: usize = 0;
let columns: usize = 0;
/** Rays to each side of a pixel. All rows and columns but those of `fillBand` count rays. */
export let samples: i32 = 1;

export function setBuffers(workingRoom: usize, records: usize, raysASide: i32): void {
  strips = workingRoom;
  columns = records;
  samples = raysASide;
}

export function columnAt(x: i32): usize {
  return columns + x * COLUMN_BYTES;
}

export let height: i32 = 0;
/** The row number, fractional, that looks neither up nor down. */
export let horizon: f64 = 0;
export let rowsPerSlope: f64 = 0;
/** A double for each row: how far its rays rise for each unit of depth. */
export let slopes: usize = 0;
/** The depth at which they meet a plane one unit above the eye. */
export let inverseSlopes: usize = 0;
/** The same as floats, which are enough for light, fog and depth. */
export let roughSlopes: usize = 0;
export let roughInverseSlopes: usize = 0;

/** Stands for 1 / 0 on the horizon, where infinity could make a NaN, whose bits differ between CPUs. */
const FAR_AWAY: f64 = 1e20;

let frameHeight: i32 = 0;
let mirrorHeight: i32 = 0;
let frameHorizon: f64 = 0;
let tables: usize = 0;

/**
 * Mirrors have `mirrorCount` rows, which is 0 if there are none. It is a multiple of `BAND_ROWS`, so that their bands end
 * where the frame's do. `room` is for the tables of both.
 */
export function setRows(count: i32, mirrorCount: i32, level: f64, focalLength: f64, room: usize): void {
  frameHeight = count;
  mirrorHeight = mirrorCount;
  frameHorizon = level;
  rowsPerSlope = focalLength;
  tables = room;
  useRows(true);
  fillTables();
  useRows(false);
  fillTables();
}

/** The row of a mirror that a row of the frame shows. */
export function mirroredRow(row: i32): i32 {
  return mirrorHeight - 1 - row;
}

/** Chooses between the frame's own rows and those of its mirrors. */
export function useRows(areMirrored: bool): void {
  height = areMirrored ? mirrorHeight : frameHeight;
  horizon = areMirrored ? <f64>mirroredRow(0) - frameHorizon : frameHorizon;
  slopes = areMirrored ? tables : tables + mirrorHeight * ROW_TABLE_BYTES;
  inverseSlopes = slopes + height * 8;
  roughSlopes = inverseSlopes + height * 8;
  roughInverseSlopes = roughSlopes + height * 4;
}

function fillTables(): void {
  for (let row = 0; row < height; row++) {
    const slope = (horizon - <f64>row) / rowsPerSlope;
    const inverse = abs(slope) * FAR_AWAY < 1 ? FAR_AWAY : 1 / slope;
    store<f64>(slopes + row * 8, slope);
    store<f64>(inverseSlopes + row * 8, inverse);
    store<f32>(roughSlopes + row * 4, <f32>slope);
    store<f32>(roughInverseSlopes + row * 4, <f32>inverse);
  }
}

export let fogColor: i32 = 0;
export let fogOffset: f64 = 0;
export let fogRate: f64 = 0;

/** Fog's weight, out of 256, is `offset + rate · distance`. A rate of 0 is no fog. */
export function setFog(color: i32, offset: f64, rate: f64): void {
  fogColor = color;
  fogOffset = offset;
  fogRate = rate;
}

export let isSmooth: bool = false;

export function setSmooth(next: bool): void {
  isSmooth = next;
}

export let isLitByTexel: bool = false;

/** Whether fine textures are lit a texel at a time, by the rule in docs/light.md. */
export function setLitByTexel(next: bool): void {
  isLitByTexel = next;
}

export let isExposed: bool = false;

/** Whether the scene has an exposure, which its tints, patches and sunlight already hold. */
export function setExposed(next: bool): void {
  isExposed = next;
}

export let takesQuickPaths: bool = true;

/** A quick path is a special case of a general one, and gives the same pixels. Tests turn them off to hold them to that. */
export function setQuickPaths(next: bool): void {
  takesQuickPaths = next;
}
