// Mixes texels into pixels. Channels are summed in two vectors: the even ones, red and blue, and the odd ones, green and
// alpha. Sums count 256 to a level of a channel.

import { all, highBytes, lowAndHigh, oddBytes, pair, rounded } from '../vectors';

/** The sums of four rows: the offset of a vector for each of these. */
export const EVEN = 0;
export const ODD = 16;

/** Sums lose this many bits before several are added up or divided. */
export const SPARE_BITS = 3;

/** `right` and `lower` are the shares of those sides, out of 256. */
function bilinear(
  upperLefts: v128,
  upperRights: v128,
  lowerLefts: v128,
  lowerRights: v128,
  right: v128,
  lower: v128,
): v128 {
  const upper = i16x8.sub(i16x8.splat(256), lower);
  // 256 times 256 wraps round to 0, which the lesser of these two puts right.
  const upperRight = i16x8.min_u(i16x8.sub(right, i16x8.shr_u(i16x8.mul(right, lower), 8)), upper);
  const lowerRight = i16x8.sub(right, upperRight);
  return i16x8.add(
    i16x8.add(i16x8.mul(upperLefts, i16x8.sub(upper, upperRight)), i16x8.mul(upperRights, upperRight)),
    i16x8.add(i16x8.mul(lowerLefts, i16x8.sub(lower, lowerRight)), i16x8.mul(lowerRights, lowerRight)),
  );
}

function linear(lefts: v128, rights: v128, right: v128): v128 {
  return i16x8.add(i16x8.mul(lefts, i16x8.sub(i16x8.splat(256), right)), i16x8.mul(rights, right));
}

/** To sum both channels of each half at once, and take the odd one away, is quicker than to mask each texel. */
function storeSums(sums: usize, both: v128, odd: v128): void {
  v128.store(sums, i16x8.sub(both, i16x8.shl(odd, 8)), EVEN);
  v128.store(sums, odd, ODD);
}

/** Mixes the texels at the upper left, upper right, lower left and lower right. */
export function mixFour(sums: usize, a: v128, b: v128, c: v128, d: v128, right: v128, lower: v128): void {
  const odd = inline.always(bilinear(oddBytes(a), oddBytes(b), oddBytes(c), oddBytes(d), right, lower));
  storeSums(sums, inline.always(bilinear(a, b, c, d, right, lower)), odd);
}

export function mixTwo(sums: usize, lefts: v128, rights: v128, right: v128): void {
  storeSums(sums, linear(lefts, rights, right), linear(oddBytes(lefts), oddBytes(rights), right));
}

function firstChannel(sums: v128): v128 {
  return secondChannel(i32x4.shl(sums, 16));
}

function secondChannel(sums: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.shr_u(sums, 16 + SPARE_BITS));
}

function overAlpha(channel: v128, perAlpha: v128): v128 {
  return f32x4.pmin(all(255), f32x4.mul(channel, perAlpha));
}

function halfUp(sums: v128): v128 {
  return i16x8.add(sums, i16x8.splat(128));
}

/** Mipmaps hold colours times alpha, so that clear texels lend no colour. This takes alpha out again. */
function straightened(even: v128, odd: v128): v128 {
  const perAlpha = f32x4.div(all(255), f32x4.pmax(all(1), secondChannel(odd)));
  const redAndBlue = pair(overAlpha(firstChannel(even), perAlpha), overAlpha(secondChannel(even), perAlpha));
  const greenAndAlpha = lowAndHigh(rounded(overAlpha(firstChannel(odd), perAlpha)), oddBytes(halfUp(odd)));
  return v128.or(redAndBlue, i16x8.shl(greenAndAlpha, 8));
}

export function pixelsOf(even: v128, odd: v128, keepsAlpha: bool): v128 {
  return keepsAlpha ? inline.always(straightened(even, odd)) : highBytes(halfUp(even), halfUp(odd));
}

export function pixelsAt(sums: usize, keepsAlpha: bool): v128 {
  return inline.always(pixelsOf(v128.load(sums, EVEN), v128.load(sums, ODD), keepsAlpha));
}
