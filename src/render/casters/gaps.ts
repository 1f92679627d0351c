// The runs of rows in a column that show nothing yet. Surfaces come nearest first and take what is left,
// so each pixel belongs to exactly one span, and there is no depth buffer.

import { GAP_BYTES, SPAN_NEXT } from '../kernels/layout';
import { insertSpan } from './spans';

const FROM = 0;
const TO = 4;
/** The link of the span just above it, which keeps the column's spans in order. */
const LINK = 8;

/** The gaps' records, top to bottom. */
let first: usize = 0;
let end: usize = 0;

/** Starts a column with these rows open. Its spans will be listed at `head`. */
export function open(scratch: usize, head: usize, from: i32, to: i32): void {
  first = scratch;
  end = scratch + GAP_BYTES;
  store<usize>(head, 0);
  store<i32>(scratch, from, FROM);
  store<i32>(scratch, to, TO);
  store<usize>(scratch, head, LINK);
}

export function areClosed(): bool {
  return end === first;
}

/** The first open row, while there is one. */
export function top(): i32 {
  return load<i32>(first, FROM);
}

/** The row after the last open one, while there is one. */
export function bottom(): i32 {
  return load<i32>(end - GAP_BYTES, TO);
}

function duplicate(gap: usize): void {
  for (let at = end; at > gap; at -= GAP_BYTES) v128.store(at, v128.load(at - GAP_BYTES));
  end += GAP_BYTES;
}

function remove(gap: usize): void {
  end -= GAP_BYTES;
  for (let at = gap; at < end; at += GAP_BYTES) v128.store(at, v128.load(at, GAP_BYTES));
}

/** A new span over the first open run within these rows, or 0 if all are taken. */
export function claim(from: i32, to: i32): usize {
  for (let gap = first; gap < end; gap += GAP_BYTES) {
    const gapFrom = load<i32>(gap, FROM);
    const gapTo = load<i32>(gap, TO);
    const start = max(from, gapFrom);
    const stop = min(to, gapTo);
    if (start >= stop) continue;
    const span = inline.always(insertSpan(load<usize>(gap, LINK), start, stop));
    const leavesAbove = start > gapFrom;
    const leavesBelow = stop < gapTo;
    if (leavesAbove && leavesBelow) duplicate(gap);
    if (leavesAbove) {
      store<i32>(gap, start, TO);
      gap += GAP_BYTES;
    }
    if (leavesBelow) {
      store<i32>(gap, stop, FROM);
      store<usize>(gap, span + SPAN_NEXT, LINK);
    }
    if (!leavesAbove && !leavesBelow) remove(gap);
    return span;
  }
  return 0;
}
