// Finds, before anything is written, the outputs that would destroy something.

import { dirname } from 'node:path';
import { type Fault, GridcastError } from '../../core/errors.ts';
import { attempt, entryAt, FileSet, isWithin, realPath, statOf } from '../files/identity.ts';
import { isOurs, stampOf } from './ownership.ts';

/** The files that an output may replace when gridcast chose its name. */
export interface Replaceable {
  readonly test: (file: string) => unknown;
  /** What gridcast must have written them as, for the message. */
  readonly as?: string;
}

export interface Output {
  readonly file: string;
  /** A name that the user spelled out may replace any file but an input; one that gridcast chose, only its own. */
  readonly namedBy: 'user' | 'gridcast';
  /** By default, stills. */
  readonly replaces?: Replaceable;
  /** Whether a device or a shell's own pipe will do, such as /dev/stdout. */
  readonly takesDevice?: boolean;
  /** The scene that it is the picture of, where a run has several. */
  readonly scene?: string;
}

/** More would bury the first. */
export const MOST_CLASHES = 5;

const STILLS: Replaceable = { test: (file) => isOurs(file, ['still']) };
const RENAME = 'Choose another name for the output.';

/** `folders` are those of any outputs that are too many to list. */
export function refuseClashes(
  outputs: readonly Output[],
  inputs: readonly string[],
  folders: readonly string[] = [],
): void {
  if (outputs.length === 0) return;
  const read = new FileSet(inputs);
  const written = new FileSet();
  const needed = [...new Set([...folders, ...outputs.map(({ file }) => dirname(file))])];
  const faults: Fault[] = [];
  for (const output of outputs) {
    const fault = twinOf(output, written) ?? lossBy(output, read) ?? folderAt(output, needed);
    written.add(output.file);
    if (fault && faults.push(fault) === MOST_CLASHES) break;
  }
  if (faults.length > 0) throw new GridcastError(faults);
}

/** What writing this output would destroy, if anything. */
export function lossBy(output: Output, inputs: FileSet): Fault | undefined {
  const { file, namedBy, replaces = STILLS } = output;
  const input = inputs.find(file);
  if (input !== undefined)
    return { file, cause: `the output would replace the input ${input}`, remedy: RENAME };
  const entry = entryAt(file);
  if (!entry) return undefined;
  if (isObstacle(output))
    return { file, cause: 'the output is there already, and is not a regular file', remedy: RENAME };
  if (namedBy === 'user') return undefined;
  const role = stampOf(file)?.role;
  if (role !== 'golden' && entry.isFile() && attempt(() => replaces.test(file))) return undefined;
  const victim = role
    ? `a picture that gridcast wrote as a ${role.endsWith('diff') ? 'diff image' : role}`
    : `a ${entry.isFile() ? 'file' : 'link'} that gridcast did not write${replaces.as ? ` as ${replaces.as}` : ''}`;
  return {
    file,
    cause: `the output would replace ${victim}`,
    remedy: 'Move it away, or choose another name for the output.',
  };
}

function isObstacle({ file, takesDevice }: Output): boolean {
  if (!takesDevice) return statOf(file)?.isFile() === false;
  // A named pipe may never find a reader. A shell's own pipe has no real path, and so no entry.
  const entry = entryAt(realPath(file));
  return entry !== undefined && (entry.isDirectory() || entry.isFIFO());
}

function twinOf({ file, scene }: Output, written: FileSet): Fault | undefined {
  const twin = written.find(file);
  if (twin === undefined) return undefined;
  const alias = twin === file ? '' : ` (also named ${twin})`;
  return {
    file,
    cause: `two ${scene ? 'scenes' : 'outputs'} would be written to this one file${alias}`,
    remedy: scene ? `Rename ${scene}, or render it alone with -o.` : 'Give each output a name of its own.',
  };
}

function folderAt({ file, namedBy }: Output, folders: readonly string[]): Fault | undefined {
  if (namedBy === 'gridcast' || !folders.some((folder) => isWithin(folder, file))) return undefined;
  return { file, cause: 'this would be both a file and the folder of another output', remedy: RENAME };
}
