// The PNG encoder with Node's own checksum, and a stamp in each file.

import { crc32 } from 'node:zlib';
import type { Bitmap, Size } from '../../base/bitmap.ts';
import type { PngSource } from '../../render/draw.ts';
import { type ByteSink, type OpenPng, PngEncoder } from './encoder.ts';
import { encodeStamp, type Stamp } from './stamp.ts';

let current: PngEncoder | undefined;

function threadEncoder(): PngEncoder {
  current ??= new PngEncoder(crc32);
  return current;
}

export function writePng(source: PngSource, stamp: Stamp, write: ByteSink): void {
  threadEncoder().encode(source, encodeStamp(stamp), write);
}

/** For colours that arrive a few rows at a time. This thread must encode nothing else until the file has ended. */
export function beginPng(size: Size, stamp: Stamp, write: ByteSink): OpenPng {
  return threadEncoder().begin(size, false, encodeStamp(stamp), write);
}

/** If `isGrey`, the pixels are as `PngSource` says. */
export function pngSourceOfPixels(pixels: Bitmap, isGrey: boolean): PngSource {
  return { ...threadEncoder().sourceOf(pixels), isGrey };
}

/** The whole file. */
export function pngBytes(source: PngSource | Bitmap, stamp: Stamp = { role: 'still' }): Buffer {
  const encoder = threadEncoder();
  return Buffer.from(
    encoder.toBytes('data' in source ? encoder.sourceOf(source) : source, encodeStamp(stamp)).buffer,
  );
}
