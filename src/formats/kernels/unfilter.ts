// Reading a PNG's scanlines. Section 9 of the PNG specification defines the filters.
// These kernels may read and write up to 16 bytes past the end of a row.

import { PAETH, predictPaeth } from './paeth';
import { shiftIn } from './pieces';

const SUB = 1;
const UP = 2;
const AVERAGE = 3;
/** The rows that `unfilterFourPaeth` takes, and the fewest pixels that they must have. */
const WAVE_ROWS: usize = 4;
const LEAST_WAVE_PIXELS: usize = 8;

/**
 * Reverses the filters of `count` scanlines, each a filter byte and `length` more. The rows are written end to end,
 * after the row above them at `above`. The last is also copied to `above`, ready for the next call.
 * Returns 0, or the first filter byte that is not valid.
 */
export function unfilterRows(
  scanlines: usize,
  count: usize,
  length: usize,
  pixelBytes: usize,
  above: usize,
): i32 {
  let row = above;
  const fitsLanes = pixelBytes <= 4 && length >= LEAST_WAVE_PIXELS * pixelBytes;
  while (count > 0) {
    const filter = <i32>load<u8>(scanlines);
    if (filter > PAETH) return filter;
    const rows: usize = fitsLanes && count >= WAVE_ROWS && areAllPaeth(scanlines, length) ? WAVE_ROWS : 1;
    if (rows === WAVE_ROWS) unfilterFourPaeth(scanlines + 1, row, length, pixelBytes);
    else unfilterRow(filter, scanlines + 1, row, row + length, length, pixelBytes);
    count -= rows;
    scanlines += rows * (1 + length);
    row += rows * length;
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
    unfilterPaeth(filtered, above, row, 0, length, pixelBytes);
  } else {
    for (let at: usize = 0; at < length; at += 16) v128.store(row + at, v128.load(filtered + at));
  }
}

/** Unfilters a row's bytes from `from` up to `to`, and leaves those after them as they were. */
function unfilterPaeth(
  filtered: usize,
  above: usize,
  row: usize,
  from: usize,
  to: usize,
  pixelBytes: usize,
): void {
  const after = v128.load(row + to);
  let left = from > 0 ? v128.load64_zero(row + from - pixelBytes) : i8x16.splat(0);
  let corner = from > 0 ? v128.load64_zero(above + from - pixelBytes) : i8x16.splat(0);
  do {
    const up = v128.load64_zero(above + from);
    left = i8x16.add(inline.always(predictPaeth(left, up, corner)), v128.load64_zero(filtered + from));
    corner = up;
    v128.store64_lane(row + from, left, 0);
    from += pixelBytes;
  } while (from < to);
  v128.store(row + to, after);
}

function areAllPaeth(scanlines: usize, length: usize): bool {
  for (let y: usize = 0; y < WAVE_ROWS; y++)
    if (load<u8>(scanlines + y * (1 + length)) !== PAETH) return false;
  return true;
}

/** Four pixels, each `step` bytes after the last. */
function loadLanes(first: usize, step: usize): v128 {
  const two = v128.load32_lane(first + step, v128.load32_zero(first), 1);
  return v128.load32_lane(first + 3 * step, v128.load32_lane(first + 2 * step, two, 2), 3);
}

function storeLanes(first: usize, step: usize, pixels: v128): void {
  v128.store32_lane(first, pixels, 0);
  v128.store32_lane(first + step, pixels, 1);
  v128.store32_lane(first + 2 * step, pixels, 2);
  v128.store32_lane(first + 3 * step, pixels, 3);
}

/**
 * A pixel must wait for the one to its left, so this does four rows at once, one in each lane. Each row keeps a pixel
 * behind the row above, which has then just made its neighbour. `unfilterPaeth` does the rows' uneven ends.
 */
function unfilterFourPaeth(filtered: usize, above: usize, length: usize, pixelBytes: usize): void {
  const row = above + length;
  const start = WAVE_ROWS * pixelBytes;
  // A lane's spare bytes must not reach the next row.
  const end = length - 3 * pixelBytes;
  for (let y: usize = 0; y < WAVE_ROWS; y++)
    unfilterPaeth(
      filtered + y * (1 + length),
      above + y * length,
      row + y * length,
      0,
      start - y * pixelBytes,
      pixelBytes,
    );

  const step = length - pixelBytes;
  let left = loadLanes(row + start - pixelBytes, step);
  let corner = loadLanes(above + start - pixelBytes, step);
  let at = start;
  do {
    const up = shiftIn(v128.load32_splat(above + at), left);
    const residuals = inline.always(loadLanes(filtered + at, step + 1));
    left = i8x16.add(inline.always(predictPaeth(left, up, corner)), residuals);
    corner = up;
    inline.always(storeLanes(row + at, step, left));
    at += pixelBytes;
  } while (at < end);

  for (let y: usize = 0; y < WAVE_ROWS; y++)
    unfilterPaeth(
      filtered + y * (1 + length),
      above + y * length,
      row + y * length,
      end - y * pixelBytes,
      length,
      pixelBytes,
    );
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
