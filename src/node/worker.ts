// The entry point of a worker thread, whose bundle is the text in dist/worker.cjs.

import { parentPort, workerData } from 'node:worker_threads';
import { GridcastError } from '../core/errors.ts';
import { threadMemory } from '../core/wasm/memory.ts';
import { pairsJob } from './compare/pairs-job.ts';
import { footageJob } from './sequence/films/footage.ts';
import { gifJob } from './sequence/films/gif.ts';
import { surveyJob } from './sequence/films/survey.ts';
import { seriesJob } from './sequence/runs/write-series.ts';
import { stillJob } from './sequence/still.ts';
import { type Assignment, Items, type Job, type Report } from './threads/job.ts';

const JOBS: readonly Job<unknown, unknown>[] = [stillJob, seriesJob, pairsJob, footageJob, gifJob, surveyJob];

function report(message: Report<unknown>, moved: ArrayBuffer[] = []): void {
  parentPort?.postMessage(message, moved);
}

async function work({ jobName, input, count, state, memory }: Assignment): Promise<void> {
  threadMemory(memory);
  const job = JOBS.find(({ name }) => name === jobName);
  if (!job) throw new Error(`no job is named ${jobName}`);
  const items = new Items(count, state);
  const run = job.start(input, items.checkpoint);
  while (items.left > 0) {
    const batch = await items.runBatch(run);
    report(
      { batch },
      batch.flatMap(([, result]) => (result instanceof Uint8Array ? [result.buffer as ArrayBuffer] : [])),
    );
    items.sleepWhileHeld();
  }
}

work(workerData).catch((error: unknown) => {
  if (!(error instanceof GridcastError)) throw error;
  report({ faults: error.faults });
});
