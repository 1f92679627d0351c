// dist/jpeg-codec.cjs, which src/build/codecs.ts writes.

/**
 * Gives four bytes a pixel: RGBA, or the file's four inks. libjpeg tells `onMessage` of each warning and error, and
 * stops if that throws.
 */
export function decodeJpeg(
  bytes: Uint8Array,
  isCmyk: boolean,
  onMessage: (message: string) => void,
): Promise<{ width: number; height: number; data: Uint8ClampedArray }>;
