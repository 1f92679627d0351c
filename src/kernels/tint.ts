// Tints and fogs the pixels of a strip in place. Weights are out of 256, and results are rounded.

import { LANES, TINT_BITS } from './layout';

function evenBytes(pixels: v128): v128 {
  return v128.and(pixels, i16x8.splat(0xff));
}

function oddBytes(pixels: v128): v128 {
  return i16x8.shr_u(pixels, 8);
}

/** Pixels from the high bytes of two sets of 16-bit channels. */
function highBytes(even: v128, odd: v128): v128 {
  return v128.or(i16x8.shr_u(even, 8), v128.andnot(odd, i16x8.splat(0xff)));
}

export function tint(weights: i32, strip: usize, end: usize): void {
  const mask = (1 << TINT_BITS) - 1;
  const half = i16x8.splat(128);
  const redAndBlue = i32x4.splat((weights & mask) | ((weights >> (2 * TINT_BITS)) << 16));
  const greenAndAlpha = i32x4.splat(((weights >> TINT_BITS) & mask) | (256 << 16));
  do {
    const pixels = v128.load(strip);
    const even = i16x8.add(i16x8.mul(evenBytes(pixels), redAndBlue), half);
    const odd = i16x8.add(i16x8.mul(oddBytes(pixels), greenAndAlpha), half);
    v128.store(strip, highBytes(even, odd));
    strip += LANES * 4;
  } while (strip < end);
}

/** Adding 2²³ to a float rounds it to a whole number in the low bits. */
const ROUND_TO_LOW_BITS: f32 = 8388608;

/** Mixes in `color` by `offset + rate · w`, held to 0…256. `weights` holds each row's w as a float. */
export function fog(color: i32, weights: usize, offset: f32, rate: f32, strip: usize, end: usize): void {
  const half = i16x8.splat(128);
  const full = i16x8.splat(256);
  const fogEven = evenBytes(i32x4.splat(color));
  const fogOdd = oddBytes(i32x4.splat(color));
  const offsets = f32x4.splat(offset);
  const rates = f32x4.splat(rate);
  do {
    const exact = f32x4.add(offsets, f32x4.mul(rates, v128.load(weights)));
    const held = f32x4.pmin(f32x4.splat(256), f32x4.pmax(f32x4.splat(0), exact));
    const high = i32x4.shl(f32x4.add(held, f32x4.splat(ROUND_TO_LOW_BITS)), 16);
    const thick = v128.or(high, i32x4.shr_u(high, 16));
    const clear = i16x8.sub(full, thick);
    const pixels = v128.load(strip);
    const even = i16x8.add(i16x8.mul(evenBytes(pixels), clear), i16x8.add(i16x8.mul(fogEven, thick), half));
    // Alpha gets none of the fog, whose own is 0, and keeps all of its weight.
    const oddClear = i16x8.sub(full, i32x4.shr_u(high, 16));
    const odd = i16x8.add(i16x8.mul(oddBytes(pixels), oddClear), i16x8.add(i16x8.mul(fogOdd, thick), half));
    v128.store(strip, highBytes(even, odd));
    weights += LANES * 4;
    strip += LANES * 4;
  } while (strip < end);
}
