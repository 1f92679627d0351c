// Flames, light and smoke, whose edges fade out.

import type { Bitmap, Color } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import { noise } from '../../base/math/random.ts';
import { length } from '../../base/math/trig.ts';

export const VAPOUR_SIDE = 64;

export interface Vapour {
  /** Where it is thinnest, and where it is densest. */
  readonly colors: readonly Color[];
  /** From 0 to 1, at (x, y) from the middle of the picture, whose edges are at ±1. `swirl` is smooth noise about 0. */
  readonly density: (x: number, y: number, swirl: (x: number, y: number) => number) => number;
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

export function drawVapour({ colors: [thin, dense], density, alpha }: Vapour, seed: number): Bitmap {
  function swirl(x: number, y: number): number {
    const [i, j] = [Math.floor(x), Math.floor(y)];
    const [u, v] = [x - i, y - j].map((share) => share * share * (3 - 2 * share));
    const row = (at: number): number => noise(seed, i, at) * (1 - u) + noise(seed, i + 1, at) * u;
    return row(j) * (1 - v) + row(j + 1) * v - 0.5;
  }
  const data = new Uint8Array(VAPOUR_SIDE * VAPOUR_SIDE * 4);
  const place = (texel: number): number => ((texel + 0.5) * 2) / VAPOUR_SIDE - 1;
  for (let texel = 0; texel * 4 < data.length; texel++) {
    const here = clamp(
      density(place(texel % VAPOUR_SIDE), place(Math.floor(texel / VAPOUR_SIDE)), swirl),
      0,
      1,
    );
    const color = thin.map((level, channel) => level + (dense[channel] - level) * here);
    data.set([...color, Math.min(alpha(here), 1) * 255].map(Math.round), texel * 4);
  }
  return { width: VAPOUR_SIDE, height: VAPOUR_SIDE, data };
}
