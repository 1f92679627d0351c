// Turns the dataset options into the list of layers to write.

import { extname } from 'node:path';
import { GridcastError } from '../../../core/errors.ts';
import { classesOf } from '../../../core/level/classes.ts';
import { labelsOf } from '../../../core/level/labels.ts';
import type { Scene } from '../../../core/scene/scene.ts';
import { isFolder } from '../../files/folder.ts';
import { digestData } from '../fingerprint.ts';
import type { Frames } from '../frames.ts';
import { LAYER_FLAGS, type Layer } from '../layers.ts';
import { refuseDeepFrames } from './depth-fit.ts';
import { LAYER_KEYS, type LayerPaths } from './layer-options.ts';
import type { LoadedWith } from './settings.ts';

export interface DatasetOptions extends LayerPaths {
  /** The value that stands for one tile in a depth PNG. By default, 1000. */
  readonly depthScale?: number;
  /** Adds a second view this many tiles to the right, with every layer. */
  readonly stereo?: number;
  /** A .json file for the sprites and panels in each frame, in COCO's format. */
  readonly coco?: string;
  /** A .json file for the cameras, in nerfstudio's format. */
  readonly transforms?: string;
  /** What the scene was loaded with. The transforms record it, so that a replay loads the same scene. */
  readonly loadedWith?: LoadedWith;
}

const DATASET_OPTIONS = [...LAYER_KEYS, 'stereo', 'transforms', 'coco', 'depthScale'] as const;

/** The flag of the first dataset option that is given, if any is. */
export function datasetFlagIn(options: DatasetOptions): string | undefined {
  const name = DATASET_OPTIONS.find((each) => options[each] !== undefined);
  return name && `--${name.replace('Scale', '-scale')}`;
}

/** A layer of one view. */
export interface ViewLayer {
  readonly layer: Layer;
  /** For the right view of a stereo pair. */
  readonly baseline?: number;
}

export interface PlannedLayer extends ViewLayer {
  /** As the user typed it. The names of a mask and of a right view are made from it. */
  readonly output: string;
  /** The extension of `output`, if it is not the layer's own: a mask is a PNG, but is named after its flow file. */
  readonly extension?: string;
}

const DEFAULT_DEPTH_SCALE = 1000;

function namesNpy(output: string): boolean {
  return /\.npy$/i.test(output) && !isFolder(output);
}

export function depthLayer({
  depth,
  depthScale,
}: DatasetOptions): Extract<Layer, { kind: 'depth' }> | undefined {
  const isNpy = depth !== undefined && namesNpy(depth);
  if (depth !== undefined && !isNpy)
    return { kind: 'depth', format: 'png', levelsPerTile: depthScale ?? DEFAULT_DEPTH_SCALE };
  if (depthScale === undefined) return isNpy ? { kind: 'depth', format: 'npy' } : undefined;
  throw new GridcastError({
    code: 'needless-option',
    cause: `--depth-scale is for depth PNGs, and ${isNpy ? 'a .npy file holds depths in tiles' : 'there is no --depth'}`,
    remedy: 'Leave it out, or name PNG files with --depth.',
  });
}

export function classesLayer(scene: Scene): Layer {
  const { names, numbers } = classesOf(scene);
  return { kind: 'classes', numbering: digestData([names, numbers]) };
}

function refuseOtherTypes(flag: string, output: string, extensions: readonly string[]): void {
  const extension = extname(output).toLowerCase();
  const namesFile = /^\.\d*[a-z]/.test(extension) && !/[\\/]$/.test(output) && !isFolder(output);
  if (output !== '-' && (!namesFile || extensions.includes(extension))) return;
  throw new GridcastError({
    code: 'wrong-extension',
    cause: `${flag} writes ${extensions.join(' or ')} files, not ${output === '-' ? 'to standard output' : extension}`,
    remedy: `End the name with ${extensions.join(' or ')}, or with / for a folder.`,
  });
}

/** The layers that the options ask for, including the colours if those go to files. Throws if one cannot be written. */
export function planLayers(
  frames: Frames,
  colors: string | undefined,
  options: DatasetOptions,
): PlannedLayer[] {
  const { scene } = frames;
  const { labels, classes, normals, flow, stereo } = options;
  const planned: PlannedLayer[] = colors === undefined ? [] : [{ layer: { kind: 'color' }, output: colors }];
  const add = (layer: Layer, output: string, ...extensions: string[]): void => {
    refuseOtherTypes(LAYER_FLAGS[layer.kind], output, extensions);
    planned.push({ layer, output });
  };
  const depth = depthLayer(options);
  if (depth && options.depth !== undefined) add(depth, options.depth, '.png', '.npy');
  if (labels !== undefined) {
    add({ kind: 'labels' }, labels, '.png');
    // This throws if the scene has too many labels.
    labelsOf(scene);
  }
  if (classes !== undefined) add(classesLayer(scene), classes, '.png');
  if (normals !== undefined)
    add({ kind: 'normals', format: namesNpy(normals) ? 'npy' : 'png' }, normals, '.png', '.npy');
  if (flow !== undefined) {
    const format = namesNpy(flow) ? 'npy' : 'flo';
    // The mask is written first, since a .flo file is recognised as gridcast's by its mask.
    planned.push({ layer: { kind: 'mask' }, output: flow, extension: `.${format}` });
    add({ kind: 'flow', format }, flow, '.flo', '.npy');
  }
  if (stereo && colors === undefined) {
    throw new GridcastError({
      code: 'conflicting-options',
      cause: '--stereo writes two PNG files for each frame, and a video or a stream has none',
      remedy: 'Write PNG files with -o, or leave out --stereo.',
    });
  }
  if (depth?.format === 'png')
    for (const baseline of new Set([undefined, stereo]))
      refuseDeepFrames(frames, depth.levelsPerTile, baseline);
  return stereo ? [...planned, ...planned.map((each) => ({ ...each, baseline: stereo }))] : planned;
}
