// Flames, light and smoke, a row at a time. Each is a density at (x, y) from the middle of the picture, whose edges are
// at ±1. The density sets a texel's colour and its alpha.

import {
  SWIRL_START,
  SWIRL_WIDTH,
  VAPOUR_DENSE,
  VAPOUR_SIDE,
  VAPOUR_SWIRL,
  VAPOUR_TEXELS,
  VAPOUR_THIN,
} from './vapour-layout';

function placeOf(texel: i32): f64 {
  return ((<f64>texel + 0.5) * 2) / VAPOUR_SIDE - 1;
}

function length(x: f64, y: f64): f64 {
  return sqrt(x * x + y * y);
}

function clamped(density: f64): f64 {
  return max(0, min(density, 1));
}

/** From one number to another, slowly at both ends, as the fraction of `place` goes from 0 to 1. */
function ease(from: f64, to: f64, place: f64): f64 {
  const fraction = place - floor(place);
  const share = fraction * fraction * (3 - 2 * fraction);
  return from * (1 - share) + to * share;
}

/** Smooth noise about 0. */
function swirl(vapour: usize, x: f64, y: f64): f64 {
  const point = (<i32>floor(y) - SWIRL_START) * SWIRL_WIDTH + <i32>floor(x) - SWIRL_START;
  const above = vapour + VAPOUR_SWIRL + point * 8;
  const below = above + SWIRL_WIDTH * 8;
  const upper = ease(load<f64>(above), load<f64>(above, 8), x);
  return ease(upper, ease(load<f64>(below), load<f64>(below, 8), x), y) - 0.5;
}

function paint(vapour: usize, column: i32, row: i32, density: f64, alpha: f64): void {
  const texel = vapour + VAPOUR_TEXELS + (row * VAPOUR_SIDE + column) * 4;
  for (let channel = 0; channel < 3; channel++) {
    const thin = load<f64>(vapour + channel * 8, VAPOUR_THIN);
    const dense = load<f64>(vapour + channel * 8, VAPOUR_DENSE);
    store<u8>(texel + channel, <i32>Math.round(thin + (dense - thin) * density));
  }
  store<u8>(texel, <i32>Math.round(min(alpha, 1) * 255), 3);
}

/** A drop, whose point wavers more than its foot. */
export function drawBlaze(vapour: usize, row: i32): void {
  const y = placeOf(row);
  const height = (1 - y) / 2;
  for (let column = 0; column < VAPOUR_SIDE; column++) {
    const x = placeOf(column);
    const across = (x + swirl(vapour, x * 2.5, y * 2) * height * 0.9) / (0.72 - 0.55 * height);
    const drop = 1 - length(across, (y - 0.45) / (y < 0.45 ? 1.35 : 0.52));
    const density = clamped(drop * (1.35 + swirl(vapour, x * 4 + 9, y * 3) * height * 2));
    paint(vapour, column, row, density, density * 2.6);
  }
}

export function drawHalo(vapour: usize, row: i32): void {
  for (let column = 0; column < VAPOUR_SIDE; column++) {
    const density = clamped(1 - length(placeOf(column), placeOf(row)));
    paint(vapour, column, row, density, density * density * 0.5);
  }
}

export function drawSmoke(vapour: usize, row: i32): void {
  const y = placeOf(row);
  for (let column = 0; column < VAPOUR_SIDE; column++) {
    const x = placeOf(column);
    const density = clamped((1 - length(x, y)) * (1 + swirl(vapour, x * 3, y * 3) * 1.6));
    paint(vapour, column, row, density, density * 0.7);
  }
}
