import crc from 'crc-32';
import type { Bitmap } from '../../base/bitmap.ts';
import { PngEncoder } from './encoder.ts';

/** The metadata that the commands write into a still, so that the bytes are the same. */
const METADATA = 'gridcast still';
let encoder: PngEncoder | undefined;

/** A bitmap as a PNG file, without Node. */
export function encodeStill(bitmap: Bitmap): Uint8Array {
  encoder ??= new PngEncoder(crc.buf);
  return encoder.toBytes(encoder.sourceOf(bitmap), new TextEncoder().encode(METADATA));
}
