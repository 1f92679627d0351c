// Keeps diff images and reports from destroying anything.

import { lstatSync, unlinkSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { type Fault, GridcastError } from '../errors.ts';
import { attempt, FileSet, isWithin, realPath } from '../files/identity.ts';
import { explainingFailure } from '../files/system-error.ts';
import { readStamp, type Stamp } from '../image/png/stamp.ts';

const MOST_FAULTS = 5;

export const DIFF_ROLES: readonly Stamp['role'][] = ['diff', 'folder diff'];

/** Another kind of image keeps its extension, so that wall.bmp and wall.png get a diff image each. */
export function diffImageIn(folder: string, name: string): string {
  return join(folder, extname(name).toLowerCase() === '.png' ? name : `${name}.png`);
}

/** Whether gridcast wrote this very file, which is no link, in one of these roles. */
export function isOurs(file: string, roles: readonly Stamp['role'][]): boolean {
  const stamp = attempt(() => lstatSync(file))?.isFile() && readStamp(file);
  return stamp ? roles.includes(stamp.role) : false;
}

export function isTaken(path: string): boolean {
  return attempt(() => lstatSync(path)) !== undefined;
}

export function removeFile(file: string): void {
  explainingFailure(file, 'write', () => unlinkSync(file));
}

interface Outputs {
  /** Names that the user spelled out, which may replace any file that the run does not need. */
  readonly named: readonly string[];
  /** Names that gridcast chose for diff images, which may replace only a diff image. */
  readonly chosen?: readonly string[];
}

/** A device or a shell's own pipe, such as /dev/stdout, will do. A named pipe may never find a reader. */
function obstacleTo(file: string, outputFolders: readonly string[]): string | undefined {
  const stats = attempt(() => lstatSync(realPath(file)));
  if (stats?.isDirectory() || stats?.isFIFO())
    return 'the output is there already, and is not a regular file';
  if (!outputFolders.some((folder) => isWithin(folder, file))) return undefined;
  return 'this would be both a file and the folder of another output';
}

export function refuseLosses({ named, chosen = [] }: Outputs, inputs: readonly string[]): void {
  if (named.length + chosen.length === 0) return;
  const read = new FileSet(inputs);
  const written = new FileSet();
  const faults: Fault[] = [];
  const files = [...named, ...chosen];
  const folders = [...new Set(files.map(dirname))];
  for (const [index, file] of files.entries()) {
    const [input, twin] = [read.find(file), written.find(file)];
    written.add(file);
    const refuse = (cause: string): void => {
      faults.push({ file, cause, remedy: 'Choose another place for the output.' });
    };
    if (input !== undefined) refuse(`the output would replace the input ${input}`);
    else if (twin !== undefined) refuse(`two outputs would be written to this one file, also named ${twin}`);
    else if (index < named.length) {
      const obstacle = obstacleTo(file, folders);
      if (obstacle) refuse(obstacle);
    } else if (isTaken(file) && !isOurs(file, DIFF_ROLES)) {
      refuse('the output would replace something that gridcast did not write as a diff image');
    }
    if (faults.length === MOST_FAULTS) break;
  }
  if (faults.length > 0) throw new GridcastError(faults);
}
