import type { Worker } from 'node:worker_threads';
import type { Bitmap } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { MIB } from '../../base/limits.ts';
import { named, spelling } from '../../options/names.ts';
import type { Grid, Scene } from '../../render/model/scene.ts';
import { threadRenderer } from '../../render/renderer.ts';
import { Arena, MAIN_THREAD, threadMemory } from '../../render/wasm/memory.ts';
import { type Assignment, type Batch, Items, type Job, type Reply } from './job.ts';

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
/** The first items run on cold code, and say little about the rest. */
const WARM_UP_MS = 100;
/** The main thread hears no signal while it runs an item, so longer items are left to workers. */
const LONGEST_BLOCKING_MS = 200;
/** Beside a run this long, starting one more worker costs nothing. */
const LONG_RUN_MS = 5000;

/** A frame's objects die young. Left to itself, the space for them would go on doubling through a long run. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 3 };

let lastThread = MAIN_THREAD;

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
  const exits: Promise<unknown>[] = [];
  const failures: unknown[] = [];
  const arena = new Arena(threadMemory());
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
    if (done === count) for (const worker of workers) void worker.terminate();
  }

  async function growTo(size: number): Promise<void> {
    while (workers.length < size && items.left > 0) {
      const { Worker } = await import('node:worker_threads');
      const { WORKER_SOURCE } = await import('#worker');
      sharedInput ??= shareInput(input);
      const memory = { wasm: threadMemory().share.wasm, thread: ++lastThread, threads };
      const workerData: Assignment = {
        jobName: job.name,
        input: sharedInput.input,
        count,
        state: items.state,
        memory,
        wayIn: spelling.wayIn,
      };
      const worker = new Worker(WORKER_SOURCE, { eval: true, workerData, resourceLimits: RESOURCE_LIMITS });
      worker.on('message', (reply: Reply<Result>) =>
        'batch' in reply ? accept(reply.batch) : fail(new GridcastError(reply.faults)),
      );
      worker.on('error', (error) => fail(workerDied(error.message)));
      worker.on('exit', (code) => {
        threadMemory().freeAllOf(memory.thread);
        if (items.left > 0 || (code !== 0 && done < count)) fail(workerDied(`exit code ${code}`));
      });
      exits.push(new Promise((resolve) => worker.on('exit', resolve)));
      workers.push(worker);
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
      await growTo(Math.min(threads, items.left, Math.floor(leftMs / LEAST_SHARE_MS)) - 1);
      accept(await items.runBatch(run));
      await new Promise(setImmediate);
      await items.waitWhileHeld();
    }
  }

  const abort = (): void => fail(signal?.reason);
  signal?.addEventListener('abort', abort);
  await (itemMs > LONGEST_BLOCKING_MS ? growTo(Math.min(threads, count)) : workAlongside()).catch(fail);
  // Stopped workers leave by themselves, which lets them clean up.
  await Promise.all(exits);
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
