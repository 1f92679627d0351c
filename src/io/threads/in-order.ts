// Items whose bytes must leave in order, as a video's frames do. Each item writes into a slot of a ring that all
// threads share, and the slot is used again once its bytes have left. So a long run makes no garbage.

import { clamp } from '../../base/math/clamp.ts';
import type { Arena } from '../../render/wasm/memory.ts';
import { Items, type Job } from './job.ts';
import { type RunOptions, runJob } from './pool.ts';

/** Item i writes into slot i % slots. */
interface Ring {
  readonly buffer: SharedArrayBuffer;
  readonly slots: number;
  readonly slotBytes: number;
}

/** An item's result is how many bytes of its slot it has filled. */
export type OrderedJob<Input> = Job<{ readonly input: Input; readonly ring: Ring }, number>;

export function orderedJob<Input>(
  name: string,
  start: (
    input: Input,
    checkpoint: () => void,
    arena: Arena,
  ) => (index: number, slot: Uint8Array) => number | Promise<number>,
): OrderedJob<Input> {
  return {
    name,
    start({ input, ring }, checkpoint, arena) {
      const fill = start(input, checkpoint, arena);
      return (index) => fill(index, slotOf(ring, index, ring.slotBytes));
    },
  };
}

function slotOf({ buffer, slots, slotBytes }: Ring, index: number, length: number): Uint8Array {
  return new Uint8Array(buffer, (index % slots) * slotBytes, length);
}

export interface OrderOptions extends Omit<RunOptions<number>, 'onResult'> {
  /** The size of an item before it is encoded. */
  readonly itemBytes: number;
  /** Takes the items that come next, which are valid until it settles. It is not called again before that. */
  readonly consume: (items: Uint8Array[]) => Promise<void>;
}

/** Items that wait get room for two a thread, but within these. One item is allowed whatever its size. */
const LEAST_BYTES = 8 << 20;
const MOST_BYTES = 512 << 20;
const MOST_SLOTS = 512;
const HEADER_BYTES = 4096;
const EMPTY = -1;

/** The collector is slow to free shared memory, so a later run takes this one's if it is still there. */
let spare: WeakRef<SharedArrayBuffer> | undefined;

function ringFor({ threads, itemBytes }: OrderOptions): Ring {
  const ringBytes = Math.min(MOST_BYTES, Math.max(LEAST_BYTES, 2 * threads * itemBytes));
  const slots = clamp(Math.floor(ringBytes / itemBytes), 1, MOST_SLOTS);
  // No PNG or GIF doubles a frame. Pages that are never written take no memory.
  const slotBytes = 2 * itemBytes + HEADER_BYTES;
  const last = spare?.deref();
  spare = undefined;
  const buffer =
    last && last.byteLength >= slots * slotBytes ? last : new SharedArrayBuffer(slots * slotBytes);
  return { buffer, slots, slotBytes };
}

/** Threads wait for a slow consumer. A failure or the signal ends the run even while the consumer is stuck. */
export async function runInOrder<Input>(
  job: OrderedJob<Input>,
  input: Input,
  options: OrderOptions,
): Promise<void> {
  options.signal?.throwIfAborted();
  const { count, consume } = options;
  const ring = ringFor(options);
  const { slots } = ring;
  const lengths = new Float64Array(slots).fill(EMPTY);
  const items = new Items(count);
  const controller = new AbortController();
  const { signal } = controller;
  let wake: (() => void) | undefined;

  async function consumeAll(): Promise<void> {
    for (let next = 0; next < count && !signal.aborted; ) {
      items.holdFrom(next + slots);
      while (lengths[next % slots] === EMPTY) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      // Half at most, so that threads can fill one half while the other is consumed.
      const ready: Uint8Array[] = [];
      for (; lengths[next % slots] !== EMPTY && ready.length < slots / 2; next++) {
        ready.push(slotOf(ring, next, lengths[next % slots]));
        lengths[next % slots] = EMPTY;
      }
      await consume(ready);
    }
  }

  function onResult(length: number, index: number): void {
    lengths[index % slots] = length;
    wake?.();
  }

  const abort = (): void => controller.abort(options.signal?.reason);
  options.signal?.addEventListener('abort', abort);
  const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve));
  const consumed = consumeAll().catch((error: unknown) => controller.abort(error));
  try {
    const threads = Math.min(options.threads, slots);
    await runJob(job, { input, ring }, { ...options, threads, signal, onResult }, items);
    await Promise.race([consumed, aborted]);
    signal.throwIfAborted();
    spare = new WeakRef(ring.buffer);
  } finally {
    controller.abort();
    options.signal?.removeEventListener('abort', abort);
  }
}
