/** The width and height of most patterns, in texels. */
export const SIZE = 64;
export const AREA = SIZE * SIZE;

/** How far each octave strays from the coarser one, from 16 texels across down to 1. */
const OCTAVES = [110, 100, 80, 60, 44];

/** A tiling square of fractal noise, mostly within ±128, stored twice over so that it can be read from anywhere. */
function fractalNoise(): Int16Array {
  const field = new Int16Array(2 * AREA);
  let bits = 0x2545f491;
  let step = 1 << (OCTAVES.length - 1);
  for (const amplitude of OCTAVES) {
    // Each point is the mean of the coarser points round it, plus a jolt.
    for (let y = 0; y < SIZE; y += step) {
      const above = (y - (y & step)) * SIZE;
      const below = ((y + (y & step)) % SIZE) * SIZE;
      for (let x = 0; x < SIZE; x += step) {
        const left = x - (x & step);
        const right = (x + (x & step)) % SIZE;
        // Xorshift, inline: this runs cold, where a call for each texel would double the time.
        bits ^= bits << 13;
        bits ^= bits >>> 17;
        bits ^= bits << 5;
        const sum = field[above + left] + field[above + right] + field[below + left] + field[below + right];
        field[y * SIZE + x] = (sum >> 2) + (((bits >> 24) * amplitude) >> 7);
      }
    }
    step >>= 1;
  }
  return field.copyWithin(AREA, 0, AREA);
}

let shared: Int16Array | undefined;

/** The lumps and hollows of a surface. All patterns read one field, each from its own `start` below `AREA`. */
export function reliefFrom(start: number, width: number, height: number): Int16Array {
  shared ??= fractalNoise();
  const relief = new Int16Array(width * height);
  for (let y = 0; y < height; y++) {
    const from = start + (y % SIZE) * SIZE;
    const row = shared.subarray(from, from + Math.min(width, SIZE));
    for (let x = 0; x < width; x += SIZE) relief.set(row, y * width + x);
  }
  return relief;
}
