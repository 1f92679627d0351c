// Fills a band of rows from the columns' spans: four columns at a time into strips, which are then transposed.

import { columnAt, layer, mirroredRow, samples, strips, useRows } from './frame';
import {
  COLUMN_CURSOR,
  COLUMN_MASKED,
  COLUMN_MIRROR,
  COLUMN_OPAQUE,
  COLUMN_RAY_LENGTH,
  EXTRA_ACROSS,
  HAS_EXTRA,
  LANES,
  LAYER_COLOR,
  MASKED_STRIPS,
  MIRROR_FLOOR,
  MIRROR_STRIPS,
  SAMPLE_STRIPS,
  SPAN_BYTES,
  SPAN_FLAGS,
  SPAN_FROM,
  SPAN_NEXT,
  SPAN_TO,
  STRIP_BYTES,
  SUMS_STRIPS,
} from './layout';
import { paint, paintMasked } from './paint';
import { reflect, reflectionOf, reflectsLike } from './reflections';
import { averageRays } from './samples';
import { storeTransposed } from './vectors';

function fillOpaque(column: usize, top: i32, bottom: i32, strip: usize): void {
  const rayLength = load<f64>(column, COLUMN_RAY_LENGTH);
  let span = load<usize>(column, COLUMN_CURSOR);
  if (load<i32>(span, SPAN_FROM) > top) span = load<usize>(column, COLUMN_OPAQUE);
  while (load<i32>(span, SPAN_TO) <= top) span = load<usize>(span, SPAN_NEXT);
  // Opaque spans go top to bottom, so each one paints over what the one above it ran over.
  for (let row = top; ; span = load<usize>(span, SPAN_NEXT)) {
    const to = min(load<i32>(span, SPAN_TO), bottom);
    paint(span, rayLength, row, strip + (row - top) * 4, strip + (to - top) * 4);
    if (to === bottom) break;
    row = to;
  }
  store<usize>(column, span, COLUMN_CURSOR);
}

function fillMasked(column: usize, top: i32, bottom: i32, strip: usize): void {
  const rayLength = load<f64>(column, COLUMN_RAY_LENGTH);
  const spare = strips + MASKED_STRIPS;
  for (let span = load<usize>(column, COLUMN_MASKED); span; span = load<usize>(span, SPAN_NEXT)) {
    const from = max(load<i32>(span, SPAN_FROM), top);
    const to = min(load<i32>(span, SPAN_TO), bottom);
    if (from < to) paintMasked(span, rayLength, from, strip + (from - top) * 4, (to - from) * 4, spare);
  }
}

/** Lists the spans in these rows that reflect a mirror, and returns the end of the list. */
function listFloors(mirror: usize, top: i32, bottom: i32, list: usize): usize {
  const first = load<usize>(mirror, MIRROR_FLOOR);
  for (let span = first; span && load<i32>(span, SPAN_FROM) < bottom; span = load<usize>(span, SPAN_NEXT)) {
    if (load<i32>(span, SPAN_TO) <= top || !reflectsLike(span, first)) continue;
    store<usize>(list, span);
    list += 4;
  }
  return list;
}

/** Paints what a mirror shows, and mixes that into its floors. It takes each run of them in turn, in its own order of rows. */
function fillMirror(mirror: usize, top: i32, bottom: i32, strip: usize): void {
  const reflections = strips + MIRROR_STRIPS;
  const floors = reflections + STRIP_BYTES;
  useRows(true);
  for (let end = listFloors(mirror, top, bottom, floors); end > floors; ) {
    let start = end - 4;
    while (start > floors && load<usize>(load<usize>(start - 4), SPAN_NEXT) === load<usize>(start))
      start -= 4;
    const runFrom = max(load<i32>(load<usize>(start), SPAN_FROM), top);
    const runTo = min(load<i32>(load<usize>(end - 4), SPAN_TO), bottom);
    fillOpaque(mirror, mirroredRow(runTo - 1), mirroredRow(runFrom) + 1, reflections);
    fillMasked(mirror, mirroredRow(runTo - 1), mirroredRow(runFrom) + 1, reflections);
    for (; end > start; end -= 4) {
      const floor = load<usize>(end - 4);
      const from = max(load<i32>(floor, SPAN_FROM), top);
      const to = min(load<i32>(floor, SPAN_TO), bottom);
      reflect(
        reflectionOf(floor),
        reflections + (runTo - from) * 4,
        strip + (from - top) * 4,
        strip + (to - top) * 4,
      );
    }
  }
  useRows(false);
}

function fillStrip(column: usize, top: i32, bottom: i32, strip: usize): void {
  fillOpaque(column, top, bottom, strip);
  for (let mirror = load<usize>(column, COLUMN_MIRROR); mirror; mirror = load<usize>(mirror, COLUMN_MIRROR))
    fillMirror(mirror, top, bottom, strip);
  fillMasked(column, top, bottom, strip);
}

/** Fills a strip with the means of its pixels' rays. */
function fillSampledStrip(x: i32, top: i32, bottom: i32, strip: usize): void {
  const rays = strips + SAMPLE_STRIPS;
  for (let across = 0; across < samples; across++)
    fillStrip(columnAt(x * samples + across), top * samples, bottom * samples, rays + across * STRIP_BYTES);
  averageRays(rays, bottom - top, strips + SUMS_STRIPS, strip);
}

function transposeStrips(rows: i32, out: usize, pitch: usize): void {
  const opaque = i32x4.splat(layer === LAYER_COLOR ? 0xff000000 : 0);
  const end = strips + rows * 4;
  let strip = strips;
  do {
    const a = v128.or(v128.load(strip), opaque);
    const b = v128.or(v128.load(strip, STRIP_BYTES), opaque);
    const c = v128.or(v128.load(strip, STRIP_BYTES * 2), opaque);
    const d = v128.or(v128.load(strip, STRIP_BYTES * 3), opaque);
    inline.always(storeTransposed(out, pitch, a, b, c, d));
    out += pitch * LANES;
    strip += LANES * 4;
  } while (strip < end);
}

/** Columns whose spans are fetched into the cache together. */
const WARMED_COLUMNS = 32;

/** Reads a word from each cache line of a span. */
function warm(span: usize): i32 {
  const ends = load<i32>(span) + load<i32>(span, SPAN_BYTES - 4);
  return load<i32>(span, SPAN_FLAGS) & HAS_EXTRA ? ends + load<i32>(span, EXTRA_ACROSS + 4) : ends;
}

/** Reads the spans that are about to be painted. In a loop this short, their cache misses overlap. */
function warmSpans(left: i32, right: i32, bottom: i32): i32 {
  let seen = 0;
  for (let x = left; x < right; x++) {
    for (let span = load<usize>(columnAt(x), COLUMN_CURSOR); ; span = load<usize>(span, SPAN_NEXT)) {
      seen += warm(span);
      if (load<i32>(span, SPAN_TO) >= bottom) break;
    }
  }
  return seen;
}

/** Fills a rectangle of pixels, whose rays fit in a strip. `pitch` is the bytes from one row of `out` to the next. */
export function fillBand(left: i32, right: i32, top: i32, bottom: i32, out: usize, pitch: usize): void {
  for (let x = left; x < right; x += LANES) {
    if ((x - left) % WARMED_COLUMNS === 0)
      store<i32>(strips, warmSpans(x * samples, min(x + WARMED_COLUMNS, right) * samples, bottom * samples));
    for (let lane = 0; lane < min(LANES, right - x); lane++) {
      const strip = strips + lane * STRIP_BYTES;
      if (samples === 1) fillStrip(columnAt(x + lane), top, bottom, strip);
      else fillSampledStrip(x + lane, top, bottom, strip);
    }
    transposeStrips(bottom - top, out + x * 4, pitch);
  }
}
