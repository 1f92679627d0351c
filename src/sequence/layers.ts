// A layer is one kind of file that a frame can be written as.

import { attempt } from '../files/identity.ts';
import { readFileStart, readRegularFile } from '../files/read.ts';
import { chunkAt } from '../image/png/chunks.ts';
import type { ByteSink } from '../image/png/encoder.ts';
import { PNG_SIGNATURE } from '../image/png/encoder.ts';
import { readStamp, type Stamp } from '../image/png/stamp.ts';
import { writePng } from '../image/png/write.ts';
import { LIMITS } from '../limits.ts';
import { type DrawOptions, drawDepths, pngSourceOf, scaledSize } from '../render/layers.ts';
import type { Scene, View } from '../scene/scene.ts';
import { isWholeNpy, LONGEST_NPY_HEADER, readNpyHeader, writeNpy } from './datasets/npy.ts';

/** Plain data, which crosses threads. */
export type Layer =
  | { readonly kind: 'color' }
  | { readonly kind: 'depth'; readonly format: 'png'; readonly levelsPerTile: number }
  | { readonly kind: 'depth'; readonly format: 'npy' }
  | { readonly kind: 'labels' };

/** No layer takes more than four bytes a pixel. */
const LARGEST_FILE = LIMITS.frameSide * LIMITS.frameSide * 4 + LONGEST_NPY_HEADER;

export function extensionOf(layer: Layer): '.png' | '.npy' {
  return layer.kind === 'depth' && layer.format === 'npy' ? '.npy' : '.png';
}

export function writeLayer(
  scene: Scene,
  view: View,
  layer: Layer,
  stamp: Stamp,
  options: DrawOptions,
  write: ByteSink,
): void {
  if (layer.kind === 'depth' && layer.format === 'npy') {
    writeNpy(drawDepths(scene, view, options), scaledSize(view.camera, options.scale).width, stamp, write);
  } else writePng(pngSourceOf(scene, view, layer, options), stamp, write);
}

function isNpy(file: string): boolean {
  return /\.npy$/i.test(file);
}

/** The stamp of a PNG or .npy file that gridcast wrote. Anything else has none. */
export function readLayerStamp(file: string): Stamp | undefined {
  if (!isNpy(file)) return readStamp(file);
  const start = attempt(() => readFileStart(file, LONGEST_NPY_HEADER));
  return start && readNpyHeader(start)?.stamp;
}

/** Whether a PNG or .npy file that gridcast wrote is all there, with every checksum right. */
export function isWhole(file: string): boolean {
  const bytes = attempt(() => readRegularFile(file, LARGEST_FILE));
  return bytes !== undefined && (isNpy(file) ? isWholeNpy(bytes) : isWholePng(bytes));
}

function isWholePng(bytes: Buffer): boolean {
  if (bytes.toString('latin1', 0, PNG_SIGNATURE.length) !== PNG_SIGNATURE) return false;
  let chunk = chunkAt(bytes, PNG_SIGNATURE.length);
  while (chunk?.intact && chunk.type !== 'IEND') chunk = chunkAt(bytes, chunk.end);
  return chunk?.intact === true && chunk.end === bytes.length;
}
