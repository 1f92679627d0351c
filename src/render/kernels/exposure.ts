// In a scene with an exposure, all the light on a pixel is summed first. Only then is the texel multiplied by it, and a
// result that is brighter than the texel is rolled off, so that it never needs to be clipped.

import { strips } from './frame';
import { EXPOSED_ONE, LANES, LEVELS_STRIPS, STRIP_BYTES } from './layout';
import { all, evenLanes, firsts, lowAndHigh, oddLanes, rounded } from './vectors';

/** The strip in which the light is summed. It holds the levels of two of each four rows, and the next strip the others. */
export function levelsStrip(): usize {
  return strips + LEVELS_STRIPS;
}

export function storeLevels(levels: usize, upper: v128, lower: v128): void {
  v128.store(levels, upper);
  v128.store(levels, lower, STRIP_BYTES);
}

export function addLevels(levels: usize, upper: v128, lower: v128): void {
  storeLevels(levels, i16x8.add(v128.load(levels), upper), i16x8.add(v128.load(levels, STRIP_BYTES), lower));
}

export function fillLevels(tint: usize, levels: usize, end: usize): void {
  const even = v128.load64_splat(tint);
  do {
    storeLevels(levels, even, even);
    levels += LANES * 4;
  } while (levels < end);
}

function times(channels: v128, levels: v128): v128 {
  return i16x8.q15mulr_sat_s(i16x8.shl(channels, 15 - ctz(EXPOSED_ONE)), levels);
}

/** The greatest of each pixel's red, green and blue, from pairs of (red, green) and of (blue, alpha). */
function brightestOf(redAndGreen: v128, blueAndAlpha: v128): v128 {
  const redOrBlue = v128.and(i16x8.max_s(redAndGreen, blueAndAlpha), i32x4.splat(0xffff));
  return i32x4.max_s(redOrBlue, i32x4.shr_u(redAndGreen, 16));
}

/** 1 / √(1 + lit² − unlit²) as 15-bit fractions, for pixels whose brightest channels those are, with 255 as 1. */
function rollOffOf(lit: v128, unlit: v128): v128 {
  const gain = i32x4.dot_i16x8_s(i16x8.sub_sat_u(lit, unlit), i32x4.add(lit, unlit));
  const squared = f32x4.convert_i32x4_s(i32x4.add(gain, i32x4.splat(255 * 255)));
  return rounded(f32x4.div(all(255 * 32767), f32x4.sqrt(squared)));
}

/** Multiplies a line of texels by the light in `levelsStrip`. Alpha is kept. */
export function expose(from: usize, to: usize, end: usize): void {
  let levels = levelsStrip();
  do {
    const texels = v128.load(from);
    const upper = times(i16x8.extend_low_i8x16_u(texels), v128.load(levels));
    const lower = times(i16x8.extend_high_i8x16_u(texels), v128.load(levels, STRIP_BYTES));
    const redAndGreen = evenLanes(upper, lower);
    const blueAndAlpha = oddLanes(upper, lower);
    const lit = inline.always(brightestOf(redAndGreen, blueAndAlpha));
    const greatest = i8x16.max_u(i8x16.max_u(texels, i32x4.shr_u(texels, 8)), i32x4.shr_u(texels, 16));
    const unlit = v128.and(greatest, i32x4.splat(0xff));
    if (v128.any_true(i32x4.gt_s(lit, unlit))) {
      const scales = inline.always(rollOffOf(lit, unlit));
      const pairs = i8x16.narrow_i16x8_u(
        i16x8.q15mulr_sat_s(redAndGreen, firsts(scales)),
        lowAndHigh(i16x8.q15mulr_sat_s(blueAndAlpha, scales), blueAndAlpha),
      );
      v128.store(to, v128.shuffle<i16>(pairs, pairs, 0, 4, 1, 5, 2, 6, 3, 7));
    } else {
      v128.store(to, i8x16.narrow_i16x8_u(upper, lower));
    }
    levels += LANES * 4;
    from += LANES * 4;
    to += LANES * 4;
  } while (to < end);
}
