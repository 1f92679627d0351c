// A pixel here is an opaque colour in 32 bits, with red in the lowest byte.

import type { Color } from '../../base/bitmap.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import { threadMemory } from '../../render/wasm/memory.ts';
import { withKernelBuffers } from '../kernel-buffers.ts';
import {
  BLUE_WEIGHT,
  GREEN_WEIGHT,
  PALETTE_BLUES,
  PALETTE_BYTES,
  PALETTE_GREENS,
  PALETTE_REDS,
  PALETTE_SIZE,
  RED_WEIGHT,
} from '../kernels/gif-layout.ts';

export const CHANNEL_WEIGHTS = [RED_WEIGHT, GREEN_WEIGHT, BLUE_WEIGHT] as const;

export function binOf(pixel: number): number {
  return ((pixel >> 2) & 0x3f) | ((pixel >> 4) & 0xfc0) | ((pixel >> 6) & 0x3f000);
}

export function colorOf(pixel: number): Color {
  return [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
}

/** How different two colours look: the weighted sum of their channels' squared differences. */
export function distanceBetween(one: Color, other: Color): number {
  const r = one[0] - other[0];
  const g = one[1] - other[1];
  const b = one[2] - other[2];
  return RED_WEIGHT * r * r + GREEN_WEIGHT * g * g + BLUE_WEIGHT * b * b;
}

/** Fills in the kernels' record of a palette. Spare entries repeat the first, which wins every tie with them. */
export function storePalette(palette: readonly Color[], record: Address): void {
  const { floats } = threadMemory();
  for (const [channel, offset] of [PALETTE_REDS, PALETTE_GREENS, PALETTE_BLUES].entries()) {
    for (let entry = 0; entry < PALETTE_SIZE; entry++)
      floats[(record + offset) / 4 + entry] = (palette[entry] ?? palette[0])[channel];
  }
}

/** For each colour, the index of the entry that looks most like it, by `distanceBetween`. */
export function nearestEntries(palette: readonly Color[], colors: readonly Color[]): number[] {
  return withKernelBuffers(1, PALETTE_BYTES, (kernels, [{ address }]) => {
    storePalette(palette, address);
    return colors.map((color) =>
      kernels.nearestEntry(address, color[0] | (color[1] << 8) | (color[2] << 16)),
    );
  });
}
