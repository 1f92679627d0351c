// What stays the same while a frame is cast and filled.

import { COLUMN_BYTES } from './layout';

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

/** `tables` is room for the four tables. */
export function setRows(count: i32, level: f64, focalLength: f64, tables: usize): void {
  height = count;
  horizon = level;
  rowsPerSlope = focalLength;
  slopes = tables;
  inverseSlopes = slopes + count * 8;
  roughSlopes = inverseSlopes + count * 8;
  roughInverseSlopes = roughSlopes + count * 4;
  for (let row = 0; row < count; row++) {
    const slope = (level - <f64>row) / focalLength;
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

export let takesQuickPaths: bool = true;

/** A quick path is a special case of a general one, and gives the same pixels. Tests turn them off to hold them to that. */
export function setQuickPaths(next: bool): void {
  takesQuickPaths = next;
}
