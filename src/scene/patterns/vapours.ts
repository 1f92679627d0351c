// Flames, light and smoke, whose edges fade out. Their shapes are in ../kernels/vapours.ts.

import type { Bitmap, Color } from '../../base/bitmap.ts';
import { noise } from '../../base/math/random.ts';
import { threadMemory } from '../../render/wasm/memory.ts';
import {
  SWIRL_HEIGHT,
  SWIRL_START,
  SWIRL_WIDTH,
  VAPOUR_BYTES,
  VAPOUR_DENSE,
  VAPOUR_SIDE,
  VAPOUR_SWIRL,
  VAPOUR_TEXELS,
  VAPOUR_THIN,
} from '../kernels/vapour-layout.ts';

export interface Vapour {
  /** Where it is thinnest, and where it is densest. */
  readonly colors: readonly Color[];
  /** The kernel that draws one of its rows. */
  readonly kernel: 'drawBlaze' | 'drawHalo' | 'drawSmoke';
}

export const VAPOURS = {
  blaze: {
    colors: [
      [255, 84, 16],
      [255, 244, 170],
    ],
    kernel: 'drawBlaze',
  },
  halo: {
    colors: [
      [255, 140, 60],
      [255, 200, 120],
    ],
    kernel: 'drawHalo',
  },
  smoke: {
    colors: [
      [150, 150, 156],
      [96, 94, 100],
    ],
    kernel: 'drawSmoke',
  },
} satisfies Record<string, Vapour>;

export function drawVapour({ colors: [thin, dense], kernel }: Vapour, seed: number): Bitmap {
  const memory = threadMemory();
  const vapour = memory.allocate(VAPOUR_BYTES);
  const { kernels, doubles } = memory;
  doubles.set(thin, (vapour + VAPOUR_THIN) / 8);
  doubles.set(dense, (vapour + VAPOUR_DENSE) / 8);
  for (let j = 0, at = (vapour + VAPOUR_SWIRL) / 8; j < SWIRL_HEIGHT; j++) {
    for (let i = 0; i < SWIRL_WIDTH; i++) doubles[at++] = noise(seed, SWIRL_START + i, SWIRL_START + j);
  }
  for (let row = 0; row < VAPOUR_SIDE; row++) kernels[kernel](vapour, row);
  const data = memory.bytesAt(vapour + VAPOUR_TEXELS, VAPOUR_BYTES - VAPOUR_TEXELS).slice();
  memory.free(vapour, VAPOUR_BYTES);
  return { width: VAPOUR_SIDE, height: VAPOUR_SIDE, data };
}
