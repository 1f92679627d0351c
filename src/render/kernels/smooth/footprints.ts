// Measures the footprints of a span's rows, and chooses their mipmaps and taps. Each step is a short loop of its own.

import { rowsPerSlope } from '../frame';
import {
  EXTRA_ACROSS,
  FOOTPRINT_BYTES,
  LANES,
  MIPMAP_BORDER,
  PICTURE_LAST_MIPMAP,
  PICTURE_MIPMAPS,
  PICTURE_WIDTH,
  SPAN_STEP,
} from '../layout';
import { all, firsts, lane0, lane1, lane2, lane3, pair, ROUNDER, rounded } from '../vectors';
import { BOX_BYTES, boxSide, storeBoxes } from './boxes';
import { TEXEL } from './places';

/** A tap stands for less than this many texels each way, on the mipmap that is chosen. */
const TAP_LENGTH: f32 = 1.95;
const MOST_TAPS: f32 = 4;
/** Where the short side is more texels than this, the taps swerve towards its two edges in turn, by a share of it. */
const SWERVE_FROM: f32 = 1.2;
const SWERVE_SHARE: f32 = 0.2;

/** The footprints of four rows begin with their taps' boxes. Then comes a vector for each of these. */
export const TEXELS = BOX_BYTES; // addresses: the texel above and left of the mipmap's first
export const STRIDES = TEXELS + 16; // pairs: texels to the next column and to the next row
export const WIDTH = STRIDES + 16; // floats: the mipmap's size
export const HEIGHT = WIDTH + 16;
export const FIRST = HEIGHT + 16; // pairs: from the centre to that of the first tap
export const APART = FIRST + 16; // pairs: from each tap to the next
export const SWERVE = APART + 16; // pairs
export const TAPS = SWERVE + 16; // whole numbers
export const TAP_SHARE = TAPS + 16; // 15-bit fractions, in both halves
// The rest is only handed from step to step.
const LEVEL = TAP_SHARE + 16; // whole numbers
const IS_WIDE = LEVEL + 16; // masks: whether the long side is the one towards the next column
const SWERVES = IS_WIDE + 16; // masks
const W = SWERVES + 16; // floats, from here on
const SHRINKAGE = W + 16; // 1 / 2 to the power of the level
const GAPS = SHRINKAGE + 16; // between the taps
const REACH_U = GAPS + 16; // how far one tap reaches along each axis
const REACH_V = REACH_U + 16; // the last that `FOOTPRINT_BYTES` has room for

/** A picture's width and height, as floats. */
export function sizeOf(picture: usize): v128 {
  return f32x4.demote_f64x2_zero(v128.load(picture, PICTURE_WIDTH));
}

/** A footprint's sides in texels where w is 1, as floats: (u, v) across to the next column, and down to the next row. */
export function sidesOf(span: usize, picture: usize): v128 {
  const down = f32x4.demote_f64x2_zero(f64x2.div(v128.load(span, SPAN_STEP), f64x2.splat(rowsPerSlope)));
  const size = sizeOf(picture);
  return f32x4.mul(
    v128.shuffle<i64>(v128.load64_zero(span, EXTRA_ACROSS), down, 0, 2),
    v128.shuffle<i64>(size, size, 0, 0),
  );
}

/** The length of each side, in both of its lanes. */
export function lengthsOf(sides: v128): v128 {
  const squares = f32x4.mul(sides, sides);
  return f32x4.sqrt(f32x4.add(squares, v128.shuffle<f32>(squares, squares, 1, 0, 3, 2)));
}

/** On a horizontal surface, the side across grows with this, and the side down with its square. */
export function magnitude(w: v128): v128 {
  return f32x4.pmin(all(1e6), f32x4.abs(w));
}

/** A mask of the rows for which `countTaps` would choose one tap, on the first mipmap. */
export function takesOneTap(lengths: v128, w: v128): v128 {
  const across = f32x4.mul(lane0(lengths), w);
  const down = f32x4.mul(lane2(lengths), f32x4.mul(w, w));
  return v128.and(
    f32x4.lt(f32x4.mul(f32x4.pmax(across, down), all(1 / TAP_LENGTH)), all(1)),
    f32x4.le(f32x4.pmin(across, down), all(SWERVE_FROM)),
  );
}

function countTaps(lengths: v128, picture: usize, weights: usize, footprint: usize, end: usize): void {
  const lastMipmap = v128.load32_splat(picture, PICTURE_LAST_MIPMAP);
  do {
    const w = magnitude(v128.load(weights));
    const across = f32x4.mul(lane0(lengths), w);
    const down = f32x4.mul(lane2(lengths), f32x4.mul(w, w));
    const long = f32x4.pmax(across, down);
    const short = f32x4.pmin(across, down);

    // A float's exponent is its logarithm, rounded down.
    const needed = f32x4.mul(f32x4.pmax(short, f32x4.mul(long, all(1 / MOST_TAPS))), all(1 / TAP_LENGTH));
    const level = i32x4.min_s(i16x8.sub_sat_u(i32x4.shr_u(needed, 23), i32x4.splat(126)), lastMipmap);
    const shrinkage = i32x4.sub(all(1), i32x4.shl(level, 23));
    const swerves = f32x4.gt(f32x4.mul(short, shrinkage), all(SWERVE_FROM));
    const between = f32x4.floor(f32x4.mul(f32x4.mul(long, shrinkage), all(1 / TAP_LENGTH)));
    const gaps = f32x4.pmin(all(MOST_TAPS - 1), f32x4.pmax(between, v128.and(all(MOST_TAPS - 1), swerves)));
    v128.store(footprint, level, LEVEL);
    v128.store(footprint, f32x4.gt(across, down), IS_WIDE);
    v128.store(footprint, swerves, SWERVES);
    v128.store(footprint, w, W);
    v128.store(footprint, shrinkage, SHRINKAGE);
    v128.store(footprint, gaps, GAPS);
    weights += LANES * 4;
    footprint += FOOTPRINT_BYTES;
  } while (footprint < end);
}

function findMipmaps(picture: usize, footprint: usize, end: usize): void {
  const mipmaps = load<usize>(picture, PICTURE_MIPMAPS);
  const size = sizeOf(picture);
  do {
    let texels = v128.load32_zero(mipmaps + load<usize>(footprint, LEVEL) * 4);
    texels = v128.load32_lane(mipmaps + load<usize>(footprint, LEVEL + 4) * 4, texels, 1);
    texels = v128.load32_lane(mipmaps + load<usize>(footprint, LEVEL + 8) * 4, texels, 2);
    texels = v128.load32_lane(mipmaps + load<usize>(footprint, LEVEL + 12) * 4, texels, 3);
    const shrinkage = v128.load(footprint, SHRINKAGE);
    const height = f32x4.ceil(f32x4.mul(lane1(size), shrinkage));
    v128.store(footprint, texels, TEXELS);
    v128.store(footprint, pair(f32x4.add(height, all(2 * <f32>MIPMAP_BORDER)), all(1)), STRIDES);
    v128.store(footprint, f32x4.ceil(f32x4.mul(lane0(size), shrinkage)), WIDTH);
    v128.store(footprint, height, HEIGHT);
    footprint += FOOTPRINT_BYTES;
  } while (footprint < end);
}

/** Spreads the taps along the long side. */
function spaceTaps(sides: v128, footprint: usize, end: usize): void {
  do {
    const gaps = v128.load(footprint, GAPS);
    const taps = f32x4.add(gaps, all(1));
    const share = f32x4.div(all(1), taps);
    v128.store(footprint, i32x4.sub(rounded(taps), all(ROUNDER)), TAPS);
    v128.store(footprint, firsts(rounded(f32x4.mul(share, all(32767)))), TAP_SHARE);

    const isWide = v128.load(footprint, IS_WIDE);
    const w = v128.load(footprint, W);
    const squared = f32x4.mul(w, w);
    const unit = f32x4.mul(v128.load(footprint, SHRINKAGE), all(TEXEL));
    const longScale = f32x4.mul(f32x4.mul(v128.bitselect(w, squared, isWide), unit), share);
    const shortScale = f32x4.mul(v128.bitselect(squared, w, isWide), unit);
    const apartU = f32x4.mul(v128.bitselect(lane0(sides), lane2(sides), isWide), longScale);
    const apartV = f32x4.mul(v128.bitselect(lane1(sides), lane3(sides), isWide), longScale);
    const shortU = f32x4.mul(v128.bitselect(lane2(sides), lane0(sides), isWide), shortScale);
    const shortV = f32x4.mul(v128.bitselect(lane3(sides), lane1(sides), isWide), shortScale);

    const back = f32x4.mul(gaps, all(-0.5));
    const swerve = pair(f32x4.mul(shortU, all(SWERVE_SHARE)), f32x4.mul(shortV, all(SWERVE_SHARE)));
    v128.store(footprint, pair(f32x4.mul(apartU, back), f32x4.mul(apartV, back)), FIRST);
    v128.store(footprint, pair(apartU, apartV), APART);
    v128.store(footprint, v128.and(swerve, v128.load(footprint, SWERVES)), SWERVE);
    v128.store(footprint, f32x4.pmax(f32x4.abs(apartU), f32x4.abs(shortU)), REACH_U);
    v128.store(footprint, f32x4.pmax(f32x4.abs(apartV), f32x4.abs(shortV)), REACH_V);
    footprint += FOOTPRINT_BYTES;
  } while (footprint < end);
}

function sizeBoxes(footprint: usize, end: usize): void {
  do {
    // Past the first mipmap, a box is a whole texel.
    const least = v128.and(all(TEXEL), f32x4.lt(v128.load(footprint, SHRINKAGE), all(1)));
    const width = boxSide(f32x4.pmax(least, v128.load(footprint, REACH_U)));
    const height = boxSide(f32x4.pmax(least, v128.load(footprint, REACH_V)));
    inline.always(storeBoxes(footprint, width, height));
    footprint += FOOTPRINT_BYTES;
  } while (footprint < end);
}

/** Fills the records from `footprint` to `end`. `weights` holds each row's w as a float. */
export function planFootprints(
  sides: v128,
  picture: usize,
  weights: usize,
  footprint: usize,
  end: usize,
): void {
  countTaps(lengthsOf(sides), picture, weights, footprint, end);
  findMipmaps(picture, footprint, end);
  spaceTaps(sides, footprint, end);
  sizeBoxes(footprint, end);
}

/** On an upright surface the footprint is the same in every row: that for a w of 1. */
export function planUprightFootprint(sides: v128, picture: usize, footprint: usize): void {
  v128.store(footprint, all(1), W);
  planFootprints(sides, picture, footprint + W, footprint, footprint + FOOTPRINT_BYTES);
}
