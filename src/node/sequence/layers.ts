// A layer is one kind of file that a frame can be written as.

import type { ByteSink } from '../../core/image/png/encoder.ts';
import { PNG_SIGNATURE } from '../../core/image/png/encoder.ts';
import { LIMITS } from '../../core/limits.ts';
import { type DrawOptions, drawDepths, pngSourceOf, scaledSize } from '../../core/render/layers.ts';
import type { FrameState, Scene } from '../../core/scene/scene.ts';
import { attempt } from '../files/identity.ts';
import { readFileStart, readRegularFile } from '../files/read.ts';
import { chunkAt } from '../image/png/chunks.ts';
import { readStamp, type Stamp } from '../image/png/stamp.ts';
import { writePng } from '../image/png/write.ts';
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
  state: FrameState,
  layer: Layer,
  stamp: Stamp,
  options: DrawOptions,
  write: ByteSink,
): void {
  if (layer.kind === 'depth' && layer.format === 'npy') {
    writeNpy(drawDepths(scene, state, options), scaledSize(state.camera, options.scale).width, stamp, write);
  } else writePng(pngSourceOf(scene, state, layer, options), stamp, write);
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
