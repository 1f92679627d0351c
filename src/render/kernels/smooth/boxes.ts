// A tap is the mean of the texture over a box, which is at most a texel each way, and so covers two texels by two.
// The box's far corner says which they are, and its shares of the right and the lower ones.

import { all, pair } from '../vectors';
import { TEXEL } from './places';

/** The boxes of four rows: the offset of a vector of pairs for each of these. */
export const SIZE = 0;
const COARSE = 16; // a part of the box, times these two, is its share of 256. One factor could not be exact for every size
const FINE = 32;
export const BOX_BYTES = 48;

/** A box's side on one axis, from the longest that the tap reaches along it. */
export function boxSide(length: v128): v128 {
  return f32x4.nearest(f32x4.pmin(all(TEXEL), f32x4.pmax(all(1), length)));
}

function coarseFactor(side: v128): v128 {
  return f32x4.floor(f32x4.div(all(32767), f32x4.pmin(all(TEXEL - 1), side)));
}

function fineFactor(side: v128, coarse: v128): v128 {
  return f32x4.div(all(256 * 32768), f32x4.mul(side, coarse));
}

export function storeBoxes(box: usize, width: v128, height: v128): void {
  const coarseU = coarseFactor(width);
  const coarseV = coarseFactor(height);
  v128.store(box, pair(width, height), SIZE);
  v128.store(box, pair(coarseU, coarseV), COARSE);
  v128.store(box, pair(fineFactor(width, coarseU), fineFactor(height, coarseV)), FINE);
}

/** From the centres of boxes to their far corners. */
export function halfOf(box: usize): v128 {
  return i16x8.shr_u(v128.load(box, SIZE), 1);
}

/** The shares, out of 256, of boxes whose far corners are at these places. */
export function sharesAt(corners: v128, box: usize): v128 {
  const beyond = i16x8.min_u(v128.and(corners, i16x8.splat(<i16>(TEXEL - 1))), v128.load(box, SIZE));
  return i16x8.q15mulr_sat_s(i16x8.mul(beyond, v128.load(box, COARSE)), v128.load(box, FINE));
}
