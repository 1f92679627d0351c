// Sidecars are the JSON files that describe a dataset. Each covers the whole sequence, so every part writes the same
// bytes.

import { join } from 'node:path';
import type { ErrorCode } from '../base/error-codes.ts';
import { GridcastError } from '../base/errors.ts';
import type { ByteSink } from '../formats/png/encoder.ts';
import { named } from '../options/names.ts';
import { CLOSING, type SidecarRole, sidecarHeader } from '../outputs/ownership.ts';
import type { ProducedOutput } from '../outputs/plan.ts';
import type { Producer } from '../outputs/write.ts';
import { orderedCamera, type Scene } from '../render/model/scene.ts';
import { sceneFingerprint } from '../sequence/fingerprint.ts';
import type { LayerFiles } from '../sequence/frame-files.ts';
import type { Frames } from '../sequence/frames.ts';
import { type ReplayOptions, transformsOf } from '../sequence/pose-files/transforms.ts';
import type { FrameNames } from '../sequence/series/frame-names.ts';
import { pathsFrom, writeList } from './json.ts';
import { LAYER_KINDS } from './layer-kinds.ts';
import { type DatasetOptions, depthLayer } from './plan.ts';
import { withoutChoices } from './truth/choices.ts';

/** Writes an object that ends in a long list. */
export function writeJson(
  role: SidecarRole,
  top: object,
  list: string,
  items: Iterable<object>,
  write: ByteSink,
): void {
  const members = Object.entries(top).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
  writeList(`${sidecarHeader(role)}${members.join('')}  "${list}": [`, items, CLOSING, write);
}

/** `ids/` has ids/legend.json, `ids_%04d.png` has ids_legend.json, and a still's `ids.png` has ids.legend.json. */
export function legendFile(labels: { readonly file: string } | { readonly names: FrameNames }): string {
  if ('file' in labels) return labels.file.replace(/\.png$/i, '.legend.json');
  const { folder, prefix, suffix, grows } = labels.names;
  return join(folder, grows ? 'legend.json' : `${prefix}legend${suffix.replace(/\.png$/i, '.json')}`);
}

/** The layer's legend, if it has one. Both views share it. */
function planLegend(scene: Scene, files: LayerFiles): ProducedOutput[] {
  const { kind } = files.layer;
  const { legend } = LAYER_KINDS[kind];
  if (!legend || files.baseline) return [];
  const producer =
    (described: Scene): Producer =>
    (write) =>
      writeJson('legend', {}, kind, legend(described), write);
  const produceEarlier = scene.choices && producer(withoutChoices(scene));
  return [
    {
      file: legendFile(files),
      role: 'legend',
      namedBy: 'gridcast',
      produce: producer(scene),
      produceEarlier,
    },
  ];
}

/** In a fixed order and without defaults, so that one run always gives the same text. */
function settingsOf(
  { scene, poses, scale }: Frames,
  { loadedWith, depthScale, stereo }: DatasetOptions,
): ReplayOptions {
  const { seed, ceiling, treat, guess, level } = loadedWith ?? {};
  return {
    camera: orderedCamera(poses.start.camera),
    scale,
    time: scene.time || undefined,
    seed,
    ceiling: ceiling === false ? false : undefined,
    treat,
    guess: guess || undefined,
    level,
    depthScale,
    stereo,
  };
}

function transforms(
  file: string,
  frames: Frames,
  layers: readonly LayerFiles[],
  options: DatasetOptions,
  video: string | undefined,
): ProducedOutput {
  const { scene, poses, part } = frames;
  const refusal = (code: ErrorCode, cause: string, remedy: string): GridcastError =>
    new GridcastError({ file, code, option: 'transforms', cause, remedy });
  const { lens } = poses.start.camera;
  if (!/\.json$/i.test(file))
    throw refusal('wrong-extension', `${named('transforms')} writes a JSON file`, 'End the name with .json.');
  // With no image files to name, the file is only a record of the poses, so any lens will do.
  if (lens !== 'flat' && layers.some(({ layer }) => layer.kind === 'color')) {
    throw refusal(
      'no-camera-matrix',
      `nerfstudio's format cannot describe the ${lens} lens`,
      `Use the flat lens, or leave out ${named('transforms')}.`,
    );
  }
  const paths = layers.map(
    (files) =>
      [
        (files.baseline ? 'right_' : '') + LAYER_KINDS[files.layer.kind].pathKey,
        pathsFrom(file, files),
      ] as const,
  );
  // Each part makes a video of its own, and all write the same transforms.
  const ofVideo = video !== undefined &&
    part.count === poses.count && { film_path: pathsFrom(file, { file: video })(0) };
  const depth = depthLayer(options);
  const units = depth && { depth_unit_scale_factor: 1 / (depth.levelsPerTile ?? 1) };
  return {
    file,
    role: 'transforms',
    namedBy: 'user',
    produce(write) {
      const settings = settingsOf(frames, options);
      const { top, frames: entries } = transformsOf(poses, scene.grid, settings, (index) =>
        Object.fromEntries(paths.map(([key, pathOf]) => [key, pathOf(index)])),
      );
      const run = { scene_fingerprint: sceneFingerprint(scene), settings };
      writeJson('transforms', { ...top, ...units, ...ofVideo, ...run }, 'frames', entries, write);
    },
  };
}

/** The legends and the transforms, where the options ask for them. */
export function planSidecars(
  frames: Frames,
  layers: readonly LayerFiles[],
  options: DatasetOptions,
  video?: string,
): ProducedOutput[] {
  return [
    ...layers.flatMap((files) => planLegend(frames.scene, files)),
    ...(options.transforms === undefined
      ? []
      : [transforms(options.transforms, frames, layers, options, video)]),
  ];
}
