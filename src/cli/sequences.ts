// Joins any pose source to any output. Every refusal comes before the first write.

import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import { GridcastError } from '../core/errors.ts';
import { levelOf } from '../core/level/level.ts';
import { type PoseSource, refuseBadPoses } from '../core/poses/source.ts';
import { scaledSize } from '../core/render/layers.ts';
import type { Scene } from '../core/scene/scene.ts';
import { counted, grouped } from '../core/words.ts';
import { refuseTerminal } from '../node/files/descriptor.ts';
import { makeFolder } from '../node/files/folder.ts';
import { discard } from '../node/files/temporary.ts';
import { writeShared } from '../node/files/write.ts';
import { refuseClashes } from '../node/outputs/clashes.ts';
import { type PlannedLayer, planLayers } from '../node/sequence/datasets/plan.ts';
import { type FileOf, sidecars } from '../node/sequence/datasets/sidecars.ts';
import { gifTiming } from '../node/sequence/films/gif-timing.ts';
import { type FilmKind, filmKind } from '../node/sequence/films/kind.ts';
import { frameFile } from '../node/sequence/frame-names.ts';
import { choosePart, indicesOf, type Part } from '../node/sequence/part.ts';
import { findStrangers, refuseLateStrangers, refuseMixture } from '../node/sequence/runs/mixture.ts';
import { inspectFolders, type RunFiles } from '../node/sequence/runs/prepare.ts';
import { planSeries } from '../node/sequence/runs/series.ts';
import { describeExtras } from '../node/sequence/runs/survey.ts';
import { verifySeries, verifySidecar } from '../node/sequence/runs/verify.ts';
import { confirmSeries, writeSeries } from '../node/sequence/runs/write-series.ts';
import { stopNurseryGrowth } from '../node/threads/garbage.ts';
import { interruptibly } from './interrupt.ts';
import { DIFFERENT, print, say } from './messages.ts';
import type { SequenceFlags } from './sequence-flags.ts';
import { describeFrames, tallying } from './tally.ts';

const LONG_RUN = 1000;

interface Run extends RunFiles {
  readonly scene: Scene;
  readonly scale: number;
  readonly threads: number;
}

/** Writes or verifies the frames of any pose source, with progress and a closing line. */
export async function writeSequence(scene: Scene, source: PoseSource, flags: SequenceFlags): Promise<void> {
  const film = filmKind(flags.output, flags.raw);
  const part = choosePart(source.count, flags);
  refuseSenselessFlags(film, part, flags);
  // Planning goes through every frame too.
  if (part.count >= LONG_RUN) await stopNurseryGrowth();
  const run = planRun(scene, source, part, film, flags);
  if (flags.verify) return verify(run);

  const prepareFolders = inspectFolders(run, flags.clean);
  const { doubts, outdated } = await refuseMixture(run);
  const isStream = film !== undefined && flags.output === '-';
  // A film that fails, or a stream that is refused, leaves the folders as they were.
  if (isStream) await refuseTerminal('frames');
  else if (film) await writeFootage(run, film, flags);
  const { removed, spared } = prepareFolders();
  // If the run is stopped, no transforms are better than wrong ones.
  if (outdated) discard(outdated);
  doubts.forEach(say);
  if (removed > 0) say(`removed ${counted(removed, 'file')} beyond the end of the sequence`);
  for (const extras of spared) say(`left ${describeExtras(extras)}: not gridcast's to remove`);
  if (isStream) return writeStream(run, film, flags);
  if (run.series.length > 0) await writeNumbered(run, flags.resume ?? false);
  await writeSidecars(run);
}

async function writeSidecars({ sidecars }: Run): Promise<void> {
  for (const { file, produce } of sidecars) await interruptibly(async () => writeShared(file, produce));
}

/** The reader may stop at any frame, so all that goes with a frame is on disk before the frame leaves. */
async function writeStream(run: Run, kind: FilmKind, flags: SequenceFlags): Promise<void> {
  await writeSidecars(run);
  if ((await writeFootage(run, kind, flags, run.series)) === 'closed') {
    const { stranger } = findStrangers(run, { first: 0, count: 0 });
    if (stranger)
      say(`the reader stopped early, so ${stranger} and others like it are still an earlier run's`);
  } else if (run.series.length > 0) {
    await confirmSeries(run);
    refuseLateStrangers(run);
    for (const { names } of run.series) say(`wrote ${describeFrames(names, run.part)}`);
  }
}

function refuseSenselessFlags(film: FilmKind | undefined, part: Part, flags: SequenceFlags): void {
  if (flags.clean && (flags.range || flags.shard)) {
    throw new GridcastError({
      cause: 'a part of a sequence never removes anything',
      remedy: 'Give --clean without --range and --shard.',
    });
  }
  if (!film) return;
  const hasLayers = flags.depth !== undefined || flags.labels !== undefined;
  const flag = (['resume', 'verify', 'clean'] as const).find(
    (name) => flags[name] && !(name === 'clean' && hasLayers),
  );
  if (flag) {
    throw new GridcastError({
      cause: `--${flag} works on numbered files, and a film or a stream is made in one piece`,
      remedy: `Leave out --${flag}, or name a folder or a pattern with -o.`,
    });
  }
  if (part.count === 0)
    throw new GridcastError({
      cause: 'this shard has no frames, and a film needs one',
      remedy: 'Use fewer shards.',
    });
}

function planRun(
  scene: Scene,
  poses: PoseSource,
  part: Part,
  film: FilmKind | undefined,
  flags: SequenceFlags,
): Run {
  const { output, scale, jobs: threads = availableParallelism() } = flags;
  const { inputs, grid } = scene;
  scaledSize(poses.start.camera, scale);
  const rendered = flags.verify ? { ...part, count: 0 } : part;
  refuseBadPoses(scene, poses, indicesOf(rendered));
  // This refuses lights that would cost too much to bake.
  levelOf(scene);
  const colors: PlannedLayer[] = film ? [] : [{ layer: { kind: 'color' }, output }];
  const layers = [...colors, ...planLayers(scene, poses, rendered, flags)];
  const series = planSeries(scene, layers, poses.count, scale);
  const fileOf: FileOf = (kind, index) => {
    const found = series.find(({ layer }) => layer.kind === kind);
    return found && frameFile(found.names, index);
  };
  const described = sidecars(scene, poses, flags, fileOf);
  const singles = [...(film && output !== '-' ? [output] : []), ...described.map(({ file }) => file)];
  refuseClashes(
    singles.map((file) => ({ file, namedBy: 'user' })),
    inputs,
    series.map(({ names }) => names.folder),
  );
  return {
    scene,
    grid,
    poses,
    part,
    total: poses.count,
    scale,
    threads,
    series,
    sidecars: described,
    inputs,
  };
}

async function verify({ series, sidecars, poses, part }: Run): Promise<void> {
  const lines: string[] = [];
  for (const one of series) lines.push(...(await verifySeries(one, poses, part)));
  lines.push(...sidecars.flatMap(verifySidecar));
  if (lines.length > 0) {
    process.exitCode = DIFFERENT;
    print(lines.join('\n'));
  } else say(`verified ${counted(part.count, 'frame')}: whole and up to date`);
}

async function writeFootage(
  run: Run,
  kind: FilmKind,
  { output, fps }: SequenceFlags,
  series?: Run['series'],
): Promise<'done' | 'closed'> {
  const { scene, poses, part, scale, threads } = run;
  const { writeFilm } = await import('../node/sequence/films/film.ts');
  if (output !== '-') makeFolder(dirname(output));
  const { result, figures } = await tallying(
    part.count,
    scaledSize(poses.start.camera, scale),
    (signal, onFrame, onPrepare) =>
      writeFilm(
        { kind, output, scene, poses, part, scale, fps, series },
        { threads, signal, onFrame, onPrepare },
      ),
  );
  const place = output === '-' ? 'standard output' : output;
  if (result === 'done') say(`wrote ${counted(part.count, 'frame')} to ${place} (${figures(part.count)})`);
  const shown = kind === 'gif' ? gifTiming(part.count, fps).pictures : part.count;
  if (shown < part.count)
    say(`a GIF plays at most 50 frames a second, so it shows ${grouped(shown)} of them in the same time`);
  return result;
}

async function writeNumbered(run: Run, resume: boolean): Promise<void> {
  const { scene, poses, part, scale, series, threads } = run;
  if (part.count === 0) return say('wrote no frames: this shard has none');
  let kept = 0;
  const { figures } = await tallying(part.count, scaledSize(poses.start.camera, scale), (signal, onFrame) => {
    const onResult = (size: number): void => {
      if (size === 0) kept++;
      onFrame(size);
    };
    return writeSeries({ scene, poses, part, scale, series, resume }, { threads, signal, onResult });
  });
  await confirmSeries(run);
  refuseLateStrangers(run);
  const written = part.count - kept;
  const frames = describeFrames(series[0].names, part);
  if (written === 0) say(`kept ${counted(kept, 'frame')}, ${frames}`);
  else
    say(
      `wrote ${counted(written, 'frame')}${kept > 0 ? ` and kept ${grouped(kept)}` : ''}, ${frames} (${figures(written)})`,
    );
}
