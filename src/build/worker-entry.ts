// The entry point of a worker thread, whose bundle is the text in dist/worker.cjs.

import { parentPort, workerData } from 'node:worker_threads';
import { type Fault, faultsIn } from '../base/errors.ts';
import { pairsJob } from '../compare/pairs-job.ts';
import { cocoJob } from '../datasets/coco.ts';
import { episodesJob } from '../datasets/episodes/job.ts';
import { LAYER_KINDS } from '../datasets/layer-kinds.ts';
import { type Assignment, type FirstAssignment, Items, type Job, type Reply } from '../io/threads/job.ts';
import { spelling } from '../options/names.ts';
import { Arena, threadMemory } from '../render/wasm/memory.ts';
import { filesJob } from '../sequence/frame-files.ts';
import { tilesJob } from '../sequence/large-still.ts';
import { animationJob, streamJob } from '../sequence/videos/jobs.ts';
import { paletteJob } from '../sequence/videos/palette.ts';

const JOBS: readonly Job<unknown, unknown>[] = [
  filesJob(LAYER_KINDS),
  tilesJob,
  streamJob(LAYER_KINDS),
  animationJob,
  paletteJob,
  pairsJob,
  episodesJob,
  cocoJob,
];

function reply(message: Reply<unknown>): void {
  parentPort?.postMessage(message);
}

const { memory, wayIn }: FirstAssignment = workerData;
spelling.wayIn = wayIn;
const arena = new Arena(threadMemory(memory));

async function work({ jobName, input, count, state }: Assignment): Promise<void> {
  const job = JOBS.find(({ name }) => name === jobName);
  if (!job) throw new Error(`no job is named ${jobName}`);
  const items = new Items(count, state);
  const run = job.start(input, items.checkpoint, arena);
  while (items.left > 0) {
    reply({ batch: await items.runBatch(run) });
    items.sleepWhileHeld();
  }
}

function leaveJob(faults: readonly Fault[]): void {
  arena.clear();
  reply({ faults });
}

function take(assignment: Assignment): void {
  work(assignment).then(
    () => leaveJob([]),
    // Outside the promise, any other error ends the thread, whatever Node is told to do with rejections.
    (error: unknown) => setImmediate(() => leaveJob(faultsIn(undefined, error))),
  );
}

parentPort?.on('message', take);
take(workerData);
