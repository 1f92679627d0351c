// Finds, before anything is written, the outputs that would destroy something.

import { lstatSync, opendirSync } from 'node:fs';
import { join } from 'node:path';
import { type Fault, GridcastError } from '../errors.ts';
import { attempt, FileSet, statOf } from '../files/identity.ts';
import { readStamp } from '../image/stamp.ts';
import { type FrameNames, frameIndex } from './frame-names.ts';

export interface Output {
  readonly file: string;
  /** A name that the user spelled out may replace any picture; one that gridcast chose, only its own. */
  readonly namedBy: 'user' | 'gridcast';
}

function lossBy({ file, namedBy }: Output, inputs: FileSet): Fault | undefined {
  const input = inputs.find(file);
  if (input !== undefined) {
    return {
      file,
      cause: `the output would replace the input ${input}`,
      remedy: 'Choose another name with -o.',
    };
  }
  const entry = attempt(() => lstatSync(file));
  if (!entry) return undefined;
  if (statOf(file)?.isFile() === false) {
    return {
      file,
      cause: 'the output is there already, and is not a regular file',
      remedy: 'Choose another name with -o.',
    };
  }
  if (namedBy === 'user' || (entry.isFile() && attempt(() => readStamp(file)))) return undefined;
  return {
    file,
    cause: `the output would replace a ${entry.isFile() ? 'file' : 'link'} that gridcast did not write`,
    remedy: 'Move it away, or choose another name with -o.',
  };
}

export function refuseClashes(outputs: readonly Output[], inputs: readonly string[]): void {
  const read = new FileSet(inputs);
  const written = new FileSet();
  const faults = outputs.flatMap((output): Fault | Fault[] => {
    const twin = written.find(output.file);
    written.add(output.file);
    if (twin === undefined) return lossBy(output, read) ?? [];
    return {
      file: output.file,
      cause: `two scenes would be written to this one file${twin === output.file ? '' : ` (also named ${twin})`}`,
      remedy: 'Give each a name of its own: rename a scene, or render them one at a time with -o.',
    };
  });
  if (faults.length > 0) throw new GridcastError(faults);
}

const MOST_FAULTS = 5;

/** Goes by what the folder holds, so a long sequence into an empty folder costs nothing. */
export function refuseFrameClashes(names: FrameNames, count: number, inputs: readonly string[]): void {
  const read = new FileSet(inputs);
  const faults: Fault[] = [];
  const folder = opendirSync(names.folder);
  try {
    for (let entry = folder.readSync(); entry && faults.length < MOST_FAULTS; entry = folder.readSync()) {
      if ((frameIndex(names, entry.name) ?? count) >= count) continue;
      const fault = lossBy({ file: join(names.folder, entry.name), namedBy: 'gridcast' }, read);
      if (fault) faults.push(fault);
    }
  } finally {
    folder.closeSync();
  }
  if (faults.length > 0) throw new GridcastError(faults);
}
