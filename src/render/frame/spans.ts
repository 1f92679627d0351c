import {
  HAS_EXTRA,
  SPAN_BYTES,
  SPAN_FLAGS,
  SPAN_NEXT,
  SPAN_NUMBER,
  SPAN_SURFACE,
} from '../kernels/layout.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Memory } from '../wasm/memory.ts';

/** 5 MiB of spans holds a usual frame, and lets hundreds of threads share one memory. */
const USUAL_SPANS = 1 << 16;

/** The room in which the casters write a frame's spans. The kernels' layout.ts says what they hold. */
export class SpanStore {
  private start: Address;
  /** How many it has room for. */
  capacity = USUAL_SPANS;

  constructor(private readonly memory: Memory) {
    this.start = memory.allocate(USUAL_SPANS * SPAN_BYTES);
  }

  /** Drops the spans, and makes room for this many. */
  grow(count: number): void {
    const { memory, start, capacity } = this;
    this.start = memory.allocate(count * SPAN_BYTES);
    this.capacity = count;
    memory.free(start, capacity * SPAN_BYTES);
  }

  clear(): void {
    this.memory.kernels.clearSpans(this.start, this.start + this.capacity * SPAN_BYTES);
  }

  /** Gives every span a number, from the id of its surface, for the kernels to fill it with. */
  number(numberOf: (surface: number) => number): void {
    const { words, kernels } = this.memory;
    for (let span = this.start >>> 2, end = kernels.endOfSpans() >>> 2; span < end; ) {
      words[span + SPAN_NUMBER / 4] = numberOf(words[span + SPAN_SURFACE / 4]);
      span += words[span + SPAN_FLAGS / 4] & HAS_EXTRA ? SPAN_BYTES / 2 : SPAN_BYTES / 4;
    }
  }

  /** The spans of the list whose head is at this address. */
  *listAt(head: Address): Generator<Address> {
    const follow = (link: Address): Address => this.memory.words[link >>> 2] >>> 0;
    for (let span = follow(head); span !== 0; span = follow(span + SPAN_NEXT)) yield span;
  }
}
