// The general path of the smooth filter, for any number of taps on any mipmap.

import { inverseSlopes, roughInverseSlopes, slopes, strips } from '../frame';
import {
  FOOTPRINT_BYTES,
  FOOTPRINTS,
  IS_BACKDROP,
  IS_HORIZONTAL,
  IS_MASKED,
  LANES,
  SHORT_LIST,
  SPAN_FLAGS,
  TAP_BYTES,
  TAP_LIST,
} from '../layout';
import { groupsIn, pair } from '../vectors';
import { halfOf, SIZE, sharesAt } from './boxes';
import {
  APART,
  FIRST,
  HEIGHT,
  planFootprints,
  planUprightFootprint,
  STRIDES,
  SWERVE,
  TAP_SHARE,
  TAPS,
  TEXELS,
  WIDTH,
} from './footprints';
import { EVEN, ODD, pixelsOf, SPARE_BITS } from './mix';
import { centresAt, originOf, placeInTexel, scaleOf, stepOf, TEXEL_BITS, texelAt, U, V } from './places';
import { readTap, storeTap } from './taps';

/** The centres of four rows: the offset of a vector of pairs for each of these. */
const CENTRE_TEXEL = 0;
const CENTRE_PLACE = 16;
const CENTRE_BYTES = 32;

/** Masks for the halves of a pair. */
const NEITHER_AXIS = 0;
const ONLY_V = 0xffff0000;
const BOTH_AXES = -1;

/** `weights` holds each row's w as a double. `toNext` is the bytes between the footprints of each four rows. */
function listCentres(span: usize, weights: usize, toNext: usize, end: usize): void {
  const originU = originOf(span, U);
  const originV = originOf(span, V);
  const stepU = stepOf(span, U);
  const stepV = stepOf(span, V);
  let footprint = strips + FOOTPRINTS;
  let centre = strips + SHORT_LIST;
  do {
    const upperW = v128.load(weights);
    const lowerW = v128.load(weights, 16);
    const u = centresAt(originU, stepU, upperW, lowerW, scaleOf(v128.load(footprint, WIDTH)));
    const v = centresAt(originV, stepV, upperW, lowerW, scaleOf(v128.load(footprint, HEIGHT)));
    v128.store(centre, texelAt(u, v), CENTRE_TEXEL);
    v128.store(centre, placeInTexel(u, v), CENTRE_PLACE);
    weights += LANES * 8;
    footprint += toNext;
    centre += CENTRE_BYTES;
  } while (centre < end);
}

/** Whole texels as a place. Seven are farther than any tap reaches. */
function distance(texels: v128): v128 {
  return i16x8.shl(i16x8.min_s(texels, i16x8.splat(7)), TEXEL_BITS);
}

/** Boxes stay inside the texture on the axes in `edges`. Four rows all get as many taps as any of them needs. */
function listTaps(edges: i32, toNext: usize, end: usize): usize {
  let footprint = strips + FOOTPRINTS;
  let centre = strips + SHORT_LIST;
  let tap = strips + TAP_LIST;
  do {
    const texel = v128.load(centre, CENTRE_TEXEL);
    let least = i16x8.splat(i16.MIN_VALUE);
    let most = i16x8.splat(i16.MAX_VALUE);
    if (edges) {
      const size = pair(v128.load(footprint, WIDTH), v128.load(footprint, HEIGHT));
      least = v128.bitselect(
        i16x8.sub(v128.load(footprint, SIZE), distance(texel)),
        least,
        i32x4.splat(edges),
      );
      most = v128.bitselect(distance(i16x8.sub(size, texel)), most, i32x4.splat(edges));
    }
    const strides = v128.load(footprint, STRIDES);
    const columnBytes = i32x4.dot_i16x8_s(strides, i32x4.splat(4));
    let place = i16x8.add(
      i16x8.add(v128.load(centre, CENTRE_PLACE), v128.load(footprint, FIRST)),
      halfOf(footprint),
    );
    let swerve = v128.load(footprint, SWERVE);
    let left = v128.load(footprint, TAPS);
    do {
      let corner = i16x8.add(place, swerve);
      if (edges) corner = i16x8.min_s(i16x8.max_s(corner, least), most);
      const index = i32x4.dot_i16x8_s(i16x8.add(texel, i16x8.shr_s(corner, TEXEL_BITS)), strides);
      const texels = i32x4.add(v128.load(footprint, TEXELS), i32x4.shl(index, 2));
      storeTap(tap, texels, columnBytes, sharesAt(corner, footprint));
      tap += TAP_BYTES;
      place = i16x8.add(place, v128.load(footprint, APART));
      swerve = i16x8.neg(swerve);
      left = i16x8.sub_sat_u(left, i32x4.splat(1));
    } while (v128.any_true(left));
    footprint += toNext;
    centre += CENTRE_BYTES;
  } while (centre < end);
  return tap;
}

function readTaps(end: usize): void {
  let tap = strips + TAP_LIST;
  do {
    inline.always(readTap(tap));
    tap += TAP_BYTES;
  } while (tap < end);
}

function meanOf(sum: v128, footprint: usize): v128 {
  return i16x8.shl(i16x8.q15mulr_sat_s(sum, v128.load(footprint, TAP_SHARE)), SPARE_BITS);
}

function averageTaps(toNext: usize, strip: usize, end: usize, keepsAlpha: bool): void {
  let footprint = strips + FOOTPRINTS;
  let tap = strips + TAP_LIST;
  do {
    let even = i16x8.splat(0);
    let odd = even;
    let left = v128.load(footprint, TAPS);
    let isDue = i32x4.splat(-1);
    do {
      even = i16x8.add(even, v128.and(i16x8.shr_u(v128.load(tap, EVEN), SPARE_BITS), isDue));
      odd = i16x8.add(odd, v128.and(i16x8.shr_u(v128.load(tap, ODD), SPARE_BITS), isDue));
      tap += TAP_BYTES;
      left = i32x4.add(left, isDue);
      isDue = i32x4.gt_s(left, i32x4.splat(0));
    } while (v128.any_true(isDue));
    v128.store(strip, inline.always(pixelsOf(meanOf(even, footprint), meanOf(odd, footprint), keepsAlpha)));
    footprint += toNext;
    strip += LANES * 4;
  } while (strip < end);
}

export function filterWithAnyTaps(
  span: usize,
  picture: usize,
  sides: v128,
  row: i32,
  strip: usize,
  end: usize,
  keepsAlpha: bool,
): void {
  const flags = load<i32>(span, SPAN_FLAGS);
  const groups = groupsIn(strip, end);
  const footprints = strips + FOOTPRINTS;
  const centresEnd = strips + SHORT_LIST + groups * CENTRE_BYTES;
  const toNext = flags & IS_HORIZONTAL ? FOOTPRINT_BYTES : 0;
  if (toNext)
    planFootprints(sides, picture, roughInverseSlopes + row * 4, footprints, footprints + groups * toNext);
  else planUprightFootprint(sides, picture, footprints);
  listCentres(span, (toNext ? inverseSlopes : slopes) + row * 8, toNext, centresEnd);
  // Boxes repeat their texture, the sky only goes round, and panels and sprites have edges.
  const edges = flags & IS_MASKED ? BOTH_AXES : flags & IS_BACKDROP ? ONLY_V : NEITHER_AXIS;
  readTaps(listTaps(edges, toNext, centresEnd));
  averageTaps(toNext, strip, end, keepsAlpha);
}
