// A still is one frame, with a file for each of its layers.

import { availableParallelism } from 'node:os';
import { GridcastError } from '../base/errors.ts';
import { planCoco } from '../datasets/coco.ts';
import { Dataset } from '../datasets/dataset.ts';
import { LAYER_KINDS, optionFor } from '../datasets/layer-kinds.ts';
import { MixtureGuard } from '../datasets/mixture.ts';
import { type DatasetOptions, planLayers } from '../datasets/plan.ts';
import { planSidecars } from '../datasets/sidecars.ts';
import { writeToStdout } from '../io/descriptor.ts';
import { namesFolder } from '../io/folder.ts';
import { named } from '../options/names.ts';
import type { Values } from '../options/option.ts';
import type { STILL_FLOW } from '../options/table.ts';
import { Executor, type Guard } from '../outputs/executor.ts';
import type { Output, ProducedOutput } from '../outputs/plan.ts';
import { scaledSize } from '../render/draw.ts';
import { levelOf } from '../render/level/level.ts';
import type { Scene } from '../render/model/scene.ts';
import { type Changes, withChanges } from '../scene/view/changes.ts';
import { resolveState } from '../scene/view/view.ts';
import { type JobOptions, type StillFile, writeFrameFiles } from '../sequence/frame-files.ts';
import { type Frames, frameAt } from '../sequence/frames.ts';
import { encodeOnThreads, isWorthSharing } from '../sequence/large-still.ts';
import { extensionOf, type PlannedLayer, writeColors } from '../sequence/layers.ts';
import { refuseBadPoses } from '../sequence/poses/source.ts';

export interface Still {
  readonly frames: Frames;
  readonly layers: readonly StillFile[];
  /** Its legends, transforms and COCO file. */
  readonly sidecars: readonly ProducedOutput[];
  readonly mixture: MixtureGuard;
}

export interface StillOptions extends DatasetOptions, Values<typeof STILL_FLOW> {}

/** A still's flow leads this far on, as that of a sequence does by default. */
const FRAME_SECONDS = 1 / 30;

/** Without a `picture`, the colours go to stdout. */
export function planStill(
  scene: Scene,
  picture: Output | undefined,
  scale: number,
  options: StillOptions,
  changes: Changes = {},
): Still {
  const { flow, nextPose, stereo, coco } = options;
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
  const layers = planLayers(frames, picture?.file, options).map((planned): StillFile => {
    const { layer, baseline } = planned;
    const file = stillName(planned);
    const isTyped = file === planned.output;
    if (picture && isTyped && layer.kind === 'color') return { ...picture, layer };
    return { file, role: 'still', namedBy: isTyped ? 'user' : 'gridcast', layer, baseline };
  });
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

/** A function that was made beside a still would keep its scene in memory for as long as the plan. */
const YES = (): boolean => true;

/** Everything that a still may write, for a plan. */
export function outputsOf({ layers, sidecars, mixture }: Still): Output[] {
  const files = layers.map((output) => (mixture.wrote(output.file) ? { ...output, isOurs: YES } : output));
  return [...files, ...sidecars, ...mixture.manifests()];
}

/** Gives the function that writes each still of a checked plan. */
export function stillWriter(guard: Guard, threads = availableParallelism()): (still: Still) => Promise<void> {
  const executor = new Executor(guard);
  return async (still) => {
    const { frames, layers, sidecars, mixture } = still;
    // This refuses lights that would cost too much to bake.
    levelOf(frames.scene);
    mixture.refuseMixture();
    mixture.begin();
    if (layers[0]?.layer.kind !== 'color') await printColors(frames, threads);
    if (layers.length > 0) await executor.run(layers, (signal) => writeFiles(still, { threads, signal }));
    await executor.write(sidecars);
    await mixture.writeManifests(executor);
  };
}

async function printColors(frames: Frames, threads: number): Promise<void> {
  const { scene, state } = frameAt(frames, 0);
  if (isWorthSharing(frames, threads))
    (await encodeOnThreads({ frames }, { threads })).forEach(writeToStdout);
  else writeColors({ scene, state, stamp: { role: 'still' }, scale: frames.scale }, writeToStdout);
}

async function writeFiles({ frames, layers }: Still, options: JobOptions): Promise<void> {
  const files: StillFile[] = [];
  for (const file of layers) {
    const isShared = file.layer.kind === 'color' && isWorthSharing(frames, options.threads);
    const { baseline } = file;
    files.push(isShared ? { ...file, pieces: await encodeOnThreads({ frames, baseline }, options) } : file);
  }
  await writeFrameFiles({ frames, layers: files }, LAYER_KINDS, { ...options, threads: 1 });
}
