// Finds, before anything is written, the outputs that would destroy something.

import { type BigIntStats, lstatSync, opendirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Fault, GridcastError } from '../errors.ts';
import { foldName } from '../files/names.ts';
import { readStamp } from '../image/stamp.ts';
import { type FrameNames, frameIndex } from './frame-names.ts';

export interface Output {
  readonly file: string;
  /** A name that the user spelled out may replace any picture; one that gridcast chose, only its own. */
  readonly namedBy: 'user' | 'gridcast';
}

/** Something that cannot be looked at cannot be written either, and the writer will say why. */
function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** The path with links followed, as far as it exists. */
function realPath(path: string): string {
  const real = attempt(() => realpathSync.native(path));
  return real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
}

function statOf(file: string): BigIntStats | undefined {
  return attempt(() => statSync(file, { bigint: true }));
}

/** Two paths are one file, here or on a disk that ignores case, if they share any of these. */
function identities(file: string): string[] {
  const stats = statOf(file);
  const paths = [realPath(file), join(realPath(dirname(file)), basename(file))].map(foldName);
  // Some network disks number every file 0.
  return stats?.ino ? [...paths, `${stats.dev}:${stats.ino}`] : paths;
}

/** Finds which of a set of files a path is, however it is spelled. */
class FileSet {
  private readonly byIdentity = new Map<string, string>();

  constructor(files: readonly string[] = []) {
    for (const file of new Set(files)) this.add(file);
  }

  add(file: string): void {
    for (const identity of identities(file)) this.byIdentity.set(identity, file);
  }

  find(file: string): string | undefined {
    return identities(file)
      .map((identity) => this.byIdentity.get(identity))
      .find((found) => found !== undefined);
  }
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
