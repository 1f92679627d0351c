// Tints, fogs and blends the pixels of a strip. Weights are out of 256, and results are rounded.

import { LANES } from './layout';
import { evenBytes, highBytes, oddBytes } from './vectors';

/** Each channel times its weight, plus what is added to it, over 256. */
export function scaled(
  pixels: v128,
  evenWeights: v128,
  oddWeights: v128,
  evenAdded: v128,
  oddAdded: v128,
): v128 {
  const even = i16x8.add(i16x8.mul(evenBytes(pixels), evenWeights), evenAdded);
  const odd = i16x8.add(i16x8.mul(oddBytes(pixels), oddWeights), oddAdded);
  return highBytes(even, odd);
}

export function tint(record: usize, from: usize, strip: usize, end: usize): void {
  const half = i16x8.splat(128);
  const weights = v128.load64_splat(record);
  const redAndBlue = v128.shuffle<i16>(weights, weights, 0, 2, 0, 2, 0, 2, 0, 2);
  const greenAndAlpha = v128.shuffle<i16>(weights, weights, 1, 3, 1, 3, 1, 3, 1, 3);
  do {
    v128.store(strip, scaled(v128.load(from), redAndBlue, greenAndAlpha, half, half));
    from += LANES * 4;
    strip += LANES * 4;
  } while (strip < end);
}

/** Over 255 and rounded, in the high bytes. */
function over255(products: v128): v128 {
  const halfUp = i16x8.add(products, i16x8.splat(128));
  return i16x8.add(halfUp, i16x8.shr_u(halfUp, 8));
}

/** Nothing shows through a box or the sky, so their translucent texels darken. Alpha is kept. */
export function overBlack(pixels: v128): v128 {
  const alphas = i32x4.shr_u(pixels, 24);
  const even = over255(i16x8.mul(evenBytes(pixels), v128.or(alphas, i32x4.shl(alphas, 16))));
  const odd = over255(i16x8.mul(oddBytes(pixels), v128.or(alphas, i32x4.splat(255 << 16))));
  return highBytes(even, odd);
}

export function layOverBlack(from: usize, to: usize, end: usize): void {
  do {
    v128.store(to, inline.always(overBlack(v128.load(from))));
    from += LANES * 4;
    to += LANES * 4;
  } while (to < end);
}

/** Four pixels laid over four others, by their own alpha. */
export function blend(front: v128, back: v128): v128 {
  const cover = i8x16.swizzle(front, i8x16(3, -1, 3, -1, 7, -1, 7, -1, 11, -1, 11, -1, 15, -1, 15, -1));
  const clear = v128.xor(cover, i16x8.splat(255));
  const even = i16x8.add(i16x8.mul(evenBytes(front), cover), i16x8.mul(evenBytes(back), clear));
  const odd = i16x8.add(i16x8.mul(oddBytes(front), cover), i16x8.mul(oddBytes(back), clear));
  return highBytes(over255(even), over255(odd));
}

/** The same, added to them. */
export function brighten(front: v128, back: v128): v128 {
  return i8x16.add_sat_u(back, inline.always(overBlack(front)));
}

/** `color` has an alpha of 0, and the pixels keep theirs. */
export function fogEvenly(color: i32, thickness: i32, strip: usize, end: usize): void {
  if (thickness === 0) return;
  const clear = 256 - thickness;
  const redAndBlue = i32x4.splat((color & 0xff00ff) * thickness + 0x800080);
  const green = i32x4.splat(((color >> 8) & 0xff) * thickness + 128);
  const evenWeights = i16x8.splat(<i16>clear);
  const oddWeights = i32x4.splat(clear | (256 << 16));
  do {
    v128.store(strip, scaled(v128.load(strip), evenWeights, oddWeights, redAndBlue, green));
    strip += LANES * 4;
  } while (strip < end);
}

/** Adding 2²³ to a float rounds it to a whole number in the low bits. */
const ROUND_TO_LOW_BITS: f32 = 8388608;

/** Mixes in `color` by `offset + rate · w`, held to 0…256. `weights` holds each row's w as a float. */
export function fogByRow(color: i32, weights: usize, offset: f32, rate: f32, strip: usize, end: usize): void {
  // Most of a floor's pixels are nearer than the fog begins.
  const farthest = f32x4.pmax(
    f32x4.abs(v128.load32_zero(weights)),
    f32x4.abs(v128.load32_zero(weights + (end - strip) - 4)),
  );
  if (offset + abs(rate) * f32x4.extract_lane(farthest, 0) <= 0) return;
  const half = i16x8.splat(128);
  const fogEven = evenBytes(i32x4.splat(color));
  const fogOdd = oddBytes(i32x4.splat(color));
  const offsets = f32x4.splat(offset);
  const rates = f32x4.splat(rate);
  do {
    const exact = f32x4.add(offsets, f32x4.mul(rates, v128.load(weights)));
    const held = f32x4.pmin(f32x4.pmax(exact, f32x4.splat(0)), f32x4.splat(256));
    const high = i32x4.shl(f32x4.add(held, f32x4.splat(ROUND_TO_LOW_BITS)), 16);
    const thickness = v128.or(high, i32x4.shr_u(high, 16));
    // Only the high byte of each step towards the fog is kept, so it may wrap like the byte that it is added to.
    const pixels = v128.load(strip);
    const even = i16x8.add(i16x8.mul(i16x8.sub(fogEven, evenBytes(pixels)), thickness), half);
    const odd = i16x8.add(i16x8.mul(i16x8.sub(fogOdd, oddBytes(pixels)), thickness), half);
    v128.store(strip, i8x16.add(pixels, highBytes(even, odd)));
    weights += LANES * 4;
    strip += LANES * 4;
  } while (strip < end);
}
