// The stages of pngjs's reader, which its published types leave out.

declare module 'pngjs/lib/interlace.js' {
  const stage: { getImagePasses(width: number, height: number): { width: number; height: number }[] };
  export default stage;
}

declare module 'pngjs/lib/filter-parse-sync.js' {
  const stage: { process(filtered: Buffer, header: object): Buffer };
  export default stage;
}

declare module 'pngjs/lib/bitmapper.js' {
  /** Gives four samples a pixel, at the file's own depth. */
  const stage: { dataToBitMap(rows: Buffer, header: object): Uint8Array | Uint16Array };
  export default stage;
}

declare module 'pngjs/lib/format-normaliser.js' {
  /** Applies the palette or transparent colour, and scales samples to eight bits unless told to keep the depth. */
  export default function normalise(
    samples: Uint8Array | Uint16Array,
    header: object,
    keepDepth: boolean,
  ): Uint8Array | Uint16Array;
}
