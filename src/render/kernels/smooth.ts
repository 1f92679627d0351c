// The smooth filter: a pixel is the mean of the texture over its footprint. docs/picture.md has the rule.
// It is anisotropic filtering: a few taps along the footprint's long side, on the mipmap that suits its short one.
// Each lane of a vector is one of four rows.

import { rowsPerSlope, strips } from './frame';
import {
  EXTRA_ACROSS,
  FOOTPRINT_BYTES,
  FOOTPRINTS,
  IS_BACKDROP,
  IS_HORIZONTAL,
  IS_MASKED,
  LANES,
  MIPMAP_BORDER,
  PICTURE_HEIGHT,
  PICTURE_IS_OPAQUE,
  PICTURE_LAST_MIPMAP,
  PICTURE_MIPMAPS,
  PICTURE_WIDTH,
  SPAN_FLAGS,
  SPAN_ORIGIN,
  SPAN_STEP,
} from './layout';
import { FIXED_POINT } from './texels';

/** A tap stands for less than this many texels each way, on the mipmap that is chosen. */
const TAP_LENGTH: f32 = 1.95;
const MOST_TAPS: f32 = 4;
/** Where the short side is more texels than this, the taps swerve towards its two edges in turn, by a share of it. */
const SWERVE_FROM: f32 = 1.2;
const SWERVE_SHARE: f32 = 0.2;

/** A tap's place is two 16-bit numbers, u and v. They count this many to a texel, from the texel at the centre. */
const TEXEL: f32 = 4096;
const TEXEL_BITS = 12;
const BORDER = <f32>MIPMAP_BORDER;

/** The footprints of four rows, as the taps need them: the offset of a vector for each of these. */
const TEXELS = 0; // addresses: the texel above and left of the mipmap's first
const STRIDES = 16; // pairs: texels to the next column and to the next row
const WIDTH = 32; // floats: the mipmap's size
const HEIGHT = 48;
const FIRST = 64; // pairs: from the centre to the far corner of the first tap's box
const APART = 80; // pairs: from each tap to the next
const SWERVE = 96; // pairs
const TAPS = 112; // whole numbers
const TAP_SHARE = 128; // 15-bit fractions, in both halves
const BOX = 144; // pairs: the sides of a tap's box
const COARSE = 160; // pairs: a part of the box, times these two, is its share of 256
const FINE = 176;
const IS_MAGNIFIED = 192; // one word: whether any of the boxes is smaller than a texel
const ADDRESSES = 208; // room for two vectors

function all(value: f32): v128 {
  return f32x4.splat(value);
}

/** Adding 1.5 · 2²³ to a float leaves its nearest whole number in the low 16 bits. */
function rounded(values: v128): v128 {
  return f32x4.add(values, all(12582912));
}

/** Rounds two floats of each lane to its two halves. */
function pair(low: v128, high: v128): v128 {
  return v128.shuffle<i16>(rounded(low), i32x4.shl(rounded(high), 16), 0, 9, 2, 11, 4, 13, 6, 15);
}

/** The side of a tap's box on one axis, from the parts of its two sides that lie along that axis. */
function boxSide(long: v128, short: v128, isFirstMipmap: v128): v128 {
  const side = f32x4.pmin(all(TEXEL), f32x4.pmax(all(1), f32x4.pmax(f32x4.abs(long), f32x4.abs(short))));
  return v128.bitselect(f32x4.nearest(side), all(TEXEL), isFirstMipmap);
}

/** One factor could not be exact for every size of box. */
function planBoxes(footprint: usize, width: v128, height: v128): void {
  // A box of a whole texel gets 8 and 256, and so the very shares of the quicker way. No row then depends on its neighbours.
  const coarseU = f32x4.floor(f32x4.div(all(32767), f32x4.pmin(width, all(TEXEL - 1))));
  const coarseV = f32x4.floor(f32x4.div(all(32767), f32x4.pmin(height, all(TEXEL - 1))));
  const full = all(256 * 32768);
  const fine = pair(f32x4.div(full, f32x4.mul(width, coarseU)), f32x4.div(full, f32x4.mul(height, coarseV)));
  v128.store(footprint, pair(width, height), BOX);
  v128.store(footprint, pair(coarseU, coarseV), COARSE);
  v128.store(footprint, fine, FINE);
}

/** Works out the footprints of some rows, whose w are floats from `weights` to `end`. */
function planFootprints(span: usize, picture: usize, weights: usize, end: usize, footprint: usize): void {
  const isHorizontal = (load<i32>(span, SPAN_FLAGS) & IS_HORIZONTAL) !== 0;
  const hasEdges = (load<i32>(span, SPAN_FLAGS) & (IS_MASKED | IS_BACKDROP)) !== 0;
  const mipmaps = load<usize>(picture, PICTURE_MIPMAPS);
  const fullWidth = <f32>load<f64>(picture, PICTURE_WIDTH);
  const fullHeight = <f32>load<f64>(picture, PICTURE_HEIGHT);
  // The footprint's sides in texels, to the next column and to the next row, where w is 1.
  const acrossU = load<f32>(span, EXTRA_ACROSS) * fullWidth;
  const acrossV = load<f32>(span, EXTRA_ACROSS + 4) * fullHeight;
  const downU = <f32>(load<f64>(span, SPAN_STEP) / rowsPerSlope) * fullWidth;
  const downV = <f32>(load<f64>(span, SPAN_STEP + 8) / rowsPerSlope) * fullHeight;
  const acrossLength = all(sqrt(acrossU * acrossU + acrossV * acrossV));
  const downLength = all(sqrt(downU * downU + downV * downV));

  do {
    const w = isHorizontal ? f32x4.pmin(all(1e6), f32x4.abs(v128.load(weights))) : all(1);
    const squared = f32x4.mul(w, w);
    const across = f32x4.mul(acrossLength, w);
    const down = f32x4.mul(downLength, squared);
    const long = f32x4.pmax(across, down);
    const short = f32x4.pmin(across, down);

    // A float's exponent is its logarithm, rounded down.
    const needed = f32x4.mul(f32x4.pmax(short, f32x4.mul(long, all(1 / MOST_TAPS))), all(1 / TAP_LENGTH));
    const exponent = i32x4.max_s(i32x4.sub(i32x4.shr_u(needed, 23), i32x4.splat(126)), i32x4.splat(0));
    const level = i32x4.min_s(exponent, v128.load32_splat(picture, PICTURE_LAST_MIPMAP));
    const scale = i32x4.shl(i32x4.sub(i32x4.splat(127), level), 23);
    const width = f32x4.ceil(f32x4.mul(all(fullWidth), scale));
    let texels = v128.load32_zero(mipmaps + i32x4.extract_lane(level, 0) * 4);
    texels = v128.load32_lane(mipmaps + i32x4.extract_lane(level, 1) * 4, texels, 1);
    texels = v128.load32_lane(mipmaps + i32x4.extract_lane(level, 2) * 4, texels, 2);
    texels = v128.load32_lane(mipmaps + i32x4.extract_lane(level, 3) * 4, texels, 3);
    v128.store(footprint, texels, TEXELS);
    v128.store(footprint, pair(all(1), f32x4.add(width, all(2 * BORDER))), STRIDES);
    v128.store(footprint, width, WIDTH);
    v128.store(footprint, f32x4.ceil(f32x4.mul(all(fullHeight), scale)), HEIGHT);

    const swerves = f32x4.gt(f32x4.mul(short, scale), all(SWERVE_FROM));
    const between = f32x4.floor(f32x4.mul(f32x4.mul(long, scale), all(1 / TAP_LENGTH)));
    const gaps = f32x4.pmin(all(MOST_TAPS - 1), f32x4.pmax(between, v128.and(all(MOST_TAPS - 1), swerves)));
    const taps = f32x4.add(gaps, all(1));
    const share = f32x4.div(all(1), taps);
    v128.store(footprint, v128.and(rounded(taps), i32x4.splat(0xff)), TAPS);
    v128.store(footprint, pair(f32x4.mul(share, all(32767)), f32x4.mul(share, all(32767))), TAP_SHARE);

    const isWide = f32x4.gt(across, down);
    const unit = f32x4.mul(scale, all(TEXEL));
    const longScale = f32x4.mul(f32x4.mul(v128.bitselect(w, squared, isWide), unit), share);
    const shortScale = f32x4.mul(v128.bitselect(squared, w, isWide), unit);
    const apartU = f32x4.mul(v128.bitselect(all(acrossU), all(downU), isWide), longScale);
    const apartV = f32x4.mul(v128.bitselect(all(acrossV), all(downV), isWide), longScale);
    const shortU = f32x4.mul(v128.bitselect(all(downU), all(acrossU), isWide), shortScale);
    const shortV = f32x4.mul(v128.bitselect(all(downV), all(acrossV), isWide), shortScale);
    v128.store(footprint, pair(apartU, apartV), APART);
    v128.store(
      footprint,
      v128.and(pair(f32x4.mul(shortU, all(SWERVE_SHARE)), f32x4.mul(shortV, all(SWERVE_SHARE))), swerves),
      SWERVE,
    );

    const isFirstMipmap = i32x4.eq(level, i32x4.splat(0));
    const isMagnified = hasEdges || v128.any_true(isFirstMipmap);
    store<bool>(footprint, isMagnified, IS_MAGNIFIED);
    let halfBox = i16x8.splat(<i16>(TEXEL / 2));
    if (isMagnified) {
      planBoxes(footprint, boxSide(apartU, shortU, isFirstMipmap), boxSide(apartV, shortV, isFirstMipmap));
      halfBox = i16x8.shr_u(v128.load(footprint, BOX), 1);
    }
    const back = f32x4.mul(gaps, all(-0.5));
    v128.store(footprint, i16x8.add(pair(f32x4.mul(apartU, back), f32x4.mul(apartV, back)), halfBox), FIRST);
    weights += LANES * 4;
    footprint += FOOTPRINT_BYTES;
  } while (weights < end);
}

/** How far into its copy of the texture each of two rows' centres lies, as (u, v) in 32-bit fractions. */
function centres(origin: v128, step: v128, weights: usize): v128 {
  const first = f64x2.add(origin, f64x2.mul(step, v128.load64_splat(weights)));
  const second = f64x2.add(origin, f64x2.mul(step, v128.load64_splat(weights, 8)));
  return v128.shuffle<i32>(first, second, 0, 2, 4, 6);
}

/** From such fractions to texels. */
function placeIn(size: v128, fractions: v128): v128 {
  const place = f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(fractions, 8)), size);
  return f32x4.mul(place, all(1.0 / 16777216));
}

/** Two texels side by side, from each of two addresses. */
function pairsAt(addresses: usize): v128 {
  return v128.load64_lane(load<usize>(addresses, 4), v128.load64_zero(load<usize>(addresses)), 1);
}

/** Channels are summed in two vectors: red and blue in one, green and alpha in the other. */
function redAndBlue(texels: v128, weights: v128): v128 {
  return i16x8.mul(v128.and(texels, i16x8.splat(0xff)), weights);
}

function greenAndAlpha(texels: v128, weights: v128): v128 {
  return i16x8.mul(i16x8.shr_u(texels, 8), weights);
}

/** Means have five bits of fraction. */
function toBytes(means: v128): v128 {
  return i16x8.shr_u(i16x8.add(means, i16x8.splat(16)), 5);
}

function overAlpha(means: v128, perAlpha: v128): v128 {
  const channel = f32x4.mul(f32x4.convert_i32x4_s(v128.and(means, i32x4.splat(0xffff))), perAlpha);
  return v128.and(rounded(f32x4.pmin(channel, all(255))), i32x4.splat(0xff));
}

/** Mipmaps hold colours times alpha, so that clear texels lend no colour. This takes alpha out again. */
function straightened(even: v128, odd: v128): v128 {
  const perAlpha = f32x4.div(all(255), f32x4.pmax(f32x4.convert_i32x4_s(i32x4.shr_u(odd, 16)), all(1)));
  const redAndGreen = v128.or(overAlpha(even, perAlpha), i32x4.shl(overAlpha(odd, perAlpha), 8));
  const blue = i32x4.shl(overAlpha(i32x4.shr_u(even, 16), perAlpha), 16);
  return v128.or(v128.or(redAndGreen, blue), i32x4.shl(i32x4.shr_u(toBytes(odd), 16), 24));
}

/** Texels from the centre's, as a place. Any that is farther than a place can say is as good as endless. */
function distance(columns: v128, rows: v128): v128 {
  const most = all(32767);
  return pair(
    f32x4.pmin(most, f32x4.mul(columns, all(TEXEL))),
    f32x4.pmin(most, f32x4.mul(rows, all(TEXEL))),
  );
}

/** The pixels of four rows, whose centres are at (u, v) in texels. Most need no box but a whole texel, which is quicker. */
function sumTaps(footprint: usize, u: v128, v: v128, flags: i32, keepsAlpha: bool, isMagnified: bool): v128 {
  const column = f32x4.floor(u);
  const row = f32x4.floor(v);
  const strides = v128.load(footprint, STRIDES);
  const centre = i32x4.add(
    v128.load(footprint, TEXELS),
    i32x4.shl(i32x4.dot_i16x8_s(pair(column, row), strides), 2),
  );
  const rowBytes = i32x4.shl(i32x4.shr_u(strides, 16), 2);
  const inTexel = pair(f32x4.mul(f32x4.sub(u, column), all(TEXEL)), f32x4.mul(f32x4.sub(v, row), all(TEXEL)));

  // Boxes repeat their texture, the sky only goes round, and panels and sprites have edges.
  let least = i16x8.splat(i16.MIN_VALUE);
  let most = i16x8.splat(i16.MAX_VALUE);
  if (isMagnified && flags & (IS_MASKED | IS_BACKDROP)) {
    const hasEdge = i32x4.splat(flags & IS_MASKED ? -1 : 0xffff0000);
    const toFarEdge = distance(
      f32x4.sub(v128.load(footprint, WIDTH), column),
      f32x4.sub(v128.load(footprint, HEIGHT), row),
    );
    least = v128.bitselect(i16x8.sub(v128.load(footprint, BOX), distance(column, row)), least, hasEdge);
    most = v128.bitselect(toFarEdge, most, hasEdge);
  }

  let place = i16x8.add(inTexel, v128.load(footprint, FIRST));
  let swerve = v128.load(footprint, SWERVE);
  let even = i16x8.splat(0);
  let odd = even;
  let left = v128.load(footprint, TAPS);
  let isDue = i32x4.splat(-1);
  do {
    // A box covers two texels by two. Its far corner says which, and its shares of the right and the lower ones.
    let corner = i16x8.add(place, swerve);
    let shares: v128;
    if (isMagnified) {
      corner = i16x8.min_s(i16x8.max_s(corner, least), most);
      const beyond = i16x8.min_u(v128.and(corner, i16x8.splat(<i16>(TEXEL - 1))), v128.load(footprint, BOX));
      shares = i16x8.q15mulr_sat_s(
        i16x8.mul(beyond, v128.load(footprint, COARSE)),
        v128.load(footprint, FINE),
      );
    } else {
      shares = i16x8.avgr_u(i16x8.shr_u(i16x8.shl(corner, 16 - TEXEL_BITS), 7), i16x8.splat(0));
    }
    const right = v128.shuffle<i16>(shares, shares, 0, 0, 2, 2, 4, 4, 6, 6);
    const lower = v128.shuffle<i16>(shares, shares, 1, 1, 3, 3, 5, 5, 7, 7);
    const upper = i16x8.sub(i16x8.splat(256), lower);
    // 256 times 256 wraps round to 0, which the lesser of these two puts right.
    const upperRight = i16x8.min_u(i16x8.sub(right, i16x8.shr_u(i16x8.mul(right, lower), 8)), upper);
    const upperLeft = i16x8.sub(upper, upperRight);
    const lowerRight = i16x8.sub(right, upperRight);
    const lowerLeft = i16x8.sub(lower, lowerRight);

    const above = i32x4.add(
      centre,
      i32x4.shl(i32x4.dot_i16x8_s(i16x8.shr_s(corner, TEXEL_BITS), strides), 2),
    );
    v128.store(footprint, above, ADDRESSES);
    v128.store(footprint, i32x4.add(above, rowBytes), ADDRESSES + 16);
    let first = pairsAt(footprint + ADDRESSES);
    let second = pairsAt(footprint + ADDRESSES + 8);
    let lefts = v128.shuffle<i32>(first, second, 0, 2, 4, 6);
    let rights = v128.shuffle<i32>(first, second, 1, 3, 5, 7);
    let tapEven = i16x8.add(redAndBlue(lefts, upperLeft), redAndBlue(rights, upperRight));
    let tapOdd = i16x8.add(greenAndAlpha(lefts, upperLeft), greenAndAlpha(rights, upperRight));
    first = pairsAt(footprint + ADDRESSES + 16);
    second = pairsAt(footprint + ADDRESSES + 24);
    lefts = v128.shuffle<i32>(first, second, 0, 2, 4, 6);
    rights = v128.shuffle<i32>(first, second, 1, 3, 5, 7);
    tapEven = i16x8.add(tapEven, i16x8.add(redAndBlue(lefts, lowerLeft), redAndBlue(rights, lowerRight)));
    tapOdd = i16x8.add(tapOdd, i16x8.add(greenAndAlpha(lefts, lowerLeft), greenAndAlpha(rights, lowerRight)));
    even = i16x8.add(even, v128.and(i16x8.shr_u(tapEven, 3), isDue));
    odd = i16x8.add(odd, v128.and(i16x8.shr_u(tapOdd, 3), isDue));

    place = i16x8.add(place, v128.load(footprint, APART));
    swerve = i16x8.neg(swerve);
    left = i32x4.add(left, isDue);
    isDue = i32x4.gt_s(left, i32x4.splat(0));
  } while (v128.any_true(isDue));
  even = i16x8.q15mulr_sat_s(even, v128.load(footprint, TAP_SHARE));
  odd = i16x8.q15mulr_sat_s(odd, v128.load(footprint, TAP_SHARE));
  return keepsAlpha ? straightened(even, odd) : v128.or(toBytes(even), i16x8.shl(toBytes(odd), 8));
}

/** `weights` holds each row's w as a double, and `roughWeights` as a float. */
export function filterTexels(
  span: usize,
  picture: usize,
  weights: usize,
  roughWeights: usize,
  strip: usize,
  end: usize,
): void {
  const flags = load<i32>(span, SPAN_FLAGS);
  const keepsAlpha = (flags & IS_MASKED) !== 0 && !load<i32>(picture, PICTURE_IS_OPAQUE);
  const start = v128.load(span, SPAN_ORIGIN);
  const origin = f64x2.add(f64x2.sub(start, f64x2.floor(start)), f64x2.splat(FIXED_POINT));
  const step = v128.load(span, SPAN_STEP);
  // On an upright surface the footprint is the same in every row.
  const toNext = flags & IS_HORIZONTAL ? FOOTPRINT_BYTES : 0;
  let footprint = strips + FOOTPRINTS;
  planFootprints(span, picture, roughWeights, roughWeights + (toNext ? end - strip : 4), footprint);
  do {
    const upperRows = centres(origin, step, weights);
    const lowerRows = centres(origin, step, weights + 16);
    const u = placeIn(v128.load(footprint, WIDTH), v128.shuffle<i32>(upperRows, lowerRows, 0, 2, 4, 6));
    const v = placeIn(v128.load(footprint, HEIGHT), v128.shuffle<i32>(upperRows, lowerRows, 1, 3, 5, 7));
    if (load<bool>(footprint, IS_MAGNIFIED))
      v128.store(strip, inline.always(sumTaps(footprint, u, v, flags, keepsAlpha, true)));
    else v128.store(strip, inline.always(sumTaps(footprint, u, v, flags, false, false)));
    weights += LANES * 8;
    footprint += toNext;
    strip += LANES * 4;
  } while (strip < end);
}
