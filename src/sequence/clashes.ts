// Finds, before anything is written, the outputs that would destroy something.

import { lstatSync } from 'node:fs';
import { type Fault, GridcastError } from '../errors.ts';
import { attempt, FileSet, statOf } from '../files/identity.ts';
import { readStamp } from '../image/png/stamp.ts';

export interface Output {
  readonly file: string;
  /** A name that the user spelled out may replace any picture; one that gridcast chose, only its own. */
  readonly namedBy: 'user' | 'gridcast';
}

/** What writing this output would destroy, if anything. */
export function lossBy(
  { file, namedBy }: Output,
  inputs: FileSet,
  isOurs: (file: string) => unknown = readStamp,
): Fault | undefined {
  const input = inputs.find(file);
  if (input !== undefined) {
    return {
      file,
      cause: `the output would replace the input ${input}`,
      remedy: 'Choose another name for the output.',
    };
  }
  const entry = attempt(() => lstatSync(file));
  if (!entry) return undefined;
  if (statOf(file)?.isFile() === false) {
    return {
      file,
      cause: 'the output is there already, and is not a regular file',
      remedy: 'Choose another name for the output.',
    };
  }
  if (namedBy === 'user' || (entry.isFile() && attempt(() => isOurs(file)))) return undefined;
  return {
    file,
    cause: `the output would replace a ${entry.isFile() ? 'file' : 'link'} that gridcast did not write`,
    remedy: 'Move it away, or choose another name for the output.',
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
