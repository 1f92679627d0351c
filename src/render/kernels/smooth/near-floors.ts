// A quick path for rows of a floor or ceiling that take one tap, on the first mipmap. Only their boxes need planning.

import { inverseSlopes, roughInverseSlopes, strips } from '../frame';
import { FOOTPRINTS, LANES, PICTURE_MIPMAPS, TAP_BYTES, TAP_LIST } from '../layout';
import { firstColumnBytes } from '../mipmaps';
import { all, groupsIn, lane0, lane1, lane2, lane3, lowHalves } from '../vectors';
import { BOX_BYTES, boxSide, halfOf, sharesAt, storeBoxes } from './boxes';
import { magnitude, sizeOf } from './footprints';
import {
  centresAt,
  originOf,
  placeInTexel,
  scaleOf,
  stepOf,
  TEXEL,
  TEXEL_BITS,
  texelAt,
  U,
  V,
} from './places';
import { paintSingleTaps, storeTap } from './taps';

/** `weights` holds each row's w as a float. */
function listBoxes(sides: v128, weights: usize, box: usize, end: usize): void {
  const reach = f32x4.mul(f32x4.abs(sides), all(TEXEL));
  do {
    const w = magnitude(v128.load(weights));
    const squared = f32x4.mul(w, w);
    const width = boxSide(f32x4.pmax(f32x4.mul(lane0(reach), w), f32x4.mul(lane2(reach), squared)));
    const height = boxSide(f32x4.pmax(f32x4.mul(lane1(reach), w), f32x4.mul(lane3(reach), squared)));
    inline.always(storeBoxes(box, width, height));
    weights += LANES * 4;
    box += BOX_BYTES;
  } while (box < end);
}

/** Here it holds them as doubles. */
function listTaps(span: usize, picture: usize, weights: usize, box: usize, tap: usize, end: usize): void {
  const originU = originOf(span, U);
  const originV = originOf(span, V);
  const stepU = stepOf(span, U);
  const stepV = stepOf(span, V);
  const scale = scaleOf(sizeOf(picture));
  const mipmap = v128.load32_splat(load<usize>(picture, PICTURE_MIPMAPS));
  const columnBytes = i32x4.splat(firstColumnBytes(picture));
  const strides = lowHalves(i32x4.shr_u(columnBytes, 2), i32x4.splat(1));
  do {
    const upperW = v128.load(weights);
    const lowerW = v128.load(weights, 16);
    const u = centresAt(originU, stepU, upperW, lowerW, lane0(scale));
    const v = centresAt(originV, stepV, upperW, lowerW, lane1(scale));
    const corner = i16x8.add(placeInTexel(u, v), halfOf(box));
    const index = i32x4.dot_i16x8_s(i16x8.add(texelAt(u, v), i16x8.shr_s(corner, TEXEL_BITS)), strides);
    storeTap(tap, i32x4.add(mipmap, i32x4.shl(index, 2)), columnBytes, sharesAt(corner, box));
    weights += LANES * 8;
    box += BOX_BYTES;
    tap += TAP_BYTES;
  } while (tap < end);
}

export function filterNearFloor(
  span: usize,
  picture: usize,
  sides: v128,
  row: i32,
  strip: usize,
  end: usize,
): void {
  const groups = groupsIn(strip, end);
  const boxes = strips + FOOTPRINTS;
  const taps = strips + TAP_LIST;
  listBoxes(sides, roughInverseSlopes + row * 4, boxes, boxes + groups * BOX_BYTES);
  listTaps(span, picture, inverseSlopes + row * 8, boxes, taps, taps + groups * TAP_BYTES);
  inline.always(paintSingleTaps(taps, strip, end, false));
}
