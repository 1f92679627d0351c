// Draws each layer of ground truth, and encodes it as a file.

import { crc32 } from 'node:zlib';
import type { Size } from '../base/bitmap.ts';
import { writeFlo } from '../formats/flo.ts';
import { writeNpy } from '../formats/npy.ts';
import type { ByteSink } from '../formats/png/encoder.ts';
import { pngSourceOfPixels, writePng } from '../formats/png/write.ts';
import { drawDepths, pngSourceOf, scaledSize } from '../render/draw.ts';
import type { FrameState } from '../render/model/scene.ts';
import { type FrameLayer, shapeOf } from '../sequence/layers.ts';
import { drawFlow, drawNormals } from './truth/draw.ts';
import { type Flow, OUT_OF_FRAME } from './truth/flow.ts';

export function writeDepths(frame: FrameLayer, write: ByteSink): void {
  const { scene, state, layer, stamp, scale, checkpoint } = frame;
  if (layer.format === 'npy') {
    const size = scaledSize(state.camera, scale);
    const into = spare('depths', Float32Array, size.width * size.height);
    writeNpy(drawDepths(scene, state, { scale, checkpoint, into }), shapeOf(size), write);
  } else {
    const levelsPerTile = Number(layer.levelsPerTile);
    writePng(pngSourceOf(scene, state, { kind: 'depth', levelsPerTile }, frame), stamp, write);
  }
}

/** A 16-bit PNG with a number for each pixel, made from the id of the surface that it shows. */
export function writeNumbers(frame: FrameLayer, numberOf: (id: number) => number, write: ByteSink): void {
  writePng(pngSourceOf(frame.scene, frame.state, { kind: 'numbers', numberOf }, frame), frame.stamp, write);
}

export function writeNormals({ scene, state, layer, stamp, scale = 1 }: FrameLayer, write: ByteSink): void {
  const { camera } = state;
  const size = scaledSize(camera, scale);
  const into = spare('normals', Float32Array, camera.width * camera.height * 3);
  const normals = enlarged(drawNormals(scene, state, into), camera, scale);
  if (layer.format === 'npy') writeNpy(normals, shapeOf(size, 3), write);
  else writePng(pngSourceOfPixels({ ...size, data: normalsAsColors(normals) }, false), stamp, write);
}

export function writeFlow(frame: FrameLayer, write: ByteSink): void {
  const size = scaledSize(frame.state.camera, frame.scale);
  const { flow } = flowOf(frame);
  if (frame.layer.format === 'npy') writeNpy(flow, shapeOf(size, 2), write);
  else writeFlo(flow, size.width, write);
}

export function writeFlowMask(frame: FrameLayer, write: ByteSink): void {
  const size = scaledSize(frame.state.camera, frame.scale);
  const { flow, mask } = flowOf(frame);
  const data = spare('pixels', Uint8Array, mask.length * 4).fill(0);
  for (let pixel = 0; pixel < mask.length; pixel++) data[pixel * 4 + 1] = mask[pixel];
  writePng(pngSourceOfPixels({ ...size, data }, true), { ...frame.stamp, checksum: crc32(flow) }, write);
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

function flowOf({ scene, state, next, scale = 1 }: FrameLayer): Flow {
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
