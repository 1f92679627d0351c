// Works out the light on one patch, and writes it as the kernels read it.

import { LIGHT_ONE, PATCH_SQUARES, SQUARE_BYTES } from '../kernels/layout.ts';
import type { Terrain } from '../level/blocks.ts';
import type { Brightness } from '../model/scene.ts';
import { type Clearness, type Lamp, shareAt } from './lamp.ts';
import type { Patch } from './patches.ts';

export const FULL_LIGHT: Brightness = [1, 1, 1];
const BRIGHTEST = 4;
const POINTS = PATCH_SQUARES + 1;
const CHANNELS = 4;

const point = new Float64Array(3);
const lattice = new Int16Array(POINTS * POINTS * CHANNELS);

/** Fills the lattice, and says whether any lamp adds to it. Without `clearness`, panels stop no light. */
export function lightLattice(
  terrain: Terrain,
  patch: Patch,
  lamps: readonly Lamp[],
  clearness?: Clearness,
  ambient = FULL_LIGHT,
  shade = 1,
): boolean {
  const { corner, across, down, low, high, normal } = patch;
  const isLine = across[0] === 0 && across[1] === 0;
  const level = (light: number): number => Math.round(Math.min(light, BRIGHTEST) * shade * LIGHT_ONE);
  let isLit = false;
  for (let row = 0, at = 0; row < POINTS; row++) {
    for (let column = 0; column < POINTS; column++, at += CHANNELS) {
      if (isLine && column > 0) {
        lattice.copyWithin(at, at - CHANNELS, at);
        continue;
      }
      for (let axis = 0; axis < 3; axis++) {
        const place = corner[axis] + (column * across[axis] + row * down[axis]) / PATCH_SQUARES;
        point[axis] = Math.max(low[axis], Math.min(place, high[axis]));
      }
      let red = ambient[0];
      let green = ambient[1];
      let blue = ambient[2];
      for (const lamp of lamps) {
        const share = shareAt(terrain, lamp, point, normal, clearness);
        isLit ||= share > 0;
        red += share * lamp.brightness[0];
        green += share * lamp.brightness[1];
        blue += share * lamp.brightness[2];
      }
      lattice[at] = level(red);
      lattice[at + 1] = level(green);
      lattice[at + 2] = level(blue);
      lattice[at + 3] = LIGHT_ONE;
    }
  }
  return isLit;
}

/** Writes the lattice that was filled last as a patch's squares, from word `square` on. */
export function writeSquares(words: Int32Array, square: number): void {
  for (let row = 0; row < PATCH_SQUARES; row++) {
    for (let column = 0; column < PATCH_SQUARES; column++, square += SQUARE_BYTES / 4) {
      for (let channel = 0; channel < CHANNELS; channel++) {
        const at = (row * POINTS + column) * CHANNELS + channel;
        const corner = lattice[at];
        const perU = lattice[at + CHANNELS] - corner;
        const perV = lattice[at + POINTS * CHANNELS] - corner;
        const perBoth = lattice[at + (POINTS + 1) * CHANNELS] - corner - perU - perV;
        words[square + channel] = (perU & 0xffff) | (perV << 16);
        words[square + CHANNELS + channel] = corner | (perBoth << 16);
      }
    }
  }
}
