// What the host and the kernels share while they draw a vapour, as byte offsets. Both compilers read this file.

/** In texels. */
export const VAPOUR_SIDE = 64;
/** A swirl is read from random numbers at whole places, from −3 to 13 across and from −3 to 3 down. */
export const SWIRL_START = -3;
export const SWIRL_WIDTH = 17;
export const SWIRL_HEIGHT = 7;

export const VAPOUR_THIN = 0; // three f64: its colour where it is thinnest
export const VAPOUR_DENSE = 24; // and where it is densest
export const VAPOUR_SWIRL = 48; // f64, row by row
export const VAPOUR_TEXELS = VAPOUR_SWIRL + SWIRL_WIDTH * SWIRL_HEIGHT * 8;
export const VAPOUR_BYTES = VAPOUR_TEXELS + VAPOUR_SIDE * VAPOUR_SIDE * 4;
