// Paints rows of one span, from `row` on, into a strip: one column of a band, top to bottom.

import {
  fogColor,
  fogOffset,
  fogRate,
  inverseSlopes,
  isLitByTexel,
  layer,
  roughInverseSlopes,
  roughSlopes,
  rowsPerSlope,
  slopes,
  strips,
} from './frame';
import {
  IS_BACKDROP,
  IS_HORIZONTAL,
  IS_MASKED,
  LANES,
  LAYER_COLOR,
  LAYER_NUMBER,
  NO_TINT,
  PATCH_IS_BY_TEXEL,
  PATCH_PICTURE,
  PICTURE_HEIGHT,
  PICTURE_IS_OPAQUE,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_NUMBER,
  SPAN_ORIGIN,
  SPAN_PATCH,
  SPAN_PATCH_SHIFT,
  SPAN_PICTURE,
  SPAN_STEP,
  SPAN_TINT,
  STRIP_BYTES,
} from './layout';
import { light } from './light';
import { cacheSurface, isInCache } from './surface-cache';
import { fetchTexels, stretchTexels } from './texels';
import { fogByRow, fogEvenly, layOverBlack, tint } from './tint';

/** Below this many rows a texel, fetching pixel by pixel is quicker than writing runs. */
const SHORTEST_RUN = 2;

function isHorizontal(span: usize): bool {
  return (load<i32>(span, SPAN_FLAGS) & IS_HORIZONTAL) !== 0;
}

function fetch(span: usize, picture: usize, row: i32, strip: usize, end: usize): void {
  const height = load<f64>(picture, PICTURE_HEIGHT);
  const texelsPerSlope = abs(load<f64>(span, SPAN_STEP + 8)) * height;
  if (!isHorizontal(span) && texelsPerSlope * SHORTEST_RUN <= rowsPerSlope) {
    stretchTexels(span, picture, load<f64>(slopes + row * 8), rowsPerSlope / texelsPerSlope, strip, end);
  } else {
    fetchTexels(span, picture, (isHorizontal(span) ? inverseSlopes : slopes) + row * 8, strip, end);
  }
}

function showsBlack(span: usize, picture: usize): bool {
  return !(load<i32>(picture, PICTURE_IS_OPAQUE) | (load<i32>(span, SPAN_FLAGS) & IS_MASKED));
}

function paintLit(span: usize, row: i32, strip: usize, end: usize): void {
  const picture = load<usize>(span, SPAN_PICTURE);
  const patch = load<usize>(span, SPAN_PATCH);
  const isCached = patch !== 0 && isLitByTexel && load<i32>(patch, PATCH_IS_BY_TEXEL) !== 0;
  if (isCached && !isInCache(patch)) cacheSurface(patch, picture, showsBlack(span, picture));
  inline.always(fetch(span, isCached ? patch + PATCH_PICTURE : picture, row, strip, end));
  if (isCached) return;

  if (showsBlack(span, picture)) layOverBlack(strip, strip, end);
  if (patch) {
    const weights = (isHorizontal(span) ? roughInverseSlopes : roughSlopes) + row * 4;
    const origin = f64x2.add(v128.load(span, SPAN_ORIGIN), f64x2(load<f32>(span, SPAN_PATCH_SHIFT), 0));
    light(patch, origin, v128.load(span, SPAN_STEP), weights, strip, strip, end);
  } else if (load<i32>(span, SPAN_TINT) !== NO_TINT) {
    tint(load<i32>(span, SPAN_TINT), strip, end);
  }
}

/** `rayLength` is the column's distance on the map for each unit of depth. */
function addFog(span: usize, rayLength: f64, row: i32, strip: usize, end: usize): void {
  if (fogRate === 0 || load<i32>(span, SPAN_FLAGS) & IS_BACKDROP) return;
  const rate = fogRate * rayLength * load<f64>(span, SPAN_DEPTH);
  if (isHorizontal(span))
    fogByRow(fogColor, roughInverseSlopes + row * 4, <f32>fogOffset, <f32>rate, strip, end);
  else fogEvenly(fogColor, <i32>nearest(min(max(fogOffset + rate, 0), 256)), strip, end);
}

function paintDepth(span: usize, row: i32, strip: usize, end: usize): void {
  const depth = f32x4.splat(<f32>load<f64>(span, SPAN_DEPTH));
  const varies = isHorizontal(span);
  for (let inverse = roughInverseSlopes + row * 4; strip < end; strip += LANES * 4, inverse += LANES * 4) {
    v128.store(strip, varies ? f32x4.mul(depth, v128.load(inverse)) : depth);
  }
}

export function paint(span: usize, rayLength: f64, row: i32, strip: usize, end: usize): void {
  if (layer === LAYER_COLOR) {
    // Most spans are so short that a call is a fair part of their cost.
    inline.always(paintLit(span, row, strip, end));
    inline.always(addFog(span, rayLength, row, strip, end));
  } else if (layer === LAYER_NUMBER) {
    for (; strip < end; strip += LANES * 4) v128.store(strip, v128.load32_splat(span, SPAN_NUMBER));
  } else {
    paintDepth(span, row, strip, end);
  }
}

/** Paints only where the span's texels are solid. `spare` is room for two strips. */
export function paintMasked(
  span: usize,
  rayLength: f64,
  row: i32,
  strip: usize,
  bytes: usize,
  spare: usize,
): void {
  paint(span, rayLength, row, spare, spare + bytes);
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
export function paintSteps(span: usize, rayLength: f64, row: i32, out: usize): void {
  const picture = load<usize>(span, SPAN_PICTURE);
  fetch(span, picture, row, strips, strips + 4);
  if (showsBlack(span, picture)) layOverBlack(strips, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 0);
  paintLit(span, row, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 4);
  addFog(span, rayLength, row, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 8);
}

/** Multiplies four pixels by a patch's light at one point. */
export function lightAt(patch: usize, u: f64, v: f64, pixels: usize): void {
  light(patch, f64x2(u, v), f64x2.splat(0), roughSlopes, pixels, pixels, pixels + LANES * 4);
}
