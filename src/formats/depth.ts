import type { Bitmap, Raster } from '../base/bitmap.ts';

/** 16-bit levels to an 8-bit one: 255 × 257 = 65,535. */
export const DEEP_LEVELS = 257;

export function bitDepthOf({ data }: Raster): 8 | 16 {
  return data instanceof Uint16Array ? 16 : 8;
}

/** Rounds each sample to the nearest 8-bit one. */
export function toBitmap({ width, height, data }: Raster): Bitmap {
  if (!(data instanceof Uint16Array)) return { width, height, data };
  const bytes = new Uint8Array(data.length);
  for (let at = 0; at < data.length; at++) bytes[at] = data[at] / DEEP_LEVELS + 0.5;
  return { width, height, data: bytes };
}
