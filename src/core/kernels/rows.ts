// Prepares rows of 32-bit pixels for the matcher.

import { MATCHER_ABOVE_BITS, MATCHER_LEFT_BITS, MATCHER_ROW } from './layout';

/** Repeats each pixel `scale` times. */
export function stretchRow(pixels: usize, width: i32, scale: i32, out: usize): void {
  for (const end = pixels + width * 4; pixels < end; pixels += 4) {
    const pixel = load<u32>(pixels);
    for (const stop = out + scale * 4; out < stop; out += 4) store<u32>(out, pixel);
  }
}

/** Packs a row of 32-bit numbers into 16 bits each, in place. */
export function narrowRow(pixels: usize, width: i32): void {
  let out = pixels;
  for (const end = pixels + width * 4; pixels < end; pixels += 32, out += 16) {
    v128.store(out, i16x8.narrow_i32x4_u(v128.load(pixels), v128.load(pixels, 16)));
  }
}

/** Turns float depths into big-endian 16-bit levels, in place. False if one does not fit. */
export function codeDepths(pixels: usize, width: i32, levelsPerTile: f32): bool {
  const end = pixels + width * 4;
  const swapped = i8x16(1, 0, -1, -1, 5, 4, -1, -1, 9, 8, -1, -1, 13, 12, -1, -1);
  const scale = f32x4.splat(levelsPerTile);
  let all = i32x4.splat(0);
  v128.store(end, all);
  for (; pixels < end; pixels += 16) {
    const depths = v128.load(pixels);
    const rounded = i32x4.trunc_sat_f32x4_s(f32x4.add(f32x4.mul(depths, scale), f32x4.splat(0.5)));
    const levels = i32x4.max_s(rounded, i32x4.neg(f32x4.gt(depths, f32x4.splat(0))));
    all = v128.or(all, levels);
    v128.store(pixels, i8x16.swizzle(levels, swapped));
  }
  return !v128.any_true(i32x4.shr_u(all, 16));
}

/** One bit for each of 16 pixels, from four comparisons. */
function bitsOf(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}

/** Sets every bit from `width` on, so that no run passes the end of the row. */
function endRuns(bits: usize, width: i32): void {
  const last = bits + (width >> 3);
  store<u64>(last, load<u64>(last) | ((<u64>-1) << (width & 7)));
}

/**
 * Notes which pixels differ from the one to the left, and which from the one above: all, unless `canLookUp`.
 * They then become the matcher's row, followed by a vector of zeros.
 */
export function compareRow(matcher: usize, pixels: usize, width: i32, canLookUp: bool): void {
  const leftBits = matcher + MATCHER_LEFT_BITS;
  const aboveBits = matcher + MATCHER_ABOVE_BITS;
  const usable = canLookUp ? -1 : 0;
  let kept = matcher + MATCHER_ROW;
  const end = kept + width * 4;
  for (let bit: usize = 0; kept < end; bit += 2) {
    const a = v128.load(pixels);
    const b = v128.load(pixels, 16);
    const c = v128.load(pixels, 32);
    const d = v128.load(pixels, 48);
    const sameAsLeft = bitsOf(
      i32x4.eq(a, v128.load(pixels - 4)),
      i32x4.eq(b, v128.load(pixels, 12)),
      i32x4.eq(c, v128.load(pixels, 28)),
      i32x4.eq(d, v128.load(pixels, 44)),
    );
    const sameAsAbove = bitsOf(
      i32x4.eq(a, v128.load(kept)),
      i32x4.eq(b, v128.load(kept, 16)),
      i32x4.eq(c, v128.load(kept, 32)),
      i32x4.eq(d, v128.load(kept, 48)),
    );
    store<u16>(leftBits + bit, <u16>~sameAsLeft);
    store<u16>(aboveBits + bit, <u16>~(sameAsAbove & usable));
    v128.store(kept, a);
    v128.store(kept, b, 16);
    v128.store(kept, c, 32);
    v128.store(kept, d, 48);
    pixels += 64;
    kept += 64;
  }
  v128.store(end, i32x4.splat(0));
  store<u8>(leftBits, load<u8>(leftBits) | 1);
  endRuns(leftBits, width);
  endRuns(aboveBits, width);
}
