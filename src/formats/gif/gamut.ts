import type { Color } from '../../base/bitmap.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import { type Arena, threadMemory } from '../../render/wasm/memory.ts';
import { takeZeros } from '../kernel-buffers.ts';
import { BINS, PALETTE_SIZE } from '../kernels/gif-layout.ts';
import { colorOf } from './palette.ts';

const LONGEST_ROW = LIMITS.frameSide;

/** Records which colours occur, however rarely, in bounded memory. The order of adding does not matter. */
export class Gamut {
  private readonly memory = threadMemory();
  /** Every colour, up to one more than a palette holds. */
  private readonly colors = new Set<number>();
  /** The least pixel of each bin. Opaque pixels are negative, so 0 marks an empty bin. */
  private readonly least: Address;
  /** Room for a row of pixels. */
  private readonly listed: Address;

  /** It lasts until `arena` is cleared. */
  constructor(arena: Arena) {
    this.least = takeZeros(arena, 4 * BINS).address;
    this.listed = arena.take(4 * LONGEST_ROW);
  }

  get fitsPalette(): boolean {
    return this.colors.size <= PALETTE_SIZE;
  }

  /** Appends to `fresh` the pixels that may have changed the record. Adding only those to another gamut tells it as much. */
  addRow(pixels: Address, width: number, fresh: number[]): void {
    const { colors, memory, listed } = this;
    const count = memory.kernels.noteColors(pixels, width, this.least, this.fitsPalette, listed);
    const { words } = memory;
    for (let at = listed / 4, previous = 0; at < listed / 4 + count; previous = words[at++]) {
      const pixel = words[at];
      if (pixel === previous || colors.has(pixel)) continue;
      if (this.fitsPalette) colors.add(pixel);
      fresh.push(pixel);
    }
  }

  add(pixels: readonly number[]): void {
    for (let first = 0; first < pixels.length; first += LONGEST_ROW) {
      const row = pixels.slice(first, first + LONGEST_ROW);
      this.memory.words.set(row, this.listed / 4);
      this.addRow(this.listed, row.length, []);
    }
  }

  /** Only for a gamut that fits a palette. */
  exactPalette(): Color[] {
    return [...this.colors].sort((a, b) => a - b).map(colorOf);
  }

  /** One pixel from each bin that has any. */
  representatives(): Int32Array {
    const first = this.least / 4;
    return this.memory.words.subarray(first, first + BINS).filter((pixel) => pixel !== 0);
  }
}
