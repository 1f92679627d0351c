// A frame's layers as files. Their keys, help and formats are in datasets/layer-options.ts: LAYER_OPTIONS, LAYER_KEYS
// and LayerPaths.

import { crc32 } from 'node:zlib';
import type { Size } from '../../core/image/bitmap.ts';
import type { ByteSink } from '../../core/image/png-encoder.ts';
import { PNG_SIGNATURE } from '../../core/image/png-encoder.ts';
import { classesOf } from '../../core/level/classes.ts';
import { labelsOf } from '../../core/level/labels.ts';
import { LIMITS } from '../../core/limits.ts';
import { type Flow, OUT_OF_FRAME } from '../../core/render/flow.ts';
import { drawFlow, drawNormals } from '../../core/render/ground-truth.ts';
import { type DrawOptions, drawDepths, pngSourceOf, scaledSize } from '../../core/render/layers.ts';
import type { FrameState, Scene } from '../../core/scene/scene.ts';
import { peekFile } from '../files/read.ts';
import { isFlo, isWholeFlo, writeFlo } from '../image/flo.ts';
import { isWholeCommentedNpy, LONGEST_NPY_HEADER, writeNpy } from '../image/npy.ts';
import { chunkAt } from '../image/png/chunks.ts';
import type { Stamp } from '../image/png/stamp.ts';
import { pngSourceOfPixels, writePng } from '../image/png/write.ts';
import { isNpy, readAnyStamp } from '../outputs/ownership.ts';

/** Plain data, which crosses threads. */
export type Layer =
  | { readonly kind: 'color' }
  | { readonly kind: 'depth'; readonly format: 'png'; readonly levelsPerTile: number }
  | { readonly kind: 'depth'; readonly format: 'npy' }
  | { readonly kind: 'labels' }
  /** `numbering` is a hash of which surface has which class, which no other layer depends on. */
  | { readonly kind: 'classes'; readonly numbering: string }
  | { readonly kind: 'normals'; readonly format: 'png' | 'npy' }
  | { readonly kind: 'flow'; readonly format: 'flo' | 'npy' }
  /** Of the flow. */
  | { readonly kind: 'mask' };

/** The flag that asks for each. */
export const LAYER_FLAGS: Readonly<Record<Layer['kind'], string>> = {
  color: '-o',
  depth: '--depth',
  labels: '--labels',
  classes: '--classes',
  normals: '--normals',
  flow: '--flow',
  mask: '--flow',
};

/** No layer takes more than three floats a pixel. */
const LARGEST_FILE = LIMITS.frameSide * LIMITS.frameSide * 12 + LONGEST_NPY_HEADER;

export function extensionOf(layer: Layer): string {
  return 'format' in layer ? `.${layer.format}` : '.png';
}

export function needsNextFrame({ kind }: Layer): boolean {
  return kind === 'flow' || kind === 'mask';
}

/** The shape of a layer's .npy file. */
export function shapeOf({ kind }: Layer, { width, height }: Size): number[] {
  return kind === 'depth' ? [height, width] : [height, width, kind === 'flow' ? 2 : 3];
}

export interface LayerOptions extends DrawOptions {
  /** The frame that flow leads to. Absent for the last. */
  readonly next?: FrameState;
}

export function writeLayer(
  scene: Scene,
  state: FrameState,
  layer: Layer,
  stamp: Stamp,
  options: LayerOptions,
  write: ByteSink,
): void {
  const { camera } = state;
  const { scale = 1 } = options;
  const size = scaledSize(camera, scale);
  const pixels = size.width * size.height;
  if (layer.kind === 'depth' && layer.format === 'npy') {
    const into = spare('depths', Float32Array, pixels);
    writeNpy(drawDepths(scene, state, { ...options, into }), shapeOf(layer, size), write);
  } else if (layer.kind === 'normals') {
    const into = spare('normals', Float32Array, camera.width * camera.height * 3);
    const normals = enlarged(drawNormals(scene, state, into), camera, scale);
    if (layer.format === 'npy') writeNpy(normals, shapeOf(layer, size), write);
    else writePng(pngSourceOfPixels({ ...size, data: normalsAsColors(normals) }, false), stamp, write);
  } else if (layer.kind === 'flow') {
    const { flow } = flowOf(scene, state, options);
    if (layer.format === 'npy') writeNpy(flow, shapeOf(layer, size), write);
    else writeFlo(flow, size.width, write);
  } else if (layer.kind === 'mask') {
    const { flow, mask } = flowOf(scene, state, options);
    const data = spare('pixels', Uint8Array, pixels * 4).fill(0);
    for (let pixel = 0; pixel < pixels; pixel++) data[pixel * 4 + 1] = mask[pixel];
    writePng(pngSourceOfPixels({ ...size, data }, true), { ...stamp, checksum: crc32(flow) }, write);
  } else if (layer.kind === 'labels' || layer.kind === 'classes') {
    const numberOf = layer.kind === 'labels' ? labelsOf(scene).labelOf : classesOf(scene).classOf;
    writePng(pngSourceOf(scene, state, { kind: 'numbers', numberOf }, options), stamp, write);
  } else writePng(pngSourceOf(scene, state, layer, options), stamp, write);
}

type Numbers = Float32Array | Uint8Array;
const spares = new Map<string, WeakRef<Numbers>>();

/** An array that serves one use in every frame of a run, and is let go after it. */
function spare<Data extends Numbers>(use: string, Type: new (length: number) => Data, length: number): Data {
  const last = spares.get(use)?.deref();
  if (last?.length === length) return last as Data;
  const made = new Type(length);
  spares.set(use, new WeakRef(made));
  return made;
}

/** Each pixel becomes a square of `scale` a side, and its numbers are multiplied by `factor`. */
function enlarged<Data extends Numbers>(
  data: Data,
  { width, height }: Size,
  scale: number,
  factor = 1,
): Data {
  if (scale === 1) return data;
  const channels = data.length / (width * height);
  const large = spare(
    `${channels} enlarged`,
    data.constructor as new (
      length: number,
    ) => Data,
    data.length * scale * scale,
  );
  let at = 0;
  for (let y = 0; y < height * scale; y++) {
    for (let x = 0; x < width * scale; x++) {
      const from = (Math.floor(y / scale) * width + Math.floor(x / scale)) * channels;
      for (let channel = 0; channel < channels; channel++) large[at++] = data[from + channel] * factor;
    }
  }
  return large;
}

function normalsAsColors(normals: Float32Array): Uint8Array {
  const pixels = normals.length / 3;
  const colors = spare('pixels', Uint8Array, pixels * 4);
  for (let pixel = 0; pixel < pixels; pixel++) {
    for (let axis = 0; axis < 3; axis++) colors[pixel * 4 + axis] = normals[pixel * 3 + axis] * 127.5 + 128;
  }
  return colors;
}

/** A frame's flow and its mask are two files, and are drawn once. */
let lastFlow: (Flow & { readonly state: FrameState }) | undefined;

function flowOf(scene: Scene, state: FrameState, { next, scale = 1 }: LayerOptions): Flow {
  if (lastFlow?.state === state) return lastFlow;
  const { camera } = state;
  const pixels = camera.width * camera.height;
  const [flow, mask] = [spare('flow', Float32Array, pixels * 2), spare('mask', Uint8Array, pixels)];
  if (next) drawFlow(scene, state, next, { flow, mask });
  else {
    flow.fill(0);
    mask.fill(OUT_OF_FRAME);
  }
  lastFlow = { state, flow: enlarged(flow, camera, scale, scale), mask: enlarged(mask, camera, scale) };
  return lastFlow;
}

/** Whether a layer's file that has a stamp of its own is all there, with every checksum right. */
export function isWhole(file: string): boolean {
  // First, since one peek overwrites the bytes of another.
  const checksum = isFlo(file) ? readAnyStamp(file)?.checksum : undefined;
  const bytes = peekFile(file, LARGEST_FILE + 1);
  if (!bytes) return false;
  if (isFlo(file)) return isWholeFlo(bytes, checksum);
  return isNpy(file) ? isWholeCommentedNpy(bytes) : isWholePng(bytes);
}

function isWholePng(bytes: Buffer): boolean {
  if (bytes.toString('latin1', 0, PNG_SIGNATURE.length) !== PNG_SIGNATURE) return false;
  let chunk = chunkAt(bytes, PNG_SIGNATURE.length);
  while (chunk?.intact && chunk.type !== 'IEND') chunk = chunkAt(bytes, chunk.end);
  return chunk?.intact === true && chunk.end === bytes.length;
}
