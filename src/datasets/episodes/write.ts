// Writes or verifies a set's files. Every check that needs no particular episode comes before the first write.

import { readNpzNumber } from '../../formats/npz.ts';
import type { ProducedOutput } from '../../outputs/plan.ts';
import { discard } from '../../outputs/temporary.ts';
import { fieldsOf } from '../../sequence/fingerprint.ts';
import { runCounting } from '../../sequence/frame-files.ts';
import { choosePart, drawingMs } from '../../sequence/frames.ts';
import { frameFile, frameNames, seriesPath } from '../../sequence/series/frame-names.ts';
import {
  type Host,
  refuseConflictingOptions,
  type SequenceResult,
  type SeriesOptions,
  SeriesRun,
} from '../../sequence/series/run.ts';
import { type Numbered, tagOf } from '../../sequence/series/series.ts';
import { sidecarFlaw, verifySeries } from '../../sequence/series/verify.ts';
import { GROUND_TRUTH } from '../layer-kinds.ts';
import { manifestFileFor, manifestOutput, readManifest } from '../manifest.ts';
import { describeChanges, hashed, type Provenance, SCENE, typed } from '../provenance.ts';
import { commandOf, type Flags } from './command.ts';
import { hasOldSeeds, oldSeedsError, refuseReplacing, storedSets, withoutAdditions } from './continuing.ts';
import {
  type EpisodeWork,
  episodeFingerprint,
  episodesJob,
  sceneData,
  setFingerprint,
  setVersion,
} from './job.ts';
import { countLayouts } from './layouts.ts';
import { describedSettings, planMetadata, readMetadata } from './metadata.ts';
import type { EpisodeSet } from './set.ts';

export interface EpisodeOutput extends SeriesOptions {
  readonly output: string;
  readonly count: number;
}

/** How a set was asked for. */
export interface Request {
  readonly file: string;
  readonly flags: Flags;
}

/** The figures are those of the part, where one was chosen. */
export interface EpisodesResult extends Omit<SequenceResult, 'frames'> {
  readonly episodes: number;
  /** How many different layouts they have. Absent if `verify` found a flaw. */
  readonly layouts?: number;
}

/** Progress is counted in frames. */
export async function writeEpisodes(
  set: EpisodeSet,
  { file, flags }: Request,
  options: EpisodeOutput,
  host: Host,
): Promise<EpisodesResult> {
  const { output, count, resume, verify } = options;
  const part = choosePart(count, options, 'episode');
  refuseConflictingOptions(options, false, part.count);
  const { scene } = set.worlds;
  // This throws if the world has too many things to number.
  for (const key of set.extras) GROUND_TRUTH[key].legend?.(scene);
  const names = frameNames(output, count, '.npz', 'episode');
  let work: EpisodeWork = {
    set,
    fingerprint: setFingerprint(set),
    version: setVersion(set),
    names,
    part,
    resume,
  };
  const fingerprintAt = (index: number): string => episodeFingerprint(work, index);
  const series: Numbered = { role: 'episode', names, tag: tagOf(names), total: count, part, fingerprintAt };
  const described = readMetadata(names);
  const found = readManifest(seriesPath(names));
  // A set that was moved here brought its metadata, but not its manifest.
  const recorded =
    described && fieldsOf(found?.fingerprint)?.subject !== described.fingerprint ? undefined : found;
  // An older manifest does not mention --split, and the metadata says that it was not given.
  const before = { ...described?.settings, ...recorded?.settings };

  // If the manifest is this run's own, any other episodes are those that an interrupted run was replacing.
  const isOwnSet = (): boolean => recorded?.fingerprint === fingerprintAt(0);
  const isReplacing = !resume && !verify && part.count === count;
  const stored = isOwnSet() || isReplacing ? [] : storedSets(series);
  work = withoutAdditions(work, stored) ?? work;
  const old = stored.find((each) => hasOldSeeds(work, each));
  // Every seed had the default seed's rules then. The set is still stale if its scene is now drawn differently.
  if (old) work = { ...work, version: setVersion({ ...set, seed: 0 }) };
  const settings = settingsOf(work, flags);
  const changes = (): string | undefined => describeChanges(before, settings);
  const run = new SeriesRun(
    { role: 'episode', numbered: [series], part, inputs: scene.inputs, changes },
    options,
    host,
  );
  if (work.set !== set) {
    run.warn(
      `an earlier version began this set, so none of its episodes records its ${set.additions?.join(' or ')}: to add them, run it whole, without --resume`,
    );
  }
  function result(): EpisodesResult {
    const { frames: episodes, ...others } = run.result;
    // The files are asked, since those that were kept may be from a version with other seeds.
    const seedAt = (at: number): number => readNpzNumber(frameFile(names, part.first + at), 'seed');
    const layouts = others.flaws.length > 0 ? undefined : countLayouts(scene.maze, episodes, seedAt);
    return { episodes, layouts, ...others };
  }

  if (verify) {
    // The command is left out of the check, since other paths and spellings give the same set.
    await run.verify([planMetadata(work, count, described?.command)]);
    return result();
  }
  if (old && (!resume || (await verifySeries(series, () => {})).length > 0)) throw oldSeedsError(work, old);
  if (resume && !isOwnSet()) refuseReplacing(work, stored, before, settings);
  const metadata = planMetadata(work, count, old ? undefined : commandOf(file, count, flags));
  const manifest = manifestOutput(manifestFileFor(seriesPath(names), [names.folder]), () => ({
    settings,
    fingerprint: fingerprintAt(0),
    members: [],
  }));
  await writeFiles(run, work, metadata, manifest);
  return result();
}

function settingsOf(work: EpisodeWork, flags: Flags): Provenance {
  const others = ['--shot', '--pose', '--pitch', '--look-at', '--treat', '--guess', '--level'];
  return {
    [SCENE]: hashed(sceneData(work.set.worlds)),
    ...describedSettings(work),
    ...Object.fromEntries(others.map((flag) => [flag, typed(flags[flag])])),
  };
}

async function writeFiles(
  run: SeriesRun,
  work: EpisodeWork,
  metadata: ProducedOutput,
  manifest: ProducedOutput,
): Promise<void> {
  const { camera, size, rules, extras } = work.set;
  for (const warning of run.check([metadata, manifest])) run.warn(warning);
  // If the run is interrupted, missing metadata is better than wrong metadata.
  if (sidecarFlaw(metadata) === 'stale') discard(metadata.file);
  run.clean();
  if (sidecarFlaw(manifest)) await run.executor.write([manifest]);

  const framesEach = rules.steps + 1;
  const items = {
    count: work.part.count,
    itemMs: framesEach * (1 + extras.length) * drawingMs(camera, size),
    framesEach,
    makesScenes: work.set.worlds.vary,
  };
  const tally = await run.timed([...run.outputs, metadata], (job) =>
    runCounting(episodesJob, work, items, job),
  );
  run.confirm();
  await run.executor.write([metadata]);
  run.report(tally, size, { framesEach, also: metadata.file });
}
