// Decoded images lie outside the kernels' memory, so they pass through it a piece at a time.

import type { Address, Kernels } from '../render/wasm/kernels.ts';
import { Arena, threadMemory } from '../render/wasm/memory.ts';

export interface KernelBuffer {
  readonly address: Address;
  readonly bytes: Buffer;
}

export function takeZeros(arena: Arena, length: number): KernelBuffer {
  const address = arena.takeWithMargin(length);
  return { address, bytes: Buffer.from(threadMemory().words.buffer, address, length).fill(0) };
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
    return work(
      memory.kernels,
      Array.from({ length: count }, () => takeZeros(arena, length)),
    );
  } finally {
    arena.clear();
  }
}

/** Use this to copy to or from a `KernelBuffer`. `set` and `copy` are several times slower with memory that threads share. */
export function copyBytes(source: Uint8Array, target: Buffer, at = 0): void {
  target.fill(source, at, at + source.length);
}
