import type { Color } from '../image/bitmap.ts';

export const DARKEST = -80;
export const LIGHTEST = 64;
export const TONES_PER_SHADE = 8;

/** Per channel: shadows lose red first and so turn cool; highlights gain it first and so turn warm. */
const SHADOW = [1.04, 1.03, 0.9];
const HIGHLIGHT = [100, 76, 28];

/** The few shades in which a colour is drawn, darkest first, as RGBA texels. Tone 0 is the colour itself. */
export function ramp(color: Color): Int32Array {
  const shades = (LIGHTEST - DARKEST) / TONES_PER_SHADE + 1;
  const bytes = new Uint8ClampedArray(shades * 4).fill(255);
  for (let shade = 0; shade < shades; shade++) {
    const tone = (DARKEST + shade * TONES_PER_SHADE) / 100;
    for (let channel = 0; channel < 3; channel++) {
      const value = color[channel];
      const change = tone < 0 ? value * SHADOW[channel] : value * 0.55 + HIGHLIGHT[channel];
      bytes[shade * 4 + channel] = value + tone * change;
    }
  }
  return new Int32Array(bytes.buffer);
}
