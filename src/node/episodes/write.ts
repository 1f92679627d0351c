// Writes or verifies a set's files. Every check that needs no particular episode comes before the first write.

import { availableParallelism } from 'node:os';
import { labelsOf } from '../../core/level/labels.ts';
import { counted, dimensions, grouped } from '../../core/words.ts';
import { Executor } from '../outputs/executor.ts';
import { checkPlan, type ProducedOutput } from '../outputs/plan.ts';
import { discard } from '../outputs/temporary.ts';
import { choosePart } from '../sequence/frames.ts';
import { formatWork, type Host, type OutputOptions, refuseConflictingOptions } from '../sequence/sequence.ts';
import { cleanExtras, refuseExtras } from '../sequence/series/extras.ts';
import { describeFiles, frameNames } from '../sequence/series/frame-names.ts';
import { refuseLateMismatch, refuseMismatch } from '../sequence/series/mismatches.ts';
import { type Numbered, seriesOutput, tagOf } from '../sequence/series/series.ts';
import { confirmSeries, verifySeries, verifySidecar } from '../sequence/series/verify.ts';
import { runJob } from '../threads/pool.ts';
import { describeSet } from './description.ts';
import { type EpisodeWork, episodeFingerprint, episodesJob, setFingerprint } from './job.ts';
import type { EpisodeSet } from './set.ts';

export interface EpisodeOutput
  extends Pick<
    OutputOptions,
    'output' | 'jobs' | 'range' | 'shard' | 'resume' | 'verify' | 'clean' | 'onProgress'
  > {
  readonly count: number;
}

interface Run {
  readonly work: EpisodeWork;
  readonly series: Numbered;
  readonly description: ProducedOutput;
}

/** Returns the number of episodes in the part, and what `verify` found. Progress is counted in frames. */
export async function writeEpisodes(
  set: EpisodeSet,
  options: EpisodeOutput,
  host: Host,
): Promise<{ episodes: number; flaws: string[] }> {
  const { output, count, resume, verify } = options;
  const part = choosePart(count, options, 'episode');
  refuseConflictingOptions(options, false, part.count);
  // This throws if the world has more labels than fit in 16 bits.
  if (set.extras.includes('labels')) labelsOf(set.worlds.scene);
  const names = frameNames(output, count, '.npz', 'episode');
  const work = { set, fingerprint: setFingerprint(set), names, part, resume };
  const fingerprintAt = (index: number): string => episodeFingerprint(work.fingerprint, index);
  const series: Numbered = { role: 'episode', names, tag: tagOf(names), total: count, part, fingerprintAt };
  const description = describeSet(work, count);
  if (!verify) await writeFiles({ work, series, description }, options, host);
  const flaws = verify ? [...(await verifySeries(series, () => {})), ...verifySidecar(description)] : [];
  return { episodes: part.count, flaws };
}

async function writeFiles(
  { work, series, description }: Run,
  options: EpisodeOutput,
  host: Host,
): Promise<void> {
  const { set, names, part } = work;
  const { inputs } = set.worlds.scene;
  const { say = () => {} } = host;
  const outputs = [seriesOutput(series), description];
  checkPlan({ outputs, inputs });
  if (!options.clean) refuseExtras([series]);
  for (const warning of refuseMismatch([series])) say(warning);
  // If the run is interrupted, a missing description is better than a wrong one.
  if (verifySidecar(description).some((flaw) => flaw.startsWith('stale'))) discard(description.file);
  if (options.clean) {
    const { summary, warnings } = cleanExtras([series], inputs);
    for (const message of [summary ?? [], warnings].flat()) say(message);
  }

  const executor = new Executor(host.guard);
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
