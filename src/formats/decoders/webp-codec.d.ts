// dist/webp-codec.cjs, which src/build/codecs.ts writes.

/** Gives null for a damaged file. */
export function decodeWebp(
  bytes: Uint8Array,
): Promise<{ width: number; height: number; data: Uint8ClampedArray } | null>;
