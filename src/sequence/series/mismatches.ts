// Keeps a series consistent. A mismatch is a file that was made from another scene or with other settings.

import { GridcastError } from '../../base/errors.ts';
import { named } from '../../options/names.ts';
import { readAnyStamp } from '../../outputs/ownership.ts';
import { type FingerprintFields, fieldsOf } from '../fingerprint.ts';
import { isInPart, type Part } from '../frames.ts';
import { claimedStamp, provenStamp } from './flaws.ts';
import { type Numbered, numberedFiles } from './series.ts';

/** A part checks this many of the other parts' files, and as many again spread over the rest of the sequence. */
const OTHER_FILES = 1000;

/**
 * Whether a file was made from the same scene and settings as the run would use, by any version of gridcast. It is
 * undefined if the file does not say.
 */
export function matches(
  { table, fingerprintAt }: Numbered,
  file: string,
  index: number,
): boolean | undefined {
  const planned = fieldsOf(fingerprintAt(index)) as FingerprintFields;
  const claimed = fieldsOf(claimedStamp(file, index, table)?.fingerprint);
  if (claimed?.subject === planned.subject && claimed.layer === planned.layer) return true;
  return claimed && provenStamp(file, index, table) ? false : undefined;
}

/** A sample of the files outside a part. */
export function* otherFiles(
  { names, total }: Numbered,
  part: Part,
): Generator<{ file: string; index: number }> {
  if (part.count === total) return;
  const stride = Math.ceil(total / OTHER_FILES);
  let seen = 0;
  for (const { file, index } of numberedFiles(names, total)) {
    if (index === undefined || isInPart(part, index)) continue;
    if (seen++ < OTHER_FILES || index % stride === 0) yield { file, index };
  }
}

/** Searches the files outside the part. One from version 0.1.0 is `unverifiable`. */
export function findMismatch(
  all: readonly Numbered[],
  own?: Part,
): { mismatch?: string; unverifiable?: string } {
  let unverifiable: string | undefined;
  for (const numbered of all) {
    for (const { file, index } of otherFiles(numbered, own ?? numbered.part)) {
      const isMatch = matches(numbered, file, index);
      if (isMatch === false) return { mismatch: file };
      if (!isMatch && readAnyStamp(file)?.role === numbered.role) unverifiable ??= file;
    }
  }
  return { unverifiable };
}

/** Throws if another part's file does not match, and names the `changes`. Returns a warning if that cannot be determined. */
export function refuseMismatch(all: readonly Numbered[], changes: () => string | undefined): string[] {
  const { mismatch, unverifiable } = findMismatch(all);
  const noun = all[0]?.role;
  if (mismatch) {
    throw new GridcastError({
      file: mismatch,
      code: 'mixed-dataset',
      cause: naming(
        `this ${noun} was made from another scene or other settings, and this part would be mixed with it`,
        changes(),
      ),
      remedy: `Give every part the same scene and settings. To start again, remove the old ${noun}s, choose another folder, or run without ${named('range')} and ${named('shard')}.`,
    });
  }
  return unverifiable
    ? [
        `${unverifiable} is from another version of gridcast, and may not match this part: ${named('verify')} lists such ${noun}s`,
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
    code: 'mixed-dataset',
    cause: `another run has meanwhile written this ${noun} from another scene or other settings, so the folder holds a mixture`,
    remedy: `Run the whole sequence again, or remove the wrong ${noun}s and give every part the same settings.`,
  });
}

/** The first frame of the part that the run may replace with another picture. */
export function replacedFrame(numbered: Numbered): string | undefined {
  const { names, part, total } = numbered;
  let first: string | undefined;
  for (const { file, index } of numberedFiles(names, total)) {
    if (index === undefined || !isInPart(part, index) || (first !== undefined && file > first)) continue;
    if (!matches(numbered, file, index) && readAnyStamp(file)) first = file;
  }
  return first;
}

/** Ends the cause of an error with the changes, if any are known. */
export function naming(cause: string, changes: string | undefined): string {
  return changes === undefined ? cause : `${cause}: ${changes}`;
}
