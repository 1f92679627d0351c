import { extname } from 'node:path';
import { GridcastError } from '../../../core/errors.ts';
import { labelsOf } from '../../../core/level/labels.ts';
import type { LoadOptions } from '../../../core/scene/options.ts';
import { isFolder } from '../../files/folder.ts';
import type { Frames } from '../frames.ts';
import type { Layer } from '../layers.ts';
import { refuseDeepFrames } from './depth-fit.ts';

export interface DatasetOptions {
  /** Where depths go, as 16-bit .png or float32 .npy. */
  readonly depth?: string;
  /** Levels to a tile in a depth PNG. By default, 1000. */
  readonly depthScale?: number;
  /** Where labels go, as 16-bit .png with a legend. */
  readonly labels?: string;
  /** A .json file for the cameras, in nerfstudio's format. */
  readonly transforms?: string;
  /** What the scene was loaded with. The transforms record it, so that a replay loads the same scene. */
  readonly loadedWith?: Pick<LoadOptions, 'seed' | 'ceiling' | 'treat' | 'guess' | 'level'>;
}

export function asksForDataset({ depth, depthScale, labels, transforms }: DatasetOptions): boolean {
  return (depth ?? depthScale ?? labels ?? transforms) !== undefined;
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
}: DatasetOptions): Extract<Layer, { kind: 'depth' }> | undefined {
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

/** The layers besides colour that the options ask for. Those that could not be written right are refused. */
export function planLayers(frames: Frames, options: DatasetOptions): PlannedLayer[] {
  const planned: PlannedLayer[] = [];
  const depth = depthLayer(options);
  if (depth && options.depth !== undefined) {
    refuseOtherTypes('--depth', options.depth, ['.png', '.npy']);
    planned.push({ layer: depth, output: options.depth });
  }
  if (options.labels !== undefined) {
    refuseOtherTypes('--labels', options.labels, ['.png']);
    // This refuses a scene with too many labels.
    labelsOf(frames.scene).legend;
    planned.push({ layer: { kind: 'labels' }, output: options.labels });
  }
  if (depth?.format === 'png') refuseDeepFrames(frames, depth.levelsPerTile);
  return planned;
}
