// Carries out a checked plan. Whatever writes an output does so within `Executor.run`.

import { dirname } from 'node:path';
import { makeFolder } from '../io/folder.ts';
import { realPath } from '../io/identity.ts';
import { isSidecar } from './ownership.ts';
import {
  checkPlan,
  folderOf,
  type Output,
  type OutputSeries,
  type Outputs,
  type Plan,
  type ProducedOutput,
} from './plan.ts';
import { discard, isAbandoned, type Temporary, THIS_PROCESS, tagFor, temporariesIn } from './temporary.ts';
import { createExclusively, writeAtomically } from './write.ts';

/**
 * Runs work that creates temporary files, and gives it a signal to stop by. The commands catch Ctrl-C only during
 * such work.
 */
export type Guard = <Result>(work: (signal?: AbortSignal) => Promise<Result>) => Promise<Result>;

export class Executor {
  /** Each folder is listed once, however many outputs go there. */
  private readonly listings = new Map<string, Temporary[]>();

  constructor(private readonly guard: Guard = (work) => work()) {}

  /** `work` writes these outputs, on any threads. No temporary file is left behind, even if it fails. */
  async run<Result>(outputs: Outputs, work: (signal?: AbortSignal) => Promise<Result>): Promise<Result> {
    // Most compared pairs need no diff image, so that folder is created only when one is written.
    for (const folder of new Set(outputs.filter(({ role }) => role !== 'folder diff').map(folderOf)))
      makeFolder(folder);
    const locations = outputs.map(locationOf);
    sweep(locations, (folder) => this.listOnce(folder), isLeftOver);
    return this.guard(async (signal) => {
      try {
        return await work(signal);
      } catch (error) {
        // A worker that died could not remove its own.
        sweep(locations, temporariesIn, ({ owner }) => owner === THIS_PROCESS);
        throw error;
      }
    });
  }

  /** Writes outputs on this thread, in order. */
  async write(outputs: readonly ProducedOutput[]): Promise<void> {
    if (outputs.length > 0) await this.run(outputs, async () => outputs.forEach(writeOutput));
  }

  private listOnce(folder: string): Temporary[] {
    const listing = this.listings.get(folder) ?? temporariesIn(folder);
    this.listings.set(folder, listing);
    return listing;
  }
}

/** Checks a plan whose outputs are all produced on this thread, and writes it. */
export async function execute(plan: Plan<readonly ProducedOutput[]>, guard?: Guard): Promise<void> {
  checkPlan(plan);
  await new Executor(guard).write(plan.outputs);
}

/** For work within `Executor.run`, on any thread. */
export function writeOutput({ file, ifTaken, produce }: ProducedOutput): void {
  makeFolder(dirname(file));
  if (ifTaken) createExclusively(file, produce);
  else writeAtomically(file, produce);
}

/** The folder that holds an output's temporary files, and how to recognise them. */
type Location = Pick<OutputSeries, 'folder' | 'hasTag'> & Pick<Output, 'role'>;

function locationOf(output: Output | OutputSeries): Location {
  if (!('file' in output)) return output;
  // Only a name that the user gave may be a link.
  const target = output.namedBy === 'user' ? realPath(output.file) : output.file;
  return { role: output.role, folder: dirname(target), hasTag: (tag) => tag === tagFor(target) };
}

/**
 * Whether to remove a temporary file. A sequence may be resumed on another machine, which cannot tell if the file's
 * owner is still running. So those of frames, episodes and sidecars are always removed: an owner that is running
 * writes the file again as a retry, which is left alone. A COCO file takes too long to write twice.
 */
function isLeftOver(temporary: Temporary, { role }: Location): boolean {
  const isQuickToRedo = role === 'frame' || role === 'episode' || (isSidecar(role) && role !== 'coco');
  return (isQuickToRedo && !temporary.isRetry) || isAbandoned(temporary);
}

function sweep(
  locations: readonly Location[],
  list: (folder: string) => readonly Temporary[],
  mustGo: (temporary: Temporary, location: Location) => boolean,
): void {
  for (const folder of new Set(locations.map((location) => location.folder))) {
    for (const temporary of list(folder)) {
      const location = locations.find((each) => each.folder === folder && each.hasTag(temporary.tag));
      if (location && mustGo(temporary, location)) discard(temporary.file);
    }
  }
}
