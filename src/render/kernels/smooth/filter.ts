// The smooth filter: a pixel is the mean of the texture over its footprint. docs/picture.md has the rule.
// It is anisotropic filtering: a few taps along the footprint's long side, on the mipmap that suits its short one.
// any-taps.ts can paint any row. Most rows of a large frame take only one tap, and go by quicker paths to the same pixels.

import { roughInverseSlopes, takesQuickPaths } from '../frame';
import { IS_HORIZONTAL, IS_MASKED, LANES, PICTURE_HEIGHT, PICTURE_IS_OPAQUE, SPAN_FLAGS } from '../layout';
import { all } from '../vectors';
import { filterWithAnyTaps } from './any-taps';
import * as column from './column';
import { lengthsOf, magnitude, sidesOf, takesOneTap } from './footprints';
import { filterNearFloor } from './near-floors';
import { paintRuns } from './runs';

/** Bits 0 to 3 are set for those of four rows that take one tap. */
function nearRows(lengths: v128, w: v128): i32 {
  return i32x4.bitmask(inline.always(takesOneTap(lengths, magnitude(w))));
}

/** Fewer rows than this are not worth dividing between two paths. */
const FEWEST_DIVIDED: usize = 16;

/** Footprints grow towards the horizon, so the rows that take one tap are all at one end. */
function filterFlat(span: usize, picture: usize, sides: v128, row: i32, strip: usize, end: usize): void {
  const lengths = lengthsOf(sides);
  const weights = roughInverseSlopes + row * 4;
  const bytes = end - strip;
  const ends = inline.always(
    nearRows(lengths, v128.load32_lane(weights + bytes - 4, v128.load32_splat(weights), 1)),
  );
  const isTopNear = (ends & 1) !== 0;
  const isBottomNear = (ends & 2) !== 0;
  if (isTopNear && isBottomNear) {
    filterNearFloor(span, picture, sides, row, strip, end);
  } else if (isTopNear === isBottomNear || bytes < FEWEST_DIVIDED * 4) {
    filterWithAnyTaps(span, picture, sides, row, strip, end, false);
  } else if (isTopNear) {
    let at: usize = 0;
    while (inline.always(nearRows(lengths, v128.load(weights + at))) === 0b1111) at += LANES * 4;
    if (at > 0) filterNearFloor(span, picture, sides, row, strip, strip + at);
    filterWithAnyTaps(span, picture, sides, row + <i32>(at >> 2), strip + at, end, false);
  } else {
    let at: usize = 0;
    while (at < bytes && !(inline.always(nearRows(lengths, v128.load(weights + at))) & 1)) at += LANES * 4;
    filterWithAnyTaps(span, picture, sides, row, strip, strip + at, false);
    if (at < bytes) filterNearFloor(span, picture, sides, row + <i32>(at >> 2), strip + at, end);
  }
}

export function filterTexels(span: usize, picture: usize, row: i32, strip: usize, end: usize): void {
  const flags = load<i32>(span, SPAN_FLAGS);
  const keepsAlpha = (flags & IS_MASKED) !== 0 && !load<i32>(picture, PICTURE_IS_OPAQUE);
  const sides = inline.always(sidesOf(span, picture));
  if (takesQuickPaths && flags & IS_HORIZONTAL) {
    filterFlat(span, picture, sides, row, strip, end);
  } else if (
    takesQuickPaths &&
    inline.always(nearRows(lengthsOf(sides), all(1))) &&
    load<f64>(picture, PICTURE_HEIGHT) <= column.TALLEST_COLUMN
  ) {
    column.begin(span, picture, sides);
    if (!paintRuns(picture, row, strip, end, keepsAlpha)) column.paintRows(row, strip, end, keepsAlpha);
  } else {
    filterWithAnyTaps(span, picture, sides, row, strip, end, keepsAlpha);
  }
}
