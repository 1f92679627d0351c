// Joins any source of poses to any output. Every refusal comes before the first write.

import { availableParallelism } from 'node:os';
import { GridcastError } from '../../core/errors.ts';
import { levelOf } from '../../core/level/level.ts';
import { type PoseSource, refuseBadPoses } from '../../core/poses/source.ts';
import { scaledSize } from '../../core/render/layers.ts';
import type { Scene } from '../../core/scene/scene.ts';
import { counted, dimensions, grouped } from '../../core/words.ts';
import { refuseTerminal } from '../files/descriptor.ts';
import { Executor, type Guard } from '../outputs/executor.ts';
import { checkPlan, type Output, type Outputs } from '../outputs/plan.ts';
import { discard } from '../outputs/temporary.ts';
import { type Coco, planCoco } from './datasets/coco.ts';
import { type Dataset, refuseMixture } from './datasets/mixture.ts';
import { type DatasetOptions, planLayers } from './datasets/plan.ts';
import { planSidecars } from './datasets/sidecars.ts';
import { type Film, filmAt, speedWarning, writeFilm, writeStream } from './films/film.ts';
import { type JobOptions, type Progress, writeFrameFiles } from './frame-files.ts';
import { choosePart, type Frames, indicesOf, type PartChoice } from './frames.ts';
import { cleanExtras, refuseExtras } from './series/extras.ts';
import { frameFile } from './series/frame-names.ts';
import { findMismatch, refuseLateMismatch } from './series/mismatches.ts';
import {
  type Numbered,
  numberedFiles,
  numberedFrames,
  planSeries,
  type Series,
  seriesOutput,
} from './series/series.ts';
import { confirmSeries, verifySeries, verifySidecar } from './series/verify.ts';

export const DEFAULT_FPS = 30;

export interface OutputOptions extends DatasetOptions, PartChoice {
  /** A folder, a pattern with %04d or ####, a .gif, .apng, .mp4 or .webm file, or - for stdout. */
  readonly output: string;
  /** On stdout, RGBA bytes in place of PNG files. */
  readonly raw?: boolean;
  /** Frames a second. By default, 30. */
  readonly fps?: number;
  /** Of an .mp4 or .webm film, from 1 to 100. By default, 70. */
  readonly quality?: number;
  /** Enlarges each pixel to n by n. */
  readonly scale?: number;
  /** The most threads to use. By default, one a core. */
  readonly jobs?: number;
  /** Keeps the frames that are whole and up to date. */
  readonly resume?: boolean;
  /** Writes nothing, and lists `flaws`. */
  readonly verify?: boolean;
  /** Removes gridcast's own frames beyond the end of the sequence. */
  readonly clean?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface SequenceResult {
  /** How many frames the sequence has, or its part. */
  frames: number;
  /** How many of them `resume` kept. */
  kept: number;
  /** How many files `clean` removed. */
  removed: number;
  /** What `verify` found, a line for each flaw. */
  flaws: string[];
  /** What the user should know though it fails nothing. */
  warnings: string[];
}

/** What the command lends to a run. */
export interface Host {
  readonly guard: Guard;
  /** Takes warnings, and news of what was done. */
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

class SequenceRun implements Dataset<Series> {
  readonly frames: Frames;
  readonly layers: readonly Series[];
  readonly sidecars: Dataset['sidecars'];
  readonly result: SequenceResult;
  readonly coco?: Coco;
  readonly film?: Film & Output;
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
    const isOnePiece = this.isStream || film !== undefined;
    const part = choosePart(poses.count, options);
    refuseConflictingOptions(options, isOnePiece, part.count);
    this.frames = { scene, poses, scale, part };

    const drawn = verify ? { ...part, count: 0 } : part;
    scaledSize(poses.start.camera, scale);
    // The last frame's flow leads into the next part, and a COCO file is of every frame.
    const isFollowed = options.flow !== undefined && drawn.count > 0 && part.first + part.count < poses.count;
    const cast =
      options.coco === undefined
        ? { ...drawn, count: drawn.count + Number(isFollowed) }
        : { first: 0, count: poses.count };
    refuseBadPoses(scene, poses, indicesOf(cast), options.stereo);
    // This refuses lights that would cost too much to bake.
    levelOf(scene);
    this.layers = planSeries(
      this.frames,
      planLayers({ ...this.frames, part: drawn }, isOnePiece ? undefined : output, options),
    );
    this.numbered = numberedFrames(this.frames, this.layers);
    this.sidecars = planSidecars(this.frames, this.layers, options, film?.file);
    if (options.coco !== undefined) this.coco = planCoco(options.coco, this.frames, this.layers);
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
  }

  async write(): Promise<void> {
    const { frames, layers, sidecars, film, coco, options, executor } = this;
    const series = this.numbered.map(seriesOutput);
    checkPlan({
      outputs: [...series, ...(film ? [film] : []), ...sidecars, ...(coco ? [coco] : [])],
      inputs: frames.scene.inputs,
    });
    if (!options.clean) refuseExtras(this.numbered);
    const { doubts, outdated } = await refuseMixture(this);
    if (this.isStream) await refuseTerminal('frames');
    options.signal?.throwIfAborted();

    // A film that fails leaves the folders as they were.
    if (film) await this.writeFilm(film);
    // If the run is stopped, no transforms are better than wrong ones.
    outdated.forEach(discard);
    for (const doubt of doubts) this.warn(doubt);
    if (options.clean) this.clean();
    if (this.isStream) {
      // The reader may stop at any frame, so all that goes with a frame is on disk before the frame leaves.
      await executor.write(sidecars);
      await this.writeStream(series);
    } else {
      if (layers.length > 0) await this.writeFiles([...series, ...sidecars]);
      await executor.write(sidecars);
    }
    if (!coco) return;
    if (this.isCocoDue()) await this.timed([coco], coco.write);
    else this.host.say?.(`${coco.file} is left to the part that ends last, or to a whole run with --resume`);
  }

  /** A COCO file takes a cast of every frame, so of all the parts only one that finds the others done makes it. */
  private isCocoDue(): boolean {
    const { poses, part } = this.frames;
    if (part.count === poses.count) return true;
    let found = 0;
    for (const { index } of numberedFiles(this.layers[0].names, poses.count))
      if (index !== undefined) found++;
    return found === poses.count;
  }

  private clean(): void {
    // Last first, since a .flo file counts as gridcast's only while its mask is there.
    const { removed, news, warnings } = cleanExtras(this.numbered.toReversed(), this.frames.scene.inputs);
    this.result.removed = removed;
    if (news) this.host.say?.(news);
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
        this.warn(`the reader stopped early, so ${mismatch} and others like it are still an earlier run's`);
      return;
    }
    const { count } = frames.part;
    this.host.say?.(
      `wrote ${counted(count, 'frame')} to standard output (${this.figures(count, bytes, seconds)})`,
    );
    if (layers.length > 0) this.confirm();
    for (const series of layers) this.host.say?.(`wrote ${this.describe(series)}`);
  }

  private async writeFiles(outputs: Outputs): Promise<void> {
    const { frames, layers, options, host } = this;
    const work = { frames, layers, resume: options.resume };
    const [{ bytes, kept }, seconds] = await this.timed(outputs, (job) => writeFrameFiles(work, job));
    if (frames.part.count === 0) return host.say?.('wrote no frames: this shard has none');
    this.confirm();
    this.result.kept = kept;
    const written = frames.part.count - kept;
    const files = this.describe(layers[0]);
    if (written === 0) return host.say?.(`kept ${counted(kept, 'frame')}, ${files}`);
    const andKept = kept > 0 ? ` and kept ${grouped(kept)}` : '';
    host.say?.(
      `wrote ${counted(written, 'frame')}${andKept}, ${files} (${this.figures(written, bytes, seconds)})`,
    );
  }

  private confirm(): void {
    this.numbered.forEach(confirmSeries);
    refuseLateMismatch(this.numbered);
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

  private describe({ names }: Series): string {
    const { first, count } = this.frames.part;
    return frameFile(names, first) + (count === 1 ? '' : ` to ${frameFile(names, first + count - 1)}`);
  }

  private figures(count: number, bytes: number, seconds: number): string {
    const size = dimensions(scaledSize(this.frames.poses.start.camera, this.frames.scale));
    return `${size}, ${formatWork(count, bytes, seconds)}`;
  }
}

export function formatWork(frames: number, bytes: number, seconds: number): string {
  const weight = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return `${weight} in ${seconds.toFixed(2)} s, ${formatRate(frames / seconds)}`;
}

export function formatRate(framesPerSecond: number): string {
  return `${framesPerSecond.toFixed(framesPerSecond < 10 ? 1 : 0)} frames/s`;
}

export function refuseConflictingOptions(options: OutputOptions, isOnePiece: boolean, count: number): void {
  const { output, raw, clean, range, shard, verify } = options;
  const refuse = (cause: string, remedy: string, file?: string): never => {
    throw new GridcastError({ file, cause, remedy });
  };
  if (raw && output !== '-')
    refuse('--raw writes to standard output only', 'Use -o - and redirect it, or leave out --raw.', output);
  if (clean && (range || shard))
    refuse('a part of a sequence never removes anything', 'Give --clean without --range and --shard.');
  if (clean && verify)
    refuse('--verify cannot be used with --clean, since it changes nothing', 'Leave one out.');
  if (!isOnePiece) return;
  const hasLayers = [options.depth, options.labels, options.classes, options.normals, options.flow].some(
    Boolean,
  );
  for (const name of ['resume', 'verify', 'clean'] as const) {
    if (!options[name] || (name === 'clean' && hasLayers)) continue;
    refuse(
      `--${name} works on numbered files, and a film or a stream is made in one piece`,
      `Leave out --${name}, or name a folder or a pattern with -o.`,
    );
  }
  if (count === 0) refuse('this shard has no frames, and a film needs one', 'Use fewer shards.');
}
