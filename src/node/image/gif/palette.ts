// A pixel here is an opaque colour in 32 bits, with red in the lowest byte.

import type { Bitmap, Color } from '../../../core/image/bitmap.ts';

export const PALETTE_SIZE = 256;

/** How much an error in red, green and blue shows. */
export const CHANNEL_WEIGHTS = [3, 4, 2] as const;

const CACHE_BITS = 19;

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

/** Gives each colour its nearest entry, wherever and whenever it appears, so that still things never flicker. */
export class PaletteMapper {
  private readonly channels: Int32Array;
  /** A slot answers only for the very pixel that it holds. No opaque pixel is 0, which marks an empty one. */
  private readonly cachedPixels = new Int32Array(1 << CACHE_BITS);
  private readonly cachedIndices = new Uint8Array(1 << CACHE_BITS);
  private indices = new Uint8Array();

  constructor(palette: readonly Color[]) {
    this.channels = Int32Array.from(palette.flat());
  }

  /** The result lasts until the next call. */
  indicesOf(bitmap: Bitmap): Uint8Array {
    const pixels = pixelsOf(bitmap);
    if (this.indices.length !== pixels.length) this.indices = new Uint8Array(pixels.length);
    const { cachedPixels, cachedIndices, indices } = this;
    for (let at = 0; at < pixels.length; ) {
      const pixel = pixels[at];
      const slot = Math.imul(pixel, 0x9e3779b1) >>> (32 - CACHE_BITS);
      if (cachedPixels[slot] !== pixel) {
        cachedPixels[slot] = pixel;
        cachedIndices[slot] = nearestEntry(this.channels, colorOf(pixel));
      }
      // A magnified texel is a run of one colour.
      const index = cachedIndices[slot];
      do indices[at++] = index;
      while (at < pixels.length && pixels[at] === pixel);
    }
    return indices;
  }
}
