// The compiled kernels, which the build writes. package.json names them `#kernels`.

export const BASE64: string;
/** The offset of the byte that says which kind of memory they import. */
export const MEMORY_FLAGS_AT: number;
