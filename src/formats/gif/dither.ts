// Ordered dithering. A colour that the palette lacks is drawn as a pattern of two entries, and the pattern is fixed
// to the screen, so that still things never flicker. Only smooth areas get it: detail hides bands by itself, and
// dither there would only add noise and bytes.

import type { Color } from '../../base/bitmap.ts';
import type { PngSource } from '../../render/draw.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import { type Arena, threadMemory } from '../../render/wasm/memory.ts';
import { CACHE_BYTES, CACHE_PAGES, PAGE_BYTES, PALETTE_BYTES } from '../kernels/gif-layout.ts';
import { storePalette } from './palette.ts';

/** Writes each pixel's entry to `indices`, as a square of `scale` a side. */
export type Dither = (frame: PngSource, scale: number, indices: Address) => void;

/** For frames that are `width` pixels wide. */
export function createDither(palette: readonly Color[], width: number, arena: Arena): Dither {
  const memory = threadMemory();
  const { kernels } = memory;
  const record = arena.take(PALETTE_BYTES);
  storePalette(palette, record);
  const cache = arena.take(CACHE_BYTES);
  // The kernel empties each later page as it takes it, so those that it never needs take no memory.
  memory.bytesAt(cache, CACHE_PAGES + PAGE_BYTES).fill(0);
  const above = arena.takeWithMargin(4 * width);
  const keys = arena.takeWithMargin(4 * width);
  return (frame, scale, indices) => {
    let y = 0;
    frame.rows((pixels) => {
      const row = indices + y * width * scale * scale;
      kernels.ditherRow(record, cache, pixels, width, y++, above, keys, row);
      if (scale > 1) kernels.enlargeIndices(row, width, scale);
    });
  };
}
