import { collectGarbage, stopNurseryGrowth } from './garbage.ts';
import { Items, type Job } from './job.ts';
import { type RunOptions, runJob } from './pool.ts';

export interface OrderOptions<Result> extends Omit<RunOptions<Result>, 'onResult'> {
  /** The most that one result can weigh. */
  readonly itemBytes: number;
  /** Takes the results that come next. It is not called again until it has settled. */
  readonly consume: (results: Result[]) => Promise<void>;
}

/** Results that wait get room for two a thread, but within these. One result is allowed whatever its size. */
const LEAST_BYTES = 8 << 20;
const MOST_BYTES = 512 << 20;
/** Tiny results weigh less than the objects that hold them. */
const LEAST_ITEM_BYTES = 16 << 10;
/** Results outlive the quick collections while they wait, and so pile up until a full one. */
const WINDOWS_A_COLLECTION = 2;

/**
 * Runs items on all threads, and hands over their results in order. Threads wait for a slow consumer.
 * A failure or the signal ends the run even while the consumer is stuck.
 */
export async function runInOrder<Input, Result>(
  job: Job<Input, Result>,
  input: Input,
  { itemBytes, consume, ...options }: OrderOptions<Result>,
): Promise<void> {
  const room = Math.min(MOST_BYTES, Math.max(LEAST_BYTES, 2 * options.threads * itemBytes));
  const ahead = Math.max(1, Math.floor(room / Math.max(itemBytes, LEAST_ITEM_BYTES)));
  const items = new Items(options.count);
  const ready = new Map<number, Result>();
  const controller = new AbortController();
  const { signal } = controller;
  let wake: (() => void) | undefined;

  async function consumeAll(): Promise<void> {
    let spent = 0;
    for (let next = 0; next < options.count && !signal.aborted; ) {
      items.holdFrom(next + ahead);
      while (!ready.has(next)) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      // Half at most, so that threads can fill one half while the other is consumed.
      const results: Result[] = [];
      for (; ready.has(next) && results.length < ahead / 2; next++) {
        results.push(ready.get(next) as Result);
        ready.delete(next);
      }
      await consume(results);
      spent += results.length;
      if (spent >= WINDOWS_A_COLLECTION * ahead) {
        spent = 0;
        await stopNurseryGrowth();
        await collectGarbage();
      }
    }
  }

  function onResult(result: Result, index: number): void {
    ready.set(index, result);
    wake?.();
  }

  options.signal?.throwIfAborted();
  const abort = (): void => controller.abort(options.signal?.reason);
  options.signal?.addEventListener('abort', abort);
  const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve));
  const consumed = consumeAll().catch((error: unknown) => controller.abort(error));
  try {
    const threads = Math.min(options.threads, ahead);
    await runJob(job, input, { ...options, threads, signal, onResult }, items);
    await Promise.race([consumed, aborted]);
    signal.throwIfAborted();
  } finally {
    controller.abort();
    options.signal?.removeEventListener('abort', abort);
  }
}
