// A frame's layers as files.

import type { ByteSink } from '../../core/image/png/encoder.ts';
import { PNG_SIGNATURE } from '../../core/image/png/encoder.ts';
import { LIMITS } from '../../core/limits.ts';
import { type DrawOptions, drawDepths, pngSourceOf, scaledSize } from '../../core/render/layers.ts';
import type { FrameState, Scene } from '../../core/scene/scene.ts';
import { peekFile } from '../files/read.ts';
import { isWholeNpy, LONGEST_NPY_HEADER, writeNpy } from '../image/npy.ts';
import { chunkAt } from '../image/png/chunks.ts';
import type { Stamp } from '../image/png/stamp.ts';
import { writePng } from '../image/png/write.ts';
import { isNpy } from '../outputs/ownership.ts';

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

/** Serves every .npy file of a run, and is let go after it. */
let spareDepths: WeakRef<Float32Array> | undefined;

export function writeLayer(
  scene: Scene,
  state: FrameState,
  layer: Layer,
  stamp: Stamp,
  options: DrawOptions,
  write: ByteSink,
): void {
  if (layer.kind === 'depth' && layer.format === 'npy') {
    const { width, height } = scaledSize(state.camera, options.scale);
    const spare = spareDepths?.deref();
    const depths = drawDepths(scene, state, {
      ...options,
      into: spare?.length === width * height ? spare : undefined,
    });
    if (depths !== spare) spareDepths = new WeakRef(depths);
    writeNpy(depths, width, stamp, write);
  } else writePng(pngSourceOf(scene, state, layer, options), stamp, write);
}

/** Whether a PNG or .npy file that gridcast wrote is all there, with every checksum right. */
export function isWhole(file: string): boolean {
  const bytes = peekFile(file, LARGEST_FILE + 1);
  return bytes !== undefined && (isNpy(file) ? isWholeNpy(bytes) : isWholePng(bytes));
}

function isWholePng(bytes: Buffer): boolean {
  if (bytes.toString('latin1', 0, PNG_SIGNATURE.length) !== PNG_SIGNATURE) return false;
  let chunk = chunkAt(bytes, PNG_SIGNATURE.length);
  while (chunk?.intact && chunk.type !== 'IEND') chunk = chunkAt(bytes, chunk.end);
  return chunk?.intact === true && chunk.end === bytes.length;
}
