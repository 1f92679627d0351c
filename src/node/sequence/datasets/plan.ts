import { extname } from 'node:path';
import { GridcastError } from '../../../core/errors.ts';
import { labelsOf } from '../../../core/level/labels.ts';
import type { PoseSource } from '../../../core/poses/source.ts';
import type { LoadOptions } from '../../../core/scene/options.ts';
import type { Scene } from '../../../core/scene/scene.ts';
import { isFolder } from '../../files/folder.ts';
import type { Layer } from '../layers.ts';
import type { Part } from '../part.ts';
import { refuseDeepFrames } from './depth-fit.ts';

/** The flags that change a scene as it is loaded, which the transforms record. */
export type SceneFlags = Pick<LoadOptions, 'seed' | 'ceiling' | 'treat'>;

export interface DatasetFlags {
  readonly depth?: string;
  readonly depthScale?: number;
  readonly labels?: string;
  readonly transforms?: string;
  readonly scale: number;
}

export interface PlannedLayer {
  readonly layer: Layer;
  /** As the user typed it. */
  readonly output: string;
}

const DEFAULT_DEPTH_SCALE = 1000;

export function depthLayer({
  depth,
  depthScale,
}: DatasetFlags): Extract<Layer, { kind: 'depth' }> | undefined {
  const isNpy = depth !== undefined && /\.npy$/i.test(depth) && !isFolder(depth);
  if (depth !== undefined && !isNpy)
    return { kind: 'depth', format: 'png', levelsPerTile: depthScale ?? DEFAULT_DEPTH_SCALE };
  if (depthScale === undefined) return isNpy ? { kind: 'depth', format: 'npy' } : undefined;
  throw new GridcastError({
    cause: `--depth-scale is for depth PNGs, and ${isNpy ? 'a .npy file holds depths in tiles' : 'there is no --depth'}`,
    remedy: 'Leave it out, or name PNG files with --depth.',
  });
}

function refuseOtherTypes(flag: string, output: string, extensions: readonly string[]): void {
  const extension = extname(output).toLowerCase();
  const namesFile = /^\.\d*[a-z]/.test(extension) && !/[\\/]$/.test(output) && !isFolder(output);
  if (output !== '-' && (!namesFile || extensions.includes(extension))) return;
  throw new GridcastError({
    cause: `${flag} writes ${extensions.join(' or ')} files, not ${output === '-' ? 'to standard output' : extension}`,
    remedy: `End the name with ${extensions.join(' or ')}, or with / for a folder.`,
  });
}

/** The layers besides colour that the flags ask for. Those that could not be written right are refused. */
export function planLayers(
  scene: Scene,
  source: PoseSource,
  part: Part,
  flags: DatasetFlags,
): PlannedLayer[] {
  const planned: PlannedLayer[] = [];
  const depth = depthLayer(flags);
  if (depth && flags.depth !== undefined) {
    refuseOtherTypes('--depth', flags.depth, ['.png', '.npy']);
    planned.push({ layer: depth, output: flags.depth });
  }
  if (flags.labels !== undefined) {
    refuseOtherTypes('--labels', flags.labels, ['.png']);
    labelsOf(scene).legend;
    planned.push({ layer: { kind: 'labels' }, output: flags.labels });
  }
  if (depth?.format === 'png') refuseDeepFrames(scene, source, part, depth.levelsPerTile);
  return planned;
}
