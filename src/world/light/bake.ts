// Works out the light on one patch, and writes it as the kernels read it.

import { LIGHT_ONE, PATCH_SQUARES, SQUARE_BYTES } from '../../kernels/layout.ts';
import type { Brightness } from '../../scene/scene.ts';
import type { Terrain } from '../blocks.ts';
import { type Lamp, shareAt } from './lamp.ts';
import type { Patch } from './patches.ts';

const BRIGHTEST = 4;
const POINTS = PATCH_SQUARES + 1;
const CHANNELS = 4;

const point = new Float64Array(3);
const lattice = new Int16Array(POINTS * POINTS * CHANNELS);

export interface Lighting {
  readonly lamps: readonly Lamp[];
  readonly ambient: Brightness;
  readonly shade: number;
}

/** Fills the lattice, and says whether any lamp adds to it. */
function lightLattice(terrain: Terrain, patch: Patch, { lamps, ambient, shade }: Lighting): boolean {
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
        const share = shareAt(terrain, lamp, point, normal);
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

/** Writes the patch's squares to `out`. False if all of it lies in shadow. */
export function bakePatch(terrain: Terrain, patch: Patch, lighting: Lighting, out: Int16Array): boolean {
  const isLit = lightLattice(terrain, patch, lighting);
  for (let row = 0, square = 0; row < PATCH_SQUARES; row++) {
    for (let column = 0; column < PATCH_SQUARES; column++, square += SQUARE_BYTES / 2) {
      for (let channel = 0; channel < CHANNELS; channel++) {
        const at = (row * POINTS + column) * CHANNELS + channel;
        const corner = lattice[at];
        const perU = lattice[at + CHANNELS] - corner;
        const perV = lattice[at + POINTS * CHANNELS] - corner;
        const pair = square + channel * 2;
        out[pair] = perU;
        out[pair + 1] = perV;
        out[pair + 2 * CHANNELS] = corner;
        out[pair + 2 * CHANNELS + 1] = lattice[at + (POINTS + 1) * CHANNELS] - corner - perU - perV;
      }
    }
  }
  return isLit;
}
