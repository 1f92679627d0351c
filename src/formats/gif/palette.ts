// A pixel here is an opaque colour in 32 bits, with red in the lowest byte.

import type { Bitmap, Color } from '../../base/bitmap.ts';

export const PALETTE_SIZE = 256;

/** How much an error in red, green and blue shows. */
export const CHANNEL_WEIGHTS = [3, 4, 2] as const;

/** Similar colours are counted together, in bins of six bits a channel. */
export const BINS = 1 << 18;

export function binOf(pixel: number): number {
  return ((pixel >> 2) & 0x3f) | ((pixel >> 4) & 0xfc0) | ((pixel >> 6) & 0x3f000);
}

export function pixelsOf({ data }: Bitmap): Int32Array {
  return new Int32Array(data.buffer, data.byteOffset, data.length / 4);
}

export function colorOf(pixel: number): Color {
  return [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
}

/** How different two colours look: the weighted sum of their channels' squared differences. */
export function distanceBetween(one: Color, other: Color): number {
  const r = one[0] - other[0];
  const g = one[1] - other[1];
  const b = one[2] - other[2];
  return CHANNEL_WEIGHTS[0] * r * r + CHANNEL_WEIGHTS[1] * g * g + CHANNEL_WEIGHTS[2] * b * b;
}
