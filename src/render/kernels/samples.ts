// Averages squares of n × n rays into pixels, for one column of pixels. Its rays are in n strips.

import { samples } from './frame';
import { STRIP_BYTES } from './layout';

/** Adds the strips up, row by row. `sums` gets four u16 for each row. */
function sumAcross(rays: usize, rows: i32, sums: usize): void {
  const stripBytes = samples * STRIP_BYTES;
  const end = rays + rows * 4;
  do {
    let a = v128.load8x8_u(rays);
    let b = v128.load8x8_u(rays, 8);
    let c = v128.load8x8_u(rays, 16);
    let d = v128.load8x8_u(rays, 24);
    let next = rays + STRIP_BYTES;
    do {
      a = i16x8.add(a, v128.load8x8_u(next));
      b = i16x8.add(b, v128.load8x8_u(next, 8));
      c = i16x8.add(c, v128.load8x8_u(next, 16));
      d = i16x8.add(d, v128.load8x8_u(next, 24));
      next += STRIP_BYTES;
    } while (next < rays + stripBytes);
    v128.store(sums, a);
    v128.store(sums, b, 16);
    v128.store(sums, c, 32);
    v128.store(sums, d, 48);
    rays += 32;
    sums += 64;
  } while (rays < end);
}

/** Enough for a multiplication to divide any sum exactly. */
const SHARE_BITS = 22;

/** The mean of the four channels in the low half of `sums`. */
function meanOf(sums: v128, share: v128): v128 {
  const half = i32x4.splat(1 << (SHARE_BITS - 1));
  return i32x4.shr_u(i32x4.add(i32x4.mul(i32x4.extend_low_i16x8_u(sums), share), half), SHARE_BITS);
}

/** Writes `count` pixels into `strip`. Means are rounded, halves upwards. */
export function averageRays(rays: usize, count: i32, sums: usize, strip: usize): void {
  sumAcross(rays, count * samples, sums);
  const share = i32x4.splat(((1 << SHARE_BITS) - 1) / (samples * samples) + 1);
  const pixelBytes = samples * 8;
  const end = strip + count * 4;
  do {
    let a = i16x8.splat(0);
    let b = a;
    let c = a;
    let d = a;
    const next = sums + pixelBytes;
    do {
      a = i16x8.add(a, v128.load(sums));
      b = i16x8.add(b, v128.load(sums + pixelBytes));
      c = i16x8.add(c, v128.load(sums + pixelBytes * 2));
      d = i16x8.add(d, v128.load(sums + pixelBytes * 3));
      sums += 8;
    } while (sums < next);
    const upper = i16x8.narrow_i32x4_s(meanOf(a, share), meanOf(b, share));
    const lower = i16x8.narrow_i32x4_s(meanOf(c, share), meanOf(d, share));
    v128.store(strip, i8x16.narrow_i16x8_u(upper, lower));
    sums += pixelBytes * 3;
    strip += 16;
  } while (strip < end);
}
