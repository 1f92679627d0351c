// Decoded images lie outside the kernels' memory, so they pass through it a piece at a time.

import type { Address, Kernels } from '../render/wasm/kernels.ts';
import { Arena, threadMemory } from '../render/wasm/memory.ts';

export interface KernelBuffer {
  readonly address: Address;
  readonly bytes: Buffer;
}

/** Lends `work` some buffers of `length` zeros in the kernels' memory. Kernels may read and write a little past their ends. */
export function withKernelBuffers<Result>(
  count: number,
  length: number,
  work: (kernels: Kernels, buffers: KernelBuffer[]) => Result,
): Result {
  const memory = threadMemory();
  const arena = new Arena(memory);
  try {
    const addresses = Array.from({ length: count }, () => arena.takeWithMargin(length));
    const { buffer } = memory.words;
    return work(
      memory.kernels,
      addresses.map((address) => ({ address, bytes: Buffer.from(buffer, address, length).fill(0) })),
    );
  } finally {
    arena.clear();
  }
}

/** Use this to copy to or from a `KernelBuffer`. `set` and `copy` are several times slower with memory that threads share. */
export function copyBytes(source: Uint8Array, target: Buffer, at = 0): void {
  target.fill(source, at, at + source.length);
}
