// Ordered dithering. A colour that the palette lacks is drawn as a pattern of two entries, and the pattern is fixed
// to the screen, so that still things never flicker. Only smooth areas get it: detail hides bands by itself, and
// dither there would only add noise and bytes.

import type { Bitmap, Color } from '../../base/bitmap.ts';
import { nearestEntryIn } from './nearest.ts';
import { CHANNEL_WEIGHTS, colorOf, pixelsOf } from './palette.ts';

/** Bayer's 4×4 matrix: the order in which a square's pixels take the second entry. */
const MATRIX = Uint8Array.of(0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);
/** How visible a pattern's grain is, relative to an error of the same size in its mean colour. */
const GRAIN_WEIGHT = 1 / 8;
/** A pixel is in a smooth area if no channel differs by more from the pixel to its left, or the one above. */
const SMOOTH_STEP = 5;
const CACHE_BITS = 19;
/** Flags a cache entry that has its nearest colour, but whose mix has not been computed yet. */
const UNMIXED = 1 << 24;

export class Ditherer {
  private readonly channels: Int32Array;
  private readonly nearestEntry: (color: Color) => number;
  /** Pairs of a pixel and its mix. No opaque pixel is 0, which marks an empty slot. */
  private readonly cache = new Int32Array(2 << CACHE_BITS);

  /** The matrix is enlarged by `scale`, so that an enlarged pixel stays one colour. */
  constructor(
    palette: readonly Color[],
    private readonly scale = 1,
  ) {
    this.channels = Int32Array.from(palette.flat());
    this.nearestEntry = nearestEntryIn(palette);
  }

  /** Fills `indices` with each pixel's entry. */
  dither(bitmap: Bitmap, indices: Uint8Array): void {
    const { width, height } = bitmap;
    const { scale } = this;
    const pixels = pixelsOf(bitmap);
    for (let y = 0; y < height / scale; y++) {
      const row = y * scale * width;
      const end = row + width;
      for (let x = 0, at = row; at < end; x++) {
        const pixel = pixels[at];
        const isSmooth =
          (x === 0 || isClose(pixel, pixels[at - 1])) && (y === 0 || isClose(pixel, pixels[at - width]));
        const index = this.entryOf(pixel, isSmooth ? MATRIX[4 * (y & 3) + (x & 3)] : undefined);
        for (let copy = 0; copy < scale; copy++) indices[at++] = index;
      }
      for (let copy = 1; copy < scale; copy++) indices.copyWithin(row + copy * width, row, end);
    }
  }

  /** `rank` is the pixel's number in the matrix. Without one, it gets the nearest entry. */
  private entryOf(pixel: number, rank: number | undefined): number {
    const { cache } = this;
    const slot = 2 * (Math.imul(pixel, 0x9e3779b1) >>> (32 - CACHE_BITS));
    if (cache[slot] !== pixel) {
      cache[slot] = pixel;
      cache[slot + 1] = UNMIXED | this.nearestEntry(colorOf(pixel));
    }
    let mix = cache[slot + 1];
    if (rank === undefined) return mix & 255;
    if (mix & UNMIXED) {
      mix = this.mixOf(colorOf(pixel), mix & 255);
      cache[slot + 1] = mix;
    }
    return (rank < mix >> 16 ? mix >> 8 : mix) & 255;
  }

  /** Three bytes, from the lowest: the nearest entry, the best to mix with it, and that one's share of the matrix. */
  private mixOf(color: Color, nearest: number): number {
    const { channels } = this;
    const [redWeight, greenWeight, blueWeight] = CHANNEL_WEIGHTS;
    const [red, green, blue] = channels.subarray(3 * nearest);
    const [redError, greenError, blueError] = [color[0] - red, color[1] - green, color[2] - blue];
    let mix = nearest;
    let bestGain = 0;
    for (let at = 0; at < channels.length; at += 3) {
      const r = channels[at] - red;
      const g = channels[at + 1] - green;
      const b = channels[at + 2] - blue;
      const along = redWeight * r * redError + greenWeight * g * greenError + blueWeight * b * blueError;
      if (along <= 0) continue;
      const span = redWeight * r * r + greenWeight * g * g + blueWeight * b * b;
      const cells = Math.round((MATRIX.length * along) / span);
      const share = cells / MATRIX.length;
      // What the mix takes off the squared error of the mean, less its grain.
      const gain = share * (2 * along - share * span - GRAIN_WEIGHT * (1 - share) * span);
      if (gain > bestGain) {
        bestGain = gain;
        mix = nearest | ((at / 3) << 8) | (cells << 16);
      }
    }
    return mix;
  }
}

function isClose(a: number, b: number): boolean {
  return (
    Math.abs((a & 255) - (b & 255)) <= SMOOTH_STEP &&
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)) <= SMOOTH_STEP &&
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)) <= SMOOTH_STEP
  );
}
