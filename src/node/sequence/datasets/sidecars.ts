// The JSON files that describe a dataset. Each is about the whole sequence, so every part writes the same bytes.

import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { GridcastError } from '../../../core/errors.ts';
import type { ByteSink } from '../../../core/image/png/encoder.ts';
import { labelsOf } from '../../../core/level/labels.ts';
import type { Scene } from '../../../core/scene/scene.ts';
import { realPath } from '../../files/identity.ts';
import { openingOf, type SidecarRole } from '../../outputs/ownership.ts';
import type { ProducedOutput } from '../../outputs/plan.ts';
import { PATH_KEYS, type Settings, transformsOf } from '../../pose-files/transforms.ts';
import { sceneFingerprint } from '../fingerprint.ts';
import { fileOf, type LayerFiles } from '../frame-files.ts';
import type { Frames } from '../frames.ts';
import { type DatasetOptions, depthLayer } from './plan.ts';

const PIECE_LENGTH = 1 << 16;
/** How a whole sidecar ends. */
export const CLOSING = '\n  ]\n}\n';

/** Writes an object that ends in a long list, an item to a line, without ever holding it all. */
export function writeJson(
  role: SidecarRole,
  top: object,
  list: string,
  items: Iterable<object>,
  write: ByteSink,
): void {
  const members = Object.entries(top).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
  let text = `${openingOf(role)}${members.join('')}  "${list}": [`;
  let separator = '';
  for (const item of items) {
    text += `${separator}\n    ${JSON.stringify(item)}`;
    separator = ',';
    if (text.length < PIECE_LENGTH) continue;
    write(Buffer.from(text));
    text = '';
  }
  write(Buffer.from(text + CLOSING));
}

/** `ids/` has ids/legend.json, `ids_%04d.png` has ids_legend.json, and a still's `ids.png` has ids.legend.json. */
function legendFile(labels: LayerFiles): string {
  if ('file' in labels) return labels.file.replace(/\.png$/i, '.legend.json');
  const { folder, prefix, suffix, grows } = labels.names;
  return join(folder, grows ? 'legend.json' : `${prefix}legend${suffix.replace(/\.png$/i, '.json')}`);
}

function legend(scene: Scene, labels: LayerFiles): ProducedOutput {
  return {
    file: legendFile(labels),
    role: 'legend',
    namedBy: 'gridcast',
    produce: (write) => writeJson('legend', {}, 'labels', labelsOf(scene).legend, write),
  };
}

/** Spells a layer's paths as seen from `file`, with forward slashes. Links are followed, as `..` will follow them. */
function pathsFrom(file: string, files: LayerFiles): (index: number) => string {
  const first = fileOf(files, 0);
  const way = relative(realPath(dirname(file)), realPath(dirname(first)));
  if (isAbsolute(way)) {
    throw new GridcastError({
      file,
      cause: `no relative path leads from here to ${first}`,
      remedy: 'Put the transforms on the same drive as the frames.',
    });
  }
  const folder = way === '' ? '' : `${way.split(sep).join('/')}/`;
  return (index) => folder + basename(fileOf(files, index));
}

/** In a fixed order and without defaults, so that one run always gives the same text. */
function settingsOf({ scene, poses, scale }: Frames, { loadedWith, depthScale }: DatasetOptions): Settings {
  const { width, height, fov, verticalFov, lens, samples, filter } = poses.start.camera;
  const { seed, ceiling, treat, guess, level } = loadedWith ?? {};
  const camera = { width, height, fov, verticalFov, lens, samples, filter };
  return {
    camera,
    scale,
    time: scene.time || undefined,
    seed,
    ceiling: ceiling === false ? false : undefined,
    treat,
    guess: guess || undefined,
    level,
    depthScale,
  };
}

function transforms(
  file: string,
  frames: Frames,
  layers: readonly LayerFiles[],
  options: DatasetOptions,
): ProducedOutput {
  const { scene, poses, scale } = frames;
  const refusal = (cause: string, remedy: string): GridcastError =>
    new GridcastError({ file, cause, remedy });
  const { lens } = poses.start.camera;
  if (!/\.json$/i.test(file)) throw refusal('--transforms writes a JSON file', 'End the name with .json.');
  if (lens !== 'flat') {
    throw refusal(
      `nerfstudio's format cannot describe the ${lens} lens`,
      'Use the flat lens, or leave out --transforms.',
    );
  }
  const [colorPath, depthPath, labelPath] = ['color', 'depth', 'labels'].map((kind) => {
    const files = layers.find(({ layer }) => layer.kind === kind);
    return files && pathsFrom(file, files);
  });
  if (!colorPath) {
    throw refusal(
      '--transforms names a PNG file for each frame, and a film or a stream has none',
      'Write PNG files with -o, or leave out --transforms.',
    );
  }
  const depth = depthLayer(options);
  const units = depth && { depth_unit_scale_factor: depth.format === 'png' ? 1 / depth.levelsPerTile : 1 };
  return {
    file,
    role: 'transforms',
    namedBy: 'user',
    produce(write) {
      const { top, frames: entries } = transformsOf(poses, scene.grid, scale, (index) => ({
        [PATH_KEYS.color]: colorPath(index),
        [PATH_KEYS.depth]: depthPath?.(index),
        [PATH_KEYS.labels]: labelPath?.(index),
      }));
      const run = { scene_fingerprint: sceneFingerprint(scene), settings: settingsOf(frames, options) };
      writeJson('transforms', { ...top, ...units, ...run }, 'frames', entries, write);
    },
  };
}

/** The legend and the transforms, where the options ask for them. */
export function planSidecars(
  frames: Frames,
  layers: readonly LayerFiles[],
  options: DatasetOptions,
): ProducedOutput[] {
  const labels = layers.find(({ layer }) => layer.kind === 'labels');
  return [
    ...(labels ? [legend(frames.scene, labels)] : []),
    ...(options.transforms === undefined ? [] : [transforms(options.transforms, frames, layers, options)]),
  ];
}
