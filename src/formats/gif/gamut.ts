import type { Color } from '../../base/bitmap.ts';
import { BINS, binOf, colorOf, PALETTE_SIZE } from './palette.ts';

/** Records which colours occur, however rarely, in bounded memory. The order of adding does not matter. */
export class Gamut {
  /** Every colour, up to one more than a palette holds. */
  private readonly colors = new Set<number>();
  /** The least pixel of each bin. Opaque pixels are negative, so 0 marks an empty bin. */
  private readonly least = new Int32Array(BINS);

  get fitsPalette(): boolean {
    return this.colors.size <= PALETTE_SIZE;
  }

  /** Returns the pixels that changed the record. Adding only those to another gamut tells it as much. */
  add(pixels: Int32Array): number[] {
    const { colors, least } = this;
    const fresh: number[] = [];
    for (let at = 0, previous = 0; at < pixels.length && this.fitsPalette; previous = pixels[at++]) {
      if (pixels[at] === previous || colors.has(pixels[at])) continue;
      colors.add(pixels[at]);
      fresh.push(pixels[at]);
    }
    for (let at = 0; at < pixels.length; at++) {
      const pixel = pixels[at];
      const bin = binOf(pixel);
      if (pixel >= least[bin]) continue;
      least[bin] = pixel;
      fresh.push(pixel);
    }
    return fresh;
  }

  /** Only for a gamut that fits a palette. */
  exactPalette(): Color[] {
    return [...this.colors].sort((a, b) => a - b).map(colorOf);
  }

  /** One pixel from each bin that has any. */
  representatives(): Int32Array {
    return this.least.filter((pixel) => pixel !== 0);
  }
}
