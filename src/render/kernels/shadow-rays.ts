// Sends one row of a patch's rays to the sun. Ray n leaves from `start + across · (n + shift) / 64`.
// A set of rays is an i64, with a bit for each.

import { SHADOW_SQUARES } from './layout';
import {
  BAKE_ACROSS,
  BAKE_PASSING,
  BAKE_START,
  BAKE_TO_SUN,
  CLEARANCE,
  OCCLUDER_HIGH,
  OCCLUDER_LOW,
  SHEET_ALONG,
  SHEET_CORNER,
  SHEET_FARTHEST,
  SHEET_SCALE,
  SHEET_SHIFT,
  SHEET_SIZE,
  SHEET_STRIDE,
  SHEET_TEXELS,
} from './shadow-layout';

/** Offsets in a vector. */
export const X = 0;
export const Y = 8;
export const Z = 16;

/** Adding this to a whole number leaves that number in the low bits of the f64. */
const TO_INTEGER: f64 = 4503599627370496;

/** The rays that pass through an occluder's box, by the slab test. */
export function raysThrough(bake: usize, occluder: usize, shift: f64): i64 {
  // On the axes that the row does not run along, all its rays enter and leave the box at the same lengths.
  let enter: f64 = 0;
  let leave: f64 = Infinity;
  let rowAxis = -1;
  for (let axis = Z; axis >= X; axis -= 8) {
    if (load<f64>(bake + axis, BAKE_ACROSS) !== 0) {
      rowAxis = axis;
      continue;
    }
    const start = load<f64>(bake + axis, BAKE_START);
    const near = load<f64>(occluder + axis, OCCLUDER_LOW) - start;
    const far = load<f64>(occluder + axis, OCCLUDER_HIGH) - start;
    const rate = load<f64>(bake + axis, BAKE_TO_SUN);
    if (rate === 0) {
      if (near > 0 || far <= 0) return 0;
      continue;
    }
    enter = max(enter, (rate > 0 ? near : far) / rate);
    leave = min(leave, (rate > 0 ? far : near) / rate);
    if (enter > leave || leave <= 0) return 0;
  }
  if (rowAxis < 0) return -1;

  const start = load<f64>(bake + rowAxis, BAKE_START);
  const rate = load<f64>(bake + rowAxis, BAKE_TO_SUN);
  const raysPerTile = load<f64>(bake + rowAxis, BAKE_ACROSS) * SHADOW_SQUARES;
  const from =
    (load<f64>(occluder + rowAxis, OCCLUDER_LOW) - max(enter * rate, leave * rate) - start) * raysPerTile;
  const to =
    (load<f64>(occluder + rowAxis, OCCLUDER_HIGH) - min(enter * rate, leave * rate) - start) * raysPerTile;
  const first = max(ceil(min(from, to) - shift), 0);
  const last = min(floor(max(from, to) - shift), SHADOW_SQUARES - 1);
  return first <= last ? ((<i64>-1) << (<i64>first)) & (<i64>-1 >>> (SHADOW_SQUARES - 1 - <i64>last)) : 0;
}

/** For two rays from `ray` on: all ones in the lane of each that is in the set. */
export function lanesOf(rays: i64, ray: i64): v128 {
  const bits = i64x2(1, 2);
  return i64x2.eq(v128.and(i64x2.splat(rays >>> ray), bits), bits);
}

function both(address: usize): v128 {
  return v128.load64_splat(address);
}

function dot(x: v128, y: v128, otherX: v128, otherY: v128): v128 {
  return f64x2.add(f64x2.mul(x, otherX), f64x2.mul(y, otherY));
}

/** The column or row of a picture that repeats. */
function texelAt(place: v128, size: v128): v128 {
  const texel = f64x2.floor(f64x2.mul(f64x2.sub(place, f64x2.floor(place)), size));
  return f64x2.pmin(f64x2.sub(size, f64x2.splat(1)), texel);
}

/** 1 − alpha / 255, at two places of a sheet's picture. */
function clearnessAt(sheet: usize, u: v128, v: v128): v128 {
  const columns = inline.always(texelAt(u, both(sheet + SHEET_SIZE + X)));
  const rows = inline.always(texelAt(v, both(sheet + SHEET_SIZE + Y)));
  const stride = f64x2.splat(<f64>load<i32>(sheet, SHEET_STRIDE));
  const indices = f64x2.add(f64x2.add(f64x2.mul(rows, stride), columns), f64x2.splat(TO_INTEGER));
  const texels = load<usize>(sheet, SHEET_TEXELS);
  const first = v128.load32_zero(texels + i32x4.extract_lane(indices, 0) * 4);
  const pair = v128.load32_lane(texels + i32x4.extract_lane(indices, 2) * 4, first, 1);
  const alphas = f64x2.convert_low_i32x4_s(i32x4.shr_u(pair, 24));
  return f64x2.sub(f64x2.splat(1), f64x2.div(alphas, f64x2.splat(255)));
}

/** All ones for each ray that meets a picture that does not repeat, at (u, v) and after this length. */
function meetsSprite(sheet: usize, u: v128, v: v128, length: v128, closing: f64): v128 {
  const isOnPicture = v128.and(
    f64x2.ge(f64x2.pmin(u, v), f64x2.splat(0)),
    f64x2.lt(f64x2.pmax(u, v), f64x2.splat(1)),
  );
  const isInReach = v128.and(
    f64x2.gt(length, f64x2.splat(CLEARANCE)),
    f64x2.lt(f64x2.mul(length, f64x2.splat(abs(closing))), both(sheet + SHEET_FARTHEST)),
  );
  return v128.and(isOnPicture, isInReach);
}

/** Dims some rays by the texels at which they meet a sheet, two at a time. Returns those that are now dark. */
export function dimRays(bake: usize, sheet: usize, rays: i64, shift: f64): i64 {
  const toSun = bake + BAKE_TO_SUN;
  const along = sheet + SHEET_ALONG;
  /** How fast a ray nears the sheet's plane. */
  const closing = load<f64>(toSun, X) * load<f64>(along, Y) - load<f64>(toSun, Y) * load<f64>(along, X);
  if (closing === 0) return 0;
  const isSprite = load<f64>(sheet, SHEET_FARTHEST) !== 0;
  let dark: i64 = 0;
  do {
    const ray = ctz(rays) & ~1;
    const numbers = f64x2.add(f64x2.splat(<f64>(<i32>ray)), f64x2(0, 1));
    const share = f64x2.mul(f64x2.add(numbers, f64x2.splat(shift)), f64x2.splat(1.0 / SHADOW_SQUARES));
    const x = inline.always(fromCorner(bake, sheet, share, X));
    const y = inline.always(fromCorner(bake, sheet, share, Y));
    const gap = f64x2.sub(f64x2.mul(y, both(along + X)), f64x2.mul(x, both(along + Y)));
    const length = f64x2.div(gap, f64x2.splat(closing));
    const hitX = f64x2.add(x, f64x2.mul(length, both(toSun + X)));
    const hitY = f64x2.add(y, f64x2.mul(length, both(toSun + Y)));
    const distance = dot(hitX, hitY, both(along + X), both(along + Y));
    const belowTop = f64x2.sub(both(sheet + SHEET_SHIFT + Y), both(bake + BAKE_START + Z));
    const u = f64x2.mul(f64x2.add(distance, both(sheet + SHEET_SHIFT + X)), both(sheet + SHEET_SCALE + X));
    const v = f64x2.mul(
      f64x2.sub(belowTop, f64x2.mul(length, both(toSun + Z))),
      both(sheet + SHEET_SCALE + Y),
    );

    let meets = inline.always(lanesOf(rays, ray));
    if (isSprite) meets = v128.and(meets, meetsSprite(sheet, u, v, length, closing));
    const at = bake + <usize>ray * 8;
    const before = v128.load(at, BAKE_PASSING);
    const passing = v128.bitselect(f64x2.mul(before, clearnessAt(sheet, u, v)), before, meets);
    v128.store(at, passing, BAKE_PASSING);
    dark |= (<i64>i64x2.bitmask(f64x2.eq(passing, f64x2.splat(0)))) << ray;
    rays &= ~((<i64>3) << ray);
  } while (rays !== 0);
  return dark;
}

/** On one axis, from the sheet's corner to where two rays leave, which is some share of the way across the patch. */
function fromCorner(bake: usize, sheet: usize, share: v128, axis: i32): v128 {
  const place = f64x2.add(both(bake + BAKE_START + axis), f64x2.mul(share, both(bake + BAKE_ACROSS + axis)));
  return f64x2.sub(place, both(sheet + SHEET_CORNER + axis));
}
