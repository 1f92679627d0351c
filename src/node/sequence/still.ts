// A still is one frame, with a file for each of its layers.

import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { GridcastError } from '../../core/errors.ts';
import { levelOf } from '../../core/level/level.ts';
import { LIMITS } from '../../core/limits.ts';
import { refuseBadPoses } from '../../core/poses/source.ts';
import { scaledSize } from '../../core/render/layers.ts';
import type { Player, Scene } from '../../core/scene/scene.ts';
import { type Changes, withChanges } from '../../core/scene/view/changes.ts';
import { resolveState } from '../../core/scene/view/view.ts';
import { writeToStdout } from '../files/descriptor.ts';
import { namesFolder } from '../files/folder.ts';
import { entryAt } from '../files/identity.ts';
import { peekFile } from '../files/read.ts';
import { maskName } from '../image/flo.ts';
import { Executor, type Guard } from '../outputs/executor.ts';
import type { Output, ProducedOutput } from '../outputs/plan.ts';
import { discard } from '../outputs/temporary.ts';
import { planCoco } from './datasets/coco.ts';
import { checkSidecars, type Dataset, filesNear, leftBehindByStill } from './datasets/mixture.ts';
import { type DatasetOptions, type PlannedLayer, planLayers } from './datasets/plan.ts';
import { planSidecars } from './datasets/sidecars.ts';
import { type JobOptions, type StillFile, writeFrameFiles } from './frame-files.ts';
import { type Frames, frameAt } from './frames.ts';
import { encodeOnThreads, isWorthSharing } from './large-still.ts';
import { extensionOf, LAYER_FLAGS, writeLayer } from './layers.ts';

export type Still = Dataset<StillFile>;

export interface StillOptions extends DatasetOptions {
  /** How the pose differs in the frame that the flow leads to. */
  readonly nextPose?: Partial<Player>;
}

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
  const frames: Frames = { scene, poses, scale, part: { first: 0, count: 1 }, after };
  const layers = planLayers(frames, picture?.file, options).map((planned): StillFile => {
    const { layer, baseline } = planned;
    const file = stillName(planned);
    const isTyped = file === planned.output;
    if (picture && isTyped && layer.kind === 'color') return { ...picture, layer };
    return { file, role: 'still', namedBy: isTyped ? 'user' : 'gridcast', layer, baseline };
  });
  return {
    frames,
    layers,
    sidecars: planSidecars(frames, layers, options),
    coco: coco === undefined ? undefined : planCoco(coco, frames, layers),
  };
}

function stillName({ layer, baseline, output, extension = extensionOf(layer) }: PlannedLayer): string {
  if (namesFolder(output, extension)) {
    const flag = LAYER_FLAGS[layer.kind];
    throw new GridcastError({
      file: output,
      cause: `for a still, ${flag} takes a file, not a folder`,
      remedy: `Name a file, such as ${flag.slice(2)}${extension}.`,
    });
  }
  const file = baseline ? output.replace(/\.\w+$/, '_right$&') : output;
  return layer.kind === 'mask' ? maskName(file) : file;
}

function sidecarsOf({ sidecars, coco }: Still): readonly ProducedOutput[] {
  return coco ? [...sidecars, coco] : sidecars;
}

export function outputsOf(still: Still): Output[] {
  return [...still.layers, ...sidecarsOf(still)];
}

/** Gives the function that writes each still of a checked plan. */
export function stillWriter(
  guard: Guard,
  warn: (message: string) => void,
  threads = availableParallelism(),
): (still: Still) => Promise<void> {
  const executor = new Executor(guard);
  // The stills of one plan share a folder, so one search serves them all.
  let nearby: string[] | undefined;
  let around: string[] | undefined;
  return async (still) => {
    const { frames, layers } = still;
    const { scene } = frames;
    // This refuses lights that would cost too much to bake.
    levelOf(scene);
    // A lone picture is the everyday case, and gets only a quick look for a dataset that it would spoil.
    const isLone = outputsOf(still).length === 1 && layers[0]?.layer.kind === 'color';
    if (!isLone || entryAt(layers[0].file)) {
      nearby ??= filesNear(
        layers.map(({ file }) => dirname(file)),
        isLone ? 0 : undefined,
      );
      const outdated = await checkSidecars(still, nearby);
      // If the run is stopped, no transforms are better than wrong ones.
      outdated.forEach(discard);
    }
    const picture = layers.find(({ layer }) => layer.kind === 'color')?.file;
    const before = picture && checksumOf(picture);
    if (layers[0]?.layer.kind !== 'color') await printColors(frames, threads);
    if (layers.length > 0)
      await executor.run(outputsOf(still), (signal) => writeFiles(still, { threads, signal }));
    await executor.write(sidecarsOf(still));
    // Only now is it known that the picture has changed, which is worth a wider look.
    if (!picture || !before || before === checksumOf(picture)) return;
    around ??= filesNear([dirname(picture)]);
    for (const file of await leftBehindByStill(still, before, around))
      warn(`${file} belongs to the previous ${picture}, and does not match the new one`);
  };
}

async function printColors(frames: Frames, threads: number): Promise<void> {
  const { scene, state } = frameAt(frames, 0);
  if (isWorthSharing(frames, threads))
    (await encodeOnThreads({ frames }, { threads })).forEach(writeToStdout);
  else writeLayer(scene, state, { kind: 'color' }, { role: 'still' }, frames, writeToStdout);
}

async function writeFiles({ frames, layers }: Still, options: JobOptions): Promise<void> {
  const files: StillFile[] = [];
  for (const file of layers) {
    const isShared = file.layer.kind === 'color' && isWorthSharing(frames, options.threads);
    const { baseline } = file;
    files.push(isShared ? { ...file, pieces: await encodeOnThreads({ frames, baseline }, options) } : file);
  }
  await writeFrameFiles({ frames, layers: files }, { ...options, threads: 1 });
}

function checksumOf(picture: string): number | undefined {
  const bytes = peekFile(picture, LIMITS.frameSide * LIMITS.frameSide * 4);
  return bytes && crc32(bytes);
}
