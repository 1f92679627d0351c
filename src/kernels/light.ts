// Multiplies the pixels of a strip by a patch of the light map, which is bilinear in each of its squares.

import {
  LANES,
  LIGHT_ONE,
  PATCH_SQUARES,
  SPAN_ORIGIN,
  SPAN_PATCH,
  SPAN_PATCH_SHIFT,
  SPAN_STEP,
  SQUARE_BYTES,
} from './layout';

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

/** `weights` holds each row's w as a float. */
export function light(span: usize, weights: usize, strip: usize, end: usize): void {
  const patch = v128.load32_splat(span, SPAN_PATCH);
  const u = load<f64>(span, SPAN_ORIGIN) + load<f32>(span, SPAN_PATCH_SHIFT);
  const originU = f32x4.splat(<f32>(u * PATCH_SQUARES + FIXED_POINT));
  const originV = f32x4.splat(<f32>(load<f64>(span, SPAN_ORIGIN + 8) * PATCH_SQUARES + FIXED_POINT));
  const stepU = f32x4.splat(<f32>(load<f64>(span, SPAN_STEP) * PATCH_SQUARES));
  const stepV = f32x4.splat(<f32>(load<f64>(span, SPAN_STEP + 8) * PATCH_SQUARES));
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

    const pixels = v128.load(strip);
    const upperPair = times(i16x8.extend_low_i8x16_u(pixels), i16x8.narrow_i32x4_s(first, second));
    const lowerPair = times(i16x8.extend_high_i8x16_u(pixels), i16x8.narrow_i32x4_s(third, fourth));
    v128.store(strip, i8x16.narrow_i16x8_u(upperPair, lowerPair));
    weights += LANES * 4;
    strip += LANES * 4;
  } while (strip < end);
}
