import { basename, dirname, join, normalize } from 'node:path';
import { GridcastError } from '../../base/errors.ts';
import { foldName } from '../../base/file-names.ts';
import { isFolder, namesFolder } from '../../io/folder.ts';
import { named } from '../../options/names.ts';
import { SCENE_MARK } from '../../outputs/destination.ts';
import type { Part } from '../frames.ts';

/** Frame 7 is `prefix`, 7 padded to `digits`, and `suffix`, in `folder`. */
export interface FrameNames {
  readonly folder: string;
  readonly prefix: string;
  readonly digits: number;
  readonly suffix: string;
  /** Whether gridcast chose `digits`, which then grows with the length of the sequence. */
  readonly grows: boolean;
}

const DEFAULT_DIGITS = 4;
const PRINTF_NUMBER = /%(\d{0,2})d/g;
const HASH_NUMBER = /#+/g;

const otherTypes = (): string =>
  `For a video, end it with .gif, .apng, .mp4 or .webm. For .npy depths, use ${named('depth')}.`;

/** The names that a folder or a pattern gives to `count` frames. They sort in order. */
export function frameNames(output: string, count: number, extension = '.png', noun = 'frame'): FrameNames {
  const needed = String(count - 1).length;
  const suggested = Math.max(DEFAULT_DIGITS, needed);
  const name = basename(output);
  const refusal = (cause: string): GridcastError =>
    new GridcastError({
      file: output,
      code: 'bad-pattern',
      cause,
      remedy: `Name ${extension === '.npy' ? '' : 'a folder, or '}a pattern such as ${noun}_%0${suggested}d${extension} or ${noun}_${'#'.repeat(suggested)}${extension}.`,
    });

  if (output === '-') throw refusal('numbered files cannot go to standard output');
  if (namesFolder(output, extension, otherTypes())) {
    if (/%\d*d|##/.test(name) && !isFolder(output))
      throw refusal(`the pattern does not end with ${extension}`);
    return {
      folder: normalize(output),
      prefix: `${noun}_`,
      digits: suggested,
      suffix: extension,
      grows: true,
    };
  }

  const printf = [...name.matchAll(PRINTF_NUMBER)];
  const [number, another] = printf.length > 0 ? printf : name.matchAll(HASH_NUMBER);
  if (!number) throw refusal(`the file name has no place for the ${noun} number`);
  if (another) throw refusal(`the file name has more than one place for the ${noun} number`);
  const digits = printf.length > 0 ? Number(number[1]) || 1 : number[0].length;
  if (digits < needed) {
    throw refusal(
      `${count} ${noun}s need ${needed} digits to sort in order, and ${number[0]} gives ${digits}`,
    );
  }
  return {
    folder: normalize(dirname(output)),
    prefix: name.slice(0, number.index),
    digits,
    suffix: name.slice(number.index + number[0].length),
    grows: false,
  };
}

/** Names with the scene's name put in. That comes after the pattern is read, since a name may hold % or #. */
export function filledNames(names: FrameNames, fill: (path: string) => string): FrameNames {
  const { folder, prefix, suffix } = names;
  if (fill(suffix) !== suffix) {
    throw new GridcastError({
      file: framePattern(names),
      code: 'bad-pattern',
      cause: `${SCENE_MARK} may hold folders, so it cannot follow the frame number`,
      remedy: `Put ${SCENE_MARK} before the number.`,
    });
  }
  const filled = fill(prefix);
  const start = filled.lastIndexOf('/') + 1;
  return { ...names, folder: join(fill(folder), filled.slice(0, start)), prefix: filled.slice(start) };
}

export function frameFile({ folder, prefix, digits, suffix }: FrameNames, index: number): string {
  return join(folder, prefix + String(index).padStart(digits, '0') + suffix);
}

/** A part's first and last file, for a message. */
export function describeFiles(names: FrameNames, { first, count }: Part): string {
  return frameFile(names, first) + (count === 1 ? '' : ` to ${frameFile(names, first + count - 1)}`);
}

/** The names as a printf pattern, such as frames/frame_%04d.png. */
export function framePattern({ folder, prefix, digits, suffix }: FrameNames): string {
  return join(folder, `${prefix}%0${digits}d${suffix}`);
}

/** One path that stands for a series. Where gridcast chose the digits, it stays the same as they grow. */
export function seriesPath({ folder, prefix, digits, suffix, grows }: FrameNames): string {
  return join(folder, prefix + '#'.repeat(grows ? DEFAULT_DIGITS : digits) + suffix);
}

/**
 * Makes a function that extracts the frame number from a file name, or returns undefined if the name does not match.
 * A pattern has a fixed width, so shot10000.png does not match shot%04d.png. Case is ignored.
 */
export function digitsReader(names: FrameNames): (name: string) => string | undefined {
  const [prefix, suffix] = [names.prefix, names.suffix].map(foldName);
  const number = new RegExp(names.grows ? `^\\d{${DEFAULT_DIGITS},}$` : `^\\d{${names.digits}}$`);
  return (name) => {
    const folded = foldName(name);
    const digits = folded.slice(prefix.length, -suffix.length);
    return folded.startsWith(prefix) && folded.endsWith(suffix) && number.test(digits) ? digits : undefined;
  };
}

/** Whether a file of one pattern could be mistaken for a file of the other, if they shared a folder. */
export function namesOverlap(one: FrameNames, other: FrameNames, count: number): boolean {
  const reaches = (from: FrameNames, to: FrameNames): boolean =>
    [0, count - 1].some((index) => digitsReader(to)(basename(frameFile(from, index))) !== undefined);
  // No file name holds a slash, so it can stand for any digit.
  const [a, b] = [one, other].map(({ prefix, digits, suffix }) =>
    foldName(prefix + '/'.repeat(digits) + suffix),
  );
  const canAgree =
    a.length === b.length &&
    a.split('').every((letter, at) => letter === b[at] || /^(\/\d|\d\/)$/.test(letter + b[at]));
  return canAgree || reaches(one, other) || reaches(other, one);
}
