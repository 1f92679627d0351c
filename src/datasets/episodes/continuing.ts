// What a run may do to the episodes that are already in its folder. --resume continues a set, and never replaces it.

import { GridcastError } from '../../base/errors.ts';
import { readAnyStamp } from '../../outputs/ownership.ts';
import { drawingChangesSince } from '../../render/revisions.ts';
import { type FingerprintFields, fieldsOf } from '../../sequence/fingerprint.ts';
import { indicesOf } from '../../sequence/frames.ts';
import { frameFile } from '../../sequence/series/frame-names.ts';
import { naming, otherFiles } from '../../sequence/series/mismatches.ts';
import type { Numbered } from '../../sequence/series/series.ts';
import { describeChanges, type Provenance } from '../provenance.ts';
import { type EpisodeWork, setFingerprint, VERSION_0_2_0 } from './job.ts';
import { additionsOf } from './set.ts';

export type StoredSet = FingerprintFields & { readonly file: string };

/** A file of each set that the folder holds. It has several after an interrupted run with other settings. */
export function storedSets(series: Numbered): StoredSet[] {
  const { names, part } = series;
  const sets = new Map<string, StoredSet>();
  function look(file: string): void {
    const fields = fieldsOf(readAnyStamp(file)?.fingerprint);
    if (fields && !sets.has(fields.subject + fields.renderer))
      sets.set(fields.subject + fields.renderer, { ...fields, file });
  }
  for (const index of indicesOf(part)) look(frameFile(names, index));
  for (const { file } of otherFiles(series, part)) look(file);
  return [...sets.values()];
}

/** The run without its additions, if the stored episodes are its own but for those. Then none of the set has them. */
export function withoutAdditions(work: EpisodeWork, stored: readonly StoredSet[]): EpisodeWork | undefined {
  const set = { ...work.set, additions: undefined };
  const fingerprint = setFingerprint(set);
  const holds = (sought: string): boolean => stored.some(({ subject }) => subject === sought);
  return holds(fingerprint) && !holds(work.fingerprint) ? { ...work, set, fingerprint } : undefined;
}

/** Whether version 0.2.0 made this set with these settings, where they now give other episodes. */
export function hasOldSeeds({ set, fingerprint }: EpisodeWork, { subject, renderer }: StoredSet): boolean {
  return set.seed !== 0 && subject === fingerprint && renderer === VERSION_0_2_0;
}

export function oldSeedsError({ set }: EpisodeWork, { file }: StoredSet): GridcastError {
  return new GridcastError({
    file,
    code: 'old-episodes',
    cause: `gridcast 0.2.0 made this set, and --seed ${set.seed} now gives other episodes, so none can be added or repaired`,
    remedy:
      'Keep it, and write more episodes as another set with another --seed. Or replace it: run it whole, without --resume.',
  });
}

/** Throws unless the stored episodes are the run's own, or lack only arrays that the run adds. */
export function refuseReplacing(
  { set, fingerprint }: EpisodeWork,
  stored: readonly StoredSet[],
  before: Provenance | undefined,
  now: Provenance,
): void {
  const others = stored.filter(({ subject }) => subject !== fingerprint);
  if (others.length === 0) return;
  const had = before?.['--with']?.split(',') ?? [];
  const extras = set.extras.filter((extra) => had.includes(extra));
  const withoutAdded = [additionsOf({ ...set, extras }), undefined].map((additions) =>
    setFingerprint({ ...set, extras, additions }),
  );
  const other = others.find(({ subject }) => !withoutAdded.includes(subject));
  if (!other) return;
  const changes = describeChanges(before, now);
  // The fingerprint covers what was read, and 0.2.0 read some files differently.
  const mayBeOld = !changes && other.renderer === VERSION_0_2_0;
  const updates = mayBeOld ? drawingChangesSince('0.2.0', set.worlds.scene).join('; ') : '';
  const cause = '--resume continues a set, and this episode was made from another scene or other settings';
  throw new GridcastError({
    file: other.file,
    code: 'mixed-dataset',
    cause: updates ? `${cause}, or by an older gridcast: ${updates}` : naming(cause, changes),
    remedy:
      'Give the scene and settings that it was made with. Or replace the set: run it whole, with --clean in place of --resume.',
  });
}
