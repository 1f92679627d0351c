// Depths and labels as the levels of a 16-bit grey PNG.

import type { Kernels } from '../wasm/kernels.ts';
import type { Address } from '../wasm/memory.ts';

export const MOST_GREY = 65_535;

export interface GreyCoding {
  readonly layer: 'depth' | 'label';
  /** Replaces each pixel of a row by its level, high byte first as a PNG has it. */
  codeRow(kernels: Kernels, memory: WebAssembly.Memory, pixels: Address, width: number): void;
}

/** The level of a depth. The kernels round the same way. Whatever is hit is at least 1, since 0 is nothing. */
export function depthLevel(depth: number, levelsPerTile: number): number {
  return depth > 0
    ? Math.max(1, Math.floor(Math.fround(Math.fround(depth * Math.fround(levelsPerTile)) + 0.5)))
    : 0;
}

/** The caller must have made sure that every depth fits. */
export function depthCoding(levelsPerTile: number): GreyCoding {
  return {
    layer: 'depth',
    codeRow(kernels, _memory, pixels, width) {
      if (!kernels.codeDepths(pixels, width, levelsPerTile))
        throw new Error('a depth does not fit in 16 bits');
    },
  };
}

/** `levelOf` is asked once for each label that it meets, as long as there are not very many. */
export function labelCoding(levelOf: (label: number) => number): GreyCoding {
  // Remembered by a hash of the label: a frame shows few, and asking costs far more than looking.
  const SLOT_BITS = 12;
  const labels = new Int32Array(1 << SLOT_BITS).fill(-1);
  const coded = new Int32Array(1 << SLOT_BITS);
  const codeOf = (label: number): number => {
    const slot = Math.imul(label, 0x9e3779b1) >>> (32 - SLOT_BITS);
    if (labels[slot] !== label) {
      const level = levelOf(label);
      labels[slot] = label;
      coded[slot] = (level >> 8) | ((level & 0xff) << 8);
    }
    return coded[slot];
  };
  let known: Int32Array = new Int32Array();
  return {
    layer: 'label',
    codeRow(_kernels, memory, pixels, width) {
      const end = (pixels >>> 2) + width;
      if (known.length < end) known = new Int32Array(memory.buffer);
      const words = known;
      // Most pixels show what their neighbour does.
      for (let at = end - width; at < end; ) {
        const label = words[at];
        const code = codeOf(label);
        do words[at++] = code;
        while (at < end && words[at] === label);
      }
    },
  };
}
