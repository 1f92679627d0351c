// The inner loops, in AssemblyScript. Threads share one memory, so there is no static data and no allocator:
// the host passes addresses, and what lasts between calls is in globals, which each instance has to itself.

export { checksumBytes } from './adler';
export { fillBand, setAtmosphere, setFrame } from './band';
export { writeTokens } from './bits';
export { setMatcher, tokenizeRow } from './matches';
export { packRow, slideBytes, stretchRow } from './rows';
