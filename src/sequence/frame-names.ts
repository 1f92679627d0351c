import { basename, dirname, join, normalize } from 'node:path';
import { GridcastError } from '../errors.ts';
import { isFolder, namesFolder } from '../files/folder.ts';
import { foldName } from '../files/names.ts';

/** Frame 7 is `prefix`, 7 padded to `digits`, and `suffix`, in `folder`. */
export interface FrameNames {
  readonly folder: string;
  readonly prefix: string;
  readonly digits: number;
  readonly suffix: string;
}

const DEFAULT_DIGITS = 4;
const PRINTF_NUMBER = /%(\d{0,2})d/g;
const HASH_NUMBER = /#+/g;

/** The names that a folder or a pattern gives to `count` frames. They sort in order. */
export function frameNames(output: string, count: number, extension = '.png'): FrameNames {
  const needed = String(count - 1).length;
  const ample = Math.max(DEFAULT_DIGITS, needed);
  const name = basename(output);
  const refuse = (cause: string): GridcastError =>
    new GridcastError({
      file: output,
      cause,
      remedy: `Name a folder, or a pattern such as frame_%0${ample}d${extension} or frame_${'#'.repeat(ample)}${extension}.`,
    });

  if (output === '-') throw refuse('a sequence cannot go to standard output');
  if (namesFolder(output, extension)) {
    if (/%\d*d|##/.test(name) && !isFolder(output))
      throw refuse(`the pattern does not end with ${extension}`);
    return { folder: normalize(output), prefix: 'frame_', digits: ample, suffix: extension };
  }

  const printf = [...name.matchAll(PRINTF_NUMBER)];
  const [number, another] = printf.length > 0 ? printf : name.matchAll(HASH_NUMBER);
  if (!number) throw refuse('the file name has no place for the frame number');
  if (another) throw refuse('the file name has more than one place for the frame number');
  const digits = printf.length > 0 ? Number(number[1]) || 1 : number[0].length;
  if (digits < needed) {
    throw refuse(`${count} frames need ${needed} digits to sort in order, and ${number[0]} gives ${digits}`);
  }
  return {
    folder: normalize(dirname(output)),
    prefix: name.slice(0, number.index),
    digits,
    suffix: name.slice(number.index + number[0].length),
  };
}

export function frameFile({ folder, prefix, digits, suffix }: FrameNames, index: number): string {
  return join(folder, prefix + String(index).padStart(digits, '0') + suffix);
}

/** The number of the frame that has this file name, where case is ignored. */
export function frameIndex({ prefix, digits, suffix }: FrameNames, name: string): number | undefined {
  const folded = foldName(name);
  const before = foldName(prefix);
  const number = folded.slice(before.length, before.length + digits);
  const matches =
    number.length === digits && /^\d+$/.test(number) && folded === before + number + foldName(suffix);
  return matches ? Number(number) : undefined;
}
