// A layer is one kind of file that a frame can be written as.

import { attempt } from '../files/identity.ts';
import { readFileStart, readRegularFile } from '../files/read.ts';
import { chunkAt, PNG_SIGNATURE } from '../image/png/chunks.ts';
import type { ByteSink } from '../image/png/row-compressor.ts';
import { readStamp, type Stamp } from '../image/png/stamp.ts';
import { LIMITS } from '../limits.ts';
import { depthCoding, type GreyCoding, labelCoding } from '../render/grey.ts';
import type { Renderer } from '../render/renderer.ts';
import type { View } from '../scene/scene.ts';
import { labelNumbering } from './datasets/label-numbers.ts';
import { isWholeNpy, LONGEST_NPY_HEADER, readNpyHeader, writeNpy } from './datasets/npy.ts';

/** Plain data, which crosses threads. */
export type Layer =
  | { readonly kind: 'color' }
  | { readonly kind: 'depth'; readonly format: 'png'; readonly levelsPerTile: number }
  | { readonly kind: 'depth'; readonly format: 'npy' }
  | { readonly kind: 'labels' };

export type LayerWriter = (view: View, stamp: Stamp, write: ByteSink) => void;

/** No layer takes more than four bytes a pixel. */
const LARGEST_FILE = LIMITS.frameSide * LIMITS.frameSide * 4 + LONGEST_NPY_HEADER;

export function extensionOf(layer: Layer): '.png' | '.npy' {
  return layer.kind === 'depth' && layer.format === 'npy' ? '.npy' : '.png';
}

/** Make one for each thread, and use it for all its frames. */
export function layerWriter(renderer: Renderer, layer: Layer, scale: number): LayerWriter {
  const pngWriter =
    (grey?: GreyCoding): LayerWriter =>
    (view, stamp, write) =>
      renderer.writePng(view, { stamp, scale, grey }, write);
  if (layer.kind === 'color') return pngWriter();
  if (layer.kind === 'labels') return pngWriter(labelCoding(labelNumbering(renderer.world)));
  if (layer.format === 'png') return pngWriter(depthCoding(layer.levelsPerTile));
  return (view, stamp, write) =>
    writeNpy(renderer.renderDepth(view, scale), view.camera.width * scale, stamp, write);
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
