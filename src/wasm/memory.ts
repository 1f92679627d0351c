import { GridcastError } from '../errors.ts';
import { MIB } from '../limits.ts';

/** A byte offset into a WebAssembly memory. */
export type Address = number;

const PAGE_BYTES = 65_536;
const MOST_PAGES = 65_536;

/**
 * V8 does not count shared memories when it decides to collect garbage, so a run through many scenes would pile up
 * hundreds of dead ones. Each has a buffer that is counted, and that is never touched and so takes no room.
 */
const ballast = new WeakMap<WebAssembly.Memory, Buffer>();
const BALLAST_BYTES = 4 * MIB;

/** A memory that threads can share. Its first page is never handed out, so address 0 can mean "none". */
export function createMemory(): WebAssembly.Memory {
  try {
    const memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
    ballast.set(memory, Buffer.allocUnsafeSlow(BALLAST_BYTES));
    return memory;
  } catch {
    throw new GridcastError({
      cause: 'cannot reserve address space for WebAssembly, as happens under a `ulimit -v`',
      remedy: 'Lift the limit, or set NODE_OPTIONS=--disable-wasm-trap-handler.',
    });
  }
}

/** Fresh zeroed bytes. Growing is atomic, so threads need no lock; nothing is freed but the whole memory. */
export function allocate(memory: WebAssembly.Memory, bytes: number): Address {
  try {
    return memory.grow(Math.ceil(bytes / PAGE_BYTES)) * PAGE_BYTES;
  } catch {
    throw new GridcastError({
      cause: 'out of memory: the textures and the frames being rendered must fit in 4 GiB',
      remedy: 'Use fewer --jobs, a smaller frame or smaller textures.',
    });
  }
}

/** Room on both sides of each buffer, for kernels that read or write a few vectors past an end. */
const MARGIN = 128;

/** Working buffers that are laid out anew for each frame, in the same bytes while they fit. */
export class Scratch {
  private start: Address = 0;
  private capacity = 0;

  constructor(private readonly memory: WebAssembly.Memory) {}

  /** An address for each of the named sizes. What the last layout held is lost. */
  layOut<Name extends string>(sizes: Record<Name, number>): Record<Name, Address> {
    const names = Object.keys(sizes) as Name[];
    const padded = (name: Name): number => Math.ceil(sizes[name] / MARGIN + 1) * MARGIN;
    const needed = names.reduce((sum, name) => sum + padded(name), MARGIN);
    if (needed > this.capacity) {
      this.capacity = Math.max(needed, this.capacity * 2);
      this.start = allocate(this.memory, this.capacity);
    }
    const addresses = { ...sizes };
    let next = this.start + MARGIN;
    for (const name of names) {
      addresses[name] = next;
      next += padded(name);
    }
    return addresses;
  }
}
