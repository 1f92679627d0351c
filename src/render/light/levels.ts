// Light as the kernels read it: a 16-bit level for each of red, green, blue and alpha.

import { EXPOSED_ONE, LIGHT_ONE } from '../kernels/layout.ts';
import type { Brightness } from '../model/scene.ts';

export const FULL_LIGHT: Brightness = [1, 1, 1];
export const LEVEL_CHANNELS = 4;

/** The most that 16 bits have room for, with the steps between a patch's points. */
const BRIGHTEST = 4;
const BRIGHTEST_EXPOSED = 30;

/** The level of a light of 1. */
export function levelOfOne(exposure: number | undefined): number {
  return exposure === undefined ? LIGHT_ONE : EXPOSED_ONE;
}

/** Writes entry `index` of `levels`, from the red, green and blue that start at `light[from]`. */
export function storeLevels(
  levels: Int16Array,
  index: number,
  light: readonly number[],
  from: number,
  shade: number,
  exposure: number | undefined,
): void {
  const at = index * LEVEL_CHANNELS;
  if (exposure === undefined) {
    for (let channel = 0; channel < 3; channel++)
      levels[at + channel] = Math.round(Math.min(light[from + channel], BRIGHTEST) * shade * LIGHT_ONE);
  } else {
    // All three are limited together, which keeps the hue.
    const brightest = Math.max(light[from], light[from + 1], light[from + 2]);
    const scale = Math.min(shade * exposure, BRIGHTEST_EXPOSED / brightest) * EXPOSED_ONE;
    for (let channel = 0; channel < 3; channel++)
      levels[at + channel] = Math.round(light[from + channel] * scale);
  }
  levels[at + 3] = levelOfOne(exposure);
}
