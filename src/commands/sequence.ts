// Renders any source of poses to any kind of output. Everything is checked before the first write.

import type { Size } from '../base/bitmap.ts';
import { counted } from '../base/words.ts';
import { type Coco, planCoco } from '../datasets/coco.ts';
import { Dataset } from '../datasets/dataset.ts';
import { LAYER_KINDS } from '../datasets/layer-kinds.ts';
import { MixtureGuard } from '../datasets/mixture.ts';
import { type DatasetOptions, planLayers } from '../datasets/plan.ts';
import { planSidecars } from '../datasets/sidecars.ts';
import { refuseTerminal } from '../io/descriptor.ts';
import { realPath } from '../io/identity.ts';
import { LAYER_KEYS } from '../options/layers.ts';
import { named } from '../options/names.ts';
import type { Values } from '../options/option.ts';
import { SEQUENCE, type SEQUENCE_OPTIONS } from '../options/table.ts';
import { Destination } from '../outputs/destination.ts';
import { checkPlan, type Output, type Outputs, type ProducedOutput } from '../outputs/plan.ts';
import { discard } from '../outputs/temporary.ts';
import { scaledSize } from '../render/draw.ts';
import { levelOf } from '../render/level/level.ts';
import type { Scene } from '../render/model/scene.ts';
import { writeFrameFiles } from '../sequence/frame-files.ts';
import { choosePart, type Frames, indicesOf } from '../sequence/frames.ts';
import { type PoseSource, refuseBadPoses } from '../sequence/poses/source.ts';
import { describeFiles } from '../sequence/series/frame-names.ts';
import { findMismatch, replacedFrame } from '../sequence/series/mismatches.ts';
import {
  formatWork,
  type Host,
  refuseConflictingOptions,
  type SequenceResult,
  type SeriesOptions,
  SeriesRun,
} from '../sequence/series/run.ts';
import {
  type Numbered,
  numberedFiles,
  numberedFrames,
  planSeries,
  type Series,
} from '../sequence/series/series.ts';
import {
  speedWarning,
  type Video,
  videoAt,
  videoFingerprint,
  videoSize,
  writeStream,
  writeVideo,
} from '../sequence/videos/video.ts';

export interface OutputOptions extends Values<typeof SEQUENCE_OPTIONS>, DatasetOptions, SeriesOptions {}

/** Checks and runs a lone sequence. */
export async function runSequence(
  scene: Scene,
  poses: PoseSource,
  options: OutputOptions,
  host: Host,
  destination = new Destination(),
): Promise<SequenceResult> {
  const sequence = new Sequence(scene, poses, options, host, destination);
  checkPlan({ outputs: sequence.outputs, inputs: scene.inputs });
  return sequence.carryOut();
}

/** Adds a video or a stream, and a dataset's sidecars and rule against mixtures, to a run of numbered frames. */
export class Sequence {
  /** Everything that it may write. The caller checks this plan. */
  readonly outputs: Outputs;
  private readonly run: SeriesRun;
  private readonly frames: Frames;
  private readonly layers: readonly Series[];
  private readonly sidecars: readonly ProducedOutput[];
  private readonly coco?: Coco;
  private readonly video?: Video;
  private readonly mixture: MixtureGuard;
  private readonly numbered: readonly Numbered[];
  private readonly isStream: boolean;
  /** The size of a frame after `scale`. */
  private readonly size: Size;

  constructor(
    scene: Scene,
    poses: PoseSource,
    private readonly options: OutputOptions,
    host: Host,
    private readonly destination: Destination,
  ) {
    const { output, fps = SEQUENCE.fps.default, scale = 1, verify } = options;
    const { fill } = destination;
    const typed = videoAt(output, fps, options);
    const video = typed && { ...typed, file: fill(output) };
    const dataset = { ...options, transforms: fill(options.transforms), coco: fill(options.coco) };
    this.video = video;
    this.isStream = output === '-';
    const isVideoOrStream = this.isStream || video !== undefined;
    const part = choosePart(poses.count, options);
    const layerKeys = LAYER_KEYS.filter((key) => options[key] !== undefined);
    // A video is resumed whole.
    const ofSeries = video ? { ...options, resume: undefined } : options;
    refuseConflictingOptions(ofSeries, isVideoOrStream, part.count, layerKeys.length > 0);
    this.frames = { scene, poses, scale, part };

    const drawn = verify ? { ...part, count: 0 } : part;
    this.size = scaledSize(poses.start.camera, scale);
    // Flow also needs the first pose of the next part, and a COCO file needs every pose.
    const needsNextPose =
      layerKeys.some((key) => LAYER_KINDS[key].needsNextFrame) &&
      drawn.count > 0 &&
      part.first + part.count < poses.count;
    const needed =
      options.coco === undefined
        ? { ...drawn, count: drawn.count + Number(needsNextPose) }
        : { first: 0, count: poses.count };
    refuseBadPoses(scene, poses, indicesOf(needed), options.stereo);
    // This throws if the lights would cost too much to bake.
    levelOf(scene);
    this.layers = planSeries(
      this.frames,
      planLayers({ ...this.frames, part: drawn }, isVideoOrStream ? undefined : output, options),
      LAYER_KINDS,
      fill,
    );
    this.numbered = numberedFrames(this.frames, this.layers, LAYER_KINDS);
    this.sidecars = planSidecars(this.frames, this.layers, dataset, video?.file);
    if (dataset.coco !== undefined) this.coco = planCoco(dataset.coco, this.frames, this.layers);
    this.mixture = new MixtureGuard(
      new Dataset(this.frames, this.layers, dataset, video?.file),
      options.clean,
    );
    const changes = (): string | undefined => this.mixture.changes();
    this.run = new SeriesRun(
      { role: 'frame', numbered: this.numbered, part, inputs: scene.inputs, changes },
      options,
      host,
    );
    const single = [
      ...(video ? [videoOutput(video)] : []),
      ...this.sidecars,
      ...(this.coco ? [this.coco] : []),
    ];
    this.outputs = verify ? [] : [...this.run.outputs, ...single, ...this.mixture.manifests()];
  }

  /** The video, if it is the only output and --resume keeps it. */
  get kept(): string | undefined {
    const { video, outputs } = this;
    return video && outputs.length === 1 && this.keeps(video) ? video.file : undefined;
  }

  private keeps(video: Video): boolean {
    return this.destination.keeps(video.file, () => videoFingerprint(this.frames, video));
  }

  async carryOut(): Promise<SequenceResult> {
    await (this.options.verify ? this.verify() : this.write());
    return this.run.result;
  }

  private verify(): Promise<void> {
    const { sidecars, coco, mixture } = this;
    const due = coco && this.isCocoDue() ? [...sidecars, coco] : sidecars;
    return this.run.verify(due, () => mixture.mismatches().values());
  }

  private async write(): Promise<void> {
    const { run, layers, sidecars, video, coco, options, mixture } = this;
    const { executor } = run;
    const warnings = [...run.checkExisting(), ...mixture.refuseMixture(), ...this.unrecordedWarning()];
    if (this.isStream) await refuseTerminal('frames');
    options.signal?.throwIfAborted();

    // The video comes first, so that the folders are untouched if it fails.
    if (video) await this.writeVideo(video);
    else this.destination.reserve(options.output);
    for (const warning of warnings) run.warn(warning);
    run.tellOf(mixture.begin());
    run.clean();
    await mixture.writeManifests(executor);
    if (this.isStream) {
      // The reader may stop at any frame, so the legends and transforms must be on disk before the first is sent.
      await executor.write(sidecars);
      await this.writeStream();
    } else if (layers.length > 0) await this.writeFiles();
    else await executor.write(sidecars);
    if (!coco) return;
    if (this.isCocoDue()) {
      await run.timed([coco], coco.write);
      await this.confirm();
    } else
      run.say(
        `${coco.file} will be written by the part that finishes last, or by a whole run with ${named('resume')}`,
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

  private async writeVideo(video: Video): Promise<void> {
    const { frames, run, destination } = this;
    const { count } = frames.part;
    if (this.keeps(video)) {
      run.result.kept = count;
      return run.say(`kept ${video.file}`);
    }
    // Only the record shows that gridcast wrote a video, so it comes first. A killed run then leaves none without one.
    const record = (temporary: string): void =>
      destination.record(video.file, () => videoFingerprint(frames, video), temporary);
    const { result: bytes, seconds } = await run.timed([videoOutput(video)], (job) =>
      writeVideo(frames, video, job, record),
    );
    const figures = formatWork(videoSize(video, this.size), count, bytes, seconds);
    run.say(`wrote ${counted(count, 'frame')} to ${video.file} (${figures})`);
    const warning = speedWarning(video, count);
    if (warning) run.warn(warning);
  }

  private async writeStream(): Promise<void> {
    const { frames, layers, options, run } = this;
    const { result: bytes, seconds } = await run.timed(run.outputs, (job) =>
      writeStream({ frames, layers }, LAYER_KINDS, !!options.raw, job),
    );
    if (bytes === undefined) {
      const { mismatch } = findMismatch(this.numbered, { first: 0, count: 0 });
      if (mismatch)
        run.warn(`the reader stopped early, so ${mismatch} and other frames are still from an earlier run`);
      return;
    }
    const { count } = frames.part;
    const figures = formatWork(this.size, count, bytes, seconds);
    run.say(`wrote ${counted(count, 'frame')} to standard output (${figures})`);
    if (layers.length > 0) await this.confirm();
    for (const series of layers) run.say(`wrote ${describeFiles(series.names, frames.part)}`);
  }

  private async writeFiles(): Promise<void> {
    const { frames, layers, sidecars, options, run } = this;
    const work = { frames, layers, resume: options.resume };
    const tally = await run.timed([...run.outputs, ...sidecars], (job) =>
      writeFrameFiles(work, LAYER_KINDS, job),
    );
    await run.executor.write(sidecars);
    if (frames.part.count > 0) await this.confirm();
    run.report(tally, this.size);
  }

  /** Throws if another run has written to the dataset meanwhile, and then leaves no sidecar of the wrong frames. */
  private async confirm(): Promise<void> {
    const { run, mixture, sidecars, coco } = this;
    try {
      run.confirm();
      mixture.refuseLateMixture();
    } catch (error) {
      for (const { file } of coco ? [...sidecars, coco] : sidecars) discard(realPath(file));
      throw error;
    }
    await mixture.writeManifests(run.executor);
  }
}

function videoOutput({ file }: Video): Output {
  return { file, role: 'video', namedBy: 'user' };
}
