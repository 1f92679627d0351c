// Fills a band of rows from the columns' spans: four columns at a time into strips, which are then transposed.

import { layer, strips } from './frame';
import {
  COLUMN_BYTES,
  COLUMN_MASKED,
  COLUMN_OPAQUE,
  COLUMN_RAY_LENGTH,
  LANES,
  LAYER_COLOR,
  SPAN_BYTES,
  SPAN_FROM,
  SPAN_NEXT,
  SPAN_TO,
  STRIP_BYTES,
} from './layout';
import { paint, paintMasked } from './paint';

function fillStrip(column: usize, top: i32, bottom: i32, strip: usize, spare: usize): void {
  const rayLength = load<f64>(column, COLUMN_RAY_LENGTH);
  // Opaque spans go top to bottom, so each one paints over what the one above it ran over.
  let span = load<usize>(column, COLUMN_OPAQUE);
  for (let row = top; row < bottom; ) {
    const spanEnd = load<i32>(span, SPAN_TO);
    const to = min(spanEnd, bottom);
    paint(span, rayLength, row, strip + (row - top) * 4, strip + (to - top) * 4);
    if (to === spanEnd) span = load<usize>(span, SPAN_NEXT);
    row = to;
  }
  store<usize>(column, span, COLUMN_OPAQUE);

  for (span = load<usize>(column, COLUMN_MASKED); span; span = load<usize>(span, SPAN_NEXT)) {
    const from = max(load<i32>(span, SPAN_FROM), top);
    const to = min(load<i32>(span, SPAN_TO), bottom);
    if (from < to) paintMasked(span, rayLength, from, strip + (from - top) * 4, (to - from) * 4, spare);
  }
}

function transposeStrips(rows: i32, out: usize, pitch: usize): void {
  const opaque = i32x4.splat(layer === LAYER_COLOR ? 0xff000000 : 0);
  const end = strips + rows * 4;
  for (let strip = strips; strip < end; strip += LANES * 4) {
    const a = v128.or(v128.load(strip), opaque);
    const b = v128.or(v128.load(strip, STRIP_BYTES), opaque);
    const c = v128.or(v128.load(strip, STRIP_BYTES * 2), opaque);
    const d = v128.or(v128.load(strip, STRIP_BYTES * 3), opaque);
    const upperLeft = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
    const upperRight = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
    const lowerLeft = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
    const lowerRight = v128.shuffle<i32>(c, d, 2, 6, 3, 7);
    v128.store(out, v128.shuffle<i64>(upperLeft, upperRight, 0, 2));
    v128.store(out + pitch, v128.shuffle<i64>(upperLeft, upperRight, 1, 3));
    v128.store(out + pitch * 2, v128.shuffle<i64>(lowerLeft, lowerRight, 0, 2));
    v128.store(out + pitch * 3, v128.shuffle<i64>(lowerLeft, lowerRight, 1, 3));
    out += pitch * LANES;
  }
}

/** Columns whose spans are fetched into the cache together. */
const WARMED_COLUMNS = 32;

/** Reads the spans that are about to be painted. In a loop this short, their cache misses overlap. */
function warmSpans(columns: usize, count: i32, bottom: i32): i32 {
  let seen = 0;
  for (const end = columns + count * COLUMN_BYTES; columns < end; columns += COLUMN_BYTES) {
    for (let span = load<usize>(columns, COLUMN_OPAQUE); ; span = load<usize>(span, SPAN_NEXT)) {
      seen += load<i32>(span) + load<i32>(span, SPAN_BYTES - 4);
      if (load<i32>(span, SPAN_TO) >= bottom) break;
    }
  }
  return seen;
}

/**
 * Fills rows `top` to `bottom` of `count` columns. A column's bands are filled in order from the top.
 * `pitch` is the bytes from one row of `out` to the next.
 */
export function fillBand(columns: usize, count: i32, top: i32, bottom: i32, out: usize, pitch: usize): void {
  const spare = strips + LANES * STRIP_BYTES;
  for (let x = 0; x < count; x += LANES) {
    if (x % WARMED_COLUMNS === 0) {
      store<i32>(spare, warmSpans(columns + x * COLUMN_BYTES, min(WARMED_COLUMNS, count - x), bottom));
    }
    for (let lane = 0; lane < min(LANES, count - x); lane++) {
      fillStrip(columns + (x + lane) * COLUMN_BYTES, top, bottom, strips + lane * STRIP_BYTES, spare);
    }
    transposeStrips(bottom - top, out + x * 4, pitch);
  }
}
