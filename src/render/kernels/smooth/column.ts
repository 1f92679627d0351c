// A quick path for an upright span that takes one tap, on the first mipmap. All its rows have the same box and the same u,
// so they read the same two columns of texels, and only v is left to work out for each.

import { slopes, strips } from '../frame';
import {
  FOOTPRINTS,
  IS_BACKDROP,
  IS_MASKED,
  LANES,
  PICTURE_MIPMAPS,
  SPAN_FLAGS,
  TAP_BYTES,
  TAP_LIST,
} from '../layout';
import { firstColumnBytes } from '../mipmaps';
import { all, clamp, groupsIn, lane0, lane1, lowHalves, ROUNDER, rounded } from '../vectors';
import { boxSide, sharesAt, storeBoxes } from './boxes';
import { sizeOf } from './footprints';
import { centresAt, originOf, scaleOf, stepOf, TEXEL, TEXEL_BITS, U, V } from './places';
import { paintSingleTaps, storeTap } from './taps';

/** In texels. Places in a taller picture have too many bits for `rounded`. */
export const TALLEST_COLUMN = 1024;

/** The address of the rows' box. */
export let box: usize = 0;
/** The address of the texel above the left column's first, and the bytes from there to the right column. */
export let texels: usize = 0;
export let columnBytes: usize = 0;
// The rest have one value in all lanes.
/** The u of the boxes' far corners. */
export let cornerU: v128 = i32x4.splat(0);
/** These three lead from a row's w to the v of its centre. */
export let origin: v128 = i32x4.splat(0);
export let step: v128 = i32x4.splat(0);
let scale: v128 = i32x4.splat(0);
/** From a rounded centre to the v of its box's far corner, and the limits of that. */
let toCorner: v128 = i32x4.splat(0);
let least: v128 = i32x4.splat(0);
let most: v128 = i32x4.splat(0);

function wholeNumbers(values: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(values));
}

/** Makes this the span that the other functions work on. */
export function begin(span: usize, picture: usize, sides: v128): void {
  const flags = load<i32>(span, SPAN_FLAGS);
  const reach = f32x4.mul(f32x4.abs(sides), all(TEXEL));
  // The box's width comes from the side across, and its height from the side down. Lanes are now (u, v).
  const boxSize = boxSide(v128.shuffle<f32>(reach, reach, 0, 3, 0, 3));
  box = strips + FOOTPRINTS;
  inline.always(storeBoxes(box, lane0(boxSize), lane1(boxSize)));

  const size = f32x4.mul(sizeOf(picture), all(TEXEL));
  const nearEdges = i32x4.sub(rounded(boxSize), all(ROUNDER));
  const farEdges = wholeNumbers(size);
  const halfBox = i32x4.shr_u(nearEdges, 1);
  const none = f64x2.splat(0);
  const centre = centresAt(originOf(span, U), none, none, none, scaleOf(size));
  let corner = i32x4.add(wholeNumbers(centre), halfBox);
  if (flags & IS_MASKED) corner = clamp(corner, nearEdges, farEdges);
  cornerU = lane0(corner);
  columnBytes = firstColumnBytes(picture);
  texels =
    load<usize>(load<usize>(picture, PICTURE_MIPMAPS)) +
    (<usize>i32x4.extract_lane(corner, 0) >> TEXEL_BITS) * columnBytes;

  origin = originOf(span, V);
  step = stepOf(span, V);
  scale = scaleOf(lane1(size));
  toCorner = i32x4.sub(lane1(halfBox), all(ROUNDER));
  const hasEdges = (flags & (IS_MASKED | IS_BACKDROP)) !== 0;
  least = hasEdges ? lane1(nearEdges) : i32x4.splat(0);
  most = hasEdges ? lane1(farEdges) : i32x4.splat(i32.MAX_VALUE);
}

/** The v of the far corners of four rows' boxes, from the top of the texture. The rows' w are doubles. */
export function cornersAt(upperW: v128, lowerW: v128): v128 {
  return clamp(i32x4.add(rounded(centresAt(origin, step, upperW, lowerW, scale)), toCorner), least, most);
}

export function paintRows(row: i32, strip: usize, end: usize, keepsAlpha: bool): void {
  const taps = strips + TAP_LIST;
  const tapsEnd = taps + groupsIn(strip, end) * TAP_BYTES;
  const top = i32x4.splat(<i32>texels);
  const toRight = i32x4.splat(<i32>columnBytes);
  let weights = slopes + row * 8;
  let tap = taps;
  do {
    const cornerV = inline.always(cornersAt(v128.load(weights), v128.load(weights, 16)));
    const lefts = i32x4.add(top, i32x4.shl(i32x4.shr_u(cornerV, TEXEL_BITS), 2));
    storeTap(tap, lefts, toRight, sharesAt(lowHalves(cornerU, cornerV), box));
    weights += LANES * 8;
    tap += TAP_BYTES;
  } while (tap < tapsEnd);
  paintSingleTaps(taps, strip, end, keepsAlpha);
}
