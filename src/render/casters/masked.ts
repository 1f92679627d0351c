// Masked spans, for panels and sprites. Each is cut to the rows in which it is nearer than the column's opaque
// spans, which must be complete. They are painted farthest first, wherever their texels are solid.

import {
  COLUMN_MASKED,
  COLUMN_OPAQUE,
  IS_BACKDROP,
  IS_HORIZONTAL,
  KIND_SHIFT,
  PANEL,
  SPAN_DEPTH,
  SPAN_FLAGS,
  SPAN_FROM,
  SPAN_NEXT,
  SPAN_SURFACE,
  SPAN_TO,
} from '../kernels/layout';
import { rowBelowSlope } from './ray';
import { insertSpan } from './spans';

/** Depths within this factor are equal but for rounding. */
export const SAME_DEPTH: f64 = 1 + 1e-12;

function insertByDepth(column: usize, from: i32, to: i32, depth: f64, kind: i32): usize {
  // Things come roughly nearest first, so the search is short. At equal depth the first to come is in
  // front, except that a sprite covers a panel.
  let link = column + COLUMN_MASKED;
  for (let next = load<usize>(link); next; next = load<usize>(link)) {
    const winsTie = load<i32>(next, SPAN_SURFACE) >> KIND_SHIFT === PANEL && kind !== PANEL;
    const other = load<f64>(next, SPAN_DEPTH);
    if (winsTie ? other * SAME_DEPTH < depth : other <= depth * SAME_DEPTH) break;
    link = next + SPAN_NEXT;
  }
  return insertSpan(link, from, to);
}

/** A new masked span over the first run of these rows in which something at `depth` is seen, or 0 if it is hidden. */
export function claimMasked(column: usize, from: i32, to: i32, depth: f64, kind: i32): usize {
  if (from >= to) return 0;
  let runFrom = to;
  let runTo = to;
  for (let span = load<usize>(column, COLUMN_OPAQUE); span; span = load<usize>(span, SPAN_NEXT)) {
    let end = min(load<i32>(span, SPAN_TO), to);
    if (end <= from) continue;
    let start = max(load<i32>(span, SPAN_FROM), from);
    if (start >= to) break;
    const flags = load<i32>(span, SPAN_FLAGS);
    const other = load<f64>(span, SPAN_DEPTH);
    if (flags & IS_HORIZONTAL) {
      // A horizontal surface is the nearer on the side of this row that is away from the horizon.
      const crossing = rowBelowSlope(other / depth);
      if (other < 0) end = min(end, crossing);
      else start = max(start, crossing);
    } else if (!(flags & IS_BACKDROP) && other * SAME_DEPTH < depth) continue;
    if (start >= end) continue;
    if (start > runTo) break;
    runFrom = min(runFrom, start);
    runTo = end;
  }
  return runFrom < runTo ? insertByDepth(column, runFrom, runTo, depth, kind) : 0;
}
