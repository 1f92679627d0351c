// Copies a scene's pictures into the memory that the kernels read.

import type { Bitmap, Color } from '../image/bitmap.ts';
import {
  PICTURE_BYTES,
  PICTURE_HEIGHT,
  PICTURE_LAST,
  PICTURE_STRIDE,
  PICTURE_TEXELS,
  PICTURE_WIDTH,
  PICTURE_WRAP,
} from '../kernels/layout.ts';
import type { Picture, Texture } from '../scene/scene.ts';
import { type Address, allocate } from '../wasm/memory.ts';

export function colorPicture(color: Color): Picture {
  const bitmap = { width: 1, height: 1, data: Uint8Array.of(...color, 255) };
  return { bitmap, x: 0, y: 0, width: 1, height: 1 };
}

function isPowerOfTwo(side: number): boolean {
  return (side & (side - 1)) === 0;
}

/** Whether the kernels can repeat a texture from cell to cell within one span. */
export function repeats({ picture, oddPicture }: Texture): boolean {
  return !oddPicture && isPowerOfTwo(picture.width) && isPowerOfTwo(picture.height);
}

function layOverBlack(texels: Uint8Array): void {
  for (let alphaAt = 3; alphaAt < texels.length; alphaAt += 4) {
    const alpha = texels[alphaAt];
    if (alpha === 255) continue;
    for (let at = alphaAt - 3; at < alphaAt; at++) texels[at] = Math.round((texels[at] * alpha) / 255);
    texels[alphaAt] = 255;
  }
}

/** The address of each picture's record. A bitmap is stored once, however many pictures are cut from it. */
export function storePictures(memory: WebAssembly.Memory, pictures: readonly Picture[]): Address[] {
  const offsets = new Map<Bitmap, number>();
  let bytes = pictures.length * PICTURE_BYTES;
  for (const { bitmap } of pictures) {
    if (offsets.has(bitmap)) continue;
    offsets.set(bitmap, bytes);
    bytes += bitmap.data.length;
  }
  const start = allocate(memory, bytes);
  for (const [{ data }, offset] of offsets) {
    const texels = new Uint8Array(memory.buffer, start + offset, data.length);
    texels.set(data);
    layOverBlack(texels);
  }

  const view = new DataView(memory.buffer);
  return pictures.map(({ bitmap, x, y, width, height }, index) => {
    const record = start + index * PICTURE_BYTES;
    const texels = start + (offsets.get(bitmap) as number) + (y * bitmap.width + x) * 4;
    view.setFloat64(record + PICTURE_WIDTH, width, true);
    view.setFloat64(record + PICTURE_HEIGHT, height, true);
    view.setUint32(record + PICTURE_TEXELS, texels, true);
    view.setUint32(record + PICTURE_STRIDE, bitmap.width, true);
    view.setUint32(record + PICTURE_LAST, (width - 1) | ((height - 1) << 16), true);
    view.setUint32(record + PICTURE_WRAP, isPowerOfTwo(width) ? width - 1 : 0xffff, true);
    view.setUint32(record + PICTURE_WRAP + 4, isPowerOfTwo(height) ? height - 1 : 0xffff, true);
    return record;
  });
}
