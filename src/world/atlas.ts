// Copies pictures into the memory that the kernels read.

import type { Bitmap } from '../image/bitmap.ts';
import {
  LANES,
  PICTURE_BYTES,
  PICTURE_HEIGHT,
  PICTURE_LAST,
  PICTURE_STRIDE,
  PICTURE_TEXELS,
  PICTURE_WIDTH,
  PICTURE_WRAP,
} from '../kernels/layout.ts';
import type { Picture } from '../scene/scene.ts';
import { type Address, allocate } from '../wasm/memory.ts';

function isPowerOfTwo(side: number): boolean {
  return (side & (side - 1)) === 0;
}

/** Whether the kernels can repeat a picture from cell to cell within one span. */
export function repeats({ width, height }: Picture): boolean {
  return isPowerOfTwo(width) && isPowerOfTwo(height);
}

function layOverBlack(texels: Uint8Array): void {
  for (let alphaAt = 3; alphaAt < texels.length; alphaAt += 4) {
    const alpha = texels[alphaAt];
    if (alpha === 255) continue;
    for (let at = alphaAt - 3; at < alphaAt; at++) texels[at] = Math.round((texels[at] * alpha) / 255);
  }
}

export function writePictureRecord(
  view: DataView,
  record: Address,
  { width, height }: Picture,
  texels: Address,
  stride: number,
): void {
  view.setFloat64(record + PICTURE_WIDTH, width, true);
  view.setFloat64(record + PICTURE_HEIGHT, height, true);
  view.setUint32(record + PICTURE_TEXELS, texels, true);
  view.setUint32(record + PICTURE_STRIDE, stride, true);
  view.setUint32(record + PICTURE_LAST, (width - 1) | ((height - 1) << 16), true);
  view.setUint32(record + PICTURE_WRAP, isPowerOfTwo(width) ? width - 1 : 0xffff, true);
  view.setUint32(record + PICTURE_WRAP + 4, isPowerOfTwo(height) ? height - 1 : 0xffff, true);
}

/** The width of a stored picture over its height. */
export function aspectOf(memory: WebAssembly.Memory, record: Address): number {
  const view = new DataView(memory.buffer);
  return view.getFloat64(record + PICTURE_WIDTH, true) / view.getFloat64(record + PICTURE_HEIGHT, true);
}

/**
 * The address of each picture's record. A bitmap is stored once, however many pictures are cut from it.
 * Cut-outs keep their colours where they are partly transparent; other pictures are laid over black.
 */
export function storePictures(
  memory: WebAssembly.Memory,
  pictures: readonly Picture[],
  areCutOuts: boolean,
): Map<Picture, Address> {
  const offsets = new Map<Bitmap, number>();
  let bytes = pictures.length * PICTURE_BYTES;
  for (const { bitmap } of pictures) {
    if (offsets.has(bitmap)) continue;
    offsets.set(bitmap, bytes);
    bytes += bitmap.data.length;
  }
  const start = allocate(memory, bytes + LANES * 4);
  for (const [{ data }, offset] of offsets) {
    const texels = new Uint8Array(memory.buffer, start + offset, data.length);
    texels.set(data);
    if (!areCutOuts) layOverBlack(texels);
  }

  const view = new DataView(memory.buffer);
  const records = new Map(pictures.map((picture, index) => [picture, start + index * PICTURE_BYTES]));
  for (const [picture, record] of records) {
    const { bitmap, x, y } = picture;
    const texels = start + (offsets.get(bitmap) as number) + (y * bitmap.width + x) * 4;
    writePictureRecord(view, record, picture, texels, bitmap.width);
  }
  return records;
}
