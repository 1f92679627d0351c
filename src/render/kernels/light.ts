// Multiplies a line of pixels by a patch of the light map, which is bilinear in each of its squares.

import { expose, levelsStrip, storeLevels } from './exposure';
import { isExposed, strips } from './frame';
import { LANES, LIGHT_ONE, PATCH_SQUARES, SHORT_LIST, SQUARE_BYTES } from './layout';
import { all, evenBytes, groupsIn, lane0, lane1, lane2, lowAndHigh, lowHalves, oddBytes } from './vectors';

/** A float from 512 to 516 has the number of its square in bits 14 and 15, and its place in it below. */
const FIXED_POINT: f32 = 512;
const FRACTION_BITS = 14;
const ONE = 1 << FRACTION_BITS;

/** A line's (u, v) where w is 0, as such floats. */
function originIn(origin: v128): v128 {
  return f32x4.demote_f64x2_zero(
    f64x2.add(f64x2.mul(origin, f64x2.splat(PATCH_SQUARES)), f64x2.splat(FIXED_POINT)),
  );
}

function stepIn(step: v128): v128 {
  return f32x4.demote_f64x2_zero(f64x2.mul(step, f64x2.splat(PATCH_SQUARES)));
}

/** What `light` lists for each four rows: the offset of a vector for each of these. */
const SQUARES = 0; // addresses
const LINEAR = 16; // pairs: (u, v)
const REST = 32; // pairs: (1, u·v)
const TERMS_BYTES = 48;

function placeAlong(origin: v128, step: v128, weights: v128): v128 {
  const last = all(FIXED_POINT + <f32>PATCH_SQUARES - <f32>1 / <f32>ONE);
  return f32x4.pmin(last, f32x4.pmax(all(FIXED_POINT), f32x4.add(origin, f32x4.mul(step, weights))));
}

/** The address of the square at each pair of places. */
function squaresAt(patch: usize, places: v128): v128 {
  const strides = i32x4.splat(SQUARE_BYTES | ((SQUARE_BYTES * PATCH_SQUARES) << 16));
  return i32x4.add(i32x4.splat(<i32>patch), i32x4.dot_i16x8_s(i16x8.shr_u(places, FRACTION_BITS), strides));
}

/** Pairs of `first` and u·v. */
function withProduct(first: v128, u: v128, v: v128): v128 {
  return lowAndHigh(first, i32x4.shl(i32x4.dot_i16x8_s(u, v), 16 - FRACTION_BITS));
}

/** `ONE` times one pixel's light, a channel in each lane, from its weights (u, v) and (1, u·v) in every lane. */
function sumIn(square: usize, linear: v128, rest: v128): v128 {
  return i32x4.add(
    i32x4.dot_i16x8_s(v128.load(square), linear),
    i32x4.dot_i16x8_s(v128.load(square, 16), rest),
  );
}

/** The light on one of four rows. */
function lightOn(terms: usize, row: usize): v128 {
  const lane = terms + row * 4;
  const sum = sumIn(
    load<usize>(lane, SQUARES),
    v128.load32_splat(lane, LINEAR),
    v128.load32_splat(lane, REST),
  );
  return i32x4.shr_s(sum, FRACTION_BITS);
}

function lightOnTwo(terms: usize, row: usize): v128 {
  return i16x8.narrow_i32x4_s(inline.always(lightOn(terms, row)), inline.always(lightOn(terms, row + 1)));
}

function times(channels: v128, brightness: v128): v128 {
  return i16x8.q15mulr_sat_s(i16x8.shl(channels, 15 - ctz(LIGHT_ONE)), brightness);
}

/** Four pixels times the light on the first two, and that on the last two. */
export function litBy(pixels: v128, upper: v128, lower: v128): v128 {
  return i8x16.narrow_i16x8_u(
    times(i16x8.extend_low_i8x16_u(pixels), upper),
    times(i16x8.extend_high_i8x16_u(pixels), lower),
  );
}

function listTerms(patch: usize, origins: v128, steps: v128, weights: usize, terms: usize, end: usize): void {
  do {
    const w = v128.load(weights);
    const places = lowHalves(
      placeAlong(lane0(origins), lane0(steps), w),
      placeAlong(lane1(origins), lane1(steps), w),
    );
    const linear = v128.and(places, i16x8.splat(<i16>(ONE - 1)));
    v128.store(terms, squaresAt(patch, places), SQUARES);
    v128.store(terms, linear, LINEAR);
    v128.store(terms, withProduct(i32x4.splat(ONE), linear, i32x4.shr_u(linear, 16)), REST);
    weights += LANES * 4;
    terms += TERMS_BYTES;
  } while (terms < end);
}

/** The pixels lie at (u, v) = origin + step · w, and `weights` holds each one's w as a float. */
export function light(
  patch: usize,
  origin: v128,
  step: v128,
  weights: usize,
  from: usize,
  to: usize,
  end: usize,
): void {
  if (isExposed) {
    listLevels(patch, origin, step, weights, end - to);
    expose(from, to, end);
    return;
  }
  let terms = strips + SHORT_LIST;
  const termsEnd = terms + groupsIn(to, end) * TERMS_BYTES;
  inline.always(listTerms(patch, originIn(origin), stepIn(step), weights, terms, termsEnd));
  do {
    v128.store(
      to,
      litBy(v128.load(from), inline.always(lightOnTwo(terms, 0)), inline.always(lightOnTwo(terms, 2))),
    );
    terms += TERMS_BYTES;
    from += LANES * 4;
    to += LANES * 4;
  } while (to < end);
}

/** Puts the light on such a line, which is `bytes` long in a strip, into `levelsStrip`. */
export function listLevels(patch: usize, origin: v128, step: v128, weights: usize, bytes: usize): void {
  let terms = strips + SHORT_LIST;
  const termsEnd = terms + groupsIn(0, bytes) * TERMS_BYTES;
  inline.always(listTerms(patch, originIn(origin), stepIn(step), weights, terms, termsEnd));
  let levels = levelsStrip();
  do {
    storeLevels(levels, inline.always(lightOnTwo(terms, 0)), inline.always(lightOnTwo(terms, 2)));
    terms += TERMS_BYTES;
    levels += LANES * 4;
  } while (terms < termsEnd);
}

/** One channel of four pixels, lit. `rates` are its (c, d), and `terms` the pixels' (v, u·v). */
function litChannel(channel: v128, base: v128, rates: v128, terms: v128): v128 {
  const brightness = i32x4.shr_u(i32x4.add(base, i32x4.dot_i16x8_s(rates, terms)), FRACTION_BITS);
  return i32x4.shr_s(
    i32x4.add(i32x4.dot_i16x8_s(channel, brightness), i32x4.splat(LIGHT_ONE / 2)),
    ctz(LIGHT_ONE),
  );
}

/** The same for three channels, whose `bases` and `rates` are each in a lane. Alpha is kept. */
function litChannels(pixels: v128, bases: v128, rates: v128, terms: v128): v128 {
  const red = litChannel(evenBytes(pixels), lane0(bases), lane0(rates), terms);
  const green = litChannel(oddBytes(pixels), lane1(bases), lane1(rates), terms);
  const blue = litChannel(i32x4.shr_u(evenBytes(pixels), 16), lane2(bases), lane2(rates), terms);
  const planes = i8x16.narrow_i16x8_u(
    i16x8.narrow_i32x4_s(red, green),
    i16x8.narrow_i32x4_s(blue, i32x4.shr_u(pixels, 24)),
  );
  return i8x16.swizzle(planes, i8x16(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
}

/** Lists a pair for each row: its place down the patch, and u·v in its square. */
function listColumnTerms(
  u: v128,
  originV: v128,
  stepV: v128,
  weights: usize,
  terms: usize,
  end: usize,
): void {
  do {
    const place = placeAlong(originV, stepV, v128.load(weights));
    v128.store(terms, withProduct(place, u, v128.and(place, i32x4.splat(ONE - 1))));
    weights += LANES * 4;
    terms += LANES * 4;
  } while (terms < end);
}

/**
 * A quick path for a line with one u, as on an upright surface. It goes square by square. In each, the base a + b·u is
 * worked out once, and stays in registers with c and d.
 */
export function lightColumn(
  patch: usize,
  origin: v128,
  step: v128,
  weights: usize,
  from: usize,
  to: usize,
  end: usize,
): void {
  const across = placeAlong(lane0(originIn(origin)), all(0), all(0));
  const u = v128.and(across, i32x4.splat(ONE - 1));
  const bytes = end - to;
  const list = strips + SHORT_LIST;
  listColumnTerms(u, lane1(originIn(origin)), lane1(stepIn(step)), weights, list, list + bytes);
  const squareBits = i32x4.splat((PATCH_SQUARES - 1) * ONE);
  let at: usize = 0;
  do {
    const top = v128.and(v128.load32_splat(list + at), squareBits);
    const square = <usize>i32x4.extract_lane(squaresAt(patch, lowHalves(across, top)), 0);
    const bases = sumIn(square, u, i32x4.splat(ONE));
    const rates = lowAndHigh(i32x4.shr_u(v128.load(square), 16), v128.load(square, 16));
    do {
      const terms = v128.xor(v128.load(list + at), top);
      const pixels = v128.load(from + at);
      const lit = inline.always(litChannels(pixels, bases, rates, terms));
      const isPast = i32x4.gt_s(v128.and(terms, squareBits), i32x4.splat(0));
      const bytesPast = i8x16.bitmask(isPast);
      if (bytesPast) {
        // The rows that are in the next square start again there.
        v128.store(to + at, v128.bitselect(pixels, lit, isPast));
        at += ctz(bytesPast);
        break;
      }
      v128.store(to + at, lit);
      at += LANES * 4;
    } while (at < bytes);
  } while (at < bytes);
}
