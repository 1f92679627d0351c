// A tint is the light of a surface that has no patch, and so is the same all over.

import { TINT_BYTES, TINT_ONE } from '../kernels/layout.ts';
import type { Brightness, Scene } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Arena, Memory } from '../wasm/memory.ts';
import { FULL_LIGHT, LEVEL_CHANNELS, storeLevels } from './levels.ts';

/** Addresses, of which 0 leaves a texture as it is. */
export interface Tints {
  /** Two for each tile: its ambient light, and that times `sideShade`. */
  readonly ambients: readonly Address[];
  /** By texture, where it glows. */
  readonly glows: readonly (Address | undefined)[];
}

export function storeTints(
  { tiles, textures, sideShade, exposure }: Scene,
  memory: Memory,
  arena: Arena,
): Tints {
  const count = 2 * tiles.length + textures.length;
  const first = arena.take(count * TINT_BYTES);
  const levels = new Int16Array(memory.words.buffer, first, count * LEVEL_CHANNELS);
  let next = 0;
  const store = (light: Brightness, shade: number): Address => {
    if (exposure === undefined) {
      const weights = light.map((level) => Math.round(level * shade * TINT_ONE));
      if (weights.every((weight) => weight === TINT_ONE)) return 0;
      levels.set([...weights, TINT_ONE], next * LEVEL_CHANNELS);
    } else storeLevels(levels, next, light, 0, shade, exposure);
    return first + next++ * TINT_BYTES;
  };
  return {
    ambients: tiles.flatMap(({ ambient = FULL_LIGHT }) => [store(ambient, 1), store(ambient, sideShade)]),
    glows: textures.map(({ glows }) => (glows ? store(FULL_LIGHT, Number(glows)) : undefined)),
  };
}
