// Starts worker threads, and keeps them from one job to the next where a run has many.

import type { Worker } from 'node:worker_threads';
import { spelling } from '../../options/names.ts';
import { MAIN_THREAD, threadMemory } from '../../render/wasm/memory.ts';
import type { Assignment, FirstAssignment } from './job.ts';

/** A frame's objects die young. Left to itself, the space for them would go on doubling through a long run. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 3 };

let lastThread = MAIN_THREAD;
/** The workers that wait for a job. Undefined while none are kept. */
let idle: Set<Worker> | undefined;

/** The jobs of `work` share their workers, which start and warm up only once. */
export async function keepingWorkers(work: () => Promise<void>): Promise<void> {
  const kept = new Set<Worker>();
  idle = kept;
  try {
    await work();
  } finally {
    idle = undefined;
    await Promise.all(Array.from(kept, releaseWorker));
  }
}

export function areWorkersKept(): boolean {
  return idle !== undefined;
}

/** Gives a job to a waiting worker, or else to a new one. `threads` is how many may draw at once. */
export async function assignWorker(assignment: Assignment, threads: number): Promise<Worker> {
  const [waiting] = idle ?? [];
  if (waiting) {
    idle?.delete(waiting);
    waiting.postMessage(assignment);
    return waiting;
  }
  const { Worker } = await import('node:worker_threads');
  const { WORKER_SOURCE } = await import('#worker');
  const memory = { wasm: threadMemory().share.wasm, thread: ++lastThread, threads };
  const workerData: FirstAssignment = { ...assignment, memory, wayIn: spelling.wayIn };
  const worker = new Worker(WORKER_SOURCE, { eval: true, workerData, resourceLimits: RESOURCE_LIMITS });
  return worker.on('exit', () => {
    threadMemory().freeAllOf(memory.thread);
    idle?.delete(worker);
  });
}

/** Takes back a worker that has finished its job. */
export async function releaseWorker(worker: Worker): Promise<void> {
  if (idle) idle.add(worker);
  else await worker.terminate();
}
