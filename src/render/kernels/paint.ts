// Paints rows of one span, from `row` on, into a strip: one column of a band, top to bottom.

import { expose, fillLevels, levelsStrip } from './exposure';
import {
  columnAt,
  fogColor,
  fogOffset,
  fogRate,
  inverseSlopes,
  isExposed,
  isLitByTexel,
  isSmooth,
  layer,
  roughInverseSlopes,
  roughSlopes,
  rowsPerSlope,
  slopes,
  strips,
  takesQuickPaths,
} from './frame';
import {
  BAND_ROWS,
  COLUMN_MASKED,
  HAS_EXTRA,
  IS_ADDED,
  IS_BACKDROP,
  IS_HORIZONTAL,
  IS_MASKED,
  IS_REPEATING,
  LANES,
  LAYER_COLOR,
  LAYER_NUMBER,
  PATCH_IS_BY_TEXEL,
  PATCH_PICTURE,
  PATCH_SQUARES,
  PICTURE_HEIGHT,
  PICTURE_IS_OPAQUE,
  PICTURE_MIPMAPS,
  SPAN_BYTES,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_FROM,
  SPAN_NEXT,
  SPAN_NUMBER,
  SPAN_ORIGIN,
  SPAN_PATCH,
  SPAN_PICTURE,
  SPAN_STEP,
  SPAN_SUN,
  SPAN_TINT,
  SPAN_TO,
  STRIP_BYTES,
  UNLIT_STRIP,
} from './layout';
import { light, lightColumn, listLevels } from './light';
import { filterTexels } from './smooth/filter';
import { addSun } from './sun';
import { cacheSurface, isInCache } from './surface-cache';
import { fetchRepeating, fetchTexels, stretchTexels } from './texels';
import { blend, brighten, fogByRow, fogEvenly, layOverBlack, tint } from './tint';

/** Below this many rows a texel, fetching pixel by pixel is quicker than writing runs. */
const SHORTEST_RUN = 2;
/** Below this many rows to a square of a patch, lighting pixel by pixel is quicker than going square by square. */
const FEWEST_SQUARE_ROWS = 8;

function isHorizontal(span: usize): bool {
  return (load<i32>(span, SPAN_FLAGS) & IS_HORIZONTAL) !== 0;
}

function isAdded(span: usize): bool {
  return (load<i32>(span, SPAN_FLAGS) & IS_ADDED) !== 0;
}

/** Takes the nearest texel. */
function fetch(span: usize, picture: usize, row: i32, strip: usize, end: usize): void {
  const height = load<f64>(picture, PICTURE_HEIGHT);
  const texelsPerSlope = abs(load<f64>(span, SPAN_STEP + 8)) * height;
  const weights = (isHorizontal(span) ? inverseSlopes : slopes) + row * 8;
  if (load<i32>(span, SPAN_FLAGS) & IS_REPEATING) {
    fetchRepeating(span, picture, weights, strip, end);
  } else if (!isHorizontal(span) && texelsPerSlope * SHORTEST_RUN <= rowsPerSlope) {
    // Runs are measured afresh every `BAND_ROWS` rows, so that their rounding is the same however a frame is divided.
    do {
      const rows = BAND_ROWS - (row & (BAND_ROWS - 1));
      const stop = min(strip + rows * 4, end);
      stretchTexels(span, picture, load<f64>(slopes + row * 8), rowsPerSlope / texelsPerSlope, strip, stop);
      row += rows;
      strip = stop;
    } while (strip < end);
  } else {
    fetchTexels(span, picture, weights, strip, end);
  }
}

function showsBlack(span: usize, picture: usize): bool {
  return !(load<i32>(picture, PICTURE_IS_OPAQUE) | (load<i32>(span, SPAN_FLAGS) & IS_MASKED));
}

/** The texture's colours, by the frame's filter, before any light. */
function paintUnlit(span: usize, row: i32, strip: usize, end: usize): void {
  const picture = load<usize>(span, SPAN_PICTURE);
  // A picture of one texel has no mipmaps.
  if (isSmooth && load<usize>(picture, PICTURE_MIPMAPS)) {
    filterTexels(span, picture, row, strip, end);
  } else {
    inline.always(fetch(span, picture, row, strip, end));
    if (showsBlack(span, picture)) layOverBlack(strip, strip, end);
  }
}

/** The record whose origin and step lead into the span's patch and shadow map. */
function lightMapping(span: usize): usize {
  return load<i32>(span, SPAN_FLAGS) & HAS_EXTRA ? span + SPAN_BYTES : span;
}

function roughWeights(span: usize, row: i32): usize {
  return (isHorizontal(span) ? roughInverseSlopes : roughSlopes) + row * 4;
}

function suitsLightColumn(span: usize, step: v128, bytes: usize): bool {
  const squaresPerSlope = abs(f64x2.extract_lane(step, 1)) * PATCH_SQUARES;
  return (
    !isHorizontal(span) &&
    <i32>bytes >= FEWEST_SQUARE_ROWS * 4 &&
    squaresPerSlope * FEWEST_SQUARE_ROWS <= rowsPerSlope
  );
}

/** Writes `texels` into the strip with the light of lamps and the ambient light. They may be in the strip already. */
function applyLight(span: usize, row: i32, texels: usize, strip: usize, end: usize): void {
  const patch = load<usize>(span, SPAN_PATCH);
  if (patch) {
    const origin = v128.load(lightMapping(span), SPAN_ORIGIN);
    const step = v128.load(lightMapping(span), SPAN_STEP);
    const weights = roughWeights(span, row);
    if (takesQuickPaths && suitsLightColumn(span, step, end - strip))
      lightColumn(patch, origin, step, weights, texels, strip, end);
    else light(patch, origin, step, weights, texels, strip, end);
  } else if (load<usize>(span, SPAN_TINT)) {
    tint(load<usize>(span, SPAN_TINT), texels, strip, end);
  } else if (texels !== strip) {
    memory.copy(strip, texels, end - strip);
  }
}

function applySun(span: usize, row: i32, texels: usize, strip: usize, end: usize): void {
  const mapping = lightMapping(span);
  const origin = v128.load(mapping, SPAN_ORIGIN);
  const step = v128.load(mapping, SPAN_STEP);
  addSun(load<usize>(span, SPAN_SUN), origin, step, roughWeights(span, row), texels, strip, end);
}

/** Lights the texels in a strip, in a scene with an exposure. Only the sky and the background have no tint there. */
function applyExposure(span: usize, row: i32, strip: usize, end: usize): void {
  const patch = load<usize>(span, SPAN_PATCH);
  const mapping = lightMapping(span);
  const levels = levelsStrip();
  const bytes = end - strip;
  if (patch)
    listLevels(
      patch,
      v128.load(mapping, SPAN_ORIGIN),
      v128.load(mapping, SPAN_STEP),
      roughWeights(span, row),
      bytes,
    );
  else if (load<usize>(span, SPAN_TINT)) fillLevels(load<usize>(span, SPAN_TINT), levels, levels + bytes);
  else return;
  if (load<usize>(span, SPAN_SUN)) applySun(span, row, strip, levels, levels + bytes);
  expose(strip, strip, end);
}

function paintLit(span: usize, row: i32, strip: usize, end: usize): void {
  const patch = load<usize>(span, SPAN_PATCH);
  const sun = isExposed ? 0 : load<usize>(span, SPAN_SUN);
  // The sun needs the texels as they were before any other light.
  const texels = sun ? strips + UNLIT_STRIP : strip;
  if (patch !== 0 && isLitByTexel && load<i32>(patch, PATCH_IS_BY_TEXEL) !== 0) {
    const picture = load<usize>(span, SPAN_PICTURE);
    if (!isInCache(patch)) cacheSurface(patch, picture, showsBlack(span, picture));
    inline.always(fetch(span, patch + PATCH_PICTURE, row, strip, end));
    if (sun) paintUnlit(span, row, texels, texels + end - strip);
  } else {
    inline.always(paintUnlit(span, row, texels, texels + end - strip));
    if (isExposed) applyExposure(span, row, strip, end);
    else inline.always(applyLight(span, row, texels, strip, end));
  }
  if (sun) inline.always(applySun(span, row, texels, strip, end));
}

/** `rayLength` is the column's distance on the map for each unit of depth. */
function addFog(span: usize, rayLength: f64, row: i32, strip: usize, end: usize): void {
  if (fogRate === 0 || load<i32>(span, SPAN_FLAGS) & IS_BACKDROP) return;
  const rate = fogRate * rayLength * load<f64>(span, SPAN_DEPTH);
  // What is behind an added sprite has the fog's colour in it already.
  const color = isAdded(span) ? 0 : fogColor;
  if (isHorizontal(span))
    fogByRow(color, roughInverseSlopes + row * 4, <f32>fogOffset, <f32>rate, strip, end);
  else fogEvenly(color, <i32>nearest(min(max(fogOffset + rate, 0), 256)), strip, end);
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

/** Colours blend by their alpha. Depths and numbers are painted where the texel is solid, unless it is added. `spare` is two strips. */
export function paintMasked(
  span: usize,
  rayLength: f64,
  row: i32,
  strip: usize,
  bytes: usize,
  spare: usize,
): void {
  const adds = isAdded(span);
  if (adds && layer !== LAYER_COLOR) return;
  paint(span, rayLength, row, spare, spare + bytes);
  if (layer === LAYER_COLOR) {
    // Light and fog leave alpha as it is.
    v128.store(spare + bytes, i32x4.splat(0));
    const end = strip + bytes;
    do {
      const front = v128.load(spare);
      const back = v128.load(strip);
      v128.store(strip, adds ? inline.always(brighten(front, back)) : inline.always(blend(front, back)));
      spare += LANES * 4;
      strip += LANES * 4;
    } while (strip < end);
    return;
  }
  const texels = spare + STRIP_BYTES;
  fetch(span, load<usize>(span, SPAN_PICTURE), row, texels, texels + bytes);
  v128.store(texels + bytes, i32x4.splat(0));
  for (let at: usize = 0; at < bytes; at += LANES * 4) {
    const isSolid = i32x4.shr_s(v128.load(texels + at), 31);
    v128.store(strip + at, v128.bitselect(v128.load(spare + at), v128.load(strip + at), isSolid));
  }
}

/** How many rows of these columns' masked spans show a solid texel. */
export function countSolid(left: i32, right: i32): i32 {
  let count = 0;
  for (let x = left; x < right; x++) {
    for (let span = load<usize>(columnAt(x), COLUMN_MASKED); span; span = load<usize>(span, SPAN_NEXT)) {
      if (isAdded(span)) continue;
      const to = load<i32>(span, SPAN_TO);
      for (let row = load<i32>(span, SPAN_FROM); row < to; row += BAND_ROWS) {
        const end = strips + min(to - row, BAND_ROWS) * 4;
        fetch(span, load<usize>(span, SPAN_PICTURE), row, strips, end);
        for (let at = strips; at < end; at += 4) count += load<u32>(at) >> 31;
      }
    }
  }
  return count;
}

/** Writes one pixel of a span four times: unlit, with light, with fog too, and as its nearest texel. */
export function paintSteps(span: usize, rayLength: f64, row: i32, out: usize): void {
  paintUnlit(span, row, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 0);
  paintLit(span, row, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 4);
  addFog(span, rayLength, row, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 8);
  fetch(span, load<usize>(span, SPAN_PICTURE), row, strips, strips + 4);
  store<u32>(out, load<u32>(strips), 12);
}
