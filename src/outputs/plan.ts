// A plan lists everything that a run may write. It is checked before the first write, so that no file is destroyed by
// mistake.

import { basename, dirname, extname } from 'node:path';
import { type Fault, GridcastError } from '../base/errors.ts';
import { foldName } from '../base/file-names.ts';
import { FileSet } from '../io/file-set.ts';
import { refuseBlockedFolder } from '../io/folder.ts';
import { entryAt, realPath, statOf, withParents } from '../io/identity.ts';
import { named } from '../options/names.ts';
import {
  isGolden,
  isNpy,
  isReplaceable,
  isSidecar,
  type Role,
  recordedOwner,
  type SeriesRole,
  stampOf,
} from './ownership.ts';
import { isTableFrame } from './stamp-table.ts';
import type { Producer } from './write.ts';

export interface Output {
  readonly file: string;
  readonly role: Role;
  /**
   * A name that the user typed may replace any file except an input, a golden or a frame. A name that gridcast chose
   * may replace only gridcast's own files.
   */
  readonly namedBy: 'user' | 'gridcast';
  /** If set, the output may replace nothing, and this is the advice to give if its name is taken. */
  readonly ifTaken?: string;
  /** Proves that gridcast wrote the existing file as this kind of output, for a format that has no room to say so. */
  readonly isOurs?: () => boolean;
  /** The scene that it shows, if the run has several. */
  readonly scene?: string;
  /** The name as it was typed, if the scene's name has been filled in. */
  readonly pattern?: string;
}

/** An output whose bytes come from a function. Other outputs are written by a job, on any thread. */
export interface ProducedOutput extends Output {
  readonly produce: Producer;
  /** Gives the bytes of an earlier version, which say less but are still right, and so pass --verify. */
  readonly produceEarlier?: Producer;
}

/** Numbered frames or episodes, which are too many to list. */
export interface OutputSeries extends Pick<Output, 'scene'> {
  readonly role: SeriesRole;
  readonly folder: string;
  /** One path that stands for all its names. */
  readonly path: string;
  /** The files that have the frames' names already. */
  existing(): Iterable<Pick<Output, 'file' | 'isOurs'>>;
  /** Whether a temporary with this tag is to become one of the frames. */
  hasTag(tag: string): boolean;
}

export type Outputs = readonly (Output | OutputSeries)[];

export interface Plan<List extends Outputs = Outputs> {
  readonly outputs: List;
  /** The files that the run reads. */
  readonly inputs: readonly string[];
}

/** A longer list of errors would hide the first one. */
const MOST_FAULTS = 5;
const MORE: Fault = {
  code: 'more-errors',
  cause: 'more outputs are refused',
  remedy: 'Fix the errors above, then run the command again.',
};
const RENAME = 'Choose another name for the output.';

/**
 * Throws if the plan would destroy an input, another of its outputs, or a file that is not gridcast's. It changes no
 * files.
 */
export function checkPlan(plan: Plan): void {
  if (plan.outputs.length === 0) return;
  const folders = new Set(plan.outputs.map(folderOf));
  const faults: Fault[] = [];
  for (const fault of faultsOf(plan, folders)) if (fault && faults.push(fault) > MOST_FAULTS) break;
  if (faults.length > MOST_FAULTS) faults[MOST_FAULTS] = MORE;
  if (faults.length > 0) throw new GridcastError(faults);
  folders.forEach(refuseBlockedFolder);
}

const YES = (): boolean => true;
const NO = (): boolean => false;

/** All that `checkPlan` needs of an output, without the functions that would keep its scene in memory. */
export function detached(output: Output | OutputSeries): Output | OutputSeries {
  const ownership = ({ file, isOurs }: Pick<Output, 'file' | 'isOurs'>) => ({
    file,
    isOurs: isOurs?.() ? YES : NO,
  });
  if ('file' in output) {
    const { role, namedBy, scene, pattern } = output;
    return { ...ownership(output), role, namedBy, scene, pattern };
  }
  const existing = Array.from(output.existing(), ownership);
  return { ...output, existing: () => existing, hasTag: NO };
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
      yield duplicateOutput({ ...output, file: output.path }, written);
      written.add(output.path);
      for (const { file, isOurs } of output.existing())
        yield lossBy({ file, isOurs, role: output.role, namedBy: 'gridcast' }, read);
      continue;
    }
    yield unfilledPattern(output) ??
      duplicateOutput(output, written) ??
      lossBy(output, read) ??
      folderClash(output, needed);
    // Only outputs that clash share a record, and they are reported under their own names.
    if (output.role !== 'record') written.add(output.file);
  }
}

/** What writing this output would destroy, if anything. */
export function lossBy(output: Output, inputs: FileSet): Fault | undefined {
  const { file, role, namedBy, ifTaken } = output;
  const subject = `the ${nounFor(role)} would replace`;
  const input = inputs.find(file);
  if (input !== undefined) {
    const replaced = role === 'golden' ? 'a file that a scene reads' : `the input ${input}`;
    return { file, code: 'replaces-input', cause: `${subject} ${replaced}`, remedy: remedyFor(role, RENAME) };
  }
  const entry = entryAt(file);
  if (!entry) return undefined;
  if (isObstacle(output))
    return {
      file,
      code: 'not-a-file',
      cause: 'the output is there already, and is not a regular file',
      remedy: remedyFor(role, RENAME),
    };
  if (ifTaken) return { file, code: 'file-exists', cause: 'the file already exists', remedy: ifTaken };
  const golden = namedBy === 'user' && goldenLoss(output, inputs);
  if (golden) return golden;
  // A typo in a sidecar's name could overwrite a scene, since both are JSON.
  if (namedBy === 'user' && !isSidecar(role)) return frameLoss(output);
  const isChosenLink = namedBy === 'gridcast' && !entry.isFile();
  if (!isChosenLink && (isReplaceable(file, role) || output.isOurs?.())) return undefined;
  // These formats cannot say who wrote them, so the file may well be gridcast's.
  if (!isChosenLink && (role === 'video' || isNpy(file)))
    return {
      file,
      code: 'replaces-foreign-file',
      cause: `the ${nounFor(role)} would replace a file that gridcast has no record of writing`,
      remedy: `If an earlier run made it, restore that run's hidden .gridcast-* files, or delete its ${extname(file)} files to have them drawn again. Otherwise move it away, or choose another name for the output.`,
    };
  const written = stampOf(file)?.role;
  const replaced = written
    ? `an image that gridcast wrote as a ${nounFor(written)}`
    : `a ${isChosenLink ? 'link' : 'file'} that gridcast did not write as ${role === 'episode' ? 'an' : 'a'} ${nounFor(role)}`;
  const remedy = remedyFor(role, 'Move it away, or choose another name for the output.');
  return { file, code: 'replaces-foreign-file', cause: `${subject} ${replaced}`, remedy };
}

/** Only a still of the golden's own scene may take its place. */
function goldenLoss({ file, role }: Output, inputs: FileSet): Fault | undefined {
  const target = realPath(file);
  if (!isGolden(target)) return undefined;
  const owner = recordedOwner(target);
  if (role === 'still' && owner && inputs.find(owner.scene) !== undefined) return undefined;
  return {
    file,
    code: 'replaces-golden',
    cause: `the ${nounFor(role)} would replace ${owner ? `the golden of ${owner.scene}` : 'a golden'}`,
    remedy: `${RENAME} gridcast test --update replaces a golden. If this one is no longer wanted, delete it first.`,
  };
}

/** Replacing a frame with any other image would corrupt its sequence. */
function frameLoss({ file, role }: Output): Fault | undefined {
  const target = realPath(file);
  if (stampOf(target)?.role !== 'frame' && !isTableFrame(target)) return undefined;
  return {
    file,
    code: 'replaces-frame',
    cause: `the ${nounFor(role)} would replace a frame of a sequence`,
    remedy: `${RENAME} ${named('resume')} repairs a sequence. If this frame is no longer wanted, delete it first.`,
  };
}

function nounFor(role: Role): string {
  if (role === 'coco') return 'COCO file';
  if (role === 'transforms') return 'transforms file';
  return role.endsWith('diff') ? 'diff image' : role;
}

/** A golden's name is its scene's, and cannot be chosen. */
function remedyFor(role: Role, usual: string): string {
  return role === 'golden' ? 'Move it away, rename the scene, or keep the goldens elsewhere.' : usual;
}

function isObstacle({ file, role, namedBy }: Output): boolean {
  const takesDevice = namedBy === 'user' && (role === 'report' || role === 'diff');
  if (!takesDevice) return statOf(file)?.isFile() === false;
  // A named pipe might block for ever. A shell's own pipe has no real path, and so no entry.
  const entry = entryAt(realPath(file));
  return entry !== undefined && (entry.isDirectory() || entry.isFIFO());
}

/** A name with a place for a number was meant for numbered files. */
function unfilledPattern({ file, namedBy, pattern }: Output): Fault | undefined {
  const typed = namedBy === 'user' ? file : pattern;
  const place = typed && /%\d*d(?![a-z])|##+/.exec(basename(typed))?.[0];
  if (!place) return undefined;
  return {
    file: typed,
    code: 'bad-pattern',
    cause: `this output is a single file, so there is no number to put in place of ${place}`,
    remedy: `Leave ${place} out of the name. turntable and animate number .png frames, and episodes numbers .npz files.`,
  };
}

function duplicateOutput(
  { file, scene }: Pick<Output, 'file' | 'scene'>,
  written: FileSet,
): Fault | undefined {
  const other = written.find(file);
  if (other === undefined) return undefined;
  const alias = other === file ? '' : ` (also named ${other})`;
  return {
    file,
    code: 'output-clash',
    cause: `two ${scene ? 'scenes' : 'outputs'} would be written to this one file${alias}`,
    remedy: scene
      ? `Rename ${scene}, or render it alone with ${named('output')}.`
      : 'Give each output a name of its own.',
  };
}

function folderClash({ file }: Output, folders: ReadonlySet<string>): Fault | undefined {
  if (!folders.has(foldName(realPath(file)))) return undefined;
  return {
    file,
    code: 'output-clash',
    cause: 'this would be both a file and the folder of another output',
    remedy: RENAME,
  };
}
