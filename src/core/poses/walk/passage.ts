// Whether a panel lets a walker by.

import { SOLID_ALPHA } from '../../image/bitmap.ts';
import type { Panel, Picture, Scene } from '../../scene/scene.ts';

/** A door slides aside, an archway needs no opening, and a barrier stops the walker. */
export type Passage = 'door' | 'archway' | 'barrier';

/** A door may have a keyhole or a hatch. */
const LEAST_SOLID_SHARE = 0.9;
/** The part of a panel's width that the walker passes through. */
const BODY = { left: 0.35, right: 0.65 };
/** A threshold this high is stepped over. */
const SILL = 0.05;
const PROBES = 61;

export function passageOf({ textures }: Scene, panel: Panel, ground: number, eye: number): Passage {
  if (panel.door !== undefined) return panel.door ? 'door' : 'barrier';
  if (panel.open.some(({ open }) => open > 0)) return 'door';
  const { picture } = textures[panel.texture];
  if (solidShare(picture, BODY.left, BODY.right, ground + SILL, ground + eye) === 0) return 'archway';
  return solidShare(picture, 0, 1, 0, 1) >= LEAST_SOLID_SHARE ? 'door' : 'barrier';
}

/** Of the rectangle of a panel between two places across it and two heights. */
function solidShare(picture: Picture, left: number, right: number, bottom: number, top: number): number {
  const { bitmap, x, y, width, height } = picture;
  let solid = 0;
  for (let up = 0.5; up < PROBES; up++) {
    const z = bottom + ((top - bottom) * up) / PROBES;
    const row = y + Math.min(height - 1, Math.floor((Math.ceil(z) - z) * height));
    for (let across = 0.5; across < PROBES; across++) {
      const column = x + Math.floor((left + ((right - left) * across) / PROBES) * width);
      if (bitmap.data[4 * (row * bitmap.width + column) + 3] >= SOLID_ALPHA) solid++;
    }
  }
  return solid / (PROBES * PROBES);
}
