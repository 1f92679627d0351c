// What the main thread and the workers have in common. A job's items are numbered, and each thread takes
// the next number from a shared counter: nothing is queued, so memory does not grow with the job.

import type { Fault } from '../../base/errors.ts';
import type { spelling } from '../../options/names.ts';
import type { Arena, MemoryShare } from '../../render/wasm/memory.ts';

/** Work in independent items. Its input and results cross threads, and build/worker-entry.ts must list it. */
export interface Job<Input, Result> {
  readonly name: string;
  /**
   * Runs once on each thread. A long item calls `checkpoint` now and then, which throws once the run is stopped.
   * `arena` is the thread's until the run ends.
   */
  start(input: Input, checkpoint: () => void, arena: Arena): (index: number) => Result | Promise<Result>;
}

/** What a worker is given for each job. */
export interface Assignment {
  readonly jobName: string;
  readonly input: unknown;
  readonly count: number;
  readonly state: SharedArrayBuffer;
}

/** What a worker is started with. Any later jobs come as messages. */
export interface FirstAssignment extends Assignment {
  readonly memory: MemoryShare;
  readonly wayIn: typeof spelling.wayIn;
}

/** Two lists, since a pair for each item would outlive many collections of the young objects. */
export interface Batch<Result> {
  readonly indices: number[];
  readonly results: Result[];
}

/**
 * What a worker sends back. Its last reply to a job lists its faults, if it had any. They travel as data, since an error
 * loses its class between threads.
 */
export type Reply<Result> = { readonly batch: Batch<Result> } | { readonly faults: readonly Fault[] };

/** Short enough for Ctrl-C and a progress bar to feel instant, long enough that reporting costs nothing. */
const BATCH_MS = 25;

const NEXT = 0;
const STOPPED = 1;
/** Items from this number on must wait. */
const HELD_FROM = 2;
/** No item is held back while the cell is 0, as it is at first. */
const NONE = 0;

class Stopped extends Error {}

/** One thread's handle on the items that all threads share. */
export class Items {
  private readonly cells: Int32Array;
  private wake?: () => void;

  constructor(
    readonly count: number,
    readonly state = new SharedArrayBuffer(12),
  ) {
    this.cells = new Int32Array(state);
  }

  /** How many no thread has taken yet. */
  get left(): number {
    return Atomics.load(this.cells, STOPPED) ? 0 : Math.max(0, this.count - Atomics.load(this.cells, NEXT));
  }

  stop(): void {
    Atomics.store(this.cells, STOPPED, 1);
    this.holdFrom(NONE);
  }

  /** Lets threads take only the items before `index`, until the next call. Only the main thread calls it. */
  holdFrom(index: number): void {
    Atomics.store(this.cells, HELD_FROM, index);
    Atomics.notify(this.cells, HELD_FROM);
    this.wake?.();
  }

  /** Blocks a worker while the next item is held back. */
  sleepWhileHeld(): void {
    const heldFrom = Atomics.load(this.cells, HELD_FROM);
    if (heldFrom !== NONE && this.isHeld) Atomics.wait(this.cells, HELD_FROM, heldFrom);
  }

  /** The same for the main thread, which may not block, since it must go on hearing signals and results. */
  async waitWhileHeld(): Promise<void> {
    if (!this.isHeld) return;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
    });
  }

  private get isHeld(): boolean {
    return this.left > 0 && Atomics.load(this.cells, NEXT) >= this.end;
  }

  private get end(): number {
    return Math.min(this.count, Atomics.load(this.cells, HELD_FROM) || this.count);
  }

  private take(): number | undefined {
    for (;;) {
      const index = Atomics.load(this.cells, NEXT);
      if (index >= this.end) return undefined;
      if (Atomics.compareExchange(this.cells, NEXT, index, index + 1) === index) return index;
    }
  }

  readonly checkpoint = (): void => {
    if (Atomics.load(this.cells, STOPPED)) throw new Stopped();
  };

  /** Takes items and runs them for a moment. */
  async runBatch<Result>(run: (index: number) => Result | Promise<Result>): Promise<Batch<Result>> {
    const batch: Batch<Result> = { indices: [], results: [] };
    const until = process.uptime() + BATCH_MS / 1000;
    try {
      do {
        this.checkpoint();
        const index = this.take();
        if (index === undefined) break;
        const result = run(index);
        batch.results.push(result instanceof Promise ? await result : result);
        batch.indices.push(index);
      } while (process.uptime() < until);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
    }
    return batch;
  }
}
