// Masked spans, for panels and sprites. Each is cut to the rows in which it is nearer than the column's opaque
// spans, and the kernels paint them farthest first wherever their texels are solid.

import { IS_BACKDROP, IS_HORIZONTAL } from '../kernels/layout.ts';
import { PANEL, readSurfaceId } from '../level/surface-id.ts';
import type { Frame } from './frame.ts';
import { NO_SPAN, type Span } from './spans.ts';

/** Depths within this factor are equal but for rounding. */
export const SAME_DEPTH = 1 + 1e-12;

function addMasked(frame: Frame, x: number, from: number, to: number, depth: number, kind: number): Span {
  const { spans } = frame;
  if (frame.masked[x] === NO_SPAN) frame.masked[x] = spans.startList();
  // Things come roughly nearest first, so the search is short. At equal depth the first to come is in
  // front, except that a sprite covers a panel.
  let behind = frame.masked[x];
  for (let next = spans.after(behind); next !== NO_SPAN; next = spans.after(next)) {
    const winsTie = readSurfaceId(spans.surfaceOf(next)).kind === PANEL && kind !== PANEL;
    if (winsTie ? spans.depthOf(next) * SAME_DEPTH < depth : spans.depthOf(next) <= depth * SAME_DEPTH) break;
    behind = next;
  }
  const span = spans.add(from, to);
  spans.insertAfter(behind, span);
  return span;
}

/** Calls `fillIn` with a new masked span for each run of these rows in which something at `depth` is seen. */
export function castMasked(
  frame: Frame,
  x: number,
  from: number,
  to: number,
  depth: number,
  kind: number,
  fillIn: (span: Span) => void,
): void {
  const { ray, spans } = frame;
  let runFrom = from;
  let runTo = from;
  for (let span = spans.after(frame.opaque[x]); span !== NO_SPAN; span = spans.after(span)) {
    let start = Math.max(spans.fromOf(span), from);
    let end = Math.min(spans.toOf(span), to);
    if (start >= to) break;
    if (start >= end) continue;
    const flags = spans.flagsOf(span);
    if (flags & IS_HORIZONTAL) {
      // A horizontal surface is the nearer on the side of this row that is away from the horizon.
      const rise = spans.depthOf(span);
      const crossing = ray.rowBelowSlope(rise / depth);
      if (rise < 0) end = Math.min(end, crossing);
      else start = Math.max(start, crossing);
    } else if (!(flags & IS_BACKDROP) && spans.depthOf(span) * SAME_DEPTH < depth) continue;
    if (start >= end) continue;
    if (start > runTo) {
      if (runTo > runFrom) fillIn(addMasked(frame, x, runFrom, runTo, depth, kind));
      runFrom = start;
    }
    runTo = end;
  }
  if (runTo > runFrom) fillIn(addMasked(frame, x, runFrom, runTo, depth, kind));
}
