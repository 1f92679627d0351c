// Paints rows of one span, from `row` on, into a strip: one column of a band, top to bottom.

import {
  fogColor,
  fogOffset,
  fogRate,
  inverseSlopes,
  layer,
  roughInverseSlopes,
  roughSlopes,
  rowsPerSlope,
  slopes,
  strips,
} from './frame';
import {
  COPY_IS_EMPTY,
  IS_BACKDROP,
  IS_LEVEL,
  LANES,
  LAYER_COLOR,
  LAYER_LABEL,
  NO_COPY,
  NO_TINT,
  PATCH_COPY,
  PATCH_COPY_STATE,
  PICTURE_HEIGHT,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_LABEL,
  SPAN_ORIGIN,
  SPAN_PATCH,
  SPAN_PATCH_SHIFT,
  SPAN_PICTURE,
  SPAN_STEP,
  SPAN_TINT,
  STRIP_BYTES,
} from './layout';
import { light } from './light';
import { fillLitCopy } from './lit-copy';
import { fetchTexels, stretchTexels } from './texels';
import { fogByRow, fogEvenly, tint } from './tint';

/** Below this many rows a texel, fetching pixel by pixel is quicker than writing runs. */
const SHORTEST_RUN = 2;

function isLevel(span: usize): bool {
  return (load<i32>(span, SPAN_FLAGS) & IS_LEVEL) !== 0;
}

function fetch(span: usize, picture: usize, row: i32, strip: usize, end: usize): void {
  const height = load<f64>(picture, PICTURE_HEIGHT);
  const texelsPerSlope = abs(load<f64>(span, SPAN_STEP + 8)) * height;
  if (!isLevel(span) && texelsPerSlope * SHORTEST_RUN <= rowsPerSlope) {
    stretchTexels(span, picture, load<f64>(slopes + row * 8), rowsPerSlope / texelsPerSlope, strip, end);
  } else {
    fetchTexels(span, picture, (isLevel(span) ? inverseSlopes : slopes) + row * 8, strip, end);
  }
}

function paintLit(span: usize, row: i32, strip: usize, end: usize): void {
  const picture = load<usize>(span, SPAN_PICTURE);
  const patch = load<usize>(span, SPAN_PATCH);
  const copyState = patch ? atomic.load<i32>(patch + PATCH_COPY_STATE) : NO_COPY;
  if (copyState === COPY_IS_EMPTY) fillLitCopy(patch, picture);
  inline.always(fetch(span, copyState === NO_COPY ? picture : patch + PATCH_COPY, row, strip, end));

  if (!patch) {
    if (load<i32>(span, SPAN_TINT) !== NO_TINT) tint(load<i32>(span, SPAN_TINT), strip, end);
  } else if (copyState === NO_COPY) {
    const weights = (isLevel(span) ? roughInverseSlopes : roughSlopes) + row * 4;
    const origin = f64x2.add(v128.load(span, SPAN_ORIGIN), f64x2(load<f32>(span, SPAN_PATCH_SHIFT), 0));
    light(patch, origin, v128.load(span, SPAN_STEP), weights, strip, strip, end);
  }
}

/** `reach` is the column's distance on the map for each unit of depth. */
function addFog(span: usize, reach: f64, row: i32, strip: usize, end: usize): void {
  if (fogRate === 0 || load<i32>(span, SPAN_FLAGS) & IS_BACKDROP) return;
  const rate = fogRate * reach * load<f64>(span, SPAN_DEPTH);
  if (isLevel(span)) fogByRow(fogColor, roughInverseSlopes + row * 4, <f32>fogOffset, <f32>rate, strip, end);
  else fogEvenly(fogColor, <i32>nearest(min(max(fogOffset + rate, 0), 256)), strip, end);
}

function paintDepth(span: usize, row: i32, strip: usize, end: usize): void {
  const depth = f32x4.splat(<f32>load<f64>(span, SPAN_DEPTH));
  const level = isLevel(span);
  for (let inverse = roughInverseSlopes + row * 4; strip < end; strip += LANES * 4, inverse += LANES * 4) {
    v128.store(strip, level ? f32x4.mul(depth, v128.load(inverse)) : depth);
  }
}

export function paint(span: usize, reach: f64, row: i32, strip: usize, end: usize): void {
  if (layer === LAYER_COLOR) {
    // Most spans are so short that a call is a fair part of their cost.
    inline.always(paintLit(span, row, strip, end));
    inline.always(addFog(span, reach, row, strip, end));
  } else if (layer === LAYER_LABEL) {
    for (; strip < end; strip += LANES * 4) v128.store(strip, v128.load32_splat(span, SPAN_LABEL));
  } else {
    paintDepth(span, row, strip, end);
  }
}

/** Paints only where the span's texels are solid. `spare` is room for two strips. */
export function paintMasked(
  span: usize,
  reach: f64,
  row: i32,
  strip: usize,
  bytes: usize,
  spare: usize,
): void {
  paint(span, reach, row, spare, spare + bytes);
  // Light and fog leave alpha as it is, so colours are their own mask.
  const texels = layer === LAYER_COLOR ? spare : spare + STRIP_BYTES;
  if (texels !== spare) fetch(span, load<usize>(span, SPAN_PICTURE), row, texels, texels + bytes);
  v128.store(texels + bytes, i32x4.splat(0));
  for (let at: usize = 0; at < bytes; at += LANES * 4) {
    const isSolid = i32x4.shr_s(v128.load(texels + at), 31);
    v128.store(strip + at, v128.bitselect(v128.load(spare + at), v128.load(strip + at), isSolid));
  }
}

/** Writes one pixel of a span three times: as its texel, with light, and with fog too. */
export function paintSteps(span: usize, reach: f64, row: i32, out: usize): void {
  fetch(span, load<usize>(span, SPAN_PICTURE), row, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 0);
  paintLit(span, row, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 4);
  addFog(span, reach, row, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 8);
}

/** Multiplies four pixels by a patch's light at one point. */
export function lightAt(patch: usize, u: f64, v: f64, pixels: usize): void {
  light(patch, f64x2(u, v), f64x2.splat(0), roughSlopes, pixels, pixels, pixels + LANES * 4);
}
