// Where the centres of a span's rows lie in its texture.

import { SPAN_ORIGIN, SPAN_STEP } from '../layout';
import { FIXED_POINT } from '../texels';
import { all, evenLanes, lowHalves, pair, ROUNDER } from '../vectors';

/** Places and boxes count this many to a texel. */
export const TEXEL: f32 = 4096;
export const TEXEL_BITS = 12;

/** The offsets of u and v in a span's origin and step. */
export const U = 0;
export const V = 8;

/** A span's u or v where w is 0: in fixed point, and in both halves. */
export function originOf(span: usize, axis: usize): v128 {
  const start = v128.load64_splat(span + axis, SPAN_ORIGIN);
  return f64x2.add(f64x2.sub(start, f64x2.floor(start)), f64x2.splat(FIXED_POINT));
}

export function stepOf(span: usize, axis: usize): v128 {
  return v128.load64_splat(span + axis, SPAN_STEP);
}

/** For two rows, whose w are doubles: which copy of the texture each is in, and below that a 32-bit fraction of it. */
export function along(origin: v128, step: v128, w: v128): v128 {
  return f64x2.add(origin, f64x2.mul(step, w));
}

/** What `centresAt` needs in order to count up to `size` across a copy. */
export function scaleOf(size: v128): v128 {
  return f32x4.mul(size, all(1.0 / 16777216));
}

/** How far into its copy the centre of each of four rows is, as floats. */
export function centresAt(origin: v128, step: v128, upperW: v128, lowerW: v128, scale: v128): v128 {
  const fractions = evenLanes(along(origin, step, upperW), along(origin, step, lowerW));
  return f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(fractions, 8)), scale);
}

/** For (u, v) in texels: the column and row of their texel, as pairs. */
export function texelAt(u: v128, v: v128): v128 {
  return pair(f32x4.floor(u), f32x4.floor(v));
}

function roundedFraction(texels: v128): v128 {
  return f32x4.add(f32x4.sub(texels, f32x4.floor(texels)), all(ROUNDER / TEXEL));
}

/** And their places in that texel. */
export function placeInTexel(u: v128, v: v128): v128 {
  return lowHalves(roundedFraction(u), roundedFraction(v));
}
