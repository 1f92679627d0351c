// Fetches the texels of a span into a strip.

import {
  LANES,
  PICTURE_LAST,
  PICTURE_STRIDE,
  PICTURE_TEXELS,
  PICTURE_WIDTH,
  PICTURE_WRAP,
  SPAN_ORIGIN,
  SPAN_STEP,
} from './layout';

/** Adding 1.5 · 2²⁰ to a double leaves its whole part in the high word and its fraction in the low one. */
export const FIXED_POINT: f64 = 1572864;

/** The whole parts of four fixed-point doubles, masked. */
function wholeParts(first: v128, second: v128, mask: v128): v128 {
  return v128.and(v128.shuffle<i32>(first, second, 1, 3, 5, 7), mask);
}

/** `weights` holds each row's w as a double. */
export function fetchTexels(span: usize, picture: usize, weights: usize, strip: usize, end: usize): void {
  const texels = v128.load32_splat(picture, PICTURE_TEXELS);
  const size = v128.load(picture, PICTURE_WIDTH);
  const last = v128.load32_splat(picture, PICTURE_LAST);
  const wrap = v128.load64_splat(picture, PICTURE_WRAP);
  // In bytes, and negated, since the widest texture's only fits 16 bits that way.
  const strides = i16x8.neg(i32x4.splat(4 | (load<i32>(picture, PICTURE_STRIDE) << 18)));
  const origin = f64x2.add(f64x2.mul(v128.load(span, SPAN_ORIGIN), size), f64x2.splat(FIXED_POINT));
  const step = f64x2.mul(v128.load(span, SPAN_STEP), size);
  do {
    const at0 = f64x2.add(origin, f64x2.mul(step, v128.load64_splat(weights, 0)));
    const at1 = f64x2.add(origin, f64x2.mul(step, v128.load64_splat(weights, 8)));
    const at2 = f64x2.add(origin, f64x2.mul(step, v128.load64_splat(weights, 16)));
    const at3 = f64x2.add(origin, f64x2.mul(step, v128.load64_splat(weights, 24)));
    const inside = i16x8.min_u(
      i16x8.narrow_i32x4_u(wholeParts(at0, at1, wrap), wholeParts(at2, at3, wrap)),
      last,
    );
    const addresses = i32x4.sub(texels, i32x4.dot_i16x8_s(inside, strides));
    const upper = i64x2.extract_lane(addresses, 0);
    const lower = i64x2.extract_lane(addresses, 1);
    store<u32>(strip, load<u32>(<usize>upper), 0);
    store<u32>(strip, load<u32>(<usize>(upper >>> 32)), 4);
    store<u32>(strip, load<u32>(<usize>lower), 8);
    store<u32>(strip, load<u32>(<usize>(lower >>> 32)), 12);
    weights += LANES * 8;
    strip += LANES * 4;
  } while (strip < end);
}

/** As `fetchTexels`, for a texture of any size that repeats within the span. */
export function fetchRepeating(span: usize, picture: usize, weights: usize, strip: usize, end: usize): void {
  const texels = load<usize>(picture, PICTURE_TEXELS);
  const stride = load<usize>(picture, PICTURE_STRIDE);
  const size = v128.load(picture, PICTURE_WIDTH);
  const last = f64x2.sub(size, f64x2.splat(1));
  const origin = v128.load(span, SPAN_ORIGIN);
  const step = v128.load(span, SPAN_STEP);
  for (; strip < end; strip += 4, weights += 8) {
    const place = f64x2.add(origin, f64x2.mul(step, v128.load64_splat(weights)));
    const inCopy = f64x2.pmin(f64x2.mul(f64x2.sub(place, f64x2.floor(place)), size), last);
    const texel = floors(inCopy);
    const at = <usize>i32x4.extract_lane(texel, 0) + <usize>i32x4.extract_lane(texel, 2) * stride;
    store<u32>(strip, load<u32>(texels + at * 4));
  }
}

/** Rows in 32.32 fixed point. */
const ONE_ROW: f64 = 4294967296;
/** Far beyond any strip, yet far from overflow. */
const MANY_ROWS: f64 = 262144;

/** Rounds two doubles down to 64-bit integers. One scalar cast, with its checks, takes longer. */
function floors(values: v128): v128 {
  const zero = f64x2.splat(FIXED_POINT * ONE_ROW);
  return i64x2.sub(f64x2.add(f64x2.floor(values), zero), zero);
}

function fixedRows(rows: v128): v128 {
  return floors(f64x2.mul(f64x2.pmin(rows, f64x2.splat(MANY_ROWS)), f64x2.splat(ONE_ROW)));
}

/**
 * For an upright span whose texels are several rows tall: writes each texel's whole run at once.
 * `slope` is the first row's.
 */
export function stretchTexels(
  span: usize,
  picture: usize,
  slope: f64,
  rowsPerTexel: f64,
  strip: usize,
  end: usize,
): void {
  const one = f64x2.splat(1);
  const size = v128.load(picture, PICTURE_WIDTH);
  const along = f64x2.mul(v128.load(span, SPAN_STEP), f64x2.splat(slope));
  const place = f64x2.mul(f64x2.add(v128.load(span, SPAN_ORIGIN), along), size);
  const inside = f64x2.pmin(f64x2.pmax(place, f64x2.splat(0)), f64x2.sub(size, one));
  const first = floors(inside);
  // A whole texel, and what is left of the first.
  const lengths = v128.shuffle<f64>(one, f64x2.sub(f64x2.add(f64x2.floor(inside), one), place), 0, 3);
  const runs = fixedRows(f64x2.mul(lengths, f64x2.splat(rowsPerTexel)));
  const runLength = i64x2.extract_lane(runs, 0);

  const stride = load<usize>(picture, PICTURE_STRIDE) << 2;
  const top = load<usize>(picture, PICTURE_TEXELS) + ((<usize>i64x2.extract_lane(first, 0)) << 2);
  const lastTexel = top + stride * load<u16>(picture, PICTURE_LAST + 2);
  let texel = top + stride * <usize>i64x2.extract_lane(first, 1);
  // Where the texel's run ends, plus almost a row, so that dropping the fraction rounds up.
  let runEnd = i64x2.extract_lane(runs, 1) + 0xffffffff;
  let at = strip;
  do {
    const pixels = v128.load32_splat(texel);
    const next = texel < lastTexel ? min(strip + ((<usize>(runEnd >> 32)) << 2), end) : end;
    do {
      v128.store(at, pixels);
      v128.store(at, pixels, 16);
      at += 32;
    } while (at < next);
    at = next;
    texel += stride;
    runEnd += runLength;
  } while (at < end);
}

/** Whether every texel has an alpha of 255. */
export function isOpaque(texels: usize, count: i32): bool {
  let all: u32 = 0xffffffff;
  for (const end = texels + count * 4; texels < end; texels += 4) all &= load<u32>(texels);
  return all >>> 24 === 255;
}
