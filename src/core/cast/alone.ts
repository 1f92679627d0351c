// Casts one sprite or panel with nothing else in the world, to learn how much of it could be seen.

import { IS_BACKDROP } from '../kernels/layout.ts';
import { readSurfaceId, SPRITE } from '../level/surface-id.ts';
import type { Frame } from './frame.ts';
import { castPanel } from './panels.ts';
import { NO_SPAN, type Span } from './spans.ts';
import { castSprites } from './sprites.ts';

/** Hands over each masked span of the surface with this id. The frame's own spans are lost. */
export function castAlone(frame: Frame, id: number, take: (span: Span) => void): void {
  const { ray, gaps, spans, opaque, masked } = frame;
  const { width, height } = ray.optics;
  const { kind, place } = readSurfaceId(id);
  const castColumns = (left: number, right: number): void => {
    spans.clear();
    // One empty backdrop serves all the columns.
    opaque.fill(gaps.open(0, height), left, right);
    spans.setSurface(gaps.claim(0, height), 0, IS_BACKDROP, 0, 0);
    masked.fill(NO_SPAN, left, right);
    frame.farthest.fill(Infinity, left, right);
    ray.aimAt(left);
    if (kind === SPRITE) castSprites(frame, [place], left, right);
    else castPanel(frame, left, place);
    for (let x = left; x < right; x++) {
      if (masked[x] === NO_SPAN) continue;
      for (let span = spans.after(masked[x]); span !== NO_SPAN; span = spans.after(span)) take(span);
    }
  };
  if (kind === SPRITE) castColumns(0, width);
  // A panel has a span for each storey, which the store may not hold for all columns at once.
  else for (let x = 0; x < width; x++) castColumns(x, x + 1);
}
