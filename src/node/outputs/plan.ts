// A plan lists all that a run may write. Checking it finds, before anything is written, what would be destroyed.

import { dirname } from 'node:path';
import { type Fault, GridcastError } from '../../core/errors.ts';
import { foldName } from '../../core/scene/file-names.ts';
import { FileSet } from '../files/file-set.ts';
import { refuseBlockedFolder } from '../files/folder.ts';
import { entryAt, realPath, statOf } from '../files/identity.ts';
import {
  isGolden,
  isReplaceable,
  isSidecar,
  type Role,
  recordedOwner,
  type SeriesRole,
  stampOf,
} from './ownership.ts';
import type { Producer } from './write.ts';

export interface Output {
  readonly file: string;
  readonly role: Role;
  /** A name that the user spelled out may replace any file but an input, a golden or a frame; one that gridcast chose, only its own. */
  readonly namedBy: 'user' | 'gridcast';
  /** Where it may replace nothing at all: what to tell the user if the name is taken. */
  readonly ifTaken?: string;
  /** The scene that it is the picture of, where a run has several. */
  readonly scene?: string;
}

/** An output whose bytes come from a function. Those of any other come from a job, on any thread. */
export interface ProducedOutput extends Output {
  readonly produce: Producer;
}

/** Numbered frames or episodes, which are too many to list. */
export interface OutputSeries {
  readonly role: SeriesRole;
  readonly folder: string;
  /** The files that have the frames' names already. */
  existing(): Iterable<string>;
  /** Whether a temporary with this tag is to become one of the frames. */
  hasTag(tag: string): boolean;
}

export type Outputs = readonly (Output | OutputSeries)[];

export interface Plan<List extends Outputs = Outputs> {
  readonly outputs: List;
  /** The files that the run reads. */
  readonly inputs: readonly string[];
}

/** More would bury the first. */
const MOST_FAULTS = 5;
const RENAME = 'Choose another name for the output.';

/** Refuses a plan that would destroy an input, another of its outputs, or a file that is not its own. It touches nothing. */
export function checkPlan(plan: Plan): void {
  if (plan.outputs.length === 0) return;
  const folders = new Set(plan.outputs.map(folderOf));
  const faults: Fault[] = [];
  for (const fault of faultsOf(plan, folders)) if (fault && faults.push(fault) === MOST_FAULTS) break;
  if (faults.length > 0) throw new GridcastError(faults);
  folders.forEach(refuseBlockedFolder);
}

export function folderOf(output: Output | OutputSeries): string {
  return 'file' in output ? dirname(output.file) : output.folder;
}

function* faultsOf({ outputs, inputs }: Plan, folders: ReadonlySet<string>): Generator<Fault | undefined> {
  const read = new FileSet(inputs);
  const written = new FileSet();
  const needed = new Set([...folders].flatMap((folder) => withParents(realPath(folder))).map(foldName));
  for (const output of outputs) {
    if (!('file' in output)) {
      for (const file of output.existing())
        yield lossBy({ file, role: output.role, namedBy: 'gridcast' }, read);
      continue;
    }
    yield twinOf(output, written) ?? lossBy(output, read) ?? folderAt(output, needed);
    written.add(output.file);
  }
}

function withParents(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];
}

/** What writing this output would destroy, if anything. */
export function lossBy(output: Output, inputs: FileSet): Fault | undefined {
  const { file, role, namedBy, ifTaken } = output;
  const subject = `the ${nounFor(role)} would replace`;
  const input = inputs.find(file);
  if (input !== undefined) {
    const victim = role === 'golden' ? 'a file that a scene reads' : `the input ${input}`;
    return { file, cause: `${subject} ${victim}`, remedy: remedyFor(role, RENAME) };
  }
  const entry = entryAt(file);
  if (!entry) return undefined;
  if (isObstacle(output))
    return {
      file,
      cause: 'the output is there already, and is not a regular file',
      remedy: remedyFor(role, RENAME),
    };
  if (ifTaken) return { file, cause: 'the file already exists', remedy: ifTaken };
  const golden = namedBy === 'user' && goldenAt(output, inputs);
  if (golden) return golden;
  // A slip in the name of a sidecar could cost a scene, since both are JSON.
  if (namedBy === 'user' && !isSidecar(role)) return frameAt(output);
  const isChosenLink = namedBy === 'gridcast' && !entry.isFile();
  if (!isChosenLink && isReplaceable(file, role)) return undefined;
  const written = stampOf(file)?.role;
  const victim = written
    ? `a picture that gridcast wrote as a ${nounFor(written)}`
    : `a ${isChosenLink ? 'link' : 'file'} that gridcast did not write as ${role === 'transforms' || role === 'coco' ? 'such' : `${role === 'episode' ? 'an' : 'a'} ${nounFor(role)}`}`;
  const remedy = remedyFor(role, 'Move it away, or choose another name for the output.');
  return { file, cause: `${subject} ${victim}`, remedy };
}

/** Only a still of the golden's own scene may take its place. */
function goldenAt({ file, role }: Output, inputs: FileSet): Fault | undefined {
  const target = realPath(file);
  if (!isGolden(target)) return undefined;
  const owner = recordedOwner(target);
  if (role === 'still' && owner && inputs.find(owner.scene) !== undefined) return undefined;
  return {
    file,
    cause: `the ${nounFor(role)} would replace ${owner ? `the golden of ${owner.scene}` : 'a golden'}`,
    remedy: `${RENAME} gridcast test --update renews a golden. If this one is no longer wanted, delete it first.`,
  };
}

/** Any other picture would spoil the frame's sequence. */
function frameAt({ file, role }: Output): Fault | undefined {
  if (stampOf(realPath(file))?.role !== 'frame') return undefined;
  return {
    file,
    cause: `the ${nounFor(role)} would replace a frame of a sequence`,
    remedy: `${RENAME} --resume mends a sequence. If this frame is no longer wanted, delete it first.`,
  };
}

function nounFor(role: Role): string {
  if (role === 'coco') return 'COCO file';
  return role.endsWith('diff') ? 'diff image' : role;
}

/** A golden's name is its scene's, and cannot be chosen. */
function remedyFor(role: Role, usual: string): string {
  return role === 'golden' ? 'Move it away, rename the scene, or keep the goldens elsewhere.' : usual;
}

function isObstacle({ file, role, namedBy }: Output): boolean {
  const takesDevice = namedBy === 'user' && (role === 'report' || role === 'diff');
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

function folderAt({ file }: Output, folders: ReadonlySet<string>): Fault | undefined {
  if (!folders.has(foldName(realPath(file)))) return undefined;
  return { file, cause: 'this would be both a file and the folder of another output', remedy: RENAME };
}
