// The compiled kernels, which the build writes. package.json names them `#kernels`.

/** A new copy of the WebAssembly module. */
export function binary(): Uint8Array<ArrayBuffer>;
/** The offset of the byte that says which kind of memory they import. */
export const MEMORY_FLAGS_AT: number;
