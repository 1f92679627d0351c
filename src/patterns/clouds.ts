/** How far each octave strays from the coarser one, from 16 texels across down to 1. */
const OCTAVES = [110, 100, 80, 60, 44];

/** A tiling square of fractal noise, mostly within ±128. `size` is a power of two; `seed` is not 0. */
export function clouds(size: number, seed: number): Int16Array {
  const field = new Int16Array(size * size);
  const wrap = size - 1;
  let bits = seed;
  let step = 1 << (OCTAVES.length - 1);
  for (const amplitude of OCTAVES) {
    // Each new point is the mean of the coarser points round it, plus a jolt.
    for (let y = 0; y < size; y += step) {
      const above = (y - (y & step)) * size;
      const below = ((y + (y & step)) & wrap) * size;
      for (let x = 0; x < size; x += step) {
        const left = x - (x & step);
        const right = (x + (x & step)) & wrap;
        // Xorshift, inline: this runs cold, where a call for each texel would double the time.
        bits ^= bits << 13;
        bits ^= bits >> 17;
        bits ^= bits << 5;
        const sum = field[above + left] + field[above + right] + field[below + left] + field[below + right];
        field[y * size + x] = (sum >> 2) + (((bits >> 24) * amplitude) >> 7);
      }
    }
    step >>= 1;
  }
  return field;
}
