// Renders any source of poses to any kind of output. Everything is checked before the first write.

import { availableParallelism } from 'node:os';
import type { ErrorCode } from '../../core/error-codes.ts';
import { GridcastError } from '../../core/errors.ts';
import { levelOf } from '../../core/level/level.ts';
import { type PoseSource, refuseBadPoses } from '../../core/poses/source.ts';
import { scaledSize } from '../../core/render/layers.ts';
import type { Scene } from '../../core/scene/scene.ts';
import { counted, dimensions, grouped } from '../../core/words.ts';
import { refuseTerminal } from '../files/descriptor.ts';
import { realPath } from '../files/identity.ts';
import { Executor, type Guard } from '../outputs/executor.ts';
import { checkPlan, type Output, type Outputs, type ProducedOutput } from '../outputs/plan.ts';
import { discard } from '../outputs/temporary.ts';
import { type Coco, planCoco } from './datasets/coco.ts';
import { Dataset } from './datasets/dataset.ts';
import { MixtureGuard } from './datasets/mixture.ts';
import { type DatasetOptions, planLayers } from './datasets/plan.ts';
import { naming } from './datasets/settings.ts';
import { planSidecars } from './datasets/sidecars.ts';
import { type Film, filmAt, filmSize, speedWarning, writeFilm, writeStream } from './films/film.ts';
import { type JobOptions, type Progress, writeFrameFiles } from './frame-files.ts';
import { choosePart, type Frames, indicesOf, type PartChoice } from './frames.ts';
import { type Cleaning, cleanExtras, refuseExtras } from './series/extras.ts';
import { describeFiles } from './series/frame-names.ts';
import { findMismatch, refuseLateMismatch, refuseMismatch, replacedFrame } from './series/mismatches.ts';
import {
  type Numbered,
  numberedFiles,
  numberedFrames,
  planSeries,
  type Series,
  seriesOutput,
} from './series/series.ts';
import { confirmSeries, isStale, verifySeries, verifySidecar } from './series/verify.ts';

export const DEFAULT_FPS = 30;

export interface OutputOptions extends DatasetOptions, PartChoice {
  /** A folder, a pattern with %04d or ####, a .gif, .apng, .mp4 or .webm file, or - for stdout. */
  readonly output: string;
  /** On stdout, RGBA bytes in place of PNG files. */
  readonly raw?: boolean;
  /** Frames a second. By default, 30. */
  readonly fps?: number;
  /** The quality of an .mp4 or .webm video, from 1 to 100. By default, 70. */
  readonly quality?: number;
  /** Enlarges each pixel to n by n. */
  readonly scale?: number;
  /** The maximum number of threads. By default, one for each core. */
  readonly jobs?: number;
  /** Keeps existing frames that are intact and up to date. */
  readonly resume?: boolean;
  /** Checks the files instead of writing them, and lists any problems in `flaws`. */
  readonly verify?: boolean;
  /** Removes gridcast's own frames beyond the end of the sequence, and its layers that this run does not write. */
  readonly clean?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface SequenceResult {
  /** The number of frames in the sequence, or in the chosen part. */
  frames: number;
  /** How many of them `resume` kept. */
  kept: number;
  /** How many files `clean` removed. */
  removed: number;
  /** The problems that `verify` found, one line each. */
  flaws: string[];
  /** Problems that did not stop the run. */
  warnings: string[];
}

/** What the caller supplies to a run: a way to interrupt it, and somewhere to log. */
export interface Host {
  readonly guard: Guard;
  /** Receives warnings, and reports of what was written. */
  readonly say?: (message: string) => void;
}

export async function runSequence(
  scene: Scene,
  poses: PoseSource,
  options: OutputOptions,
  host: Host,
): Promise<SequenceResult> {
  const run = new SequenceRun(scene, poses, options, host);
  await (options.verify ? run.verify() : run.write());
  return run.result;
}

class SequenceRun {
  readonly result: SequenceResult;
  private readonly frames: Frames;
  private readonly layers: readonly Series[];
  private readonly sidecars: readonly ProducedOutput[];
  private readonly coco?: Coco;
  private readonly film?: Film & Output;
  private readonly mixture: MixtureGuard;
  private readonly numbered: readonly Numbered[];
  private readonly isStream: boolean;
  private readonly executor: Executor;

  constructor(
    scene: Scene,
    poses: PoseSource,
    private readonly options: OutputOptions,
    private readonly host: Host,
  ) {
    const { output, fps = DEFAULT_FPS, scale = 1, verify } = options;
    const film = filmAt(output, fps, options.quality);
    this.film = film && { ...film, role: 'film', namedBy: 'user' };
    this.isStream = output === '-';
    const isFilmOrStream = this.isStream || film !== undefined;
    const part = choosePart(poses.count, options);
    refuseConflictingOptions(options, isFilmOrStream, part.count);
    this.frames = { scene, poses, scale, part };

    const drawn = verify ? { ...part, count: 0 } : part;
    scaledSize(poses.start.camera, scale);
    // Flow also needs the first pose of the next part, and a COCO file needs every pose.
    const needsNextPose =
      options.flow !== undefined && drawn.count > 0 && part.first + part.count < poses.count;
    const needed =
      options.coco === undefined
        ? { ...drawn, count: drawn.count + Number(needsNextPose) }
        : { first: 0, count: poses.count };
    refuseBadPoses(scene, poses, indicesOf(needed), options.stereo);
    // This throws if the lights would cost too much to bake.
    levelOf(scene);
    this.layers = planSeries(
      this.frames,
      planLayers({ ...this.frames, part: drawn }, isFilmOrStream ? undefined : output, options),
    );
    this.numbered = numberedFrames(this.frames, this.layers);
    this.sidecars = planSidecars(this.frames, this.layers, options, film?.file);
    if (options.coco !== undefined) this.coco = planCoco(options.coco, this.frames, this.layers);
    this.mixture = new MixtureGuard(
      new Dataset(this.frames, this.layers, options, film?.file),
      options.clean,
    );
    this.executor = new Executor(host.guard);
    this.result = { frames: part.count, kept: 0, removed: 0, flaws: [], warnings: [] };
  }

  async verify(): Promise<void> {
    const { layers, result } = this;
    const { onProgress, signal } = this.options;
    let done = 0;
    const onFile = (): void =>
      onProgress?.({ step: 'files', done: ++done, total: layers.length * result.frames });
    for (const series of this.numbered) result.flaws.push(...(await verifySeries(series, onFile, signal)));
    result.flaws.push(...this.sidecars.flatMap(verifySidecar));
    if (this.coco && this.isCocoDue()) result.flaws.push(...verifySidecar(this.coco));
    if (result.flaws.length === 0)
      for (const file of this.mixture.mismatches().values()) result.flaws.push(`stale ${file}`);
    const changes = result.flaws.some(isStale) && this.mixture.changes();
    if (changes) this.warn(naming('the files were made with other settings', changes));
  }

  async write(): Promise<void> {
    const { frames, layers, sidecars, film, coco, options, executor, mixture } = this;
    const series = this.numbered.map((numbered) => seriesOutput(numbered, options.resume));
    checkPlan({
      outputs: [
        ...series,
        ...(film ? [film] : []),
        ...sidecars,
        ...(coco ? [coco] : []),
        ...mixture.records(),
      ],
      inputs: frames.scene.inputs,
    });
    if (!options.clean) refuseExtras(this.numbered);
    const warnings = [
      ...refuseMismatch(this.numbered, () => mixture.changes()),
      ...mixture.refuseMixture(),
      ...this.unrecordedWarning(),
    ];
    if (this.isStream) await refuseTerminal('frames');
    options.signal?.throwIfAborted();

    // The film comes first, so that the folders are untouched if it fails.
    if (film) await this.writeFilm(film);
    for (const warning of warnings) this.warn(warning);
    this.tellOf(mixture.begin());
    // In reverse order, since a .flo file is recognised as gridcast's only while its mask exists.
    if (options.clean) this.tellOf(cleanExtras(this.numbered.toReversed(), frames.scene.inputs));
    await mixture.record(executor);
    if (this.isStream) {
      // The reader may stop at any frame, so the legends and transforms must be on disk before the first is sent.
      await executor.write(sidecars);
      await this.writeStream(series);
    } else if (layers.length > 0) await this.writeFiles([...series, ...sidecars]);
    else await executor.write(sidecars);
    if (!coco) return;
    if (this.isCocoDue()) {
      await this.timed([coco], coco.write);
      await this.confirm();
    } else
      this.host.say?.(
        `${coco.file} will be written by the part that finishes last, or by a whole run with --resume`,
      );
  }

  private unrecordedWarning(): string[] {
    const file = this.mixture.isUnrecorded() && this.numbered.map(replacedFrame).find(Boolean);
    return file
      ? [
          `${file} has no record of its dataset, so any layers that this run does not write will no longer match`,
        ]
      : [];
  }

  /** A COCO file means casting every frame, so a part writes it only if all the other parts' frames exist. */
  private isCocoDue(): boolean {
    const { poses, part } = this.frames;
    if (part.count === poses.count) return true;
    let found = 0;
    for (const { index } of numberedFiles(this.layers[0].names, poses.count))
      if (index !== undefined) found++;
    return found === poses.count;
  }

  private tellOf({ removed, summary, warnings }: Cleaning): void {
    this.result.removed += removed;
    if (summary) this.host.say?.(summary);
    for (const warning of warnings) this.warn(warning);
  }

  private async writeFilm(film: Film & Output): Promise<void> {
    const { count } = this.frames.part;
    const [bytes, seconds] = await this.timed([film], (job) => writeFilm(this.frames, film, job));
    this.host.say?.(
      `wrote ${counted(count, 'frame')} to ${film.file} (${this.figures(count, bytes, seconds)})`,
    );
    const warning = speedWarning(film, count);
    if (warning) this.warn(warning);
  }

  private async writeStream(outputs: Outputs): Promise<void> {
    const { frames, layers, options } = this;
    const [bytes, seconds] = await this.timed(outputs, (job) =>
      writeStream({ frames, layers }, !!options.raw, job),
    );
    if (bytes === undefined) {
      const { mismatch } = findMismatch(this.numbered, { first: 0, count: 0 });
      if (mismatch)
        this.warn(`the reader stopped early, so ${mismatch} and other frames are still from an earlier run`);
      return;
    }
    const { count } = frames.part;
    this.host.say?.(
      `wrote ${counted(count, 'frame')} to standard output (${this.figures(count, bytes, seconds)})`,
    );
    if (layers.length > 0) await this.confirm();
    for (const series of layers) this.host.say?.(`wrote ${describeFiles(series.names, frames.part)}`);
  }

  private async writeFiles(outputs: Outputs): Promise<void> {
    const { frames, layers, options, host } = this;
    const work = { frames, layers, resume: options.resume };
    const [{ bytes, kept }, seconds] = await this.timed(outputs, (job) => writeFrameFiles(work, job));
    await this.executor.write(this.sidecars);
    if (frames.part.count === 0) return host.say?.('wrote no frames: this shard has none');
    await this.confirm();
    this.result.kept = kept;
    const written = frames.part.count - kept;
    const files = describeFiles(layers[0].names, frames.part);
    if (written === 0) return host.say?.(`kept ${counted(kept, 'frame')}, ${files}`);
    const andKept = kept > 0 ? ` and kept ${grouped(kept)}` : '';
    host.say?.(
      `wrote ${counted(written, 'frame')}${andKept}, ${files} (${this.figures(written, bytes, seconds)})`,
    );
  }

  /** Throws if another run has written to the dataset meanwhile, and then leaves no description of the wrong frames. */
  private async confirm(): Promise<void> {
    const { numbered, mixture, sidecars, coco } = this;
    try {
      numbered.forEach(confirmSeries);
      refuseLateMismatch(numbered);
      mixture.refuseLateMixture();
    } catch (error) {
      for (const { file } of coco ? [...sidecars, coco] : sidecars) discard(realPath(file));
      throw error;
    }
    await mixture.record(this.executor);
  }

  private async timed<Result>(
    outputs: Outputs,
    work: (job: JobOptions) => Promise<Result>,
  ): Promise<[result: Result, seconds: number]> {
    const { jobs: threads = availableParallelism(), onProgress } = this.options;
    const start = process.uptime();
    const result = await this.executor.run(outputs, (signal) => work({ threads, signal, onProgress }));
    return [result, process.uptime() - start];
  }

  private warn(message: string): void {
    this.result.warnings.push(message);
    this.host.say?.(message);
  }

  private figures(count: number, bytes: number, seconds: number): string {
    const size = scaledSize(this.frames.poses.start.camera, this.frames.scale);
    return `${dimensions(this.film ? filmSize(this.film, size) : size)}, ${formatWork(count, bytes, seconds)}`;
  }
}

export function formatWork(frames: number, bytes: number, seconds: number): string {
  const weight = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return `${weight} in ${seconds.toFixed(2)} s, ${formatRate(frames / seconds)}`;
}

export function formatRate(framesPerSecond: number): string {
  return `${framesPerSecond.toFixed(framesPerSecond < 10 ? 1 : 0)} frames/s`;
}

export function refuseConflictingOptions(
  options: OutputOptions,
  isFilmOrStream: boolean,
  count: number,
): void {
  const { output, raw, clean, range, shard, verify } = options;
  const refuse = (code: ErrorCode, cause: string, remedy: string, file?: string): never => {
    throw new GridcastError({ file, code, cause, remedy });
  };
  if (raw && output !== '-')
    refuse(
      'conflicting-options',
      '--raw writes to standard output only',
      'Set -o to - and redirect it, or leave out --raw.',
      output,
    );
  if (clean && (range || shard))
    refuse(
      'conflicting-options',
      'a part of a sequence never removes anything',
      'Use --clean without --range and --shard.',
    );
  if (clean && verify)
    refuse(
      'conflicting-options',
      '--verify never changes files, so it cannot be used with --clean',
      'Leave one of them out.',
    );
  if (!isFilmOrStream) return;
  const hasLayers = [options.depth, options.labels, options.classes, options.normals, options.flow].some(
    Boolean,
  );
  for (const name of ['resume', 'verify', 'clean'] as const) {
    if (!options[name] || (name === 'clean' && hasLayers)) continue;
    refuse(
      'conflicting-options',
      `--${name} works on numbered files, not on a single file or a stream`,
      `Leave out --${name}, or name a folder or a pattern with -o.`,
    );
  }
  if (count === 0)
    refuse(
      'no-frames',
      'this shard has no frames, and a video or a stream needs at least one',
      'Use fewer shards.',
    );
}
