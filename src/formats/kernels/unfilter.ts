// Reading a PNG's scanlines. Section 9 of the PNG specification defines the filters.
// These kernels may read and write up to 16 bytes past the end of a row.

const SUB = 1;
const UP = 2;
const AVERAGE = 3;
const PAETH = 4;

/**
 * Reverses the filters of `count` scanlines, each a filter byte and `length` more. The rows are written end to end,
 * after the row above them at `above`. The last is also copied to `above`, ready for the next call.
 * Returns 0, or the first filter byte that is not valid.
 */
export function unfilterRows(
  scanlines: usize,
  count: i32,
  length: usize,
  pixelBytes: usize,
  above: usize,
): i32 {
  let row = above;
  for (; count > 0; count--, scanlines += 1 + length, row += length) {
    const filter = <i32>load<u8>(scanlines);
    if (filter > PAETH) return filter;
    unfilterRow(filter, scanlines + 1, row, row + length, length, pixelBytes);
  }
  memory.copy(above, row, length);
  return 0;
}

/** Most filters depend on the pixel to the left, so a vector holds one pixel, and the next overwrites its spare lanes. */
function unfilterRow(
  filter: i32,
  filtered: usize,
  above: usize,
  row: usize,
  length: usize,
  pixelBytes: usize,
): void {
  let left = i8x16.splat(0);
  if (filter === SUB) {
    for (let at: usize = 0; at < length; at += pixelBytes) {
      left = i8x16.add(left, v128.load64_zero(filtered + at));
      v128.store64_lane(row + at, left, 0);
    }
  } else if (filter === UP) {
    for (let at: usize = 0; at < length; at += 16) {
      v128.store(row + at, i8x16.add(v128.load(filtered + at), v128.load(above + at)));
    }
  } else if (filter === AVERAGE) {
    for (let at: usize = 0; at < length; at += pixelBytes) {
      const up = v128.load64_zero(above + at);
      // The instruction rounds up, and the filter rounds down.
      const mean = i8x16.sub(i8x16.avgr_u(left, up), v128.and(v128.xor(left, up), i8x16.splat(1)));
      left = i8x16.add(mean, v128.load64_zero(filtered + at));
      v128.store64_lane(row + at, left, 0);
    }
  } else if (filter === PAETH) {
    unfilterPaeth(filtered, above, row, length, pixelBytes);
  } else {
    for (let at: usize = 0; at < length; at += 16) v128.store(row + at, v128.load(filtered + at));
  }
}

/** Predicts each byte by whichever of its three neighbours is nearest to left + up - corner. Lanes have 16 bits here. */
function unfilterPaeth(filtered: usize, above: usize, row: usize, length: usize, pixelBytes: usize): void {
  let left = i16x8.splat(0);
  let corner = i16x8.splat(0);
  for (let at: usize = 0; at < length; at += pixelBytes) {
    const up = v128.load8x8_u(above + at);
    const down = i16x8.sub(up, corner);
    const across = i16x8.sub(left, corner);
    const toLeft = i16x8.abs(down);
    const toUp = i16x8.abs(across);
    const toCorner = i16x8.abs(i16x8.add(down, across));
    const nearer = v128.bitselect(corner, up, i16x8.gt_s(toUp, toCorner));
    const nearest = v128.bitselect(nearer, left, i16x8.gt_s(toLeft, i16x8.min_s(toUp, toCorner)));
    // Adding bytes wraps at 256, and leaves each lane's high byte 0.
    left = i8x16.add(nearest, v128.load8x8_u(filtered + at));
    corner = up;
    v128.store64_lane(row + at, i8x16.narrow_i16x8_u(left, left), 0);
  }
}

/** Copies RGB pixels as opaque RGBA. */
export function unpackRgb(rgb: usize, count: i32, out: usize): void {
  const spread = i8x16(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
  const alpha = i32x4.splat(0xff000000);
  const end = out + count * 4;
  do {
    v128.store(out, v128.or(i8x16.swizzle(v128.load(rgb), spread), alpha));
    rgb += 12;
    out += 16;
  } while (out < end);
}
