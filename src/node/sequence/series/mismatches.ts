// Keeps parts consistent. A mismatch is a file of another part that was made from another scene or with other
// settings.

import { GridcastError } from '../../../core/errors.ts';
import { readAnyStamp } from '../../outputs/ownership.ts';
import { type FingerprintFields, fieldsOf } from '../fingerprint.ts';
import { isInPart, type Part } from '../frames.ts';
import { type Numbered, numberedFiles } from './series.ts';

/** A part checks this many of the other parts' files, and as many again spread over the rest of the sequence. */
const OTHER_FILES = 1000;

/** Searches the files outside the part. One from another version of gridcast may be `unverifiable`. */
export function findMismatch(
  all: readonly Numbered[],
  own?: Part,
): { mismatch?: string; unverifiable?: string } {
  let unverifiable: string | undefined;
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
      unverifiable ??= file;
    }
  }
  return { unverifiable };
}

/** Throws if another part's file does not match. Returns a warning if that cannot be determined. */
export function refuseMismatch(all: readonly Numbered[]): string[] {
  const { mismatch, unverifiable } = findMismatch(all);
  const noun = all[0]?.role;
  if (mismatch) {
    throw new GridcastError({
      file: mismatch,
      cause: `this ${noun} was made from another scene or other settings, and this part would be mixed with it`,
      remedy: `Give every part the same scene and settings. To start again, remove the old ${noun}s, choose another folder, or run without --range and --shard.`,
    });
  }
  return unverifiable
    ? [
        `${unverifiable} is from another version of gridcast, and may not match this part: --verify lists such ${noun}s`,
      ]
    : [];
}

/** Parts that start at the same time cannot see each other's files yet, so each checks again when it finishes. */
export function refuseLateMismatch(all: readonly Numbered[]): void {
  const { mismatch } = findMismatch(all);
  if (!mismatch) return;
  const noun = all[0].role;
  throw new GridcastError({
    file: mismatch,
    cause: `another run has meanwhile written this ${noun} from another scene or other settings, so the folder holds a mixture`,
    remedy: `Run the whole sequence with --resume, or remove the wrong ${noun}s and give every part the same settings.`,
  });
}
