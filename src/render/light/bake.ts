// Works out the light on one patch, and writes it as the kernels read it.

import { PATCH_CACHED_AT, PATCH_IS_BY_TEXEL, PATCH_SQUARES, SQUARE_BYTES } from '../kernels/layout.ts';
import type { Terrain } from '../level/blocks.ts';
import type { Brightness } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import { flickerOf } from './flicker.ts';
import { type Clearness, type Lamp, shareAt } from './lamp.ts';
import { FULL_LIGHT, LEVEL_CHANNELS, storeLevels } from './levels.ts';
import type { Patch } from './patches.ts';

/** Along each side of a patch. */
const POINTS = PATCH_SQUARES + 1;

/** The light at a patch's points, row by row. */
export interface PatchLight {
  /** Red, green and blue for each point, from the ambient light and the lamps that are steady. */
  readonly steady: number[];
  /** The lamps that flicker, each with its share at every point. */
  readonly flickering: { readonly lamp: Lamp; readonly shares: readonly number[] }[];
  /** For each point: what side shade and occlusion leave of its light. */
  readonly shades: readonly number[];
  /** Whether any lamp adds to it. */
  readonly isLit: boolean;
}

const point = new Float64Array(3);

/** A value for each point of a patch, row by row. The point is valid only during the call. */
export function atEachPoint(patch: Patch, valueAt: (point: Float64Array) => number): number[] {
  const { corner, across, down, low, high } = patch;
  const isLine = across[0] === 0 && across[1] === 0;
  const values: number[] = [];
  for (let row = 0; row < POINTS; row++) {
    for (let column = 0; column < POINTS; column++) {
      for (let axis = 0; axis < 3; axis++) {
        const place = corner[axis] + (column * across[axis] + row * down[axis]) / PATCH_SQUARES;
        point[axis] = Math.max(low[axis], Math.min(place, high[axis]));
      }
      values.push(isLine && column > 0 ? values[row * POINTS] : valueAt(point));
    }
  }
  return values;
}

export function evenShades(shade: number): number[] {
  return new Array(POINTS * POINTS).fill(shade);
}

/** Without `clearness`, panels stop no light. */
export function traceLight(
  terrain: Terrain,
  patch: Patch,
  lamps: readonly Lamp[],
  clearness?: Clearness,
  ambient = FULL_LIGHT,
  shades = evenShades(1),
): PatchLight {
  const steady: number[] = [];
  for (let at = 0; at < shades.length; at++) steady.push(ambient[0], ambient[1], ambient[2]);
  const flickering: PatchLight['flickering'] = [];
  let isLit = false;
  for (const lamp of lamps) {
    const shares = atEachPoint(patch, (at) => shareAt(terrain, lamp, at, patch.normal, clearness));
    if (!shares.some((share) => share > 0)) continue;
    isLit = true;
    if (lamp.flicker) flickering.push({ lamp, shares });
    else addLamp(steady, shares, lamp.brightness, 1);
  }
  return { steady, flickering, shades, isLit };
}

function addLamp(sums: number[], shares: readonly number[], brightness: Brightness, gain: number): void {
  const [red, green, blue] = [brightness[0] * gain, brightness[1] * gain, brightness[2] * gain];
  for (let at = 0; at < shares.length; at++) {
    sums[at * 3] += shares[at] * red;
    sums[at * 3 + 1] += shares[at] * green;
    sums[at * 3 + 2] += shares[at] * blue;
  }
}

const lattice = new Int16Array(POINTS * POINTS * LEVEL_CHANNELS);

/** Writes a patch's squares as they are at a moment, and drops its copy in the surface cache. */
export function writeLight(
  words: Int32Array,
  patch: Address,
  { steady, flickering, shades }: PatchLight,
  exposure: number | undefined,
  time: number,
): void {
  const sums = flickering.length > 0 ? steady.slice() : steady;
  for (const { lamp, shares } of flickering) addLamp(sums, shares, lamp.brightness, flickerOf(lamp, time));
  for (let at = 0; at < shades.length; at++) storeLevels(lattice, at, sums, at * 3, shades[at], exposure);
  writeSquares(words, patch >>> 2);
  words[(patch + PATCH_CACHED_AT) >>> 2] = words[(patch + PATCH_CACHED_AT + 4) >>> 2] = 0;
}

export function markByTexel(words: Int32Array, patch: Address, isByTexel: boolean): void {
  words[(patch + PATCH_IS_BY_TEXEL) >>> 2] = Number(isByTexel);
}

function writeSquares(words: Int32Array, square: number): void {
  for (let row = 0; row < PATCH_SQUARES; row++) {
    for (let column = 0; column < PATCH_SQUARES; column++, square += SQUARE_BYTES / 4) {
      for (let channel = 0; channel < LEVEL_CHANNELS; channel++) {
        const at = (row * POINTS + column) * LEVEL_CHANNELS + channel;
        const corner = lattice[at];
        const perU = lattice[at + LEVEL_CHANNELS] - corner;
        const perV = lattice[at + POINTS * LEVEL_CHANNELS] - corner;
        const perBoth = lattice[at + (POINTS + 1) * LEVEL_CHANNELS] - corner - perU - perV;
        words[square + channel] = (perU & 0xffff) | (perV << 16);
        words[square + LEVEL_CHANNELS + channel] = corner | (perBoth << 16);
      }
    }
  }
}
