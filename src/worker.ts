// The entry point of a worker thread, built as dist/worker.cjs.

import { parentPort, workerData } from 'node:worker_threads';
import { pairsJob } from './compare/pairs-job.ts';
import { GridcastError } from './errors.ts';
import { framesJob } from './sequence/frames.ts';
import { type Assignment, Items, type Job, type Report } from './threads/job.ts';

const JOBS: readonly Job<unknown, unknown>[] = [framesJob, pairsJob];

function report(message: Report<unknown>): void {
  parentPort?.postMessage(message);
}

async function work({ jobName, input, count, state }: Assignment): Promise<void> {
  const job = JOBS.find(({ name }) => name === jobName);
  if (!job) throw new Error(`no job is named ${jobName}`);
  const items = new Items(count, state);
  const run = job.start(input, items.checkpoint);
  while (items.left > 0) report({ batch: await items.runBatch(run) });
}

work(workerData).catch((error: unknown) => {
  if (!(error instanceof GridcastError)) throw error;
  report({ faults: error.faults });
});
