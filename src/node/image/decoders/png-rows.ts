// Short cuts for the kinds of PNG that gridcast writes, on which pngjs's general code is several times slower.

import type { Size } from '../../../core/image/bitmap.ts';

/** Unfiltered rows: the first starts at `start`, and each next one `stride` bytes on. */
export interface Rows extends Size {
  readonly bytes: Buffer;
  readonly start: number;
  readonly stride: number;
}

/** Inflated scanlines as they lie, unless one of them names a filter in its first byte. */
export function plainRows(bytes: Buffer, { width, height }: Size): Rows | undefined {
  const stride = bytes.length / height;
  for (let at = 0; at < bytes.length; at += stride) if (bytes[at] !== 0) return undefined;
  return { bytes, start: 1, stride, width, height };
}

export function expandRgb8({ bytes, start, stride, width, height }: Rows): Uint8Array {
  const data = new Uint8Array(width * height * 4);
  const source = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const target = new DataView(data.buffer);
  for (let y = 0; y < height; y++) {
    expandRgb8Row(source, start + y * stride, target, y * width * 4, width);
  }
  return data;
}

function expandRgb8Row(source: DataView, from: number, target: DataView, to: number, width: number): void {
  const last = from + 3 * (width - 1);
  // Each pixel is read as one word, whose spare byte becomes alpha. The last may have no byte to spare.
  for (; from < last; from += 3, to += 4) target.setInt32(to, source.getInt32(from, true) | 0xff000000, true);
  target.setInt32(to, source.getUint16(last, true) | (source.getUint8(last + 2) << 16) | 0xff000000, true);
}

export function expandGrey16({ bytes, start, stride, width, height }: Rows): Uint16Array {
  const data = new Uint16Array(width * height * 4);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = start + y * stride; x < width; x++, from += 2, to += 4) {
      data[to] = data[to + 1] = data[to + 2] = (bytes[from] << 8) | bytes[from + 1];
      data[to + 3] = 0xffff;
    }
  }
  return data;
}
