// Makes span records, and links them into their columns' lists.

import {
  EXTRA_ACROSS,
  FACE_SHIFT,
  HAS_EXTRA,
  KIND_SHIFT,
  MATERIAL_FLAGS,
  MATERIAL_PICTURE,
  MATERIAL_SCALE,
  MATERIAL_SHIFT,
  SPAN_BYTES,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_FROM,
  SPAN_NEXT,
  SPAN_ORIGIN,
  SPAN_PICTURE,
  SPAN_STEP,
  SPAN_SURFACE,
  SPAN_TO,
} from '../kernels/layout';
import { runOutOfSpans } from './host';

let next: usize = 0;
let limit: usize = 0;

/** Drops all spans. New ones go from `start` up to `end`. */
export function clearSpans(start: usize, end: usize): void {
  next = start;
  limit = end;
}

export function endOfSpans(): usize {
  return next;
}

export function takeRecord(): usize {
  if (next === limit) runOutOfSpans();
  next += SPAN_BYTES;
  return next - SPAN_BYTES;
}

/** `link` is the address of the word that is to point to the new span: the head of a list, or another span's next. */
export function insertSpan(link: usize, from: i32, to: i32): usize {
  const span = inline.always(takeRecord());
  store<i32>(span, from, SPAN_FROM);
  store<i32>(span, to, SPAN_TO);
  store<usize>(span, load<usize>(link), SPAN_NEXT);
  store<usize>(link, span);
  return span;
}

export function surfaceId(kind: i32, face: i32, place: i32): u32 {
  return (kind << KIND_SHIFT) | (face << FACE_SHIFT) | place;
}

/**
 * Says what the span that was made last shows: (u, v) = `origin` + `step` · w across its cell and storey. Returns
 * whether it has an extra record, which `setAcross` must then complete.
 */
export function showSurface(
  span: usize,
  id: u32,
  material: usize,
  flags: i32,
  depth: f64,
  origin: v128,
  step: v128,
): bool {
  flags |= load<i32>(material, MATERIAL_FLAGS);
  store<u32>(span, id, SPAN_SURFACE);
  store<i32>(span, flags, SPAN_FLAGS);
  store<f64>(span, depth, SPAN_DEPTH);
  // The picture, and the three words of light that follow it.
  v128.store(span, v128.load(material, MATERIAL_PICTURE), SPAN_PICTURE);
  const hasExtra = (flags & HAS_EXTRA) !== 0;
  if (hasExtra) {
    // The texture moves, and the light stays where it is.
    const extra = takeRecord();
    v128.store(extra, origin, SPAN_ORIGIN);
    v128.store(extra, step, SPAN_STEP);
    const scale = v128.load(material, MATERIAL_SCALE);
    origin = f64x2.mul(f64x2.add(origin, v128.load(material, MATERIAL_SHIFT)), scale);
    step = f64x2.mul(step, scale);
  }
  v128.store(span, origin, SPAN_ORIGIN);
  v128.store(span, step, SPAN_STEP);
  return hasExtra;
}

/** Says how a span's (u, v) changes from one column to the next, which the smooth filter needs. */
export function setAcross(span: usize, material: usize, u: f64, v: f64): void {
  const across = f64x2.mul(f64x2(u, v), v128.load(material, MATERIAL_SCALE));
  v128.store64_lane(span + EXTRA_ACROSS, f32x4.demote_f64x2_zero(across), 0);
}
