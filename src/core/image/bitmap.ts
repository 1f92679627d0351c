export interface Size {
  readonly width: number;
  readonly height: number;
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
