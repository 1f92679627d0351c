// Multiplies a line of pixels by a patch of the light map, which is bilinear in each of its squares.

import { LANES, LIGHT_ONE, PATCH_SQUARES, SQUARE_BYTES } from './layout';

/** A float from 512 to 516 has the number of its square in bits 14 and 15, and its place in it below. */
const FIXED_POINT: f32 = 512;
const FRACTION_BITS = 14;
const ONE = 1 << FRACTION_BITS;

function placeAlong(origin: v128, step: v128, weights: v128): v128 {
  const first = f32x4.splat(FIXED_POINT);
  const last = f32x4.splat(FIXED_POINT + <f32>PATCH_SQUARES - <f32>1 / <f32>ONE);
  return f32x4.pmin(f32x4.pmax(f32x4.add(origin, f32x4.mul(step, weights)), first), last);
}

/** One pixel's light, a channel in each lane, from its weights (u, v) and (1, u·v) in every lane. */
function lightIn(square: usize, linear: v128, rest: v128): v128 {
  const sum = i32x4.add(
    i32x4.dot_i16x8_s(v128.load(square), linear),
    i32x4.dot_i16x8_s(v128.load(square, 16), rest),
  );
  return i32x4.shr_s(sum, FRACTION_BITS);
}

function times(channels: v128, brightness: v128): v128 {
  return i16x8.q15mulr_sat_s(i16x8.shl(channels, 15 - ctz(LIGHT_ONE)), brightness);
}

/** The pixels lie at (u, v) = origin + step · w, and `weights` holds each one's w as a float. */
export function light(
  patchAt: usize,
  origin: v128,
  step: v128,
  weights: usize,
  from: usize,
  to: usize,
  end: usize,
): void {
  const patch = i32x4.splat(<i32>patchAt);
  const perUnit = f64x2.splat(PATCH_SQUARES);
  const origins = f32x4.demote_f64x2_zero(f64x2.add(f64x2.mul(origin, perUnit), f64x2.splat(FIXED_POINT)));
  const steps = f32x4.demote_f64x2_zero(f64x2.mul(step, perUnit));
  const originU = f32x4.splat(f32x4.extract_lane(origins, 0));
  const originV = f32x4.splat(f32x4.extract_lane(origins, 1));
  const stepU = f32x4.splat(f32x4.extract_lane(steps, 0));
  const stepV = f32x4.splat(f32x4.extract_lane(steps, 1));
  const strides = i32x4.splat(SQUARE_BYTES | ((SQUARE_BYTES * PATCH_SQUARES) << 16));
  do {
    const w = v128.load(weights);
    const across = v128.and(placeAlong(originU, stepU, w), i32x4.splat(0xffff));
    const places = v128.or(across, i32x4.shl(placeAlong(originV, stepV, w), 16));
    const squares = i32x4.add(patch, i32x4.dot_i16x8_s(i16x8.shr_u(places, FRACTION_BITS), strides));
    const linear = v128.and(places, i16x8.splat(<i16>(ONE - 1)));
    const product = i32x4.shr_u(i32x4.dot_i16x8_s(linear, i32x4.shr_u(linear, 16)), FRACTION_BITS);
    const rest = v128.or(i32x4.shl(product, 16), i32x4.splat(ONE));

    const upper = i64x2.extract_lane(squares, 0);
    const lower = i64x2.extract_lane(squares, 1);
    const first = lightIn(
      <usize>upper,
      v128.shuffle<i32>(linear, linear, 0, 0, 0, 0),
      v128.shuffle<i32>(rest, rest, 0, 0, 0, 0),
    );
    const second = lightIn(
      <usize>(upper >>> 32),
      v128.shuffle<i32>(linear, linear, 1, 1, 1, 1),
      v128.shuffle<i32>(rest, rest, 1, 1, 1, 1),
    );
    const third = lightIn(
      <usize>lower,
      v128.shuffle<i32>(linear, linear, 2, 2, 2, 2),
      v128.shuffle<i32>(rest, rest, 2, 2, 2, 2),
    );
    const fourth = lightIn(
      <usize>(lower >>> 32),
      v128.shuffle<i32>(linear, linear, 3, 3, 3, 3),
      v128.shuffle<i32>(rest, rest, 3, 3, 3, 3),
    );

    const pixels = v128.load(from);
    const upperPair = times(i16x8.extend_low_i8x16_u(pixels), i16x8.narrow_i32x4_s(first, second));
    const lowerPair = times(i16x8.extend_high_i8x16_u(pixels), i16x8.narrow_i32x4_s(third, fourth));
    v128.store(to, i8x16.narrow_i16x8_u(upperPair, lowerPair));
    weights += LANES * 4;
    from += LANES * 4;
    to += LANES * 4;
  } while (to < end);
}
