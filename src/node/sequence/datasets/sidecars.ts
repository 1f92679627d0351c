// The JSON files that describe a dataset. Each is about the whole sequence, so every part writes the same bytes.

import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { GridcastError } from '../../../core/errors.ts';
import type { ByteSink } from '../../../core/image/png/encoder.ts';
import { labelsOf } from '../../../core/level/labels.ts';
import type { PoseSource } from '../../../core/poses/source.ts';
import type { Scene } from '../../../core/scene/scene.ts';
import { namesFolder } from '../../files/folder.ts';
import { attempt, entryAt, realPath } from '../../files/identity.ts';
import { readFileStart } from '../../files/read.ts';
import { frameNames } from '../frame-names.ts';
import type { Layer } from '../layers.ts';
import { sceneFingerprint } from '../runs/fingerprint.ts';
import { type DatasetFlags, depthLayer, type SceneFlags } from './plan.ts';
import { PATH_KEYS, type Settings, transformsOf } from './transforms.ts';

const FLAGS = { legend: '--labels', transforms: '--transforms' };
type Role = keyof typeof FLAGS;

export interface Sidecar {
  readonly role: Role;
  readonly file: string;
  produce(write: ByteSink): void;
}

/** The file of one layer of a frame, if it has one. */
export type FileOf = (kind: Layer['kind'], index: number) => string | undefined;

const PIECE_LENGTH = 1 << 16;
/** How a whole sidecar ends. */
export const CLOSING = '\n  ]\n}\n';

/** How a sidecar starts, which tells it from a file that is not ours to replace. */
function openingOf(role: Role): string {
  return `{\n  "generator": "gridcast ${role}",\n`;
}

/** One that was cut off within its opening counts too: nothing of worth is in it. */
export function holdsOurs({ role, file }: Pick<Sidecar, 'role' | 'file'>): boolean {
  const opening = openingOf(role);
  const start = attempt(() => readFileStart(file, opening.length));
  return start !== undefined && opening.startsWith(start.toString());
}

export function refuseForeignFile(sidecar: Sidecar): void {
  const { role, file } = sidecar;
  if (!entryAt(file) || holdsOurs(sidecar)) return;
  throw new GridcastError({
    file,
    cause: `the ${role} would replace a file that gridcast did not write as such`,
    remedy: `Move it away, or choose another name with ${FLAGS[role]}.`,
  });
}

/** Writes an object that ends in a long list, an item to a line, without ever holding it all. */
function writeJson(role: Role, top: object, list: string, items: Iterable<object>, write: ByteSink): void {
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
function legendFile(labels: string, firstFile: string | undefined): string {
  if (firstFile === labels) return labels.replace(/\.png$/i, '.legend.json');
  if (namesFolder(labels)) return join(labels, 'legend.json');
  const { folder, prefix, suffix } = frameNames(labels, 1);
  return join(folder, `${prefix}legend${suffix.replace(/\.png$/i, '.json')}`);
}

function legend(scene: Scene, file: string): Sidecar {
  return {
    role: 'legend',
    file,
    produce: (write) => writeJson('legend', {}, 'labels', labelsOf(scene).legend, write),
  };
}

/** Spells a layer's paths as seen from `file`, with forward slashes. Links are followed, as `..` will follow them. */
function pathsFrom(
  file: string,
  kind: Layer['kind'],
  fileOf: FileOf,
): ((index: number) => string) | undefined {
  const first = fileOf(kind, 0);
  if (first === undefined) return undefined;
  const way = relative(realPath(dirname(file)), realPath(dirname(first)));
  if (isAbsolute(way)) {
    throw new GridcastError({
      file,
      cause: `no relative path leads from here to ${first}`,
      remedy: 'Put the transforms on the same drive as the frames.',
    });
  }
  const folder = way === '' ? '' : `${way.split(sep).join('/')}/`;
  return (index) => folder + basename(fileOf(kind, index) as string);
}

/** In a fixed order and without defaults, so that one run always gives the same text. */
function settingsOf(scene: Scene, source: PoseSource, flags: DatasetFlags & SceneFlags): Settings {
  const { width, height, fov, verticalFov, lens, samples } = source.start.camera;
  const { scale, seed, ceiling, treat, depthScale } = flags;
  const camera = { width, height, fov, verticalFov, lens, samples };
  return {
    camera,
    scale,
    time: scene.time || undefined,
    seed,
    ceiling: ceiling === false ? false : undefined,
    treat,
    depthScale,
  };
}

function transforms(
  file: string,
  scene: Scene,
  source: PoseSource,
  flags: DatasetFlags & SceneFlags,
  fileOf: FileOf,
): Sidecar {
  const refusal = (cause: string, remedy: string): GridcastError =>
    new GridcastError({ file, cause, remedy });
  const { lens } = source.start.camera;
  if (!/\.json$/i.test(file)) throw refusal('--transforms writes a JSON file', 'End the name with .json.');
  if (lens !== 'flat') {
    throw refusal(
      `nerfstudio's format cannot describe the ${lens} lens`,
      'Use the flat lens, or leave out --transforms.',
    );
  }
  const colorPath = pathsFrom(file, 'color', fileOf);
  if (!colorPath) {
    throw refusal(
      '--transforms names a PNG file for each frame, and a film or a stream has none',
      'Write PNG files with -o, or leave out --transforms.',
    );
  }
  const depthPath = pathsFrom(file, 'depth', fileOf);
  const labelPath = pathsFrom(file, 'labels', fileOf);
  const depth = depthLayer(flags);
  const units = depth && { depth_unit_scale_factor: depth.format === 'png' ? 1 / depth.levelsPerTile : 1 };
  return {
    role: 'transforms',
    file,
    produce(write) {
      const { top, frames } = transformsOf(source, scene.grid, flags.scale, (index) => ({
        [PATH_KEYS.color]: colorPath(index),
        [PATH_KEYS.depth]: depthPath?.(index),
        [PATH_KEYS.labels]: labelPath?.(index),
      }));
      const run = { scene_fingerprint: sceneFingerprint(scene), settings: settingsOf(scene, source, flags) };
      writeJson('transforms', { ...top, ...units, ...run }, 'frames', frames, write);
    },
  };
}

/** The legend and the transforms, where the flags ask for them. */
export function sidecars(
  scene: Scene,
  source: PoseSource,
  flags: DatasetFlags & SceneFlags,
  fileOf: FileOf,
): Sidecar[] {
  return [
    ...(flags.labels === undefined ? [] : [legend(scene, legendFile(flags.labels, fileOf('labels', 0)))]),
    ...(flags.transforms === undefined ? [] : [transforms(flags.transforms, scene, source, flags, fileOf)]),
  ];
}
