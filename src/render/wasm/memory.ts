// The one memory that the kernels work in. Threads share it, so a texture is stored once however many draw it.

import { GridcastError } from '../../base/errors.ts';
import { MIB } from '../../base/limits.ts';
import { type Address, type DescribeSurface, type Kernels, loadKernels } from './kernels.ts';

const PAGE_BYTES = 65_536;
const MOST_PAGES = 65_536;
/** The memory begins with a word for each page: the thread that owns it, or `FREE`. */
const TABLE_PAGES = (MOST_PAGES * 4) / PAGE_BYTES;
const FREE = 0;
export const MAIN_THREAD = 1;

/** What a worker needs in order to use the main thread's memory. */
export interface MemoryShare {
  readonly wasm: WebAssembly.Memory;
  /** A number that no other thread has. */
  readonly thread: number;
  /** How many threads may draw at once. */
  readonly threads: number;
}

/** One thread's use of the memory. */
export class Memory {
  readonly kernels: Kernels;
  /** Answers the casters, for the frame that they are working on. */
  describeSurface: DescribeSurface | undefined;
  /** Views of the whole memory. Growth replaces them, so do not keep one across an allocation. */
  words: Int32Array;
  floats: Float32Array;
  doubles: Float64Array;

  constructor(readonly share: MemoryShare) {
    const { buffer } = share.wasm;
    this.kernels = loadKernels(share.wasm, (record, id, storey) =>
      this.describeSurface?.(record, id, storey),
    );
    this.words = new Int32Array(buffer);
    this.floats = new Float32Array(buffer);
    this.doubles = new Float64Array(buffer);
  }

  /** The most that one cache of this thread should hold, so that all threads fit. */
  get cacheBytes(): number {
    return Math.max(MIB, Math.floor(512 / this.share.threads) * MIB);
  }

  bytesAt(address: Address, length: number): Uint8Array {
    return new Uint8Array(this.words.buffer, address, length);
  }

  /** Takes the first run of free pages that is long enough. They hold whatever was left in them. */
  allocate(bytes: number): Address {
    const count = Math.ceil(bytes / PAGE_BYTES);
    // Each page is claimed by itself and atomically, so threads need no lock.
    for (let first = TABLE_PAGES, page = first; ; page++) {
      if (page - first === count) return first * PAGE_BYTES;
      if (page >= this.words.byteLength / PAGE_BYTES && !this.growTo(first + count)) {
        this.words.fill(FREE, first, page);
        throw new GridcastError({
          code: 'out-of-memory',
          cause: 'out of memory: the textures and the frames being rendered must fit in 4 GiB',
          remedy: 'Use fewer jobs, a smaller frame or smaller textures.',
        });
      }
      if (Atomics.compareExchange(this.words, page, FREE, this.share.thread) === FREE) continue;
      this.words.fill(FREE, first, page);
      first = page + 1;
    }
  }

  free(address: Address, bytes: number): void {
    this.words.fill(FREE, address / PAGE_BYTES, Math.ceil((address + bytes) / PAGE_BYTES));
  }

  /** Takes back all that a thread had, once it has ended. */
  freeAllOf(thread: number): void {
    for (let page = 0; page < MOST_PAGES; page++) if (this.words[page] === thread) this.words[page] = FREE;
  }

  private growTo(pages: number): boolean {
    const { wasm } = this.share;
    try {
      // Another thread may have grown it already, which growing by nothing finds out.
      wasm.grow(Math.max(0, pages - wasm.grow(0)));
      return true;
    } catch {
      return false;
    } finally {
      this.words = new Int32Array(wasm.buffer);
      this.floats = new Float32Array(wasm.buffer);
      this.doubles = new Float64Array(wasm.buffer);
    }
  }
}

let current: Memory | undefined;

/** This thread's memory. A worker gives its share in the first call. */
export function threadMemory(share?: MemoryShare): Memory {
  current ??= new Memory(share ?? { wasm: reserve(), thread: MAIN_THREAD, threads: 1 });
  return current;
}

function reserve(): WebAssembly.Memory {
  // A page has shared memory only if its server sends special headers.
  const shared = typeof SharedArrayBuffer === 'function';
  try {
    return new WebAssembly.Memory({ initial: TABLE_PAGES, maximum: MOST_PAGES, shared });
  } catch {
    throw new GridcastError({
      code: 'out-of-memory',
      cause: 'cannot reserve address space for WebAssembly, as happens under a `ulimit -v`',
      remedy: 'Lift the limit, or set NODE_OPTIONS=--disable-wasm-trap-handler.',
    });
  }
}

/** Room around each buffer, for kernels that read or write a few vectors past an end. It is two cache lines. */
const MARGIN = 128;
const BLOCK_BYTES = MIB;

/** Hands out many small buffers, which are freed all at once. */
export class Arena {
  /** The bytes handed out since it was last cleared. */
  used = 0;
  private readonly blocks: { readonly start: Address; readonly bytes: number }[] = [];
  private next: Address = 0;
  private end: Address = 0;

  constructor(private readonly memory: Memory) {}

  take(bytes: number): Address {
    const aligned = Math.ceil(bytes / 64) * 64;
    this.used += aligned;
    if (aligned > BLOCK_BYTES / 4) return this.addBlock(aligned + 2 * MARGIN);
    if (this.next + aligned > this.end) {
      this.next = this.addBlock(BLOCK_BYTES);
      this.end = this.next + BLOCK_BYTES - 2 * MARGIN;
    }
    this.next += aligned;
    return this.next - aligned;
  }

  private addBlock(bytes: number): Address {
    const start = this.memory.allocate(bytes);
    this.blocks.push({ start, bytes });
    return start + MARGIN;
  }

  /** A buffer that kernels may write past. */
  takeWithMargin(bytes: number): Address {
    return this.take(bytes + MARGIN);
  }

  clear(): void {
    for (const { start, bytes } of this.blocks.splice(0)) this.memory.free(start, bytes);
    this.used = this.next = this.end = 0;
  }
}
