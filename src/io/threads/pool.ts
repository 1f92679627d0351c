import type { Worker } from 'node:worker_threads';
import type { Bitmap } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { MIB } from '../../base/limits.ts';
import { named } from '../../options/names.ts';
import type { Grid, Scene } from '../../render/model/scene.ts';
import { threadRenderer } from '../../render/renderer.ts';
import { Arena, threadMemory } from '../../render/wasm/memory.ts';
import { type Batch, Items, type Job, type Reply } from './job.ts';
import { areWorkersKept, assignWorker, releaseWorker } from './workers.ts';

export interface RunOptions<Result> {
  readonly count: number;
  /** One item's time by `guessMs`, which stands until there is a measured one. */
  readonly itemMs: number;
  /** The most threads to use, the main thread included. */
  readonly threads: number;
  /** Whether each item makes a scene of its own, so that a long run is sure to outgrow the main thread's store. */
  readonly makesScenes?: boolean;
  readonly signal?: AbortSignal;
  /** Called on the main thread for each finished item, in no particular order. */
  readonly onResult: (result: Result, index: number) => void;
}

const IMAGE_MS = 0.2;
const PIXELS_PER_MS = 200_000;

/**
 * A rough time for drawing or comparing an image. The pool soon measures its items, but must know before the first
 * whether it would block the main thread for long.
 */
export function guessMs(pixels: number): number {
  return IMAGE_MS + pixels / PIXELS_PER_MS;
}

/** A worker takes about half this long to start and warm up, so a smaller share would not repay it. */
const LEAST_SHARE_MS = 120;
/** A worker that is kept has only the job's input to take in. */
const LEAST_KEPT_SHARE_MS = 10;
/** The first items run on cold code, and say little about the rest. */
const WARM_UP_MS = 100;
/** The main thread hears no signal while it runs an item, so longer items are left to workers. */
const LONGEST_BLOCKING_MS = 200;
/** Beside a run this long, starting one more worker costs nothing. */
const LONG_RUN_MS = 5000;

/** Runs every item once. On the first failure or the signal, it stops all threads and then throws. */
export async function runJob<Input, Result>(
  job: Job<Input, Result>,
  input: Input,
  options: RunOptions<Result>,
  items = new Items(options.count),
): Promise<void> {
  const { count, itemMs, threads, makesScenes, signal, onResult } = options;
  signal?.throwIfAborted();
  const workers: Worker[] = [];
  const shares: Promise<void>[] = [];
  const failures: unknown[] = [];
  const arena = new Arena(threadMemory());
  const leastShareMs = areWorkersKept() ? LEAST_KEPT_SHARE_MS : LEAST_SHARE_MS;
  let done = 0;
  let sharedInput: SharedInput | undefined;

  function fail(error: unknown): void {
    failures.push(error);
    items.stop();
  }

  function accept({ indices, results }: Batch<Result>): void {
    try {
      for (let at = 0; at < indices.length; at++) onResult(results[at], indices[at]);
    } catch (error) {
      fail(error);
    }
    done += indices.length;
    // Any worker that is still starting has nothing left to do.
    if (done === count && !areWorkersKept()) for (const worker of workers) void worker.terminate();
  }

  /** Settles once the worker has left the job, or has ended. */
  function follow(worker: Worker): Promise<void> {
    return new Promise((resolve) => {
      const onError = (error: Error): void => fail(workerDied(error.message));
      const onExit = (code: number): void => {
        if (done < count) fail(workerDied(`exit code ${code}`));
        resolve();
      };
      const onReply = (reply: Reply<Result>): void => {
        if ('batch' in reply) accept(reply.batch);
        else {
          if (reply.faults.length > 0) fail(new GridcastError(reply.faults));
          resolve(releaseWorker(worker.off('message', onReply).off('error', onError).off('exit', onExit)));
        }
      };
      worker.on('message', onReply).on('error', onError).on('exit', onExit);
    });
  }

  async function growTo(size: number): Promise<void> {
    while (workers.length < size && items.left > 0) {
      sharedInput ??= shareInput(input);
      const worker = await assignWorker(
        { jobName: job.name, input: sharedInput.input, count, state: items.state },
        threads,
      );
      workers.push(worker);
      shares.push(follow(worker));
    }
  }

  async function workAlongside(): Promise<void> {
    const run = job.start(input, items.checkpoint, arena);
    const start = process.uptime();
    while (items.left > 0) {
      if (sharedInput?.isOutgrown()) return growTo(threads);
      const elapsedMs = (process.uptime() - start) * 1000;
      const leftMs = items.left * (elapsedMs > WARM_UP_MS ? elapsedMs / done : itemMs);
      // If a worker took its place only later, the memory that this thread had filled by then would lie idle.
      if (makesScenes && threads > 1 && leftMs > LONG_RUN_MS) return growTo(Math.min(threads, items.left));
      await growTo(Math.min(threads, items.left, Math.floor(leftMs / leastShareMs)) - 1);
      accept(await items.runBatch(run));
      await new Promise(setImmediate);
      await items.waitWhileHeld();
    }
  }

  const abort = (): void => fail(signal?.reason);
  signal?.addEventListener('abort', abort);
  await (itemMs > LONGEST_BLOCKING_MS ? growTo(Math.min(threads, count)) : workAlongside()).catch(fail);
  // Stopped workers leave by themselves, which lets them clean up.
  await Promise.all(shares);
  arena.clear();
  sharedInput?.end();
  signal?.removeEventListener('abort', abort);
  if (failures.length > 0) throw failures[0];
  if (done < count) throw workerDied('it left its work unfinished');
}

interface SharedInput {
  /** A job's input, in which whatever is large lies in shared memory, so that no worker gets a copy of it. */
  readonly input: unknown;
  /** The main thread's store cannot be emptied, so where items make textures of their own, a worker must take its place. */
  readonly isOutgrown: () => boolean;
  readonly end: () => void;
}

const LARGEST_COPIED_BYTES = 65_536;
const MOST_GROWTH_BYTES = 32 * MIB;

function shareInput(input: unknown): SharedInput {
  const { store } = threadRenderer();
  function share(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (ArrayBuffer.isView(value)) return value.byteLength > LARGEST_COPIED_BYTES ? sharedCopy(value) : value;
    // A scene's mipmaps are made here, once, and go with its bitmaps.
    if ('textures' in value && 'camera' in value) store.tableOf(value as Scene, (value as Scene).camera);
    if ('bitmap' in value) return { ...value, bitmap: store.storeBitmap(value.bitmap as Bitmap) };
    if ('cells' in value && 'width' in value) return store.storeGrid(value as Grid);
    let copy: object | undefined;
    for (const [key, item] of Object.entries(value)) {
      const shared = share(item);
      if (Object.is(shared, item)) continue;
      copy ??= Array.isArray(value) ? [...value] : { ...value };
      Reflect.set(copy, key, shared);
    }
    return copy ?? value;
  }
  store.emptyIfFull();
  store.borrowers++;
  const shared = share(input);
  const mostBytes = store.usedBytes + MOST_GROWTH_BYTES;
  return { input: shared, isOutgrown: () => store.usedBytes > mostBytes, end: () => store.borrowers-- };
}

/** The collector is slow to free shared memory, so each array is copied once, however many jobs share it. */
const sharedCopies = new WeakMap<ArrayBufferView, ArrayBufferView>();

function sharedCopy(array: ArrayBufferView): ArrayBufferView {
  const known = sharedCopies.get(array);
  if (known) return known;
  const buffer = new SharedArrayBuffer(array.byteLength);
  new Uint8Array(buffer).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  const copy: ArrayBufferView = Reflect.construct(array.constructor, [buffer]);
  sharedCopies.set(array, copy);
  return copy;
}

function workerDied(reason: string): GridcastError {
  return new GridcastError({
    code: 'worker-died',
    cause: `a worker thread died (${reason})`,
    remedy: `If memory is short, use fewer ${named('jobs')} or a smaller ${named('size')}.`,
  });
}
