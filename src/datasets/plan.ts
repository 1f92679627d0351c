// Turns the dataset options into the list of layers to write.

import { extname } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { isFolder } from '../io/folder.ts';
import { LAYER_KEYS, LAYER_OPTIONS, type LayerKey } from '../options/layers.ts';
import { named } from '../options/names.ts';
import type { Values } from '../options/option.ts';
import { DATASET } from '../options/table.ts';
import type { Scene } from '../render/model/scene.ts';
import type { Frames } from '../sequence/frames.ts';
import { COLORS, type Layer, type PlannedLayer } from '../sequence/layers.ts';
import { refuseDeepFrames } from './depth-fit.ts';
import { LAYER_KINDS } from './layer-kinds.ts';
import type { LoadedWith } from './provenance.ts';

export interface DatasetOptions extends Values<typeof DATASET> {
  /** What the scene was loaded with. The transforms record it, so that a replay loads the same scene. */
  readonly loadedWith?: LoadedWith;
}

/** The flag of the first dataset option that is given, if any is. */
export function datasetFlagIn(options: DatasetOptions): string | undefined {
  const key = (Object.keys(DATASET) as (keyof typeof DATASET)[]).find((each) => options[each] !== undefined);
  return key && named(key);
}

/** The format that the extension of `output` names, or else the layer's first. */
function formatOf(key: LayerKey, output: string): string {
  const { formats } = LAYER_OPTIONS[key];
  const typed = formats.find((format) => output.toLowerCase().endsWith(`.${format}`));
  return typed && !isFolder(output) ? typed : formats[0];
}

/** A layer without its settings. One that is always a PNG has no `format`. */
export function bareLayer(key: LayerKey, format: string): Layer {
  return LAYER_OPTIONS[key].formats.join() === 'png' ? { kind: key } : { kind: key, format };
}

/** A layer with the settings that it has in this scene. */
export function layerIn(scene: Scene, layer: Layer): Layer {
  return { ...layer, ...LAYER_KINDS[layer.kind].settings?.(scene) };
}

export function depthLayer({
  depth,
  depthScale,
}: DatasetOptions): (Layer & { readonly levelsPerTile?: number }) | undefined {
  const isNpy = depth !== undefined && formatOf('depth', depth) === 'npy';
  if (depth !== undefined && !isNpy)
    return { kind: 'depth', format: 'png', levelsPerTile: depthScale ?? DATASET.depthScale.default };
  if (depthScale === undefined) return isNpy ? { kind: 'depth', format: 'npy' } : undefined;
  throw new GridcastError({
    code: 'needless-option',
    option: 'depthScale',
    cause: `${named('depthScale')} is for depth PNGs, and ${isNpy ? 'a .npy file holds depths in tiles' : `there is no ${named('depth')}`}`,
    remedy: `Leave it out, or name PNG files with ${named('depth')}.`,
  });
}

function refuseOtherTypes(key: LayerKey, output: string, extensions: readonly string[]): void {
  const extension = extname(output).toLowerCase();
  const namesFile = /^\.\d*[a-z]/.test(extension) && !/[\\/]$/.test(output) && !isFolder(output);
  if (output !== '-' && (!namesFile || extensions.includes(extension))) return;
  throw new GridcastError({
    code: 'wrong-extension',
    option: key,
    cause: `${named(key)} writes ${extensions.join(' or ')} files, not ${output === '-' ? 'to standard output' : extension}`,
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
  const { stereo } = options;
  const planned: PlannedLayer[] = colors === undefined ? [] : [{ layer: COLORS, output: colors }];
  const depth = depthLayer(options);
  for (const key of LAYER_KEYS) {
    const output = options[key];
    if (output === undefined) continue;
    const extensions = LAYER_OPTIONS[key].formats.map((format) => `.${format}`);
    refuseOtherTypes(key, output, extensions);
    // This throws if the scene has too many things to number.
    LAYER_KINDS[key].legend?.(scene);
    const format = formatOf(key, output);
    // The mask is written first, since a .flo file is recognised as gridcast's by its mask.
    if (key === 'flow') planned.push({ layer: { kind: 'mask' }, output, extension: `.${format}` });
    planned.push({ layer: (key === 'depth' && depth) || layerIn(scene, bareLayer(key, format)), output });
  }
  if (stereo && colors === undefined) {
    throw new GridcastError({
      code: 'conflicting-options',
      option: 'stereo',
      cause: `${named('stereo')} writes two PNG files for each frame, and a video or a stream has none`,
      remedy: `Write PNG files with ${named('output')}, or leave out ${named('stereo')}.`,
    });
  }
  if (depth?.levelsPerTile)
    for (const baseline of new Set([undefined, stereo]))
      refuseDeepFrames(frames, depth.levelsPerTile, baseline);
  return stereo ? [...planned, ...planned.map((each) => ({ ...each, baseline: stereo }))] : planned;
}
