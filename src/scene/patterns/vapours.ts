// Flames, light and smoke, whose edges fade out.

import type { Bitmap, Color } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import { noise } from '../../base/math/random.ts';
import { length } from '../../base/math/trig.ts';

export const VAPOUR_SIDE = 64;

/** A swirl's noise runs from −3 to 13 across, and from −3 to 3 down. */
const REACH = 3;
const LATTICE_WIDTH = 17;
const LATTICE_HEIGHT = 7;

type Swirl = (x: number, y: number) => number;

export interface Vapour {
  /** Where it is thinnest, and where it is densest. */
  readonly colors: readonly Color[];
  /** From 0 to 1, at (x, y) from the middle of the picture, whose edges are at ±1. */
  readonly density: (x: number, y: number, swirl: Swirl) => number;
  readonly alpha: (density: number) => number;
}

export const VAPOURS = {
  blaze: {
    colors: [
      [255, 84, 16],
      [255, 244, 170],
    ],
    density(x, y, swirl) {
      // A drop, whose point wavers more than its foot.
      const height = (1 - y) / 2;
      const across = (x + swirl(x * 2.5, y * 2) * height * 0.9) / (0.72 - 0.55 * height);
      return (
        (1 - length(across, (y - 0.45) / (y < 0.45 ? 1.35 : 0.52))) *
        (1.35 + swirl(x * 4 + 9, y * 3) * height * 2)
      );
    },
    alpha: (density) => density * 2.6,
  },
  halo: {
    colors: [
      [255, 140, 60],
      [255, 200, 120],
    ],
    density: (x, y) => 1 - length(x, y),
    alpha: (density) => density * density * 0.5,
  },
  smoke: {
    colors: [
      [150, 150, 156],
      [96, 94, 100],
    ],
    density: (x, y, swirl) => (1 - length(x, y)) * (1 + swirl(x * 3, y * 3) * 1.6),
    alpha: (density) => density * 0.7,
  },
} satisfies Record<string, Vapour>;

/** Smooth noise about 0. */
function swirlOf(seed: number): Swirl {
  const lattice = new Float64Array(LATTICE_WIDTH * LATTICE_HEIGHT).map((_, at) =>
    noise(seed, (at % LATTICE_WIDTH) - REACH, Math.floor(at / LATTICE_WIDTH) - REACH),
  );
  return (x, y) => {
    const i = Math.floor(x);
    const j = Math.floor(y);
    const u = (x - i) * (x - i) * (3 - 2 * (x - i));
    const v = (y - j) * (y - j) * (3 - 2 * (y - j));
    const above = (j + REACH) * LATTICE_WIDTH + i + REACH;
    const below = above + LATTICE_WIDTH;
    const upper = lattice[above] * (1 - u) + lattice[above + 1] * u;
    const lower = lattice[below] * (1 - u) + lattice[below + 1] * u;
    return upper * (1 - v) + lower * v - 0.5;
  };
}

/** A function of its own, so that the engine compiles it early and once for all vapours. */
function drawRow({ colors, density, alpha }: Vapour, swirl: Swirl, row: number, data: Uint8Array): void {
  const [thin, dense] = colors;
  const y = ((row + 0.5) * 2) / VAPOUR_SIDE - 1;
  for (let column = 0, at = row * VAPOUR_SIDE * 4; column < VAPOUR_SIDE; column++, at += 4) {
    const here = clamp(density(((column + 0.5) * 2) / VAPOUR_SIDE - 1, y, swirl), 0, 1);
    for (let channel = 0; channel < 3; channel++)
      data[at + channel] = Math.round(thin[channel] + (dense[channel] - thin[channel]) * here);
    data[at + 3] = Math.round(Math.min(alpha(here), 1) * 255);
  }
}

export function drawVapour(vapour: Vapour, seed: number): Bitmap {
  const swirl = swirlOf(seed);
  const data = new Uint8Array(VAPOUR_SIDE * VAPOUR_SIDE * 4);
  for (let row = 0; row < VAPOUR_SIDE; row++) drawRow(vapour, swirl, row, data);
  return { width: VAPOUR_SIDE, height: VAPOUR_SIDE, data };
}
