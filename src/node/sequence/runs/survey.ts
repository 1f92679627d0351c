// What an output folder holds before a run. All of this goes by the folder's names, one at a time, so
// an empty folder costs nothing, and a full one no memory.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Fault, GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import { counted } from '../../../core/words.ts';
import { isFolder } from '../../files/folder.ts';
import { attempt, entryAt, FileSet } from '../../files/identity.ts';
import { readFileStart } from '../../files/read.ts';
import { explainingFailure } from '../../files/system-error.ts';
import { tagIn } from '../../files/temporary.ts';
import { namesIn } from '../../files/walk.ts';
import { lossBy, MOST_CLASHES } from '../../outputs/clashes.ts';
import { digitsReader, type FrameNames } from '../frame-names.ts';
import { readLayerStamp } from '../layers.ts';
import { isInPart, type Part } from '../part.ts';
import { partsOf } from './fingerprint.ts';
import type { Series } from './series.ts';

/** Files that are named like a sequence's frames, and are none of them: those of a longer one, mostly. */
export interface Extras {
  readonly count: number;
  /** The path of the first in order, and the name of the last. */
  readonly first: string;
  readonly last: string;
}

export interface Survey {
  readonly extras?: Extras;
  /** Other runs' temporaries for the part's frames, which a kill may have left. */
  readonly temporaries: readonly string[];
}

function entriesOf({ folder }: FrameNames): Iterable<string> {
  return isFolder(folder) ? namesIn(folder) : [];
}

function isExtra(digits: string, names: FrameNames, total: number): boolean {
  return digits.length !== names.digits || Number(digits) >= total;
}

/** Whether a frame was written under another number, as shot10007.png is frame 7 of shot1%04d.png. */
function isRenumbered(file: string, digits: string): boolean {
  const index = partsOf(readLayerStamp(file)?.fingerprint)?.index;
  return index !== undefined && index !== Number(digits);
}

/** `onFrame` hears of each file that has the name of one of the sequence's frames. */
export function survey(
  { names, tag }: Series,
  total: number,
  part: Part,
  onFrame?: (file: string, index: number) => void,
): Survey {
  const digitsOf = digitsReader(names);
  const temporaries: string[] = [];
  let [count, first, last] = [0, '', ''];
  for (const name of entriesOf(names)) {
    const digits = digitsOf(name);
    if (digits === undefined) {
      const found = tagIn(name);
      if (found?.startsWith(tag) && (part.count === total || isInPart(part, Number(found.slice(tag.length)))))
        temporaries.push(join(names.folder, name));
    } else if (isExtra(digits, names, total)) {
      if (!digits.startsWith('0') && isRenumbered(join(names.folder, name), digits)) continue;
      if (count++ === 0 || name < first) first = name;
      if (name > last) last = name;
    } else {
      onFrame?.(join(names.folder, name), Number(digits));
    }
  }
  return { temporaries, extras: count > 0 ? { count, first: join(names.folder, first), last } : undefined };
}

/** A survey that refuses where a frame would replace an input, or a file that gridcast did not write. */
export function surveyToWrite(series: Series, total: number, part: Part, inputs: readonly string[]): Survey {
  const read = new FileSet(inputs);
  const faults: Fault[] = [];
  const found = survey(series, total, part, (file, index) => {
    if (!isInPart(part, index)) return;
    const fault = lossBy({ file, namedBy: 'gridcast', replaces: { test: isReplaceable } }, read);
    if (fault && faults.push(fault) === MOST_CLASHES) throw new GridcastError(faults);
  });
  if (faults.length > 0) throw new GridcastError(faults);
  return found;
}

/** Enough to hold any stamp. */
const START_BYTES = 256;
/** The first letters of a PNG and of a .npy file. */
const MAGICS = ['\x89PNG', '\x93NUMPY'];
/** No picture or array is this short. */
const STUMP_BYTES = 60;

/** A frame may have lost its stamp to a power cut or a bad copy. It counts if part is left, or nothing of worth. */
function isReplaceable(file: string): boolean {
  if (readLayerStamp(file)) return true;
  const start = attempt(() => readFileStart(file, START_BYTES))?.toString('latin1');
  if (start === undefined) return false;
  if (start.length > 0 && !MAGICS.some((magic) => start.startsWith(magic.slice(0, start.length))))
    return false;
  return start.length < STUMP_BYTES || /(grID|\} # )gridcast frame/.test(start);
}

/** Removes the extras that gridcast wrote as frames under these names, and counts them. */
export function removeExtras({ names }: Series, total: number, inputs: readonly string[]): number {
  const digitsOf = digitsReader(names);
  const read = new FileSet(inputs);
  // A frame of version 0.1.0 does not hold its number. 10007 is its own only if the count came by way of 09999.
  const countedWidths = Array.from(String(LIMITS.sequenceFrames), (_, nines) => nines + 1).filter((width) =>
    entryAt(join(names.folder, names.prefix + '0'.padEnd(width, '9') + names.suffix)),
  );
  let removed = 0;
  for (const name of entriesOf(names)) {
    const digits = digitsOf(name);
    if (digits === undefined || !isExtra(digits, names, total)) continue;
    const file = join(names.folder, name);
    const stamp = entryAt(file)?.isFile() ? readLayerStamp(file) : undefined;
    const index = partsOf(stamp?.fingerprint)?.index;
    const hasOwnNumber =
      index === undefined
        ? digits.startsWith('0') || countedWidths.includes(digits.length)
        : index === Number(digits);
    const isOurs = name === names.prefix + digits + names.suffix && stamp?.role === 'frame' && hasOwnNumber;
    if (!isOurs || read.find(file)) continue;
    explainingFailure(file, 'write', () => rmSync(file, { force: true }));
    removed++;
  }
  return removed;
}

export function describeExtras({ count, first, last }: Extras): string {
  return count === 1 ? first : `${first} to ${last} (${counted(count, 'file')})`;
}
