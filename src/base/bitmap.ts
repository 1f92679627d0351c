import type { Fault } from './errors.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A rectangle of a picture, by its top left pixel. */
export interface Rectangle extends Size {
  readonly x: number;
  readonly y: number;
}

/** Pixels as red, green, blue and alpha bytes, row by row from the top. Alpha is not premultiplied. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** An opaque colour: red, green and blue, each a whole number from 0 to 255. */
export type Color = readonly [red: number, green: number, blue: number];

/** Like a `Bitmap`, but at the full depth of its file: samples of 8 or of 16 bits. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint16Array;
}

export function onePixel(color: Color): Bitmap {
  return { width: 1, height: 1, data: Uint8Array.of(...color, 255) };
}

/** Panels and sprites are see-through where their alpha is under this. */
export const SOLID_ALPHA = 128;

/** A `Bitmap` as a caller may give it. A canvas's `ImageData` is one, and its bytes may be a `Buffer`. */
export interface BitmapInput extends Size {
  readonly data: Uint8Array | Uint8ClampedArray;
}

/** Why a caller's object is no bitmap, if it is none. */
export function bitmapProblem({ width, height, data }: BitmapInput): Fault | undefined {
  const remedy = 'A Bitmap is { width, height, data }, with four bytes a pixel: red, green, blue and alpha.';
  if (![width, height].every((side) => Number.isInteger(side) && side > 0))
    return { code: 'bad-bitmap', cause: 'its width and height are not whole numbers above 0', remedy };
  if (!isArrayOf(data, 'Uint8', 'Uint8Clamped'))
    return { code: 'bad-bitmap', cause: 'its data is not a Uint8Array', remedy };
  if (data.length === width * height * 4) return undefined;
  return {
    code: 'bad-bitmap',
    cause: `it has ${data.length} bytes, and ${width}×${height} pixels take ${width * height * 4}`,
    remedy,
  };
}

/** By name, since an array from a frame or a test runner's sandbox is no instance of our classes. */
export function isArrayOf(value: unknown, ...types: string[]): boolean {
  const tag = Object.prototype.toString.call(value);
  return types.some((type) => tag === `[object ${type}Array]`);
}
