// Fills a band of rows from the columns' spans: four columns at a time into strips, which are then
// turned on their side.

import {
  COLUMN_BYTES,
  COLUMN_FIRST,
  COLUMN_REACH,
  IS_BACKDROP,
  IS_LEVEL,
  IS_SHADED,
  LANES,
  LAYER_COLOR,
  PICTURE_HEIGHT,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_LABEL,
  SPAN_NEXT,
  SPAN_PICTURE,
  SPAN_STEP,
  SPAN_TO,
  STRIP_BYTES,
} from './layout';
import { fetchTexels, stretchTexels } from './texels';
import { fog, shade } from './tint';

let layer: i32 = 0;
let columns: usize = 0;
let columnCount: i32 = 0;
let rowsPerSlope: f64 = 0;
let strips: usize = 0;
let slopes: usize = 0;
let inverseSlopes: usize = 0;
let roughInverseSlopes: usize = 0;

/** The three tables have an entry for each row: two of doubles, and one of floats. */
export function setFrame(
  frameLayer: i32,
  firstColumn: usize,
  width: i32,
  focalLength: f64,
  scratch: usize,
  slopeTable: usize,
  inverseTable: usize,
  roughInverseTable: usize,
): void {
  layer = frameLayer;
  columns = firstColumn;
  columnCount = width;
  rowsPerSlope = focalLength;
  strips = scratch;
  slopes = slopeTable;
  inverseSlopes = inverseTable;
  roughInverseSlopes = roughInverseTable;
}

let sideShade: i32 = 256;
let fogColor: i32 = 0;
let fogOffset: f64 = 0;
let fogRate: f64 = 0;

/** Fog's weight is `offset + rate · distance`. A rate of 0 is no fog. */
export function setAtmosphere(brightness: i32, color: i32, offset: f64, rate: f64): void {
  sideShade = brightness;
  fogColor = color;
  fogOffset = offset;
  fogRate = rate;
}

/** Below this many rows a texel, fetching pixel by pixel is quicker than writing runs. */
const SHORTEST_RUN = 2;

function fetch(span: usize, flags: i32, row: i32, strip: usize, end: usize): void {
  const height = load<f64>(load<usize>(span, SPAN_PICTURE), PICTURE_HEIGHT);
  const texelsPerSlope = abs(load<f64>(span, SPAN_STEP + 8)) * height;
  if (!(flags & IS_LEVEL) && texelsPerSlope * SHORTEST_RUN <= rowsPerSlope) {
    stretchTexels(span, load<f64>(slopes + row * 8), rowsPerSlope / texelsPerSlope, strip, end);
  } else {
    fetchTexels(span, (flags & IS_LEVEL ? inverseSlopes : slopes) + row * 8, strip, end);
  }
}

function paintColor(span: usize, column: usize, row: i32, strip: usize, end: usize): void {
  const flags = load<i32>(span, SPAN_FLAGS);
  fetch(span, flags, row, strip, end);
  if (flags & IS_SHADED) shade(strip, end, sideShade);
  if (fogRate !== 0 && !(flags & IS_BACKDROP)) {
    const rate = fogRate * load<f64>(column, COLUMN_REACH) * load<f64>(span, SPAN_DEPTH);
    const level = (flags & IS_LEVEL) !== 0;
    fog(
      strip,
      end,
      fogColor,
      roughInverseSlopes + row * 4,
      <f32>(level ? fogOffset : fogOffset + rate),
      <f32>(level ? rate : 0),
    );
  }
}

function paint(span: usize, column: usize, row: i32, strip: usize, end: usize): void {
  if (layer === LAYER_COLOR) paintColor(span, column, row, strip, end);
  else for (; strip < end; strip += LANES * 4) v128.store(strip, v128.load32_splat(span, SPAN_LABEL));
}

/** Spans go top to bottom, so each one paints over what the one above it ran over. */
function fillStrip(column: usize, top: i32, bottom: i32, strip: usize): void {
  let span = load<usize>(column, COLUMN_FIRST);
  let row = top;
  while (row < bottom) {
    const spanEnd = load<i32>(span, SPAN_TO);
    const to = min(spanEnd, bottom);
    paint(span, column, row, strip + (row - top) * 4, strip + (to - top) * 4);
    if (to === spanEnd) span = load<usize>(span, SPAN_NEXT);
    row = to;
  }
  store<usize>(column, span, COLUMN_FIRST);
}

function transposeStrips(rows: i32, out: usize, pitch: usize): void {
  const end = strips + rows * 4;
  for (let strip = strips; strip < end; strip += LANES * 4) {
    const a = v128.load(strip);
    const b = v128.load(strip, STRIP_BYTES);
    const c = v128.load(strip, STRIP_BYTES * 2);
    const d = v128.load(strip, STRIP_BYTES * 3);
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

/** Bands are filled in order from the top. `pitch` is the bytes from one row of `out` to the next. */
export function fillBand(top: i32, bottom: i32, out: usize, pitch: usize): void {
  for (let x = 0; x < columnCount; x += LANES) {
    const count = min(LANES, columnCount - x);
    for (let lane = 0; lane < count; lane++) {
      fillStrip(columns + (x + lane) * COLUMN_BYTES, top, bottom, strips + lane * STRIP_BYTES);
    }
    transposeStrips(bottom - top, out + x * 4, pitch);
  }
}
