// Dims a row of rays to the sun by the texels at which they meet a panel or a sprite.

import { SHADOW_SQUARES } from './layout';
import {
  BAKE_ACROSS,
  BAKE_PASSING,
  BAKE_START,
  BAKE_TO_SUN,
  CLEARANCE,
  SHEET_ALONG,
  SHEET_CORNER,
  SHEET_FARTHEST,
  SHEET_SCALE,
  SHEET_SHIFT,
  SHEET_SIZE,
  SHEET_STRIDE,
  SHEET_TEXELS,
  X,
  Y,
  Z,
} from './shadow-layout';

/** Adding this to a whole number leaves that number in the low bits of the f64. */
const TO_INTEGER: f64 = 4503599627370496;

/** For two rays from `ray` on: all ones in the lane of each that is in the set. */
export function lanesOf(rays: i64, ray: i64): v128 {
  const bits = i64x2(1, 2);
  return i64x2.eq(v128.and(i64x2.splat(rays >>> ray), bits), bits);
}

/** An f64, in both lanes. */
function twice(address: usize): v128 {
  return v128.load64_splat(address);
}

/** The column or row of a picture that repeats. */
function texelAt(place: v128, size: v128): v128 {
  const texel = f64x2.floor(f64x2.mul(f64x2.sub(place, f64x2.floor(place)), size));
  return f64x2.pmin(f64x2.sub(size, f64x2.splat(1)), texel);
}

/** 1 − alpha / 255, for two texels whose indices are f64. */
function clearnessOf(texels: usize, indices: v128): v128 {
  const whole = f64x2.add(indices, f64x2.splat(TO_INTEGER));
  const first = v128.load32_zero(texels + i32x4.extract_lane(whole, 0) * 4);
  const pair = v128.load32_lane(texels + i32x4.extract_lane(whole, 2) * 4, first, 1);
  const alphas = f64x2.convert_low_i32x4_s(i32x4.shr_u(pair, 24));
  return f64x2.sub(f64x2.splat(1), f64x2.div(alphas, f64x2.splat(255)));
}

/** All ones for each ray that meets a sprite: within its picture, after the ray's start and within reach. */
function meetsSprite(u: v128, v: v128, length: v128, closing: v128, farthest: v128): v128 {
  const isOnPicture = v128.and(
    f64x2.ge(f64x2.pmin(u, v), f64x2.splat(0)),
    f64x2.lt(f64x2.pmax(u, v), f64x2.splat(1)),
  );
  const isInReach = v128.and(
    f64x2.gt(length, f64x2.splat(CLEARANCE)),
    f64x2.lt(f64x2.mul(length, f64x2.abs(closing)), farthest),
  );
  return v128.and(isOnPicture, isInReach);
}

/**
 * Dims some rays, two at a time, and returns those that are now dark. A ray from (x, y), taken from the sheet's
 * corner, meets its plane after a length of `(x, y) × along / closing`, where `closing` is how fast it nears that plane.
 */
export function dimRays(bake: usize, sheet: usize, rays: i64, shift: f64): i64 {
  const sunX = twice(bake + BAKE_TO_SUN + X);
  const sunY = twice(bake + BAKE_TO_SUN + Y);
  const sunZ = twice(bake + BAKE_TO_SUN + Z);
  const alongX = twice(sheet + SHEET_ALONG + X);
  const alongY = twice(sheet + SHEET_ALONG + Y);
  const closing = f64x2.sub(f64x2.mul(sunX, alongY), f64x2.mul(sunY, alongX));
  if (f64x2.extract_lane(closing, 0) === 0) return 0;
  const startX = twice(bake + BAKE_START + X);
  const startY = twice(bake + BAKE_START + Y);
  const stepX = f64x2.splat(load<f64>(bake + X, BAKE_ACROSS) / SHADOW_SQUARES);
  const stepY = f64x2.splat(load<f64>(bake + Y, BAKE_ACROSS) / SHADOW_SQUARES);
  const cornerX = twice(sheet + SHEET_CORNER + X);
  const cornerY = twice(sheet + SHEET_CORNER + Y);
  const shiftU = twice(sheet + SHEET_SHIFT + X);
  const belowTop = f64x2.sub(twice(sheet + SHEET_SHIFT + Y), twice(bake + BAKE_START + Z));
  const scaleU = twice(sheet + SHEET_SCALE + X);
  const scaleV = twice(sheet + SHEET_SCALE + Y);
  const width = twice(sheet + SHEET_SIZE + X);
  const height = twice(sheet + SHEET_SIZE + Y);
  const stride = twice(sheet + SHEET_STRIDE);
  const texels = load<usize>(sheet, SHEET_TEXELS);
  const farthest = twice(sheet + SHEET_FARTHEST);
  const isSprite = v128.any_true(farthest);
  let dark: i64 = 0;
  do {
    const ray = ctz(rays) & ~1;
    const numbers = f64x2.convert_low_i32x4_s(i32x4.add(i32x4.splat(<i32>ray), i32x4(0, 1, 0, 0)));
    const steps = f64x2.add(numbers, f64x2.splat(shift));
    const x = f64x2.sub(f64x2.add(startX, f64x2.mul(steps, stepX)), cornerX);
    const y = f64x2.sub(f64x2.add(startY, f64x2.mul(steps, stepY)), cornerY);
    const length = f64x2.div(f64x2.sub(f64x2.mul(y, alongX), f64x2.mul(x, alongY)), closing);
    const hitX = f64x2.add(x, f64x2.mul(length, sunX));
    const hitY = f64x2.add(y, f64x2.mul(length, sunY));
    const distance = f64x2.add(f64x2.mul(hitX, alongX), f64x2.mul(hitY, alongY));
    const u = f64x2.mul(f64x2.add(distance, shiftU), scaleU);
    const v = f64x2.mul(f64x2.sub(belowTop, f64x2.mul(length, sunZ)), scaleV);
    const rowStarts = f64x2.mul(inline.always(texelAt(v, height)), stride);
    const clearness = clearnessOf(texels, f64x2.add(rowStarts, inline.always(texelAt(u, width))));

    let meets = inline.always(lanesOf(rays, ray));
    if (isSprite) meets = v128.and(meets, meetsSprite(u, v, length, closing, farthest));
    const at = bake + <usize>ray * 8;
    const before = v128.load(at, BAKE_PASSING);
    const passing = v128.bitselect(f64x2.mul(before, clearness), before, meets);
    v128.store(at, passing, BAKE_PASSING);
    dark |= (<i64>i64x2.bitmask(f64x2.eq(passing, f64x2.splat(0)))) << ray;
    rays &= ~((<i64>3) << ray);
  } while (rays !== 0);
  return dark;
}
