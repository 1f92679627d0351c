import type { Raster, Size } from '../../base/bitmap.ts';

/** A kind of image file that gridcast reads. Each is listed in ../decode.ts, with its extensions. */
export interface ImageFormat {
  readonly name: string;
  /** Matches the file's first bytes, read as Latin-1. */
  readonly signature: RegExp;
  /** How much of the file `measure` needs. Absent where the size may lie anywhere in it. */
  readonly headerBytes?: number;
  /** The largest file, where that is less than for other images. */
  readonly maxBytes?: number;
  /** The size of what `decode` would return, without decoding. */
  measure(bytes: Buffer): Size;
  /** The parts of the file that decide its pixels. Throws for damage that can be seen without decoding. */
  encodedPixels?(bytes: Buffer): Buffer[];
  /** Whether it holds more frames than the one that `decode` gives. */
  isAnimated?(bytes: Buffer): boolean;
  decode(bytes: Buffer): Promise<Raster>;
}

/** Thrown for a valid file that uses a feature that gridcast does not support. Any other error means damage. */
export class UnsupportedFeature extends Error {}

export const CUT_SHORT = 'the file ends too soon';
export const UNDECODABLE = 'its pixel data cannot be decoded';

/** For a file whose header and pixel data disagree. */
export function sizeMismatch(amount: 'little' | 'much', { width, height }: Size): Error {
  return new Error(`it holds too ${amount} pixel data for its size of ${width}×${height}`);
}
