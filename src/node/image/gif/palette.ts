// A pixel here is an opaque colour in 32 bits, with red in the lowest byte.

import type { Bitmap, Color } from '../../../core/image/bitmap.ts';

export const PALETTE_SIZE = 256;

/** How much an error in red, green and blue shows. */
export const CHANNEL_WEIGHTS = [3, 4, 2] as const;

export function pixelsOf({ data }: Bitmap): Int32Array {
  return new Int32Array(data.buffer, data.byteOffset, data.length / 4);
}

export function colorOf(pixel: number): Color {
  return [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
}

/** The index of the entry that looks most like a colour. `channels` holds the entries end to end. */
export function nearestEntry(channels: Int32Array, [red, green, blue]: Color): number {
  const [redWeight, greenWeight, blueWeight] = CHANNEL_WEIGHTS;
  let nearest = 0;
  let least = Number.POSITIVE_INFINITY;
  for (let at = 0; at < channels.length; at += 3) {
    const r = channels[at] - red;
    const g = channels[at + 1] - green;
    const b = channels[at + 2] - blue;
    const distance = redWeight * r * r + greenWeight * g * g + blueWeight * b * b;
    if (distance < least) {
      least = distance;
      nearest = at;
    }
  }
  return nearest / 3;
}
