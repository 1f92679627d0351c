// Adds sunlight to a line of pixels: the texel, times the sun's weights, times the shadow map if there is one.

import { addLevels } from './exposure';
import { isExposed, strips, takesQuickPaths } from './frame';
import { LANES, SHADOW_SQUARES, SHADOW_STRIDE, SHORT_LIST, SUN_SHADOW, SUN_WEIGHTS } from './layout';
import { litBy } from './light';
import { all, evenBytes, groupsIn, lane0, lane1, lowHalves, oddBytes, seconds } from './vectors';

/** A float from 2¹⁵ to 2¹⁶ has its fraction in its lowest byte, and the whole part's low bits in the next. */
const FIXED_POINT: f32 = 32768;

/** Four rows' squares of a shadow map: the offset of a vector for each of these. */
const CORNERS = 0; // four bytes. Each point is stored with the one below it, so one load gives them all
const PLACES = 16; // pairs
const SAMPLE_BYTES = 32;

function placeAlong(origin: v128, step: v128, weights: v128): v128 {
  const place = f32x4.add(origin, f32x4.mul(step, weights));
  const last = all(<f32>SHADOW_SQUARES - <f32>1 / 256);
  return f32x4.add(f32x4.pmin(last, f32x4.pmax(all(0), place)), all(FIXED_POINT));
}

function cornersAt(shadow: usize, places: v128): v128 {
  const offsets = i32x4.dot_i16x8_s(oddBytes(places), i32x4.splat(2 | (SHADOW_STRIDE << 16)));
  const addresses = i32x4.add(i32x4.splat(<i32>shadow), offsets);
  const upper = i64x2.extract_lane(addresses, 0);
  const lower = i64x2.extract_lane(addresses, 1);
  let corners = v128.load32_zero(<usize>upper);
  corners = v128.load32_lane(<usize>(upper >>> 32), corners, 1);
  corners = v128.load32_lane(<usize>lower, corners, 2);
  return v128.load32_lane(<usize>(lower >>> 32), corners, 3);
}

/** Lists the squares that a line's rows are in. Returns whether all their corners are the same. */
function listSamples(
  shadow: usize,
  origin: v128,
  step: v128,
  weights: usize,
  first: usize,
  end: usize,
): bool {
  const origins = f32x4.demote_f64x2_zero(f64x2.mul(origin, f64x2.splat(SHADOW_SQUARES)));
  const steps = f32x4.demote_f64x2_zero(f64x2.mul(step, f64x2.splat(SHADOW_SQUARES)));
  let darkest = i32x4.splat(-1);
  let brightest = i32x4.splat(0);
  let sample = first;
  do {
    const w = v128.load(weights);
    const places = lowHalves(
      placeAlong(lane0(origins), lane0(steps), w),
      placeAlong(lane1(origins), lane1(steps), w),
    );
    const corners = inline.always(cornersAt(shadow, places));
    v128.store(sample, corners, CORNERS);
    v128.store(sample, places, PLACES);
    darkest = i8x16.min_u(darkest, corners);
    brightest = i8x16.max_u(brightest, corners);
    weights += LANES * 4;
    sample += SAMPLE_BYTES;
  } while (sample < end);
  const corner = v128.load8_splat(first, CORNERS);
  return !v128.any_true(v128.or(v128.xor(darkest, corner), v128.xor(brightest, corner)));
}

/** The share of the sun in four rows, as 15-bit fractions in the low half of each lane. */
function sharesOf(sample: usize): v128 {
  const corners = v128.load(sample, CORNERS);
  const fractions = evenBytes(v128.load(sample, PLACES));
  // Down the left and the right side, in 256ths. The sum fits 16 bits though its parts may not, and is then halved.
  const fall = i16x8.mul(i16x8.sub(oddBytes(corners), evenBytes(corners)), seconds(fractions));
  const sides = i16x8.avgr_u(i16x8.add(i16x8.shl(corners, 8), fall), i16x8.splat(0));
  return i16x8.add(
    sides,
    i16x8.q15mulr_sat_s(i16x8.sub(i32x4.shr_u(sides, 16), sides), i16x8.shl(fractions, 7)),
  );
}

function addLit(texels: usize, upper: v128, lower: v128, strip: usize): void {
  if (isExposed) addLevels(strip, upper, lower);
  else v128.store(strip, i8x16.add_sat_u(v128.load(strip), litBy(v128.load(texels), upper, lower)));
}

function addEvenly(brightness: v128, texels: usize, strip: usize, end: usize): void {
  do {
    inline.always(addLit(texels, brightness, brightness, strip));
    texels += LANES * 4;
    strip += LANES * 4;
  } while (strip < end);
}

function addBySample(full: v128, sample: usize, texels: usize, strip: usize, end: usize): void {
  do {
    const shares = inline.always(sharesOf(sample));
    const upper = i16x8.q15mulr_sat_s(full, v128.shuffle<i16>(shares, shares, 0, 0, 0, 0, 2, 2, 2, 2));
    const lower = i16x8.q15mulr_sat_s(full, v128.shuffle<i16>(shares, shares, 4, 4, 4, 4, 6, 6, 6, 6));
    inline.always(addLit(texels, upper, lower, strip));
    sample += SAMPLE_BYTES;
    texels += LANES * 4;
    strip += LANES * 4;
  } while (strip < end);
}

/**
 * The pixels lie at (u, v) = origin + step · w, and `weights` holds each one's w as a float. In a scene with an exposure,
 * `strip` holds their light instead, and the texels are left for later.
 */
export function addSun(
  sun: usize,
  origin: v128,
  step: v128,
  weights: usize,
  texels: usize,
  strip: usize,
  end: usize,
): void {
  const shadow = load<usize>(sun, SUN_SHADOW);
  const full = v128.load64_splat(sun, SUN_WEIGHTS);
  if (!shadow) {
    addEvenly(full, texels, strip, end);
    return;
  }
  const samples = strips + SHORT_LIST;
  const isEven = listSamples(
    shadow,
    origin,
    step,
    weights,
    samples,
    samples + groupsIn(strip, end) * SAMPLE_BYTES,
  );
  if (takesQuickPaths && isEven) {
    // Most lines lie wholly in the sun or wholly in a shadow.
    const share = (<i16>load<u8>(samples, CORNERS)) << 7;
    if (share) addEvenly(i16x8.q15mulr_sat_s(full, i16x8.splat(share)), texels, strip, end);
  } else {
    addBySample(full, samples, texels, strip, end);
  }
}
