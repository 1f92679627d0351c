// What the host and the kernels share while they draw a sky, as byte offsets. Both compilers read this file.

/** In texels. */
export const SKY_WIDTH = 2048;
export const SKY_HEIGHT = 256;
/** The noise is read from a square of random numbers with this side. */
export const LATTICE = 64;
/** A point of it is two f64: its own number, and that of the point below. */
export const POINT_BYTES = 16;
/** Clouds are wide and soft, so the noise is read only at every fourth texel of a row. */
export const CLOUD_STEP = 4;
export const CLOUD_SAMPLES = SKY_WIDTH / CLOUD_STEP + 1;

/** One such sample of the row in hand, as f64: the way that it looks, and the cloud there. */
export const SAMPLE_WAY = 0; // east and north
export const SAMPLE_DENSITY = 16;
export const SAMPLE_GLOOM = 24; // how deep it is in its own shadow
export const SAMPLE_ABOVE = 32; // the density in the last few rows
export const SAMPLE_BYTES = 40;

export const SKY_LATTICE = 0;
export const SKY_SAMPLES = LATTICE * LATTICE * POINT_BYTES;
export const SKY_TEXELS = SKY_SAMPLES + CLOUD_SAMPLES * SAMPLE_BYTES;
export const SKY_BYTES = SKY_TEXELS + SKY_WIDTH * SKY_HEIGHT * 4;
