// Adds sunlight to a line of pixels: the texel, times the sun's weights, times the shadow map if there is one.

import { LANES, LIGHT_ONE, SHADOW_SQUARES, SHADOW_STRIDE, SUN_SHADOW, SUN_WEIGHTS } from './layout';

/** A float from 2¹⁵ to 2¹⁶ has its fraction in its lowest byte, and the whole part's low bits in the next. */
const FIXED_POINT: f32 = 32768;

function placeAlong(origin: f32, step: f32, weights: v128): v128 {
  const place = f32x4.add(f32x4.splat(origin), f32x4.mul(f32x4.splat(step), weights));
  const last = f32x4.splat(<f32>SHADOW_SQUARES - <f32>1 / 256);
  return f32x4.add(f32x4.pmin(f32x4.pmax(place, f32x4.splat(0)), last), f32x4.splat(FIXED_POINT));
}

/** The share of the sun at four places, as 15-bit fractions in the low half of each lane. */
function sharesAt(shadow: usize, u: v128, v: v128): v128 {
  const places = v128.or(v128.and(u, i32x4.splat(0xffff)), i32x4.shl(v, 16));
  const offsets = i32x4.dot_i16x8_s(i16x8.shr_u(places, 8), i32x4.splat(2 | (SHADOW_STRIDE << 16)));
  const addresses = i32x4.add(i32x4.splat(<i32>shadow), offsets);
  const upper = i64x2.extract_lane(addresses, 0);
  const lower = i64x2.extract_lane(addresses, 1);
  // Each point is stored with the one below it, so one load gives a square's four corners.
  let corners = v128.load32_zero(<usize>upper);
  corners = v128.load32_lane(<usize>(upper >>> 32), corners, 1);
  corners = v128.load32_lane(<usize>lower, corners, 2);
  corners = v128.load32_lane(<usize>(lower >>> 32), corners, 3);
  const above = i16x8.shl(v128.and(corners, i16x8.splat(0xff)), 7);
  const below = i16x8.shl(i16x8.shr_u(corners, 8), 7);
  const fractions = i16x8.shl(v128.and(places, i16x8.splat(0xff)), 7);
  const down = v128.shuffle<i16>(fractions, fractions, 1, 1, 3, 3, 5, 5, 7, 7);
  const sides = i16x8.add(above, i16x8.q15mulr_sat_s(i16x8.sub(below, above), down));
  return i16x8.add(sides, i16x8.q15mulr_sat_s(i16x8.sub(i32x4.shr_u(sides, 16), sides), fractions));
}

/** The pixels lie at (u, v) = origin + step · w, and `weights` holds each one's w as a float. */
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
  const origins = f32x4.demote_f64x2_zero(f64x2.mul(origin, f64x2.splat(SHADOW_SQUARES)));
  const steps = f32x4.demote_f64x2_zero(f64x2.mul(step, f64x2.splat(SHADOW_SQUARES)));
  let upperLight = full;
  let lowerLight = full;
  do {
    if (shadow) {
      const w = v128.load(weights);
      const u = placeAlong(f32x4.extract_lane(origins, 0), f32x4.extract_lane(steps, 0), w);
      const v = placeAlong(f32x4.extract_lane(origins, 1), f32x4.extract_lane(steps, 1), w);
      const shares = sharesAt(shadow, u, v);
      upperLight = i16x8.q15mulr_sat_s(full, v128.shuffle<i16>(shares, shares, 0, 0, 0, 0, 2, 2, 2, 2));
      lowerLight = i16x8.q15mulr_sat_s(full, v128.shuffle<i16>(shares, shares, 4, 4, 4, 4, 6, 6, 6, 6));
    }
    const pixels = v128.load(texels);
    const upper = i16x8.q15mulr_sat_s(
      i16x8.shl(i16x8.extend_low_i8x16_u(pixels), 15 - ctz(LIGHT_ONE)),
      upperLight,
    );
    const lower = i16x8.q15mulr_sat_s(
      i16x8.shl(i16x8.extend_high_i8x16_u(pixels), 15 - ctz(LIGHT_ONE)),
      lowerLight,
    );
    v128.store(strip, i8x16.add_sat_u(v128.load(strip), i8x16.narrow_i16x8_u(upper, lower)));
    weights += LANES * 4;
    texels += LANES * 4;
    strip += LANES * 4;
  } while (strip < end);
}
