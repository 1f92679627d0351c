// A still is one frame, with a file for each of its layers.

import { dirname } from 'node:path';
import { GridcastError } from '../../core/errors.ts';
import { levelOf } from '../../core/level/level.ts';
import { scaledSize } from '../../core/render/layers.ts';
import type { Scene } from '../../core/scene/scene.ts';
import { resolveState } from '../../core/scene/view/view.ts';
import { writeToStdout } from '../files/descriptor.ts';
import { namesFolder } from '../files/folder.ts';
import { entryAt } from '../files/identity.ts';
import { Executor, type Guard } from '../outputs/executor.ts';
import type { Output } from '../outputs/plan.ts';
import { discard } from '../outputs/temporary.ts';
import { checkTransforms, type Dataset, filesNear } from './datasets/mixture.ts';
import { type DatasetOptions, planLayers } from './datasets/plan.ts';
import { planSidecars } from './datasets/sidecars.ts';
import { type StillFile, writeFrameFiles } from './frame-files.ts';
import { type Frames, frameAt } from './frames.ts';
import { extensionOf, writeLayer } from './layers.ts';

export type Still = Dataset<StillFile>;

/** Without a `picture`, the colours go to stdout. */
export function planStill(
  scene: Scene,
  picture: Output | undefined,
  scale: number,
  options: DatasetOptions,
): Still {
  scaledSize(scene.camera, scale);
  const poses = { kind: 'turn', start: resolveState(scene), count: 1 } as const;
  const frames: Frames = { scene, poses, scale, part: { first: 0, count: 1 } };
  const layers: StillFile[] = picture ? [{ ...picture, layer: { kind: 'color' } }] : [];
  for (const { layer, output } of planLayers(frames, options)) {
    if (namesFolder(output, extensionOf(layer))) {
      throw new GridcastError({
        file: output,
        cause: `for a still, --${layer.kind} takes a file, not a folder`,
        remedy: `Name a file, such as ${layer.kind}${extensionOf(layer)}.`,
      });
    }
    layers.push({ file: output, role: 'still', namedBy: 'user', layer });
  }
  return { frames, layers, sidecars: planSidecars(frames, layers, options) };
}

export function outputsOf({ layers, sidecars }: Still): Output[] {
  return [...layers, ...sidecars];
}

/** Gives the function that writes each still of a checked plan. */
export function stillWriter(guard: Guard): (still: Still) => Promise<void> {
  const executor = new Executor(guard);
  // The stills of one plan share a folder, so one search serves them all.
  let nearby: string[] | undefined;
  return async (still) => {
    const { frames, layers, sidecars } = still;
    const { scene, state } = frameAt(frames, 0);
    // This refuses lights that would cost too much to bake.
    levelOf(scene);
    // A lone picture is the everyday case, and gets only a quick look for a dataset that it would spoil.
    const isLone = outputsOf(still).length === 1 && layers[0].layer.kind === 'color';
    if (!isLone || entryAt(layers[0].file)) {
      nearby ??= filesNear(
        layers.map(({ file }) => dirname(file)),
        isLone ? 0 : undefined,
      );
      const outdated = await checkTransforms(still, nearby);
      // If the run is stopped, no transforms are better than wrong ones.
      if (outdated) discard(outdated);
    }
    if (layers[0]?.layer.kind !== 'color')
      writeLayer(scene, state, { kind: 'color' }, { role: 'still' }, frames, writeToStdout);
    if (layers.length > 0)
      await executor.run(outputsOf(still), (signal) =>
        writeFrameFiles({ frames, layers }, { threads: 1, signal }),
      );
    await executor.write(sidecars);
  };
}
