// Small operations on vectors. The painters work on four rows at once, one in each lane. A lane holds a float, a whole
// number, or a pair of 16-bit numbers, such as (u, v) or two channels of a colour.

import { LANES } from './layout';

/** How many groups of four rows it takes to cover a part of a strip. */
export function groupsIn(strip: usize, end: usize): usize {
  return (end - strip + LANES * 4 - 1) / (LANES * 4);
}

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

/** Adding 1.5 · 2²³ to a float leaves its nearest whole number in the low 22 bits. */
export const ROUNDER: f32 = 12582912;

export function rounded(values: v128): v128 {
  return f32x4.add(values, all(ROUNDER));
}

/** Adding 1.5 · 2⁵² to a double leaves its nearest whole number in the low word, which is quicker than a cast and its checks. */
export const DOUBLE_ROUNDER: f64 = 6755399441055744;

/** Pairs of the low halves of one vector's lanes, and the high halves of another's. */
export function lowAndHigh(low: v128, high: v128): v128 {
  return v128.shuffle<i16>(low, high, 0, 9, 2, 11, 4, 13, 6, 15);
}

/** Pairs of the low halves of two vectors' lanes. */
export function lowHalves(first: v128, second: v128): v128 {
  return lowAndHigh(first, i32x4.shl(second, 16));
}

/** Rounds two floats of each lane to a pair. */
export function pair(first: v128, second: v128): v128 {
  return lowHalves(rounded(first), rounded(second));
}

/** The first of each pair, in both halves. */
export function firsts(pairs: v128): v128 {
  return i8x16.swizzle(pairs, i8x16(0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13));
}

export function seconds(pairs: v128): v128 {
  return i8x16.swizzle(pairs, i8x16(2, 3, 2, 3, 6, 7, 6, 7, 10, 11, 10, 11, 14, 15, 14, 15));
}

/** The first lane, in all four. */
export function lane0(values: v128): v128 {
  return v128.shuffle<i32>(values, values, 0, 0, 0, 0);
}

export function lane1(values: v128): v128 {
  return v128.shuffle<i32>(values, values, 1, 1, 1, 1);
}

export function lane2(values: v128): v128 {
  return v128.shuffle<i32>(values, values, 2, 2, 2, 2);
}

export function lane3(values: v128): v128 {
  return v128.shuffle<i32>(values, values, 3, 3, 3, 3);
}

/** Lanes 0 and 2 of one vector, and then those of another. */
export function evenLanes(first: v128, second: v128): v128 {
  return v128.shuffle<i32>(first, second, 0, 2, 4, 6);
}

export function oddLanes(first: v128, second: v128): v128 {
  return v128.shuffle<i32>(first, second, 1, 3, 5, 7);
}

export function evenBytes(pixels: v128): v128 {
  return v128.and(pixels, i16x8.splat(0xff));
}

export function oddBytes(pixels: v128): v128 {
  return i16x8.shr_u(pixels, 8);
}

/** Pixels from the high bytes of two sets of 16-bit channels. */
export function highBytes(even: v128, odd: v128): v128 {
  return v128.or(i16x8.shr_u(even, 8), v128.andnot(odd, i16x8.splat(0xff)));
}

/** Eight bytes from each of two addresses. */
export function loadTwo(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** Holds whole numbers between two others. */
export function clamp(values: v128, least: v128, most: v128): v128 {
  return i32x4.min_s(i32x4.max_s(values, least), most);
}

/** Stores a square of four pixels by four, with its rows and columns swapped. */
export function storeTransposed(out: usize, pitch: usize, a: v128, b: v128, c: v128, d: v128): void {
  const upperLeft = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
  const upperRight = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
  const lowerLeft = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
  const lowerRight = v128.shuffle<i32>(c, d, 2, 6, 3, 7);
  v128.store(out, v128.shuffle<i64>(upperLeft, upperRight, 0, 2));
  v128.store(out + pitch, v128.shuffle<i64>(upperLeft, upperRight, 1, 3));
  v128.store(out + pitch * 2, v128.shuffle<i64>(lowerLeft, lowerRight, 0, 2));
  v128.store(out + pitch * 3, v128.shuffle<i64>(lowerLeft, lowerRight, 1, 3));
}
