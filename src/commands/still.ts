// A still is one frame, with a file for each of its layers.

import { availableParallelism } from 'node:os';
import type { Bitmap } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { dimensions } from '../base/words.ts';
import { planCoco } from '../datasets/coco.ts';
import { Dataset } from '../datasets/dataset.ts';
import { LAYER_KINDS, optionFor } from '../datasets/layer-kinds.ts';
import { MixtureGuard } from '../datasets/mixture.ts';
import { type DatasetOptions, planLayers } from '../datasets/plan.ts';
import { planSidecars } from '../datasets/sidecars.ts';
import { writeToStdout } from '../io/descriptor.ts';
import { namesFolder } from '../io/folder.ts';
import { statOf } from '../io/identity.ts';
import { named } from '../options/names.ts';
import type { Values } from '../options/option.ts';
import type { SCALE, STILL_FLOW } from '../options/table.ts';
import type { Destination, Fingerprint } from '../outputs/destination.ts';
import type { Executor } from '../outputs/executor.ts';
import type { ProducedOutput } from '../outputs/plan.ts';
import { drawColors, scaledSize } from '../render/draw.ts';
import { levelOf } from '../render/level/level.ts';
import type { Scene } from '../render/model/scene.ts';
import { type Changes, withChanges } from '../scene/view/changes.ts';
import { resolveState } from '../scene/view/view.ts';
import { fingerprintAt, layerFingerprint } from '../sequence/fingerprint.ts';
import { type JobOptions, type StillFile, writeFrameFiles } from '../sequence/frame-files.ts';
import { type Frames, frameAt } from '../sequence/frames.ts';
import { encodeOnThreads, isWorthSharing } from '../sequence/large-still.ts';
import { extensionOf, type PlannedLayer, writeColors } from '../sequence/layers.ts';
import { refuseBadPoses } from '../sequence/poses/source.ts';
import type { Task } from './batch/subject.ts';

export interface Still {
  readonly frames: Frames;
  readonly layers: readonly StillFile[];
  /** Its legends, transforms and COCO file. */
  readonly sidecars: readonly ProducedOutput[];
  readonly mixture: MixtureGuard;
}

export interface StillOptions extends DatasetOptions, Values<typeof STILL_FLOW & typeof SCALE> {
  /** The file for the colours, or - for stdout. */
  readonly output: string;
}

/** A still's flow leads this far on, as that of a sequence does by default. */
const FRAME_SECONDS = 1 / 30;

export function planStill(scene: Scene, options: StillOptions, changes: Changes): Still {
  const { output, scale = 1, flow, nextPose, stereo, coco } = options;
  if (nextPose && flow === undefined)
    throw new GridcastError({
      code: 'needless-option',
      option: 'nextPose',
      cause: '--next-pose is only for --flow',
      remedy: 'Add --flow, or leave it out.',
    });
  scaledSize(scene.camera, scale);
  const poses = { kind: 'turn', start: withChanges(scene, resolveState(scene), changes), count: 1 } as const;
  if (stereo) refuseBadPoses(scene, poses, [0], stereo);
  const after =
    flow === undefined
      ? undefined
      : withChanges(
          scene,
          resolveState(scene, { pose: nextPose, time: (scene.time ?? 0) + FRAME_SECONDS }),
          changes,
        );
  if (stereo && after) refuseBadPoses(scene, { ...poses, start: after }, [0], stereo);
  const frames: Frames = { scene, poses, scale, part: { first: 0, count: 1 }, after };
  const layers = planLayers(frames, output === '-' ? undefined : output, options).map(
    (planned): StillFile => {
      const { layer, baseline } = planned;
      const file = stillName(planned);
      return { file, role: 'still', namedBy: file === planned.output ? 'user' : 'gridcast', layer, baseline };
    },
  );
  const sidecars = planSidecars(frames, layers, options);
  if (coco !== undefined) sidecars.push(planCoco(coco, frames, layers));
  return { frames, layers, sidecars, mixture: new MixtureGuard(new Dataset(frames, layers, options)) };
}

function stillName({ layer, baseline, output, extension = extensionOf(layer) }: PlannedLayer): string {
  if (namesFolder(output, extension)) {
    const option = optionFor(layer.kind);
    throw new GridcastError({
      file: output,
      code: 'not-a-file',
      option,
      cause: `for a still, ${named(option)} takes a file, not a folder`,
      remedy: `Name a file, such as ${option}${extension}.`,
    });
  }
  const file = baseline ? output.replace(/\.\w+$/, '_right$&') : output;
  return LAYER_KINDS[layer.kind].rename?.(file) ?? file;
}

interface Writing {
  readonly destination: Destination;
  readonly executor: Executor;
  readonly threads?: number;
  readonly say: (message: string) => void;
}

export function stillTask(still: Still, writing: Writing): Task {
  const { frames, layers, sidecars, mixture } = still;
  const files = layers.map((output) => ({ ...output, isOurs: () => mixture.wrote(output.file) }));
  const outputs = [...files, ...sidecars, ...mixture.manifests()];
  const [only] = outputs.length === 1 ? layers : [];
  const isKept = only && writing.destination.keeps(only.file, fingerprintOf(frames, only));
  return { outputs, kept: isKept ? only.file : undefined, run: () => writeStill(still, writing) };
}

function fingerprintOf(frames: Frames, { layer, baseline }: StillFile): Fingerprint {
  const kind = LAYER_KINDS[layer.kind];
  return () =>
    fingerprintAt(frames, { baseline, fingerprint: layerFingerprint(frames, layer, kind) }, kind, 0);
}

async function writeStill(still: Still, writing: Writing): Promise<void> {
  const { frames, layers, sidecars, mixture } = still;
  const { destination, executor, threads = availableParallelism(), say } = writing;
  // This refuses lights that would cost too much to bake.
  levelOf(frames.scene);
  mixture.refuseMixture();
  mixture.begin();
  const picture = layers[0]?.layer.kind === 'color' ? layers[0] : undefined;
  if (!picture) await printColors(frames, threads);
  const draw = (): Bitmap => drawColors(frames.scene, frames.poses.start, { scale: frames.scale });
  if (picture) await destination.adopt(picture.file, fingerprintOf(frames, picture), draw);
  const due = layers.filter((output) => !destination.keeps(output.file, fingerprintOf(frames, output)));
  if (due.length > 0)
    await executor.run(due, (signal) => writeAndRecord(frames, due, destination, { threads, signal }));
  await executor.write(sidecars);
  await mixture.writeManifests(executor);

  const size = dimensions(scaledSize(frames.poses.start.camera, frames.scale));
  for (const output of layers)
    say(
      due.includes(output)
        ? `wrote ${output.file}${output === picture ? ` (${size})` : ''}`
        : `kept ${output.file}`,
    );
  for (const { file } of sidecars) say(`wrote ${file}`);
}

async function printColors(frames: Frames, threads: number): Promise<void> {
  const { scene, state } = frameAt(frames, 0);
  if (isWorthSharing(frames, threads))
    (await encodeOnThreads({ frames }, { threads })).forEach(writeToStdout);
  else writeColors({ scene, state, stamp: { role: 'still' }, scale: frames.scale }, writeToStdout);
}

/** Ctrl-C may come between two layers, and ends the process as soon as this has settled. Those that landed are recorded. */
async function writeAndRecord(
  frames: Frames,
  layers: readonly StillFile[],
  destination: Destination,
  options: JobOptions,
): Promise<void> {
  const before = layers.map(({ file }) => statOf(file)?.ino);
  const record = (output: StillFile): void => destination.record(output.file, fingerprintOf(frames, output));
  try {
    await writeFiles(frames, layers, options);
  } catch (error) {
    layers.filter(({ file }, at) => statOf(file)?.ino !== before[at]).forEach(record);
    throw error;
  }
  layers.forEach(record);
}

async function writeFiles(frames: Frames, layers: readonly StillFile[], options: JobOptions): Promise<void> {
  const files: StillFile[] = [];
  for (const file of layers) {
    const isShared = file.layer.kind === 'color' && isWorthSharing(frames, options.threads);
    const { baseline } = file;
    files.push(isShared ? { ...file, pieces: await encodeOnThreads({ frames, baseline }, options) } : file);
  }
  await writeFrameFiles({ frames, layers: files }, LAYER_KINDS, { ...options, threads: 1 });
}
