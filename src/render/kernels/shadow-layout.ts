// The records from which a shadow map is baked, as byte offsets. A vector is three f64: x, y and z.

import { SHADOW_SQUARES } from './layout.ts';

/** Keeps a point off the surfaces around it, so that they neither shadow it by rounding nor let light through. */
export const CLEARANCE = 1.0 / 1_048_576;

/** Offsets in a vector. */
export const X = 0;
export const Y = 8;
export const Z = 16;

/** A box, or the box around a sheet. */
export const OCCLUDER_LOW = 0; // vector
export const OCCLUDER_HIGH = 24; // vector
export const OCCLUDER_STRETCH = 48; // two f64 that the kernel keeps, and shadow-boxes.ts describes
export const BOX_OCCLUDER_BYTES = 64;

/** A sheet's record goes on from there. `Sheet` says what these are. */
export const SHEET_CORNER = 64; // two f64
export const SHEET_ALONG = 80; // two f64
export const SHEET_SHIFT = 96; // two f64
export const SHEET_SCALE = 112; // two f64
export const SHEET_SIZE = 128; // two f64: the picture's width and height
export const SHEET_FARTHEST = 144; // f64, or 0 if the picture repeats
export const SHEET_STRIDE = 152; // f64: texels from one row to the next
export const SHEET_TEXELS = 160; // address of the picture's top left texel
export const SHEET_BYTES = 176;

/** The points between the squares, along one side of a shadow map. */
export const SHADOW_POINTS = SHADOW_SQUARES + 1;
/** A row of squares is f64, with its first repeated before it and its last after it, and room to run over. */
export const SQUARE_ROW_BYTES = (SHADOW_SQUARES + 4) * 8;

/** One bake begins with vectors: the way to the sun, and those of the `Patch`. */
export const BAKE_TO_SUN = 0;
export const BAKE_CORNER = 24;
export const BAKE_ACROSS = 48;
export const BAKE_DOWN = 72;
export const BAKE_LOW = 96;
export const BAKE_HIGH = 120;
/** Then comes the kernel's working room. */
export const BAKE_START = 144; // vector: where the row of rays in hand begins
export const BAKE_LOWEST_LIT = 168; // f64: the height of the lowest ray that some light reaches
export const BAKE_PASSING = 176; // an f64 for each ray of the row: the share of light that passes the sheets
export const BAKE_SQUARES = BAKE_PASSING + SQUARE_ROW_BYTES; // for each square, the sum of its rays
export const BAKE_POINTS = BAKE_SQUARES + SHADOW_SQUARES * SQUARE_ROW_BYTES; // a byte for each point
/** The boxes' records, and then the sheets'. */
export const BAKE_OCCLUDERS = BAKE_POINTS + SHADOW_POINTS * (SHADOW_SQUARES + 8);
