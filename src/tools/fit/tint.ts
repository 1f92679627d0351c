// Gives a trial frame the screenshot's shading and its floor and ceiling colours, so that those cannot lose the camera.

import type { Bitmap } from '../../base/bitmap.ts';
import { median } from '../../base/math/lists.ts';
import { CEILINGS, FLOORS, isWall, PARTS, PLANE_PARTS, WALL_PARTS } from './parts.ts';
import { evenGain, measureGain } from './shading.ts';

/** About how many pixels the tint is measured on. */
const SAMPLES = 400;

export interface Tinted extends Bitmap {
  /** How far the walls' brightness was changed, from 0 to 1. */
  readonly change: number;
}

/**
 * Multiplies each direction of face by a gain, and adds a colour to the floor and to the ceiling. `ours` is a whole
 * number of times the size of `theirs`, and is averaged down to it.
 */
export function tintLike(theirs: Bitmap, ours: Bitmap, parts: Uint8Array): Tinted {
  const { width, height } = theirs;
  const factor = ours.width / width;
  const { gains, offsets, change } = measureTint(theirs, ours, parts);
  const source = ours.data;
  const data = new Uint8ClampedArray(width * height * 4);
  const share = 1 / (factor * factor);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++, to += 4) {
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let row = y * factor; row < (y + 1) * factor; row++) {
        for (let pixel = row * ours.width + x * factor, end = pixel + factor; pixel < end; pixel++) {
          const part = parts[pixel];
          red += source[pixel * 4] * gains[part] + offsets[part * 3];
          green += source[pixel * 4 + 1] * gains[part] + offsets[part * 3 + 1];
          blue += source[pixel * 4 + 2] * gains[part] + offsets[part * 3 + 2];
        }
      }
      data[to] = red * share;
      data[to + 1] = green * share;
      data[to + 2] = blue * share;
    }
  }
  return { width, height, data: new Uint8Array(data.buffer), change };
}

/** A gain for each part, and three offsets. They are medians, which an overlay does not sway. */
function measureTint(
  theirs: Bitmap,
  ours: Bitmap,
  parts: Uint8Array,
): { gains: Float64Array; offsets: Float64Array; change: number } {
  const { width, height } = theirs;
  const factor = ours.width / width;
  const ratios = WALL_PARTS.map((): number[] => []);
  const differences = Array.from({ length: 3 * PLANE_PARTS.length }, (): number[] => []);
  const stride = Math.ceil(Math.sqrt((width * height) / SAMPLES));
  // Walls may be only a few rows tall, so they are sampled in more rows than the planes.
  for (let y = 0; y < height; y++) {
    for (let x = y % stride; x < width; x += stride) {
      const theirPixel = y * width + x;
      const ourPixel = (y * factor + (factor >> 1)) * ours.width + x * factor + (factor >> 1);
      const part = parts[ourPixel];
      if (isWall(part)) {
        const gain = measureGain(theirs, theirPixel, ours, ourPixel);
        if (gain !== undefined) ratios[part].push(gain);
      } else if (part <= CEILINGS && y % stride === 0 && theirs.data[theirPixel * 4 + 3] > 0) {
        for (let channel = 0; channel < 3; channel++) {
          const difference = theirs.data[theirPixel * 4 + channel] - ours.data[ourPixel * 4 + channel];
          differences[(part - FLOORS) * 3 + channel].push(difference);
        }
      }
    }
  }
  const gains = new Float64Array(PARTS).fill(1);
  const offsets = new Float64Array(3 * PARTS);
  let [changed, count] = [0, 1];
  for (const [face, samples] of ratios.entries()) {
    gains[face] = evenGain(samples);
    changed += (samples.length * Math.abs(gains[face] - 1)) / (gains[face] + 1);
    count += samples.length;
  }
  for (const [index, samples] of differences.entries())
    if (samples.length > 0) offsets[3 * FLOORS + index] = median(samples);
  return { gains, offsets, change: changed / count };
}
