// The entry point of a worker thread, built as dist/worker.cjs.

import { parentPort, workerData } from 'node:worker_threads';
import { GridcastError } from '../errors.ts';
import { framesJob } from './frames.ts';
import { type Assignment, Items, type Job, type Report } from './job.ts';

const JOBS: readonly Job<unknown, unknown>[] = [framesJob];

function report(message: Report<unknown>): void {
  parentPort?.postMessage(message);
}

const { jobName, input, count, state } = workerData as Assignment;
const job = JOBS.find(({ name }) => name === jobName);
if (!job) throw new Error(`no job is named ${jobName}`);

try {
  const items = new Items(count, state);
  const run = job.start(input, items.checkpoint);
  while (items.left > 0) report({ batch: items.runBatch(run) });
} catch (error) {
  if (!(error instanceof GridcastError)) throw error;
  report({ faults: error.faults });
}
