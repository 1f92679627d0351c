// Writes or verifies a set's files. Every check that needs no particular episode comes before the first write.

import { availableParallelism } from 'node:os';
import { labelsOf } from '../../core/level/labels.ts';
import { counted, dimensions, grouped } from '../../core/words.ts';
import { Executor } from '../outputs/executor.ts';
import { checkPlan, type ProducedOutput } from '../outputs/plan.ts';
import { discard } from '../outputs/temporary.ts';
import { readRecord, recordFileFor, recordOutput } from '../sequence/datasets/record.ts';
import {
  describeChanges,
  hashed,
  naming,
  SCENE,
  type Settings,
  typed,
} from '../sequence/datasets/settings.ts';
import { fieldsOf } from '../sequence/fingerprint.ts';
import { choosePart } from '../sequence/frames.ts';
import { formatWork, type Host, type OutputOptions, refuseConflictingOptions } from '../sequence/sequence.ts';
import { cleanExtras, refuseExtras } from '../sequence/series/extras.ts';
import { describeFiles, frameNames, seriesPath } from '../sequence/series/frame-names.ts';
import { refuseLateMismatch, refuseMismatch } from '../sequence/series/mismatches.ts';
import { type Numbered, seriesOutput, tagOf } from '../sequence/series/series.ts';
import {
  confirmSeries,
  isStale,
  sidecarFlaw,
  verifySeries,
  verifySidecar,
} from '../sequence/series/verify.ts';
import { runJob } from '../threads/pool.ts';
import { commandOf, type Flags } from './command.ts';
import { hasOldSeeds, oldSeedsError, refuseReplacing, storedSets } from './continuing.ts';
import { describedSettings, describeSet, readDescription } from './description.ts';
import {
  type EpisodeWork,
  episodeFingerprint,
  episodesJob,
  sceneData,
  setFingerprint,
  setVersion,
} from './job.ts';
import type { EpisodeSet } from './set.ts';

export interface EpisodeOutput
  extends Pick<
    OutputOptions,
    'output' | 'jobs' | 'range' | 'shard' | 'resume' | 'verify' | 'clean' | 'onProgress'
  > {
  readonly count: number;
}

/** How a set was asked for. */
export interface Request {
  readonly file: string;
  readonly flags: Flags;
}

interface Run {
  readonly work: EpisodeWork;
  readonly series: Numbered;
  readonly description: ProducedOutput;
  /** The run's settings, and those of the set that is there. */
  readonly settings: Settings;
  readonly before?: Settings;
}

/** Returns the number of episodes in the part, and what `verify` found. Progress is counted in frames. */
export async function writeEpisodes(
  set: EpisodeSet,
  { file, flags }: Request,
  options: EpisodeOutput,
  host: Host,
): Promise<{ episodes: number; flaws: string[] }> {
  const { output, count, resume, verify } = options;
  const part = choosePart(count, options, 'episode');
  refuseConflictingOptions(options, false, part.count);
  // This throws if the world has more labels than fit in 16 bits.
  if (set.extras.includes('labels')) labelsOf(set.worlds.scene);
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
  const described = readDescription(names);
  const record = readRecord(seriesPath(names));
  // A set that was moved here brought its description, but not its record.
  const recorded =
    described && fieldsOf(record?.fingerprint)?.subject !== described.fingerprint ? undefined : record;
  const before = recorded?.settings ?? described?.settings;

  // If the record is this run's own, any other episodes are those that an interrupted run was replacing.
  const isOwnSet = recorded?.fingerprint === fingerprintAt(0);
  const isReplacing = !resume && !verify && part.count === count;
  const stored = isOwnSet || isReplacing ? [] : storedSets(series);
  const old = stored.find((each) => hasOldSeeds(work, each));
  if (old) work = { ...work, version: old.renderer };
  const settings = settingsOf(work, flags);

  if (verify) {
    // The command is left out of the check, since other paths and spellings give the same set.
    const description = describeSet(work, count, described?.command);
    const flaws = [...(await verifySeries(series, () => {})), ...verifySidecar(description)];
    const changes = flaws.some(isStale) && describeChanges(before, settings);
    if (changes) host.say?.(naming('the files were made with other settings', changes));
    return { episodes: part.count, flaws };
  }
  if (old && (!resume || (await verifySeries(series, () => {})).length > 0)) throw oldSeedsError(work, old);
  if (resume) refuseReplacing(work, stored, before, settings);
  const description = describeSet(work, count, old ? undefined : commandOf(file, count, flags));
  await writeFiles({ work, series, description, settings, before }, options, host);
  return { episodes: part.count, flaws: [] };
}

function settingsOf(work: EpisodeWork, flags: Flags): Settings {
  const others = ['--shot', '--pose', '--pitch', '--look-at', '--treat', '--guess', '--level'];
  return {
    [SCENE]: hashed(sceneData(work.set.worlds)),
    ...describedSettings(work),
    ...Object.fromEntries(others.map((flag) => [flag, typed(flags[flag])])),
  };
}

async function writeFiles(
  { work, series, description, settings, before }: Run,
  options: EpisodeOutput,
  host: Host,
): Promise<void> {
  const { set, names, part } = work;
  const { inputs } = set.worlds.scene;
  const { say = () => {} } = host;
  const record = recordOutput(recordFileFor(seriesPath(names), [names.folder]), () => ({
    settings,
    fingerprint: series.fingerprintAt(0),
    members: [],
  }));
  const outputs = [seriesOutput(series), description];
  checkPlan({ outputs: [...outputs, record], inputs });
  if (!options.clean) refuseExtras([series]);
  for (const warning of refuseMismatch([series], () => describeChanges(before, settings))) say(warning);
  // If the run is interrupted, a missing description is better than a wrong one.
  if (sidecarFlaw(description) === 'stale') discard(description.file);
  if (options.clean) {
    const { summary, warnings } = cleanExtras([series], inputs);
    for (const message of [summary ?? [], warnings].flat()) say(message);
  }

  const executor = new Executor(host.guard);
  if (sidecarFlaw(record)) await executor.write([record]);
  const { jobs: threads = availableParallelism(), onProgress } = options;
  const frames = set.rules.steps + 1;
  let [bytes, kept, done] = [0, 0, 0];
  const report = (): void => onProgress?.({ step: 'files', done: done * frames, total: part.count * frames });
  function onResult(size: number): void {
    bytes += size;
    if (size === 0) kept++;
    done++;
    report();
  }
  const start = process.uptime();
  await executor.run(outputs, (signal) => {
    report();
    return runJob(episodesJob, work, {
      count: part.count,
      itemMs: episodeMs(set),
      threads,
      signal,
      onResult,
    });
  });
  const seconds = process.uptime() - start;
  confirmSeries(series);
  refuseLateMismatch([series]);
  await executor.write([description]);

  if (part.count === 0) return say('wrote no episodes: this shard has none');
  const written = part.count - kept;
  const files = `${describeFiles(names, part)}, and ${description.file}`;
  if (written === 0) return say(`kept ${counted(kept, 'episode')}, ${files}`);
  const andKept = kept > 0 ? ` and kept ${grouped(kept)}` : '';
  const figures = `${dimensions(set.size)}, ${formatWork(written * frames, bytes, seconds)}`;
  say(`wrote ${counted(written, 'episode')} of ${counted(frames, 'frame')}${andKept}, ${files} (${figures})`);
}

const [WORLD_MS, FRAME_MS, PIXELS_PER_MS] = [3, 0.05, 100_000];

/** A rough cost of one episode, on one core. */
function episodeMs({ worlds, rules, camera, size, extras }: EpisodeSet): number {
  const { samples = 1 } = camera;
  const rays = Math.max(camera.width * camera.height * samples * samples, size.width * size.height);
  const cells = worlds.scene.grid.cells.length;
  return (
    WORLD_MS +
    (10 * cells) / PIXELS_PER_MS +
    (rules.steps + 1) * (FRAME_MS + (rays * (1 + extras.length)) / PIXELS_PER_MS)
  );
}
