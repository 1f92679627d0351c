import type { Color } from '../../base/bitmap.ts';

/** A shade spans 2³ tones. */
export const SHADE_BITS = 3;
/** Tone 0's place in a ramp. There is room on both sides for any tone, so that looking one up needs no clamp. */
export const PLAIN_SHADE = 128;
const DARKEST_SHADE = -10;
const LIGHTEST_SHADE = 8;

/** Per channel: shadows lose red first and so turn cool; highlights gain it first and so turn warm. */
const SHADOW = [1.04, 1.03, 0.9];
const HIGHLIGHT = [100, 76, 28];

/** The few shades in which a colour is drawn, darkest first, as RGBA texels. */
export function ramp(color: Color): Int32Array {
  const texels = new Int32Array(2 * PLAIN_SHADE);
  const bytes = new Uint8ClampedArray(texels.buffer).fill(255);
  for (let shade = DARKEST_SHADE; shade <= LIGHTEST_SHADE; shade++) {
    const tone = (shade << SHADE_BITS) / 100;
    for (let channel = 0; channel < 3; channel++) {
      const value = color[channel];
      const change = tone < 0 ? value * SHADOW[channel] : value * 0.55 + HIGHLIGHT[channel];
      bytes[(PLAIN_SHADE + shade) * 4 + channel] = value + tone * change;
    }
  }
  const [darkest, lightest] = [PLAIN_SHADE + DARKEST_SHADE, PLAIN_SHADE + LIGHTEST_SHADE];
  return texels.fill(texels[darkest], 0, darkest).fill(texels[lightest], lightest);
}
