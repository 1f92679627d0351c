// A mismatch is a file among a series' own names that was made from another scene or other flags.

import { GridcastError } from '../../../core/errors.ts';
import { readAnyStamp } from '../../outputs/ownership.ts';
import { type FingerprintFields, fieldsOf } from '../fingerprint.ts';
import { isInPart, type Part } from '../frames.ts';
import { type Numbered, numberedFiles } from './series.ts';

/** A part reads about this many of the other parts' files, however many there are. */
const OTHER_FILES = 1000;

/** Among the files outside the part: a mismatch, and one of another version, which cannot be judged. */
export function findMismatch(
  all: readonly Numbered[],
  own?: Part,
): { mismatch?: string; unverifiable?: string } {
  const found: { mismatch?: string; unverifiable?: string } = {};
  for (const { role, names, total, part, fingerprintAt } of all) {
    if ((own ?? part).count === total) continue;
    const stride = Math.ceil(total / OTHER_FILES);
    let seen = 0;
    for (const { file, index } of numberedFiles(names, total)) {
      if (index === undefined || isInPart(own ?? part, index)) continue;
      if (seen++ >= OTHER_FILES && index % stride !== 0) continue;
      const stamp = readAnyStamp(file);
      if (stamp?.role !== role) continue;
      const stamped = fieldsOf(stamp.fingerprint);
      const planned = fieldsOf(fingerprintAt(index)) as FingerprintFields;
      if (stamped?.subject === planned.subject && stamped.layer === planned.layer) continue;
      if (stamped?.renderer === planned.renderer) return { mismatch: file };
      found.unverifiable ??= file;
    }
  }
  return found;
}

/** Refuses a part that would be mixed with strangers. Gives a warning where it cannot tell. */
export function refuseMismatch(all: readonly Numbered[]): string[] {
  const { mismatch, unverifiable } = findMismatch(all);
  const noun = all[0]?.role;
  if (mismatch) {
    throw new GridcastError({
      file: mismatch,
      cause: `this ${noun} was made from another scene or other flags, and this part would be mixed with it`,
      remedy: `Give every part the same scene and flags. To start again, remove the old ${noun}s, choose another folder, or run without --range and --shard.`,
    });
  }
  return unverifiable
    ? [
        `${unverifiable} is from another version of gridcast, and may not match this part: --verify lists such ${noun}s`,
      ]
    : [];
}

/** Parts that start together find nothing of each other, so each looks again at its end. */
export function refuseLateMismatch(all: readonly Numbered[]): void {
  const { mismatch } = findMismatch(all);
  if (!mismatch) return;
  const noun = all[0].role;
  throw new GridcastError({
    file: mismatch,
    cause: `another run has meanwhile written this ${noun} from another scene or other flags, so the folder holds a mixture`,
    remedy: `Run the whole sequence with --resume, or remove the wrong ${noun}s and give every part the same command.`,
  });
}
