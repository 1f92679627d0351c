// Carries out a checked plan. Whatever writes an output does so within `Executor.run`.

import { dirname } from 'node:path';
import { makeFolder } from '../files/folder.ts';
import { realPath } from '../files/identity.ts';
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

/** Runs work that has temporary files, with the signal that may stop it. The command listens for Ctrl-C only then. */
export type Guard = <Result>(work: (signal?: AbortSignal) => Promise<Result>) => Promise<Result>;

export class Executor {
  /** Each folder is listed once, however many outputs go there. */
  private readonly listings = new Map<string, Temporary[]>();

  constructor(private readonly guard: Guard = (work) => work()) {}

  /** `work` writes these outputs, on any threads. However it ends, none of their temporaries is left. */
  async run<Result>(outputs: Outputs, work: (signal?: AbortSignal) => Promise<Result>): Promise<Result> {
    // Most pairs get no diff image, so its folder waits until one does.
    for (const folder of new Set(outputs.filter(({ role }) => role !== 'folder diff').map(folderOf)))
      makeFolder(folder);
    const places = outputs.map(placeOf);
    sweep(places, (folder) => this.listOnce(folder), isLeftOver);
    return this.guard(async (signal) => {
      try {
        return await work(signal);
      } catch (error) {
        // A worker that died could not remove its own.
        sweep(places, temporariesIn, ({ owner }) => owner === THIS_PROCESS);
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

/** Checks a plan that needs no job, and writes it. */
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

/** Where an output's temporaries lie, and how they are known. */
type Place = Pick<OutputSeries, 'folder' | 'hasTag'> & Pick<Output, 'role'>;

function placeOf(output: Output | OutputSeries): Place {
  if (!('file' in output)) return output;
  // Only a name that the user gave may be a link.
  const target = output.namedBy === 'user' ? realPath(output.file) : output.file;
  return { role: output.role, folder: dirname(target), hasTag: (tag) => tag === tagFor(target) };
}

/**
 * A sequence is resumed on any machine, from which the owner of a temporary cannot be asked whether it lives. So those
 * of frames and sidecars always go: an owner that does live writes the file again, and is then left in peace.
 * A COCO file takes too long for that.
 */
function isLeftOver(temporary: Temporary, { role }: Place): boolean {
  return (
    ((role === 'frame' || role === 'episode' || (isSidecar(role) && role !== 'coco')) &&
      !temporary.isRetry) ||
    isAbandoned(temporary)
  );
}

function sweep(
  places: readonly Place[],
  list: (folder: string) => readonly Temporary[],
  mustGo: (temporary: Temporary, place: Place) => boolean,
): void {
  for (const folder of new Set(places.map((place) => place.folder))) {
    for (const temporary of list(folder)) {
      const place = places.find((each) => each.folder === folder && each.hasTag(temporary.tag));
      if (place && mustGo(temporary, place)) discard(temporary.file);
    }
  }
}
