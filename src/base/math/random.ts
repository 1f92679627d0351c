/** Scrambles 32 bits so that every input bit reaches every output bit. */
function scramble(bits: number): number {
  let mixed = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x846ca68b);
  return mixed ^ (mixed >>> 16);
}

/** Bits are kept as signed integers, which the engine holds without allocating. */
const GOLDEN_STEP = 0x9e3779b9 | 0;
const UINT32_RANGE = 0x1_0000_0000;

/** A number in [0, 1) that depends only on these 32-bit integers, and is the same on every machine. */
export function noise(...keys: number[]): number {
  let state = 0;
  for (const key of keys) state = scramble(scramble(state + GOLDEN_STEP) ^ key);
  return (state >>> 0) / UINT32_RANGE;
}

/** A repeatable stream of numbers in [0, 1). */
export function randomStream(...seed: number[]): () => number {
  let state = (noise(...seed) * UINT32_RANGE) | 0;
  return () => {
    state = (state + GOLDEN_STEP) | 0;
    return (scramble(state) >>> 0) / UINT32_RANGE;
  };
}
